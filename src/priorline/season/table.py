"""A season's teams and results as the arrays that the kernels work on."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from priorline.arrays import Flags, Integers
from priorline.season.formats import Format, Step

Records = NDArray[Any]  # a structured array; kernels read its fields as attributes

REGULATION, OVERTIME, SHOOTOUT = range(3)
DIVISION, CONFERENCE = range(2)

TEAM = np.dtype(
    [
        ("conference", "i8"),  # the index of its first team
        ("conference_size", "i8"),
        ("division", "i8"),  # likewise
        ("division_size", "i8"),
        ("first_result", "i8"),
        ("games", "i8"),
        ("wins", "i8"),
        ("draws", "i8"),
        ("points", "i8"),
        ("scored", "i8"),
        ("allowed", "i8"),
        ("standing", "f8"),  # what ranks teams before any tiebreak
        ("lot", "f8"),  # the higher wins when every step has failed
        ("value", "f8"),  # at the step being applied
        ("next_step", "i8"),
        ("division_rank", "i8"),
        ("conference_rank", "i8"),
        ("division_step", "i8"),  # what put the team ahead of the next one in its division
        ("last_step", "i8"),  # the same, in the latest ranking that it was part of
        ("seed", "i8"),  # its place in the conference after any play-in
        ("last_round", "i8"),
    ],
    align=True,
)

# One game as one of its teams saw it.
RESULT = np.dtype(
    [
        ("opponent", "i4"),
        ("scored", "i4"),
        ("allowed", "i4"),
        ("points", "i1"),
        ("ending", "i1"),
        ("hosted", "?"),
    ],
    align=True,
)


class Rules(NamedTuple):
    win: int
    draw: int
    overtime_loss: int
    by_points: bool
    restart: int
    division_berths: int
    entrants: int
    tiebreak_games: bool
    every_place: bool = False  # whether to break a conference's ties below its postseason places too


class Table(NamedTuple):
    rules: Rules
    steps: (
        Integers  # [DIVISION or CONFERENCE, whether more than two are tied, position]; each list ends in LOT
    )
    met: Flags  # whether two teams have a game
    teams: Records  # each division, and each conference, is a run of neighbours
    results: Records  # each team's games are a run of neighbours, oldest first
    division_order: Integers  # each division's run of teams, best first
    conference_order: Integers
    cuts: Integers  # while a group is ranked: the step that separates each place from the next


def build_table(format: Format, games: pl.DataFrame) -> tuple[Table, Integers]:
    """The table of these games, and for each game where its home and its away result are kept."""
    count = len(format.teams)
    sides = team_indices(games, format.teams)
    scores = games.select("home_score", "away_score").fill_null(0).to_numpy()
    ending = games["overtime"].replace_strict({"OT": OVERTIME, "SO": SHOOTOUT}, default=REGULATION).to_numpy()

    positions = sides.argsort(axis=None, kind="stable").argsort().reshape(-1, 2)
    results = np.zeros(sides.size, RESULT)
    results["opponent"][positions] = sides[:, ::-1]
    results["scored"][positions] = scores
    results["allowed"][positions] = scores[:, ::-1]
    results["ending"][positions] = ending[:, None]
    results["hosted"][positions] = [True, False]

    conferences, divisions, _ = zip(*format.alignment, strict=True)
    teams = np.zeros(count, TEAM)
    for kind, names in (("conference", conferences), ("division", divisions)):
        teams[kind] = [names.index(name) for name in names]
        teams[f"{kind}_size"] = np.bincount(teams[kind])[teams[kind]]
    teams["games"] = np.bincount(sides.ravel(), minlength=count)
    teams["first_result"] = teams["games"].cumsum() - teams["games"]
    teams["lot"] = -np.arange(count)

    rules = Rules(
        *format.points,
        by_points=format.by_points,
        restart=int(format.restart),
        division_berths=format.division_berths,
        entrants=format.entrants,
        tiebreak_games=format.tiebreak_games,
    )
    met = np.zeros((count, count), np.bool_)
    met[sides, sides[:, ::-1]] = True
    return Table(rules, _steps(format), met, teams, results, *np.tile(np.arange(count), (3, 1))), positions


def team_indices(games: pl.DataFrame, teams: list[str]) -> Integers:
    """Where each game's home and away side stand among the teams."""
    indices = games.select(pl.col("home", "away").cast(pl.Enum(teams)).to_physical())
    return indices.to_numpy(order="c").astype(np.int64)


def _steps(format: Format) -> Integers:
    steps = np.full((2, 2, len(Step)), Step.LOT, np.int64)
    for contest, contest_name in enumerate(("division", "conference")):
        for size, size_name in enumerate(("two", "more")):
            listed = format.steps(contest_name, size_name)
            steps[contest, size, : len(listed)] = listed
    return steps
