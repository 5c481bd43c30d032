"""The results of the coming round that would clinch a goal for a team, or end its chance of one.

A path allows some results in each game of the round. The search starts from the path that allows all, and
splits each path that has a counterexample until only proved ones are left.
"""

import datetime
import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from priorline.arrays import Floats
from priorline.core.races import DIVISION_TITLE, FIRST_SEED, Goal
from priorline.season.formats import SeasonFormat
from priorline.season.open_games import Allowed, bits_of, places_of
from priorline.season.outlook import Outlook
from priorline.season.proofs import Prover
from priorline.season.scenario_words import result_words
from priorline.season.search import SearchTooLongError

Path = tuple[int, ...]  # for each game of the round, the bits of the results that it allows

MAX_PROOFS = 400  # tried for one goal
# Before the last round the long paths are past counting, so a goal's search stops at these.
MAX_EARLY_STEPS, MAX_EARLY_PATHS, MAX_WAITING = 12_000, 24, 300
SCENARIOS = pl.Schema(
    {
        **dict.fromkeys(("team", "goal", "outcome", "path"), pl.String()),
        "p": pl.Float64(),  # of this path
        "p_any": pl.Float64(),  # of any path to this outcome; paths overlap
        "complete": pl.Boolean(),  # otherwise the search was cut short, and there may be other paths
    }
)


class Paths(NamedTuple):
    proved: list[Path]
    complete: bool


def goals_of(format: SeasonFormat) -> dict[str, Goal]:
    goals = {"playoffs": format.top_seeds(format.sure_seeds)} if format.rounds else {}
    if format.play_in:
        goals = {
            "play_in_or_better": format.top_seeds(format.entrants),
            f"top_{format.sure_seeds}": goals["playoffs"],
        }
    if format.has_divisions:
        goals["division"] = DIVISION_TITLE
    for zone in format.zones:
        if zone.first == 1:
            goals[zone.column] = format.top_seeds(zone.last)
        elif zone.last == format.places:
            goals[f"safety_from_{zone.column}"] = format.top_seeds(zone.first - 1)
    return goals | {"first_seed" if format.rounds or format.conference_games_only else "title": FIRST_SEED}


def scenarios(
    prover: Prover, team: int, last_day: datetime.date, outlook: Outlook, name_of: Callable[[str], str]
) -> pl.DataFrame:
    """A row for each path through the games up to `last_day`. A settled goal has the path "already"."""
    schedule = prover.schedule
    rows: list[tuple[str | float | None, ...]] = []
    undated = 0 if schedule.unlisted else schedule.stand_ins
    dated = prover.fixtures.head(prover.fixtures.height - undated)
    games = dated.filter(pl.col("date") <= last_day)
    chances = _result_chances(prover, games, outlook)
    for name, goal in goals_of(prover.format).items():
        for claim, outcome in ((True, "clinches"), (False, "eliminated")):
            about, certainty = (prover.format.teams[team], name, outcome), prover.certainty(team, goal)
            if certainty == claim:
                rows.append((*about, "already", 1.0, 1.0, True))
            elif certainty is None and games.height and not schedule.may_go_on:
                paths, complete = find_paths(prover, team, goal, claim, games.height)
                total = _chance_of_any(paths, chances)
                for path in _shortest(paths, chances, prover.any_result):
                    words = result_words(prover, team, path, name_of)
                    rows.append((*about, words, _chance(path, chances), total, complete))
                if not paths and not complete:
                    rows.append((*about, None, None, None, False))
    return pl.DataFrame(rows, SCENARIOS, orient="row")


def find_paths(prover: Prover, team: int, goal: Goal, claim: bool, games: int) -> Paths:
    """The widest paths through the first open games that prove the goal reached, or missed."""
    later = prover.allowed[games:]
    waiting, proved, complete = [tuple(prover.allowed[:games])], list[Path](), True
    if not _could_be_settled(prover, team, goal, claim, games):
        return Paths([], True)
    last_step = prover.steps_taken + MAX_EARLY_STEPS
    for _ in range(MAX_PROOFS):
        is_long = (
            prover.steps_taken > last_step or len(proved) >= MAX_EARLY_PATHS or len(waiting) > MAX_WAITING
        )
        if not waiting or (later and is_long):
            break
        path = waiting.pop(0)
        try:
            found = prover.counterexample(team, goal, claim, [*path, *later])
        except SearchTooLongError:
            complete = False
            continue
        if found is None:
            proved.append(path)
            continue
        failing = _widened(prover, team, goal, claim, found, games)
        refuted = [path, *(other for other in waiting if _overlap(other, failing))]
        waiting = [other for other in waiting if not _overlap(other, failing)]
        parts = dict.fromkeys(part for whole in refuted for part in _without(whole, failing))
        for part in sorted(parts, key=lambda part: -sum(map(int.bit_count, part))):
            if not any(_within(part, other) for other in (*proved, *waiting)):
                waiting.append(part)
    return Paths(proved, complete and not waiting)


def _could_be_settled(prover: Prover, team: int, goal: Goal, claim: bool, games: int) -> bool:
    """Too far from the end to search, a round is looked at only if bounds show that it could be enough."""
    if prover.can_search:
        return True
    low, high = prover.point_bounds(prover.allowed)
    swing = prover.format.points.win * np.bincount(prover.sides[:games].ravel(), minlength=len(low))
    return prover.by_bounds(team, goal, low + swing, high - swing) == claim


def _widened(prover: Prover, team: int, goal: Goal, claim: bool, found: Allowed, games: int) -> Path:
    """A counterexample with every further result of the round allowed that leaves it one."""

    def still_fails(game: int, results: int) -> bool:
        try:
            return prover.example(team, goal, claim, [*found[:game], results, *found[game + 1 :]]) is None
        except SearchTooLongError:
            return False

    for game in range(games):
        for result in places_of(prover.any_result & ~found[game]):
            if still_fails(game, 1 << result):
                found[game] |= 1 << result
    return tuple(found[:games])


def _overlap(path: Path, other: Path) -> bool:
    return all(map(int.__and__, path, other))


def _within(path: Path, other: Path) -> bool:
    return not any(own & ~theirs for own, theirs in zip(path, other, strict=True))


def _with(path: Path, game: int, results: int) -> Path:
    return (*path[:game], results, *path[game + 1 :])


def _without(path: Path, other: Path) -> Iterator[Path]:
    """The widest parts of a path that have nothing in common with another."""
    return (_with(path, game, rest) for game in range(len(path)) if (rest := path[game] & ~other[game]))


def _shortest(paths: list[Path], chances: Floats, any_result: int) -> list[Path]:
    """The paths from the simplest, each without the results that a simpler one has already covered."""
    listed: list[Path] = []
    for path in sorted(paths, key=lambda path: (len(path) - path.count(any_result), -_chance(path, chances))):
        for game, results in enumerate(path):
            if results != any_result:
                covered = [
                    any(_within(_with(path, game, 1 << it), other) for other in listed)
                    for it in range(results.bit_length())
                ]
                path = _with(path, game, results & ~bits_of(covered))
                if not path[game]:
                    break
        else:
            listed.append(path)
    return listed


def _chance(path: Path, chances: Floats) -> float:
    return float(
        math.prod(game[places_of(results)].sum() for game, results in zip(chances, path, strict=True))
    )


def _chance_of_any(paths: Sequence[Path], chances: Floats) -> float:
    """One game at a time, by the paths that its results leave open. The games are taken as independent."""
    open_paths = {frozenset(paths): 1.0}
    for game in chances:
        after: dict[frozenset[Path], float] = {}
        for left, weight in open_paths.items():
            for result, chance in enumerate(game.tolist()):
                if rest := frozenset(path[1:] for path in left if path[0] >> result & 1):
                    after[rest] = after.get(rest, 0) + weight * chance
        open_paths = after
    return sum(open_paths.values())


def _result_chances(prover: Prover, games: pl.DataFrame, outlook: Outlook) -> Floats:
    """[game, result], in the order of the prover's results."""
    if games.is_empty():
        return np.empty((0, len(prover.results)))
    signs = np.sign(prover.results[:, 0] - prover.results[:, 1])
    chances = outlook.chances(games).T[:, signs + 1]
    if prover.format.points.overtime_loss:
        scores = outlook.scores(games)
        for game in range(games.height):
            home, away, ending, p = scores.final_scores(game)
            for result, sign in enumerate(signs):
                won = np.sign(home - away) == sign
                chances[game, result] *= p[won & (ending == prover.results[result, 2])].sum() / p[won].sum()
    shares: Floats = chances / chances.sum(axis=1, keepdims=True)
    return shares
