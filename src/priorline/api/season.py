"""Standings, and the odds of how a season ends."""

from collections.abc import Sequence
from functools import partial
from typing import Unpack, cast

import polars as pl

from priorline.api.inputs import Options, gather, warn_if_stale
from priorline.api.model import fit
from priorline.core.snapshot import Snapshot
from priorline.errors import PriorlineError
from priorline.readers.read import Source
from priorline.scores.forecaster import Forecaster
from priorline.season import standings as real
from priorline.season.schedule import Schedule, TableOptions, season_schedule
from priorline.season.simulate import play_out
from priorline.season.simulation import Simulation

RUNS = 50_000


class SeasonOptions(Options, TableOptions, total=False):
    pass


def standings(source: Source, *, season: int | None = None, **options: Unpack[SeasonOptions]) -> pl.DataFrame:
    """Places and seeds, with the step that broke each tie, in a season or else the latest with a result."""
    snapshot = gather(source, options)
    if season is None:
        warn_if_stale(snapshot)
    return standings_of(snapshot, season, **table_options(options))


def simulate(
    source: Source,
    *,
    runs: int = RUNS,
    seed: int = 0,
    force: str | Sequence[str] = (),
    level: float = 0.8,
    **options: Unpack[SeasonOptions],
) -> pl.DataFrame:
    """Each team's final wins, with an interval, and its chances of each seed, round and title.

    `force` decides games first, as in "KC over BUF". `simulation` answers more questions about the same runs.
    """
    return simulation(source, runs=runs, seed=seed, force=force, **options).odds(level)


def simulation(
    source: Source,
    *,
    runs: int = RUNS,
    seed: int = 0,
    force: str | Sequence[str] = (),
    team: str | None = None,
    **options: Unpack[SeasonOptions],
) -> Simulation:
    """The runs behind `simulate`, which also give distributions, win totals and the swings of a `team`."""
    forecaster = fit(source, **cast(Options, options)).forecaster
    return simulation_of(forecaster, runs=runs, seed=seed, force=force, team=team, **table_options(options))


def standings_of(
    snapshot: Snapshot, season: int | None = None, **table: Unpack[TableOptions]
) -> pl.DataFrame:
    return real.standings(standings_schedule(snapshot, season, **table))


def standings_schedule(snapshot: Snapshot, season: int | None, **table: Unpack[TableOptions]) -> Schedule:
    if season is None:
        season = snapshot.results["season"][-1] if snapshot.results.height else snapshot.season
    return season_schedule(snapshot, season, **table)


def simulation_of(
    forecaster: Forecaster,
    *,
    runs: int = RUNS,
    seed: int = 0,
    force: str | Sequence[str] = (),
    team: str | None = None,
    **table: Unpack[TableOptions],
) -> Simulation:
    from priorline.strength.model import StrengthModel
    from priorline.strength.outlook import outlook

    if not isinstance(forecaster, StrengthModel):
        raise PriorlineError("A simulation draws margins and drifting strengths. Use the model 'strength'.")
    snapshot = forecaster.snapshot
    schedule = season_schedule(snapshot, snapshot.season, **table)
    forced = [force] if isinstance(force, str) else force
    return play_out(
        snapshot, schedule, partial(outlook, forecaster), runs=runs, seed=seed, forced=forced, team=team
    )


def table_options(options: SeasonOptions) -> TableOptions:
    return cast(
        TableOptions, {name: value for name, value in options.items() if name in TableOptions.__annotations__}
    )
