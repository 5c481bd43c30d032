"""Standings, and the odds of how a season ends."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Any, Unpack, cast

import polars as pl

from priorline.api.base import ModelBase, ask
from priorline.api.brackets import BracketQuestions
from priorline.api.fixtures import coming
from priorline.api.inputs import Day, ModelName, Parameters
from priorline.api.outlook import outlook_of
from priorline.api.results import Result, public
from priorline.core.snapshot import InputSet, Snapshot
from priorline.errors import PriorlineError
from priorline.readers.read import Source
from priorline.scores.forecaster import Forecaster
from priorline.season import scenarios as paths
from priorline.season import standings as real
from priorline.season.bracket_odds import BracketOdds
from priorline.season.bracket_tables import series_odds
from priorline.season.proofs import Prover
from priorline.season.schedule import ADD_THE_REST, Schedule, season_schedule
from priorline.season.series import MISFIT, league_knockout
from priorline.season.simulate import play_out
from priorline.season.simulation import Simulation
from priorline.season.table_rules import TableOptions


class SeasonQuestions(BracketQuestions):
    @public
    def standings(
        self,
        *,
        season: int | None = None,
        win_points: int | None = None,
        draw_points: int | None = None,
        round_robin: bool | None = None,
        deductions: Mapping[str, int] | None = None,
        tiebreaks: Sequence[str] | None = None,
        zones: Mapping[str, Sequence[int]] | None = None,
        playoff_teams: int | None = None,
        best_of: int | Sequence[int] | None = None,
    ) -> Result:
        """Places and seeds, with the step that broke each tie, in a season or else the latest with a result.

        In a league of your own a win earns `win_points` (3) and a draw `draw_points` (1). `round_robin` adds
        the games that let each team host each other once; by default it does so if last season was like that.
        `deductions` are points by team, `tiebreaks` the steps in order, and `zones` named runs of places, as
        in {"relegation": (18, 20)}. The best `playoff_teams` go on to series of `best_of` games.

        >>> priorline.fit("nfl").standings(season=2023)
        """
        return self._result(standings_of(self.snapshot, season, **self._table(locals())))

    @public
    def simulate(
        self,
        *,
        runs: int | None = None,
        seed: int = 0,
        force: str | Sequence[str] = (),
        level: float = 0.8,
        win_points: int | None = None,
        draw_points: int | None = None,
        round_robin: bool | None = None,
        deductions: Mapping[str, int] | None = None,
        tiebreaks: Sequence[str] | None = None,
        zones: Mapping[str, Sequence[int]] | None = None,
        playoff_teams: int | None = None,
        best_of: int | Sequence[int] | None = None,
    ) -> Result:
        """Each team's final wins, with an interval, and its chances of each seed, round and title.

        `force` decides games first, as in "KC over BUF". `simulation` answers more about the same runs.
        There are 50,000 `runs` by default, and fewer in a league of hundreds of teams.

        >>> priorline.fit("nfl", as_of="2025-12-20").simulate(runs=1000, force="PIT over DET")
        """
        return self._result(
            self.simulation(runs=runs, seed=seed, force=force, **self._table(locals())).odds(level)
        )

    @public
    def simulation(
        self,
        *,
        runs: int | None = None,
        seed: int = 0,
        force: str | Sequence[str] = (),
        team: str | None = None,
        swings: bool = False,
        win_points: int | None = None,
        draw_points: int | None = None,
        round_robin: bool | None = None,
        deductions: Mapping[str, int] | None = None,
        tiebreaks: Sequence[str] | None = None,
        zones: Mapping[str, Sequence[int]] | None = None,
        playoff_teams: int | None = None,
        best_of: int | Sequence[int] | None = None,
    ) -> Simulation:
        """The runs behind `simulate`, which also give distributions, win totals and the swings of a `team`.

        With `swings` and no team, it counts what each game of the coming round means to all the teams.

        >>> priorline.fit("nfl", as_of="2025-12-20").simulation(runs=1000, team="PIT").swings()
        """
        return simulation_of(
            self.forecaster,
            runs=runs,
            seed=seed,
            force=force,
            team=team,
            swings=swings,
            **self._table(locals()),
        )

    @public
    def scenarios(
        self,
        team: str,
        *,
        days: int | None = None,
        win_points: int | None = None,
        draw_points: int | None = None,
        round_robin: bool | None = None,
        deductions: Mapping[str, int] | None = None,
        tiebreaks: Sequence[str] | None = None,
        zones: Mapping[str, Sequence[int]] | None = None,
        playoff_teams: int | None = None,
        best_of: int | Sequence[int] | None = None,
    ) -> Result:
        """The results of the coming round, or of so many `days`, that clinch each goal or rule it out.

        Each row is one `path`, with its chance `p`. `p_any` is the chance of any path to the same outcome.

        >>> priorline.fit("nfl", as_of="2025-12-30").scenarios("DEN")
        """
        snapshot, league = self.snapshot, self.snapshot.league
        schedule = season_schedule(snapshot, snapshot.season, **self._table(locals()))
        if schedule.may_go_on or not schedule.is_whole:
            raise PriorlineError(f"Scenarios need the whole schedule of {schedule.season}. {ADD_THE_REST}")
        frame = paths.scenarios(
            Prover(schedule),
            schedule.format.teams.index(snapshot.team(team)),
            _end_of_round(snapshot, days),
            outlook_of(self.forecaster, schedule.fixtures),
            lambda code: league.teams[code].nickname if code in league.teams else code,
        )
        return self._result(frame)

    @public
    def series(
        self, *, playoff_teams: int | None = None, best_of: int | Sequence[int] | None = None
    ) -> Result:
        """Each playoff series whose teams are known, from each side: its score, next game and odds.

        `p_series` is the chance of winning it, and `in_6` that of doing so in six games.

        >>> priorline.fit("nfl", as_of="2026-01-15").series()
        """
        schedule = season_schedule(self.snapshot, self.snapshot.season, **self._table(locals()))
        return self._result(series_odds_of(self.forecaster, schedule))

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
    deductions: Mapping[str, int] | None = None,
    tiebreaks: Sequence[str] | None = None,
    zones: Mapping[str, Sequence[int]] | None = None,
    playoff_teams: int | None = None,
    best_of: int | Sequence[int] | None = None,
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
    runs: int | None = None,
    seed: int = 0,
    force: str | Sequence[str] = (),
    level: float = 0.8,
    win_points: int | None = None,
    draw_points: int | None = None,
    round_robin: bool | None = None,
    deductions: Mapping[str, int] | None = None,
    tiebreaks: Sequence[str] | None = None,
    zones: Mapping[str, Sequence[int]] | None = None,
    playoff_teams: int | None = None,
    best_of: int | Sequence[int] | None = None,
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
    runs: int | None = None,
    seed: int = 0,
    force: str | Sequence[str] = (),
    team: str | None = None,
    swings: bool = False,
    win_points: int | None = None,
    draw_points: int | None = None,
    round_robin: bool | None = None,
    deductions: Mapping[str, int] | None = None,
    tiebreaks: Sequence[str] | None = None,
    zones: Mapping[str, Sequence[int]] | None = None,
    playoff_teams: int | None = None,
    best_of: int | Sequence[int] | None = None,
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


@public
def scenarios(
    source: Source,
    team: str,
    *,
    days: int | None = None,
    win_points: int | None = None,
    draw_points: int | None = None,
    round_robin: bool | None = None,
    deductions: Mapping[str, int] | None = None,
    tiebreaks: Sequence[str] | None = None,
    zones: Mapping[str, Sequence[int]] | None = None,
    playoff_teams: int | None = None,
    best_of: int | Sequence[int] | None = None,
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
    """`Model.scenarios` in one call. The other keywords are those of `fit`.

    >>> priorline.scenarios("nfl", "DEN", as_of="2025-12-30")
    """
    return ask(SeasonQuestions.scenarios, locals())


def series_odds_of(forecaster: Forecaster, schedule: Schedule) -> pl.DataFrame:
    if not (schedule.format.rounds and schedule.is_over):
        raise PriorlineError(
            f"No playoff series of {schedule.season} is set. `simulate` gives the playoff odds."
        )
    knockout = league_knockout(schedule)
    if knockout.progress.strays:
        raise PriorlineError(MISFIT.format(schedule.season))
    return series_odds(BracketOdds(knockout, forecaster.snapshot, outlook_of(forecaster, schedule.fixtures)))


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
    runs: int | None = None,
    seed: int = 0,
    force: str | Sequence[str] = (),
    team: str | None = None,
    swings: bool = False,
    **table: Unpack[TableOptions],
) -> Simulation:
    snapshot = forecaster.snapshot
    schedule = season_schedule(snapshot, snapshot.season, **table)
    return play_out(
        snapshot,
        schedule,
        outlook_of(forecaster, schedule.fixtures),
        runs=runs,
        seed=seed,
        forced=[force] if isinstance(force, str) else force,
        team=team,
        swings_until=_end_of_round(snapshot, None) if swings else None,
    )


def _end_of_round(snapshot: Snapshot, days: int | None) -> datetime.date:
    last: datetime.date = max(coming(snapshot, snapshot.day, days)["date"], default=snapshot.day)
    return last


def table_options(options: Mapping[str, Any]) -> TableOptions:
    return cast(
        TableOptions,
        {name: options[name] for name in TableOptions.__annotations__ if options.get(name) is not None},
    )
