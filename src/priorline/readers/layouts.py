"""The layouts of the files that priorline reads, as data.

A layout gives, for each of our fields, the headings that may hold it, the preferred one first. Headings are
compared in lower case without spaces or punctuation. A repeated heading is numbered from its second use (pts,
pts1), `a>b` is heading b just after heading a, a blank heading after a is `a>`, and the columns of a file
with no header are 1, 2, 3...
"""

from collections.abc import Mapping
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from priorline.core.clock import EASTERN
from priorline.core.schema import CLOSING_LINES


@dataclass(frozen=True, eq=False)
class Layout:
    needs: str  # the fields that a file must have, separated by spaces
    headings: Mapping[str, str]
    marks: str = ""  # headings that show a file to be in this layout
    advice: str = "Use these names"  # for a file that lacks a field
    winner_first: bool = False  # whether the first team of each row is the winner
    whole: bool = False  # whether every column of the file must be one of the fields
    league: str | None = None
    zone: ZoneInfo | None = None  # of its clock times, if not the computer's
    neutral_venue: str = r"(?i)n$|neutral\b"  # a pattern for the venue field


def _sides(**patterns: str) -> dict[str, str]:
    """Each field and its headings, for the home side and for the away side."""
    words = {
        "home": ("home", "host", "h"),
        "away": ("away", "visitor", "visiting", "road", "guest", "a", "v"),
    }
    return {
        f"{side}_{field}".rstrip("_"): " ".join(
            name.format(word) for word in words[side] for name in names.split()
        )
        for side in words
        for field, names in patterns.items()
    }


_TEAMS = {
    "home": "home hometeam teamhome homeneutral host hosts homename hometeamname homeside hometm "
    "homeabbr hometeamabbr white",
    "away": "away awayteam teamaway visitorneutral visitor visitors visitorteam visitingteam road "
    "roadteam guest guests awayname awayteamname awayside vistm awayabbr awayteamabbr black",
}
_WHEN = {
    "date": "date gamedate matchdate gameday datetime dateplayed commencetime starttime kickoff day",
    "date_dmy": "datedmy dateddmmyyyy",
    "date_mdy": "datemdy datemmddyyyy",
    "game_number": "gamenumber doubleheader",
}
_PRICES = _sides(
    moneyline="{}moneyline {}ml moneyline{} ml{} {}odds odds{} {}price {}decimal {}decimalodds",
    spread="{}spread spread{} {}handicap",
    spread_price="{}spreadprice {}spreadodds",
) | {
    "draw_moneyline": "drawmoneyline drawml drawodds oddsdraw drawprice",
    "total_line": "totalline overunder overunderline ou",
    "over_price": "overprice overodds over",
    "under_price": "underprice underodds under",
}
_PRICES |= {
    "home_spread": f"{_PRICES['home_spread']} homeline",
    "home_spread_price": f"{_PRICES['home_spread_price']} homelineodds",
    "away_spread_price": f"{_PRICES['away_spread_price']} awaylineodds",
    "over_price": f"{_PRICES['over_price']} totalscoreover",
    "under_price": f"{_PRICES['under_price']} totalscoreunder",
}
_LINES = {
    field: " ".join([*(f"{name}close close{name} closing{name}" for name in names.split()), names])
    for field, names in _PRICES.items()
} | {
    f"{field}_open": " ".join(f"{name}open open{name} opening{name}" for name in _PRICES[field].split())
    for field in CLOSING_LINES
}
_LINES["total_line"] += " totalscoreclose"
_LINES["total_line_open"] += " totalscoreopen"
_DETAILS = {
    **_WHEN,
    "league": "league",
    "season": "season",
    "stage": "stage gametype seasontype",
    "playoff": "playoff playoffs postseason isplayoff playoffgame",
    "regular": "regular isregular",
    "neutral": "neutral neutralsite neutralvenue isneutral",
    "overtime": "overtime ot numot",
    "start_time": "starttime commencetime",
    "time": "time gametime kickoff",
    "notes": "notes note",
    "status": "status gamestatus statustypename completed played",
    **_sides(starter="{}starter {}qb {}qbname {}pitcher {}startingpitcher"),
    **_LINES,
}
_SCORES = _sides(
    score="{}score {}points {}pts {}goals {}runs {}teamscore {}teampoints {}teamgoals {}final {}g ft{}g "
    "score{} pts{} points{} goals{}"
)
_GAME = _TEAMS | _DETAILS | {"venue": "location venue site", "winner": "winner winningteam"}
# "Home, Score, Away, Score" and "Home, Score, Score, Away".
_SCORES_AFTER_TEAMS = {
    f"{side}_score": " ".join(
        f"{before}>{word}{repeat}"
        for word in ("score", "pts", "points", "g", "goals", "r", "runs")
        for before in (*_TEAMS[side].split(), word)
        for repeat in ("", "1")
    )
    for side in _TEAMS
}
_SCORED = "date home away home_score away_score"
_SITE = "location site venue homeaway ha wloc ishome"

NFLVERSE = Layout(
    _SCORED,
    _GAME | _SCORES | {"away_spread": "spreadline"} | _sides(starter_id="{}qbid"),
    marks="gameday spreadline",
    league="nfl",
    zone=EASTERN,
)
SPREADSPOKE = Layout(
    _SCORED,
    _GAME
    | _SCORES
    | {
        "date_mdy": "scheduledate",
        "season": "scheduleseason",
        "playoff": "scheduleplayoff",
        "neutral": "stadiumneutral",
        "favorite": "teamfavoriteid",
        "favorite_spread": "spreadfavorite",
    },
    marks="scheduledate",
    league="nfl",
)
PRO_FOOTBALL_REFERENCE = Layout(
    "date first second first_score second_score site",
    _DETAILS
    | {
        "first": "winnertie",
        "second": "losertie",
        "first_score": "ptsw pts",
        "second_score": "ptsl pts1",
        "site": "winnertie>",
        "notes": "week",
    },
    marks="winnertie",
    winner_first=True,
    zone=EASTERN,
)
BASKETBALL_REFERENCE = Layout(
    _SCORED,
    _GAME | _SCORES_AFTER_TEAMS | {"time": "startet", "overtime": "pts1>> overtime ot", "venue": "notes"},
    marks="visitorneutral",
    neutral_venue="at ",
    zone=EASTERN,
)
HOCKEY_REFERENCE = Layout(
    _SCORED,
    _GAME | _SCORES_AFTER_TEAMS | {"overtime": "g1> overtime ot", "venue": "notes"},
    marks="visitor g1",
    neutral_venue="at (?!.*(Stadium|Field|Park|Bowl))",  # an outdoor game is in the home side's own town
    zone=EASTERN,
)
RETROSHEET = Layout(
    _SCORED,
    {
        "date": "1",
        "game_number": "2",
        "away": "4",
        "home": "7",
        "away_score": "10",
        "home_score": "11",
        "venue": "17",
        "away_starter_id": "102",
        "away_starter": "103",
        "home_starter_id": "104",
        "home_starter": "105",
    },
    marks="161",
    league="mlb",
    neutral_venue="LON01|MEX02|MNT01|TOK01|SYD01|SEO01|SJU01|WIL02|DYE01|OMA01|FTB01|BIR01",
)
# The market's average price, or Bet365's in seasons without one. A C marks the close.
FOOTBALL_DATA = Layout(
    _SCORED,
    _GAME
    | {
        "date_dmy": "date",
        "home_score": "fthg",
        "away_score": "ftag",
        "home_moneyline": "avgch psch b365ch",
        "draw_moneyline": "avgcd pscd b365cd",
        "away_moneyline": "avgca psca b365ca",
        "home_spread": "ahch",
        "home_spread_price": "avgcahh",
        "away_spread_price": "avgcaha",
        "over_2.5": "avgc25",
        "under_2.5": "avgcbelow25 avgc251",
        "home_moneyline_open": "avgh psh b365h",
        "draw_moneyline_open": "avgd psd b365d",
        "away_moneyline_open": "avga psa b365a",
        "home_spread_open": "ahh",
        "home_spread_price_open": "avgahh",
        "away_spread_price_open": "avgaha",
        "over_2.5_open": "avg25",
        "under_2.5_open": "avgbelow25 avg251",
    },
    marks="div fthg",
    league="other",
    zone=ZoneInfo("Europe/London"),
)
KAGGLE_RESULTS = Layout(
    "season day first second first_score second_score site",
    {
        "season": "season",
        "day": "daynum",
        "first": "wteamid",
        "second": "lteamid",
        "first_score": "wscore",
        "second_score": "lscore",
        "site": "wloc",
        "overtime": "numot",
    },
    marks="daynum",
    winner_first=True,
    league="other",
)
KAGGLE_TEAMS = Layout("id name", {"id": "teamid", "name": "teamname"}, marks="teamname")
KAGGLE_SEASONS = Layout("season date", {"season": "season", "date_mdy": "dayzero"}, marks="dayzero")
WINNER_AND_LOSER = Layout(
    "date first second",
    _DETAILS
    | {
        "first": "winner winningteam winnername",
        "second": "loser losingteam losername",
        "first_score": "winnerscore winningscore winnerpoints winnerpts wscore",
        "second_score": "loserscore losingscore loserpoints loserpts lscore",
        "result": "score finalscore",
        "site": _SITE,
    },
    winner_first=True,
)
TEAM_AND_OPPONENT = Layout(
    "date first second first_score second_score",
    _DETAILS
    | {
        "first": "team",
        "second": "opponent opp",
        "first_score": "teamscore pointsfor goalsfor pf gf score points pts",
        "second_score": "opponentscore oppscore opponentpoints opppts pointsagainst goalsagainst pa ga",
        "site": _SITE,
    },
)

_PAIR = _DETAILS | {
    "first": "team1 teama player1 playera",
    "second": "team2 teamb player2 playerb",
    "site": "site homeaway ha",
}
_PAIR_SCORES = {
    f"{side}_score": " ".join(
        f"{word}{mark} team{mark}{word} player{mark}{word}"
        for word in ("score", "points", "goals")
        for mark in marks
    )
    for side, marks in (("first", "1a"), ("second", "2b"))
}

GAME_LAYOUTS = (
    NFLVERSE,
    SPREADSPOKE,
    PRO_FOOTBALL_REFERENCE,
    BASKETBALL_REFERENCE,
    HOCKEY_REFERENCE,
    RETROSHEET,
    FOOTBALL_DATA,
    KAGGLE_RESULTS,
    KAGGLE_TEAMS,
    KAGGLE_SEASONS,
    Layout(_SCORED, _GAME | _SCORES),
    Layout(_SCORED, _GAME | _SCORES_AFTER_TEAMS),
    Layout("date home away result", _GAME | {"result": "score finalscore ft result ftr"}),
    Layout("date home away winner", _GAME),
    Layout("date home away home_won", _GAME | {"home_won": "homewin homewon hometeamwin hometeamwins"}),
    Layout("date first second first_score second_score", _PAIR | _PAIR_SCORES),
    Layout("date first second result", _PAIR | {"result": "score finalscore result"}),
    WINNER_AND_LOSER,
    TEAM_AND_OPPONENT,
    Layout("date home away", _GAME, whole=True),  # fixtures
)

_ODDS = _TEAMS | _WHEN | _LINES
_QUOTE = {"book": "book bookmaker sportsbook", "seen_at": "seenat timestamp lastupdate", "fee": "fee feerate"}
_QUOTE |= {"commission": "commission commissionrate", "start_time": "starttime commencetime time kickoff"}
_PUBLISHED_ODDS = (NFLVERSE, SPREADSPOKE, FOOTBALL_DATA)
LINE_LAYOUTS = (*_PUBLISHED_ODDS, Layout("date home away", _ODDS | _QUOTE))
# Only among prices on offer can a bare `total` not be the points scored.
QUOTE_LAYOUTS = (
    *_PUBLISHED_ODDS,
    Layout("date home away", _ODDS | _QUOTE | {"total_line": f"{_LINES['total_line']} total"}),
)
FORECASTS = Layout("date home away", _GAME | _SCORES)

_TEAM = {"team": "team teamname club name"}
PRIORS = Layout(
    "team mean",
    _TEAM
    | {
        "season": "season year",
        "mean": "mean priormean winshare winpct winrate winpercentage winprobability winprob win prior",
        "games": "games priorgames worth weight strength",
    },
    advice="Give each team a mean, which is a win share such as 0.6. Expected wins go to --win-totals",
)
WIN_TOTALS = Layout(
    "team line",
    _TEAM
    | {
        "season": "season year",
        "line": "line wintotal wintotalline totalline total wins projectedwins overunder ou",
        "over_price": "overprice overodds over",
        "under_price": "underprice underodds under",
    },
    advice="Give each team a line, which is a number of wins such as 9.5",
)
ADJUSTMENTS = Layout(
    "team start",
    _TEAM
    | {
        "start": "start from date startdate fromdate",
        "end": "end until to enddate todate through expires",
        "shift": "shift winshare",
        "points": "points goals runs",
        "widen": "widen sd",
        "note": "note notes reason comment",
    },
    advice="Give each row a team, a start date, and a change as points or as a shift in win share",
)
