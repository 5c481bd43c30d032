"""A league's whole schedule and prices at one moment."""

import datetime
import gzip
import itertools
import re
from collections import defaultdict

import polars as pl
from harness import DATA
from sources.made_up import DAY, EASTERN, World

import priorline
from priorline.core.league import get_league
from priorline.odds.prices import implied_chance

REPLIES = DATA.parent / "replies"
SIDES = ("home", "away")
SOCCER = ("epl", "laliga", "bundesliga", "seriea", "ligue1")
# A busy day in the middle of a season that the data has. The moment is 16:00 UTC.
DAYS = {
    **dict.fromkeys(("nba", "nhl"), "2025-01-18"),
    "ncaam": "2022-01-22",
    **dict.fromkeys(SOCCER, "2023-02-11"),
    "nfl": "2024-12-14",
    "mlb": "2025-07-26",
    "wnba": "2026-08-15",
    "ncaaf": "2024-11-09",
    "ncaaw": "2026-01-17",
}
YEAR = 364 * DAY  # which keeps the weekday
PRICED_DAYS = 2
USUAL_PRICE = -110
PRICED_UNEVENLY = ("nhl", "mlb")  # their spreads are fixed, and far from the usual price
TOP_DIVISION_GAMES = 10  # the college football file has fewer games of a team below FBS, up to 2021


def moment_of(league):
    return datetime.datetime.fromisoformat(f"{DAYS[league]}T16:00Z")


def womens_file():
    return pl.read_parquet(
        gzip.decompress((REPLIES / "sportsdataverse/wbb_schedule_2026.parquet.gz").read_bytes())
    )


def _recorded(file, name):
    real = (pl.col("status_type_name") != "STATUS_POSTPONED") & ~pl.col("type_abbreviation").is_in(
        ["ALLSTAR", "CC"]
    )
    void = pl.col("status_type_name").is_in(["STATUS_CANCELED", "STATUS_FORFEIT"])
    return file.filter(real, ~void).select(
        pl.col("season", "home_score", "away_score").cast(pl.Int64),
        date=pl.col("game_date").cast(pl.Date),
        stage=pl.when(season_type=2).then(pl.lit("regular")).otherwise(pl.lit("playoff")),
        neutral="neutral_site",
        **{side: f"{side}_{name}" for side in SIDES},
    )


def _with_earlier_seasons(games, count):
    """Copies of the first season stand in for those before it."""
    first = games.filter(pl.col("season") == pl.col("season").min())
    earlier = [
        first.with_columns(pl.col("season") - back, pl.col("date") - back * YEAR)
        for back in range(1, count + 1)
    ]
    return pl.concat([games, *earlier])


def _soccer(league):
    """Fixtures that the data lacks are drawn 1-1 on their season's last day."""
    games = pl.read_csv(DATA / "peers/soccer.csv.gz", try_parse_dates=True).filter(league=league)
    missing = [
        {
            "season": season,
            "date": own["date"].max(),
            "home": home,
            "away": away,
            "home_score": 1,
            "away_score": 1,
        }
        for (season,), own in games.group_by("season")
        for home, away in set(itertools.permutations(own["home"].unique(), 2)) - set(own.select(SIDES).rows())
    ]
    games = pl.concat([games, pl.DataFrame(missing)], how="diagonal").with_columns(
        (100 / (pl.col(f"spi_{name}") * 1.05) - 100).round().alias(f"{side}_moneyline")
        for side, name in (("home", "home"), ("away", "away"), ("draw", "tie"))
    )
    prices = pl.selectors.ends_with("_moneyline").as_expr()
    games = games.with_columns(
        pl.when(prices < 100).then((-10_000 / prices).round()).otherwise(prices).name.keep()
    )
    return _with_earlier_seasons(games, 2)


def history(league):
    if league in SOCCER:
        return _soccer(league)
    if league == "ncaaw":
        return _with_earlier_seasons(_recorded(womens_file(), "location"), 4)
    (file,) = (DATA / "games").glob(f"{league}.csv*")
    if league.startswith("ncaa"):
        return pl.read_csv(file, try_parse_dates=True, infer_schema_length=None)
    games = pl.DataFrame(priorline.load(file, league=league))
    if league != "wnba":
        return games
    latest = _recorded(
        pl.read_parquet(REPLIES / "sportsdataverse/wnba_schedule_2026.parquet"), "display_name"
    )
    latest = latest.with_columns(pl.col(SIDES).map_elements(get_league(league).team_code, pl.String))
    latest = latest.join(
        games.select("date", *SIDES, pl.selectors.ends_with("_moneyline")), ["date", *SIDES], how="left"
    )
    return pl.concat([games.filter(pl.col("season") < 2026), latest], how="diagonal_relaxed")


def _schools(league, games):
    """Each college's id and conference. The women's conferences of 2026 stand for those of every sport."""
    file = womens_file()
    conferences = dict(file.select("home_location", "home_conference_id").drop_nulls().rows())
    conferences |= dict(file.select("home_display_name", "home_conference_id").drop_nulls().rows())
    names = sorted({*games["home"], *games["away"]})
    if league == "ncaaf":
        sides = games.filter(season=2021).select(team=pl.concat_list(SIDES).explode())
        top = sides.group_by("team").len().filter(pl.col("len") >= TOP_DIVISION_GAMES)["team"]
        conferences = {team: conferences.get(team, 43) for team in top}
    return {name: (number, conferences.get(name)) for number, name in enumerate(names, start=100)}


class Replay(World):
    def __init__(self, league):
        facts = get_league(league)
        self.league, self.games, self.now = league, [], moment_of(league)
        self.today = self.now.date()
        self.ids = {team: number for number, team in facts.teams_by_id(league).items()}
        table = history(league).sort("date", *SIDES)
        self.season = table.filter(pl.col("date") <= self.today)["season"].max()
        self.table = table.filter(pl.col("season").is_between(self.season - 8, self.season))
        self.schools = _schools(league, self.table) if league.startswith("ncaa") else {}
        self.rows, self.by_dates = {}, defaultdict(list)
        for row in self.table.to_dicts():
            if row["date"] < self.today or row.get("stage") != "playoff":
                self._add(row, hour=12 if league in SOCCER else 15 if row.get("game_number") == 1 else 19)

    def _add(self, row, hour):
        played = row["date"] < self.today
        game = self.add(
            datetime.datetime.combine(row["date"], datetime.time(hour), EASTERN).astimezone(datetime.UTC),
            row["home"],
            row["away"],
            season=row["season"],
            state="final" if played else "scheduled",
            score=(row["home_score"], row["away_score"]) if played else (0, 0),
            playoff=row.get("stage") == "playoff",
            number=2 if row.get("game_number") == 2 else None,
            period={"OT": 4, "SO": 5}.get(row.get("overtime"), 3) if self.league == "nhl" else 2,
        )
        conferences = {self.schools.get(row[side], (0, None))[1] for side in SIDES}
        in_conference = len(conferences) == 1 and None not in conferences
        game.extra = {
            "espn": {"neutralSite": bool(row.get("neutral")), "conferenceCompetition": in_conference},
            "file": {"neutral_site": bool(row.get("neutral")), "conference_competition": in_conference},
        }
        self.rows[game.id] = row
        for dates in (f"{row['date']:%Y%m%d}", f"{row['date']:%Y%m}"):
            self.by_dates[dates].append(game)

    def prices(self, game):
        """Each side's moneyline, if the data has it and a book would have posted it."""
        row = self.rows[game.id] if game.day < self.today + PRICED_DAYS * DAY else {}
        return {side: price for side in (*SIDES, "draw") if (price := row.get(f"{side}_moneyline"))}

    def espn_team(self, team):
        return super().espn_team(team) | ({"displayName": team} if self.schools else {})

    def school_columns(self, side, team):
        return super().school_columns(side, team) | ({f"{side}_display_name": team} if self.schools else {})

    def lines(self, game):
        """The home side's spread and the total, on the same terms."""
        row = self.rows[game.id] if game.day < self.today + PRICED_DAYS * DAY else {}
        return row.get("home_spread"), row.get("total_line")

    def event(self, game):
        event, (spread, total) = super().event(game), self.lines(game)
        offer = event["competitions"][0]["odds"][0]
        offer["moneyline"] = {side: {"close": {"odds": price}} for side, price in self.prices(game).items()}
        offer["pointSpread"] = {side: {"close": {"line": spread, "odds": USUAL_PRICE}} for side in SIDES}
        offer["total"] = {side: {"close": {"line": total, "odds": USUAL_PRICE}} for side in ("over", "under")}
        if self.league in PRICED_UNEVENLY:
            del offer["pointSpread"]
        return event

    def scoreboard(self, request):
        games = self.by_dates[re.search(r"dates=(\d+)", request.path)[1]]
        request.answer({"events": list(map(self.event, games[:500]))})

    def closing(self, request):
        game = self.games[int(re.search(r"events/(\d+)", request.path)[1]) - 9001]
        prices, (spread, total) = self.prices(game), self.lines(game)
        spread = None if self.league in PRICED_UNEVENLY else spread

        def close(**values):
            return {"close": {name: {"american": value} for name, value in values.items()}}

        book = close(draw=prices.get("draw"), total=total, over=USUAL_PRICE, under=USUAL_PRICE) | {
            f"{side}TeamOdds": close(moneyLine=prices.get(side), pointSpread=spread, spread=USUAL_PRICE)
            for side in SIDES
        }
        request.answer({"items": [{"provider": {"id": "100", "name": "DraftKings"}, **book}]})

    def nflverse(self, request):
        games = pl.read_csv(DATA / "games/nfl.csv", infer_schema=False).filter(
            pl.col("season") <= str(self.season)
        )
        played, posted = (pl.col("gameday") < str(self.today + days * DAY) for days in (0, 7))
        games = games.filter(played | (pl.col("game_type") == "REG")).with_columns(
            pl.when(played).then(pl.col("home_score", "away_score", "overtime")),
            pl.when(posted).then(pl.col(r"^.*(line|odds|_qb_id|_qb_name)$")),
        )
        request.answer(gzip.compress(games.write_csv().encode()))

    def football_file(self, request):
        rows = [
            {"game_id": 9000 + game.id, "season": game.season, "start_date": game.start.isoformat()}
            | {"season_type": "postseason" if game.playoff else "regular", "completed": game.state == "final"}
            | {"neutral_site": game.extra["file"]["neutral_site"]}
            | {"conference_game": game.extra["file"]["conference_competition"]}
            | self._football_side("home", game.home, game.score[0])
            | self._football_side("away", game.away, game.score[1])
            for game in self.of_season(r"schedules_(\d+)", request)
        ]
        request.answer(pl.DataFrame(rows, infer_schema_length=None).write_csv().encode())

    def _football_side(self, side, team, points):
        number, conference = self.schools[team]
        name = get_league("ncaam").sources["espn"]["conferences"].get(str(conference))
        facts = {"id": number, "team": team, "division": "fbs" if conference else "fcs", "conference": name}
        return {f"{side}_{key}": value for key, value in (facts | {"points": points}).items()}

    def kalshi(self, request):
        """Markets whose middle is the book's chance without its margin, two cents wide."""
        facts, markets = get_league(self.league), []
        for game in itertools.chain(*(self.by_dates[f"{self.today + days * DAY:%Y%m%d}"] for days in (0, 1))):
            chances = {side: implied_chance(price) for side, price in self.prices(game).items()}
            event = f"{facts.sources['kalshi']['series']}-{game.day:%y%b%d}X{game.id}".upper()
            for side, chance in chances.items():
                middle, team = round(chance / sum(chances.values()), 2), getattr(game, side, "TIE")
                markets.append(
                    {"event_ticker": event, "ticker": f"{event}-{team}", "status": "active"}
                    | {"yes_sub_title": facts.team_name(team)}
                    | {"yes_bid_dollars": f"{middle - 0.01:.2f}", "yes_ask_dollars": f"{middle + 0.01:.2f}"}
                )
        request.answer({"markets": markets})

    def publish(self, mirror):
        mirror.serve("kalshi.com/trade-api/v2/markets", self.kalshi)
        return super().publish(mirror)
