"""A season's teams and games as the arrays that the ranking kernel works on."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from priorline.arrays import Flags, Integers
from priorline.scores.table import Ending
from priorline.season.formats import Points, SeasonFormat
from priorline.season.steps import SUMS, Kind, Stat, Step, Sum

Records = NDArray[Any]  # a structured array; kernels read its fields as attributes

DIVISION, CONFERENCE = range(2)  # the contests in which teams can be tied
SUMMED = ("points", "wins", "draws", "scored", "allowed")  # the first stats, of which each team has a total

TEAM = np.dtype(
    [
        ("conference", "i8"),  # the index of its first team
        ("conference_end", "i8"),
        ("division", "i8"),  # likewise
        ("division_end", "i8"),
        ("first_game", "i8"),  # its games are a run of neighbours, the played ones first
        ("first_open_game", "i8"),
        ("games_end", "i8"),
        ("counted_games", "i8"),
        *((name, "i8") for name in SUMMED),  # from the games played
    ]
)

# One game as one of its teams sees it.
TEAM_GAME = np.dtype(
    [
        ("opponent", "i4"),
        ("kind", "i4"),
        ("fixture", "i4"),  # for an open game, its index among them
        ("side", "i4"),  # 0 at home, 1 away
        ("stats", "i4"),  # the row of its stats; for an open game, in the run being ranked
    ]
)

STEP = np.dtype([("step", "i8"), *((name, "i8") for name in Sum._fields)])


class RankingRules(NamedTuple):
    win_points: int
    by_points: bool
    restart: int
    division_berths: int
    entrants: int
    ranked_teams: int  # any after these are from lower divisions
    tiebreak_games: bool
    last_safe_place: int
    head_to_head_games: int
    every_place: bool  # whether to break a conference's ties below its postseason places too


class LeagueTable(NamedTuple):
    rules: RankingRules
    steps: Records  # [contest, whether more than two are tied, position]; each list ends in lots
    met: Flags  # whether two teams have a game
    teams: Records  # each division, and each conference, is a run of neighbours
    games: Records  # ranking writes to these, so each thread needs its own
    stats: NDArray[np.int32]  # [2 * final score + side, `Stat`]


def build_table(
    format: SeasonFormat, played: pl.DataFrame, fixtures: pl.DataFrame, final_scores: Integers
) -> LeagueTable:
    """The table of a season whose fixtures can end in `final_scores`: rows of home, away and ending."""
    every_game = pl.concat(games.select("home", "away", "conference_game") for games in (played, fixtures))
    sides = team_indices(every_game, format.teams)
    ending = pl.col("overtime").replace_strict({"OT": Ending.OVERTIME, "SO": Ending.SHOOTOUT}, default=0)
    results = played.select("home_score", "away_score", ending.cast(pl.Int64)).to_numpy()
    stats = stats_of(np.concatenate([final_scores, results]), format.points)

    teams = np.zeros(len(format.teams), TEAM)
    for contest, groups in format.race._asdict().items():
        _, first, size = np.unique(groups, return_index=True, return_counts=True)
        teams[contest], teams[f"{contest}_end"] = first[groups], (first + size)[groups]

    team, game = sides.ravel(), np.arange(sides.size) // 2
    games = np.zeros(sides.size, TEAM_GAME)
    games["opponent"], games["side"] = sides[:, ::-1].ravel(), np.arange(sides.size) % 2
    games["fixture"] = game - played.height
    games["stats"] = 2 * len(final_scores) + np.arange(sides.size)
    counted = counts_in_table(format, every_game)
    games["kind"] = _kinds(teams, team, games["opponent"], games["side"] == 1, counted[game])

    def total(values: NDArray[Any]) -> Integers:
        return np.bincount(team[: len(values)], values, len(teams)).astype(np.int64)

    teams["games_end"] = np.bincount(team, minlength=len(teams)).cumsum()
    teams["first_game"][1:] = teams["games_end"][:-1]
    teams["first_open_game"] = teams["first_game"] + total(np.ones(2 * played.height))
    teams["counted_games"] = total(counted[game])
    for name, values in zip(SUMMED, stats[2 * len(final_scores) :].T, strict=False):
        teams[name] = total(values * counted[game[: len(values)]] if name == "points" else values)
    teams["points"] -= [format.deductions.get(name, 0) for name in format.teams]

    met = np.zeros((len(teams), len(teams)), np.bool_)
    met[team, games["opponent"]] = True
    rules = RankingRules(
        format.points.win,
        format.by_points,
        int(format.restart),
        format.division_berths,
        format.entrants,
        len(format.members),
        format.tiebreak_games,
        format.last_safe_place,
        format.head_to_head_games,
        every_place=False,
    )
    return LeagueTable(
        rules, step_records(format.steps), met, teams, games[team.argsort(kind="stable")], stats
    )


def counts_in_table(format: SeasonFormat, games: pl.DataFrame) -> Flags:
    """Which games count toward the teams' places."""
    if not (format.conference_games_only and format.has_conferences):
        return np.ones(games.height, np.bool_)
    home, away = format.race.conference[team_indices(games, format.teams)].T
    counts: Flags = (home == away) & games["conference_game"].fill_null(True).to_numpy()
    return counts


def team_indices(games: pl.DataFrame, teams: list[str]) -> Integers:
    """Where each game's home and away side stand among the teams."""
    indices = games.select(pl.col("home", "away").cast(pl.Enum(teams)).to_physical())
    return indices.to_numpy(order="c").astype(np.int64)


def stats_of(final_scores: Integers, points: Points) -> NDArray[np.int32]:
    """Two rows for each final score: the home side's stats, then the away side's."""
    scored, allowed = final_scores[:, :2].ravel(), final_scores[:, 1::-1].ravel()
    ending, won, drew = final_scores[:, 2].repeat(2), scored > allowed, scored == allowed
    lost_late = (scored < allowed) & (ending != Ending.REGULATION)
    columns = {
        Stat.POINTS: won * points.win + drew * points.draw + lost_late * points.overtime_loss,
        Stat.WINS: won,
        Stat.DRAWS: drew,
        Stat.SCORED: scored,
        Stat.ALLOWED: allowed,
        Stat.MARGIN: scored - allowed,
        Stat.REGULATION_WINS: won & (ending == Ending.REGULATION),
        Stat.WINS_BEFORE_A_SHOOTOUT: won & (ending != Ending.SHOOTOUT),
    }
    return np.column_stack([columns[stat] for stat in Stat]).astype(np.int32)


def step_records(steps_of: Callable[[str, str], list[Step]]) -> Records:
    """The steps for each contest and size of tie, as the kernel reads them."""
    records = np.zeros((2, 2, len(Step)), STEP)
    records["step"] = Step.LOT
    for contest, contest_name in enumerate(("division", "conference")):
        for size, size_name in enumerate(("two", "more")):
            for position, step in enumerate(steps_of(contest_name, size_name)):
                records[contest, size, position] = (step, *SUMS.get(step, Sum()))
    return records


def _kinds(teams: Records, team: Integers, opponent: Integers, away: Flags, counted: Flags) -> Integers:
    same_conference = teams["conference"][team] == teams["conference"][opponent]
    games = pl.DataFrame({"team": team, "opponent": opponent, "away": away, "within": same_conference})
    extra_away = (2 * pl.col("away").sum().cast(pl.Int64) - pl.len()).over("team", "opponent")
    first_in_city = pl.struct("team", "opponent", "away").is_first_distinct()
    odd, later = (
        games.select(
            odd=first_in_city & (extra_away != 0) & (pl.col("away") == (extra_away > 0)),
            later=(pl.col("within").cum_sum() > pl.col("within").sum() // 2).over("team"),
        )
        .to_numpy()
        .T
    )
    kinds = {
        Kind.COUNTED: counted,
        Kind.AWAY: away,
        Kind.DIVISION: teams["division"][team] == teams["division"][opponent],
        Kind.CONFERENCE: same_conference,
        Kind.OTHER_CONFERENCE: ~same_conference,
        Kind.BALANCED: ~odd,
        Kind.LATER_HALF: same_conference & later,
        Kind.EARLIER_HALF: same_conference & ~later,
    }
    flags: Integers = counted * np.sum([kind.value * holds for kind, holds in kinds.items()], axis=0)
    return flags
