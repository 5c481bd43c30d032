"""Playing the rest of a season many times, on all cores."""

import datetime
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from priorline.core.snapshot import Snapshot
from priorline.core.teams import resolve_team
from priorline.errors import PriorlineError, check_seed, warn
from priorline.progress import with_progress
from priorline.season.bracket_odds import BracketOdds
from priorline.season.bracket_tables import series_odds
from priorline.season.inputs import SimulationInputs, build_inputs
from priorline.season.outlook import Outlook
from priorline.season.runs import RandomDraws, Runs, play_runs
from priorline.season.schedule import ADD_THE_REST, Schedule
from priorline.season.series import SERIES, league_knockout
from priorline.season.simulation import Simulation
from priorline.season.tally import Tally
from priorline.season.what_if import force

USUAL_RUNS, MIN_USUAL_RUNS, MAX_RUNS = 50_000, 1000, 10_000_000
USUAL_WORK = 250_000_000  # games played, or their worth in time: a few seconds
BATCH_DRAWS = 2**20  # random numbers held at once by each core


def play_out(
    snapshot: Snapshot,
    schedule: Schedule,
    outlook: Outlook,
    *,
    runs: int | None,
    seed: int,
    forced: Iterable[str] = (),
    team: str | None = None,
    swings_until: datetime.date | None = None,
) -> Simulation:
    """Play out the schedule, and count how coming games bear on one team or, up to a day, on all."""
    runs = _usual_runs(schedule) if runs is None else runs
    check_runs(runs)
    check_seed(seed)
    _check_schedule(schedule, snapshot)
    schedule = force(schedule, snapshot, forced)
    if team is not None:
        team = resolve_team(team, schedule.format.teams, snapshot.league)
    tally = Tally(schedule, team, swings_until)
    _play(build_inputs(schedule, outlook, snapshot), tally, runs, seed)
    series = SERIES.to_frame()
    if schedule.is_over and schedule.format.rounds:
        series = series_odds(BracketOdds(league_knockout(schedule), snapshot, outlook))
    return Simulation(schedule, tally, runs, team, series)


def _usual_runs(schedule: Schedule) -> int:
    """Fewer in a very large league. Ranking a team takes about as long as 20 games."""
    teams = len(schedule.format.teams)
    work = schedule.fixtures.height + 20 * teams + teams**2 // 50
    return min(max(round(USUAL_WORK // work, -3), MIN_USUAL_RUNS), USUAL_RUNS)


def check_runs(runs: int) -> None:
    if not 1 <= runs <= MAX_RUNS:
        raise PriorlineError(f"Cannot simulate {runs:,} runs. Ask for 1 to {MAX_RUNS:,}.")


def _check_schedule(schedule: Schedule, snapshot: Snapshot) -> None:
    if not schedule.is_whole:
        raise PriorlineError(
            f"{schedule.missing:,} games of the {schedule.season} season are neither played nor scheduled in "
            "these data, so it cannot be simulated. Add the rest of the schedule, as rows with empty scores, "
            f"or run `priorline sync {snapshot.league.code}` and name that league as the source."
        )
    if schedule.is_over and not schedule.format.rounds:
        message = f"No game of {schedule.season} is left in these data. {ADD_THE_REST}"
        if not schedule.is_balanced:
            raise PriorlineError(message)
        warn(message)
    if schedule.caveat:
        warn(f"{schedule.caveat} {schedule.remedy}".rstrip())


def _play(inputs: SimulationInputs, tally: Tally, runs: int, seed: int) -> None:
    """Batches are cut and seeded without regard to the cores, and their counts add up in any order."""
    size = max(1, BATCH_DRAWS // (len(inputs.sides) + len(inputs.mean) * (len(inputs.drift_sds) + 8)))

    def play_batch(first: int) -> Runs:
        return play_runs(inputs, RandomDraws(seed, first, min(size, runs - first)))

    firsts, pool = range(0, runs, size), ThreadPoolExecutor(os.cpu_count())
    try:
        for batch in with_progress(pool.map(play_batch, firsts), "Simulating", len(firsts)):
            tally.add(batch)
    finally:
        pool.shutdown(cancel_futures=True)
