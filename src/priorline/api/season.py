"""Standings, and the odds of how a season ends."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Unpack, cast

import polars as pl

from priorline.api.base import ModelBase, ask
from priorline.api.inputs import Day, ModelName, Parameters
from priorline.api.results import Result, public
from priorline.core.snapshot import InputSet, Snapshot
from priorline.errors import PriorlineError
from priorline.readers.read import Source
from priorline.scores.forecaster import Forecaster
from priorline.season import standings as real
from priorline.season.schedule import Schedule, TableOptions, season_schedule
from priorline.season.simulate import play_out
from priorline.season.simulation import Simulation

RUNS = 50_000


class SeasonQuestions(ModelBase):
    @public
    def standings(
        self,
        *,
        season: int | None = None,
        win_points: int | None = None,
        draw_points: int | None = None,
        round_robin: bool | None = None,
    ) -> Result:
        """Places and seeds, with the step that broke each tie, in a season or else the latest with a result.

        In a league of your own a win earns `win_points` (3) and a draw `draw_points` (1). `round_robin` adds
        the games that let each team host each other once; by default it does so if last season was like that.

        >>> priorline.fit("nfl").standings(season=2023)
        """
        return self._result(standings_of(self.snapshot, season, **self._table(locals())))

    @public
    def simulate(
        self,
        *,
        runs: int = RUNS,
        seed: int = 0,
        force: str | Sequence[str] = (),
        level: float = 0.8,
        win_points: int | None = None,
        draw_points: int | None = None,
        round_robin: bool | None = None,
    ) -> Result:
        """Each team's final wins, with an interval, and its chances of each seed, round and title.

        `force` decides games first, as in "KC over BUF". `simulation` answers more about the same runs.

        >>> priorline.fit("nfl", as_of="2025-12-20").simulate(runs=1000, force="PIT over DET")
        """
        return self._result(
            self.simulation(runs=runs, seed=seed, force=force, **self._table(locals())).odds(level)
        )

    @public
    def simulation(
        self,
        *,
        runs: int = RUNS,
        seed: int = 0,
        force: str | Sequence[str] = (),
        team: str | None = None,
        win_points: int | None = None,
        draw_points: int | None = None,
        round_robin: bool | None = None,
    ) -> Simulation:
        """The runs behind `simulate`, which also give distributions, win totals and the swings of a `team`.

        >>> priorline.fit("nfl", as_of="2025-12-20").simulation(runs=1000, team="PIT").swings()
        """
        return simulation_of(
            self.forecaster, runs=runs, seed=seed, force=force, team=team, **self._table(locals())
        )

    def _table(self, arguments: Mapping[str, Any]) -> TableOptions:
        """The table's rules: those given to a question, or else to `fit`."""
        return table_options(self.options) | table_options(arguments)


@public
def standings(
    source: Source,
    *,
    season: int | None = None,
    win_points: int | None = None,
    draw_points: int | None = None,
    round_robin: bool | None = None,
    as_of: Day | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    offline: bool = False,
) -> Result:
    """`Model.standings` in one call. The other keywords are those of `fit`.

    >>> priorline.standings("nfl", season=2023)
    """
    return ask(SeasonQuestions.standings, locals(), of_the_past=season is not None)


@public
def simulate(
    source: Source,
    *,
    runs: int = RUNS,
    seed: int = 0,
    force: str | Sequence[str] = (),
    level: float = 0.8,
    win_points: int | None = None,
    draw_points: int | None = None,
    round_robin: bool | None = None,
    model: ModelName = "strength",
    as_of: Day | None = None,
    inputs: InputSet = "all",
    params: Parameters | None = None,
    refit: bool = False,
    priors: Source | None = None,
    win_totals: Source | None = None,
    adjust: Source | None = None,
    lines: Source | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    offline: bool = False,
) -> Result:
    """`Model.simulate` in one call. The other keywords are those of `fit`.

    >>> priorline.simulate("nfl", as_of="2025-12-20", runs=1000)
    """
    return ask(SeasonQuestions.simulate, locals())


@public
def simulation(
    source: Source,
    *,
    runs: int = RUNS,
    seed: int = 0,
    force: str | Sequence[str] = (),
    team: str | None = None,
    win_points: int | None = None,
    draw_points: int | None = None,
    round_robin: bool | None = None,
    model: ModelName = "strength",
    as_of: Day | None = None,
    inputs: InputSet = "all",
    params: Parameters | None = None,
    refit: bool = False,
    priors: Source | None = None,
    win_totals: Source | None = None,
    adjust: Source | None = None,
    lines: Source | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    offline: bool = False,
) -> Simulation:
    """`Model.simulation` in one call. The other keywords are those of `fit`.

    >>> priorline.simulation("nfl", as_of="2025-12-20", runs=1000).over_under(9.5)
    """
    return ask(SeasonQuestions.simulation, locals())


def check_table_options(model: ModelBase) -> None:
    league, given = model.snapshot.league, table_options(model.options)
    if given and league.format_document:
        raise PriorlineError(f"The {league.name} has its own rules. Leave out {' and '.join(given)}.")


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


def table_options(options: Mapping[str, Any]) -> TableOptions:
    return cast(
        TableOptions,
        {name: options[name] for name in TableOptions.__annotations__ if options.get(name) is not None},
    )
