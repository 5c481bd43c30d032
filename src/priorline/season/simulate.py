"""Playing the rest of a season many times, on all cores."""

import copy
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
from scipy.special import ndtri

from priorline.core.snapshot import Snapshot
from priorline.core.teams import resolve_team
from priorline.errors import PriorlineError, warn
from priorline.progress import with_progress
from priorline.season.playoffs import LONGEST_SERIES
from priorline.season.runs import Luck, Tally, World, play_runs
from priorline.season.schedule import ADD_THE_REST, Schedule
from priorline.season.simulation import Simulation
from priorline.season.what_if import force, given_forced
from priorline.season.world import build_world
from priorline.strength.outlook import Outlook

MAX_RUNS = 10_000_000
BATCH_DRAWS = 2**20  # random numbers held at once by each core
QUANTILES = 2**16  # a normal draw is one of this many quantiles, which is several times as fast to make


def play_out(
    snapshot: Snapshot,
    schedule: Schedule,
    outlook_of: Callable[[pl.DataFrame], Outlook],
    *,
    runs: int,
    seed: int,
    forced: Iterable[str] = (),
    team: str | None = None,
) -> Simulation:
    """Play out the schedule. With a team, also count how each coming game bears on its chances."""
    check_runs(runs)
    check_seed(seed)
    _check_schedule(schedule, snapshot)
    format = schedule.format
    outlook = outlook_of(schedule.fixtures)
    schedule = force(schedule, snapshot, forced)
    world = build_world(schedule, given_forced(outlook, schedule.fixtures), snapshot)
    if team is not None:
        team = resolve_team(team, format.teams, snapshot.league)
        world = world._replace(watched=format.teams.index(team), goal=format.seeds if format.rounds else 1)

    tally = _play(world, _empty_tally(schedule, world), runs, seed)
    if tally.misfits.any():
        raise PriorlineError(
            f"Some playoff results of {schedule.season} do not fit the bracket that the standings give. "
            "Look for a missing or wrong game, or a forced result between teams that are not sure to meet."
        )
    return Simulation(schedule, tally, runs, team)


def check_runs(runs: int) -> None:
    if not 1 <= runs <= MAX_RUNS:
        raise PriorlineError(f"Cannot simulate {runs:,} runs. Ask for 1 to {MAX_RUNS:,}.")


def check_seed(seed: int) -> None:
    if seed < 0:
        raise PriorlineError(f"The seed is {seed}. Use a whole number from 0 up.")


def _check_schedule(schedule: Schedule, snapshot: Snapshot) -> None:
    if not schedule.is_whole:
        raise PriorlineError(
            f"{schedule.missing:,} games of the {schedule.season} season are neither played nor scheduled in "
            "these data, so it cannot be simulated. Add the rest of the schedule, as rows with empty scores, "
            f"or give `{snapshot.league.code}` as the source in place of a file."
        )
    if schedule.is_over and not schedule.format.rounds:
        message = f"No game of {schedule.season} is left in these data. {ADD_THE_REST}"
        if not schedule.is_balanced:
            raise PriorlineError(message)
        warn(message)
    if schedule.caveat:
        warn(f"{schedule.caveat} {schedule.remedy}".rstrip())


def _play(world: World, empty: Tally, runs: int, seed: int) -> Tally:
    """Batches are cut and seeded without regard to the cores, and their counts add up in any order."""
    shapes = (
        world.strengths.errors.shape,
        world.games.fixtures.shape,
        (LONGEST_SERIES * len(world.bracket.matches),),
    )
    size = max(1, BATCH_DRAWS // sum(int(np.prod(shape)) for shape in shapes))
    quantiles = ndtri((np.arange(QUANTILES) + 0.5) / QUANTILES).astype(np.float32)

    def play_batch(first: int) -> Tally:
        random, count = np.random.Generator(np.random.SFC64([seed, first])), min(size, runs - first)
        strengths, games, playoffs = (
            quantiles.take(random.integers(QUANTILES, size=(count, *shape), dtype=np.uint16))
            for shape in shapes
        )
        tally = copy.deepcopy(empty)
        play_runs(
            copy.deepcopy(world),
            Luck(strengths, games, playoffs, random.random((count, len(world.table.teams)))),
            tally,
        )
        return tally

    total, firsts = copy.deepcopy(empty), range(0, runs, size)
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        for tally in with_progress(pool.map(play_batch, firsts), "Simulating", len(firsts)):
            for counts, more in zip(total, tally, strict=True):
                counts += more
    finally:
        pool.shutdown(cancel_futures=True)
    return total


def _empty_tally(schedule: Schedule, world: World) -> Tally:
    format, teams = schedule.format, len(world.table.teams)
    games, rounds = int(world.table.teams["games"].max()), len(format.rounds) + 2
    shapes = {
        "wins": (teams, games + 1),
        "points": (teams, games * format.points.win + 1),
        "draws": (teams,),
        "division_titles": (teams,),
        "seeds": (teams, format.seeds),
        "last_rounds": (teams, rounds),
        "open_rounds": (teams, rounds),
        "swings": (schedule.fixtures.height if world.watched >= 0 else 0, 3, 2),
        "misfits": (1,),
    }
    return Tally(**{name: np.zeros(shape, np.int64) for name, shape in shapes.items()})
