"""Which games of a season have been played, which are still to come, and whether that is all of them."""

import datetime
import math
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import permutations
from typing import Unpack

import polars as pl

from priorline.core.schema import GAMES, MARGIN, PLAYED
from priorline.core.snapshot import Snapshot
from priorline.core.teams import team_competitions
from priorline.errors import PriorlineError
from priorline.season.formats import SeasonFormat, league_format
from priorline.season.table_rules import TableOptions, with_rules

# A league leaves up to this share of its games unplayed, or one game.
CANCELLED_SHARE = 0.002
POSTPONED_SHARE = 0.01  # up to this share can be waiting for a new date
ROOM_FOR_MAKE_UPS = 0.1  # with more than this share still to play, no game is taken to be cancelled
SHORT_SEASON = 0.9  # a schedule below this share of the last season's length is probably unfinished
MAX_EXTRA_GAMES = 3  # a team's replayed draws and tiebreak games, where the league has them
MAX_STAND_INS = 10_000
GAMES_WITHOUT_A_DRAW = 50  # after so many, a user's league is taken to have none
MAX_NAMED = 8  # teams in a message
ADD_THE_REST = (
    "If the season goes on, add its schedule as rows with empty scores, or pass --round-robin if each team "
    "hosts each other once."
)


@dataclass(frozen=True)
class Schedule:
    season: int
    format: SeasonFormat
    played: pl.DataFrame  # of the regular season
    fixtures: pl.DataFrame  # the rest of it
    playoffs: pl.DataFrame  # played or not
    can_tie: bool
    conference_playoffs: pl.DataFrame  # results of college title games and tournaments, which books leave out
    unlisted: Counter[str] = field(default_factory=Counter)  # each team's games with no known opponent
    may_go_on: bool = False  # whether the season may have games beyond all those counted here
    missing: int = 0  # games of a full season that are in neither list
    stand_ins: int = 0  # how many of the last fixtures are made up, for games not yet announced
    caveat: str = ""  # what had to be assumed about the games that the data lack
    remedy: str = ""  # what the user can do about that

    def with_conference_playoffs(self) -> "Schedule":
        """The schedule for a table of overall records."""
        return replace(self, played=pl.concat([self.played, self.conference_playoffs]))

    @property
    def games(self) -> pl.DataFrame:
        """The whole regular season."""
        return pl.concat([self.played, self.fixtures.select(self.played.columns)])

    @property
    def announced(self) -> pl.DataFrame:
        """The fixtures, but for those whose pairings are made up."""
        return self.fixtures.head(self.fixtures.height - self.stand_ins) if self.unlisted else self.fixtures

    @property
    def playoffs_begun(self) -> bool:
        return self.fixtures.is_empty() and self.playoffs["home_score"].count() > 0

    @property
    def games_each(self) -> Counter[str]:
        return _games_each(self.games)

    @property
    def is_balanced(self) -> bool:
        """Whether every pair of teams meets equally often."""
        meetings = Counter(map(frozenset, self.games.select("home", "away").rows()))
        return len(meetings) == math.comb(len(self.format.teams), 2) and len(set(meetings.values())) == 1

    @property
    def is_whole(self) -> bool:
        return self.missing <= _cancelled_at_most(self.played.height + self.fixtures.height + self.missing)

    @property
    def is_over(self) -> bool:
        """Whether the regular season is."""
        return self.fixtures.is_empty() and self.is_whole

    @property
    def is_final(self) -> bool:
        """Whether it is over for sure. A missing game may yet be played, until the playoffs begin."""
        return self.is_over and not (self.missing and not self.playoffs_begun)


def season_schedule(snapshot: Snapshot, season: int, **table: Unpack[TableOptions]) -> Schedule:
    games = snapshot.games.filter(season=season)
    regular = games.filter(stage="regular")
    if regular.is_empty():
        seasons = snapshot.games["season"]
        raise PriorlineError(
            f"There is no regular season of {season}. The games run from {seasons[0]} to {seasons[-1]}."
        )
    if names := competitions_of(snapshot, season):
        raise PriorlineError(
            f"The games of {season} are of several competitions: {', '.join(names[:MAX_NAMED])}. "
            "Choose one with --competition."
        )
    league, results = snapshot.league, snapshot.results
    format = with_rules(
        league_format(league, season, regular, _guests(snapshot, season)), table, league, season, snapshot.day
    )
    is_extra = _is_conference_playoff(format.conference_playoff_days)
    regular, extra = regular.filter(~is_extra), regular.filter(is_extra, PLAYED)
    played, fixtures = regular.filter(PLAYED), regular.filter(~PLAYED)
    # An earlier game of this stage is a cup final, or the like.
    playoffs = games.filter(pl.col("stage") == "playoff", pl.col("date") >= regular["date"][-1])
    is_closed = playoffs["home_score"].count() or snapshot.results["season"].gt(season).any()
    if is_closed:
        fixtures = fixtures.clear()

    if strangers := sorted(set(_games_each(regular)) - set(format.teams)):
        raise PriorlineError(
            f"{', '.join(strangers)} had no place in the league in {season}. Check the games."
        )
    _require_overtime_marks(format, played)
    may_draw = results.height < GAMES_WITHOUT_A_DRAW or not results.filter(MARGIN == 0).is_empty()
    can_tie = may_draw if league.ties is None else league.ties
    schedule = Schedule(
        season, format, played, fixtures, playoffs if format.rounds else playoffs.clear(), can_tie, extra
    )
    if table.get("round_robin") or (league.double_round_robin and not is_closed):
        return _with_round_robin(schedule, snapshot.day)
    if length := league.season_length(season):
        return _against_full_season(schedule, length)
    return schedule if is_closed or "round_robin" in table else _against_last_season(schedule, snapshot)


def competitions_of(snapshot: Snapshot, season: int) -> list[str]:
    """The groups of a user's teams that never meet, if there are several. Each has a table of its own."""
    if snapshot.league.format_document:
        return []
    return team_competitions(snapshot.games, season)["competition"].unique().sort().to_list()


def _guests(snapshot: Snapshot, season: int) -> set[str]:
    if not snapshot.league.lower_divisions:
        return set()
    then = replace(snapshot, games=snapshot.games.filter(pl.col("season").is_between(season - 1, season)))
    return set(then.teams) - set(then.ranked_teams)


def _is_conference_playoff(days: int) -> pl.Expr:
    """Sources list these as regular games within a conference, just after the last that counts in it."""
    last = pl.col("date").filter(pl.col("conference_game")).max().over("home_conference")
    is_soon_after = (pl.col("date") - last).dt.total_days().is_between(1, days)
    return (is_soon_after & (pl.col("home_conference") == pl.col("away_conference"))).fill_null(False)


def _against_full_season(schedule: Schedule, length: int) -> Schedule:
    """The schedule without games that will not be played, and with those that have no date yet."""
    format, played, fixtures = schedule.format, schedule.played, schedule.fixtures
    full = length * len(format.teams) // 2
    all_overtaken = played.height and (fixtures["date"] < played["date"][-1]).all()
    if all_overtaken and fixtures.height <= _cancelled_at_most(full):
        fixtures = fixtures.clear()
    elif format.tiebreak_games:
        fixtures = _without_unforeseen_tiebreak_games(played, fixtures, length)
    schedule = replace(schedule, fixtures=fixtures)

    booked = schedule.games_each
    team, most = booked.most_common(1)[0]
    if most > length + (0 if format.draws_count else MAX_EXTRA_GAMES):
        raise PriorlineError(
            f"{team} has {most} regular-season games in {schedule.season}, not {length}. Look for a "
            "repeated game, or for playoff and cup games that lack 'playoff' in a column `stage`."
        )
    short = Counter({team: length - booked[team] for team in format.teams if booked[team] < length})
    missing = short.total() // 2
    has_room = fixtures.height > ROOM_FOR_MAKE_UPS * full
    postponed = (0 if has_room else _cancelled_at_most(full)) < missing <= POSTPONED_SHARE * full
    whose = ", ".join(sorted(short)) if len(short) <= MAX_NAMED else f"{len(short)} teams"
    lacking = f"The {schedule.season} season lacks {missing} of its games ({whose})"
    if fixtures.height and missing and (postponed or max(short.values()) <= format.late_games):
        schedule = _with_stand_ins(
            schedule, _pair_off(schedule, short), fixtures["date"][fixtures.height // 2]
        )
        caveat = f"{lacking}. They may have no date yet, so the simulation includes them."
    else:
        caveat = f"{lacking}, taken to be cancelled." if missing and not schedule.playoffs_begun else ""
    counted = played if format.draws_count else played.filter(MARGIN != 0)
    return replace(
        schedule, played=counted, missing=missing - schedule.stand_ins, unlisted=short, caveat=caveat
    )


def _against_last_season(schedule: Schedule, snapshot: Snapshot) -> Schedule:
    """A file often lists only the next games. With no known format, the last season is the best guide."""
    games, teams = schedule.games, len(schedule.format.teams)
    earlier = snapshot.games.filter(pl.col("season") < schedule.season, stage="regular")
    last = earlier.filter(season=pl.col("season").max())
    teams_then = len(_games_each(last))
    was_round_robin = last.height == teams_then * (teams_then - 1) > 2 and not _repeats_a_pairing(last)
    if was_round_robin and not _repeats_a_pairing(games) and teams * teams <= MAX_STAND_INS:
        schedule = _with_round_robin(schedule, snapshot.day)
        if not schedule.stand_ins:
            return schedule
        return replace(
            schedule,
            caveat=f"{schedule.stand_ins} games were added to complete a round robin like last season's.",
            remedy="If the format has changed, pass --no-round-robin.",
        )
    if last.height:
        is_short = games.height / teams < SHORT_SEASON * last.height / teams_then
    else:
        is_short = not schedule.is_balanced and schedule.fixtures.height <= teams
    is_home_and_away = games.height == teams * (teams - 1) * (games.height // (teams * (teams - 1)))
    is_known_whole = schedule.fixtures.height or last.height or (schedule.is_balanced and is_home_and_away)
    schedule = replace(schedule, may_go_on=is_short or not is_known_whole)
    if is_short and schedule.fixtures.height:
        end = games["date"].sort()[-1]
        return replace(
            schedule,
            caveat=f"These odds are of the table after {end}, where the games end.",
            remedy=ADD_THE_REST,
        )
    return schedule


def _repeats_a_pairing(games: pl.DataFrame) -> bool:
    return games.n_unique(["home", "away"]) < games.height


def _cancelled_at_most(games: int) -> int:
    return max(1, int(CANCELLED_SHARE * games))


def _games_each(games: pl.DataFrame) -> Counter[str]:
    return Counter(games["home"].to_list() + games["away"].to_list())


def _require_overtime_marks(format: SeasonFormat, played: pl.DataFrame) -> None:
    # About half of all one-goal games go to overtime, so twenty without a mark are no accident.
    if (
        format.points.overtime_loss
        and played["overtime"].is_null().all()
        and played.filter(MARGIN.abs() == 1).height >= 20
    ):
        raise PriorlineError(
            "A loss in overtime earns a point, but no game is marked as going to overtime. "
            "Add a column `overtime` that holds OT or SO."
        )


def _without_unforeseen_tiebreak_games(
    played: pl.DataFrame, fixtures: pl.DataFrame, length: int
) -> pl.DataFrame:
    """A game past both teams' full season is on the schedule only because of results that are yet to come."""
    count = _games_each(played)
    foreseen = []
    for sides in fixtures.select("home", "away").rows():
        foreseen.append(any(count[team] < length for team in sides))
        count.update(sides)
    return fixtures.filter(foreseen) if any(foreseen) else fixtures


def _pair_off(schedule: Schedule, short: Counter[str]) -> list[tuple[str, str]]:
    """Hosts and guests for teams that are short of games, from one conference where they can be."""
    hosted = Counter(schedule.games["home"])
    conference = {team: conference for team, conference, _ in schedule.format.labels.rows()}
    pairs = []
    while len(short) > 1:
        team, *others = (team for team, _ in short.most_common())
        other = max(others, key=lambda other: (short[other], conference[other] == conference[team]))
        home, away = sorted((team, other), key=hosted.__getitem__)
        pairs.append((home, away))
        hosted[home] += 1
        short = short - Counter((home, away))
    return pairs


def _with_round_robin(schedule: Schedule, today: datetime.date) -> Schedule:
    """Every pairing of host and guest that is not yet there, halfway through the rest at the pace so far."""
    games = schedule.games
    booked = set(games.select("home", "away").rows())
    pairs = [pair for pair in permutations(schedule.format.teams, 2) if pair not in booked]
    if _repeats_a_pairing(games) or len(pairs) > MAX_STAND_INS:
        raise PriorlineError(
            "These games do not look like a round robin in which each team hosts each other once. "
            "Add the rest of the schedule as rows with empty scores."
        )
    first, last = games["date"].sort().gather([0, -1])
    rest = min((last - first) * (len(pairs) / games.height), datetime.timedelta(days=365))
    return _with_stand_ins(schedule, pairs, max(today, last) + rest / 2)


def _with_stand_ins(schedule: Schedule, pairs: list[tuple[str, str]], day: datetime.date) -> Schedule:
    common = schedule.games.select("league", "season", "stage").row(0, named=True)
    common |= {"date": day, "game_number": 1, "neutral": False}
    stand_ins = pl.DataFrame([common | {"home": home, "away": away} for home, away in pairs], GAMES)
    return replace(schedule, fixtures=pl.concat([schedule.fixtures, stand_ins]), stand_ins=len(pairs))
