"""The odds of how a season ends."""

from collections.abc import Mapping, Sequence

from priorline.api.base import ModelBase, ask
from priorline.api.inputs import Day, ModelName, Parameters
from priorline.api.outlook import outlook_of
from priorline.api.results import Result, public
from priorline.api.scenarios import end_of_round
from priorline.api.table_rules import schedule_of, table_options
from priorline.core.snapshot import InputSet
from priorline.readers.read import Source
from priorline.season.play_out import play_out
from priorline.season.schedule import Schedule
from priorline.season.simulation import Simulation


class SimulationQuestions(ModelBase):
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
        rules = table_options(locals())
        return self._result(self.simulation(runs=runs, seed=seed, force=force, **rules).odds(level))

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
        schedule = schedule_of(self, locals())
        return simulation_of(self, schedule, runs=runs, seed=seed, force=force, team=team, swings=swings)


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
    players: Source | None = None,
    out: str | Sequence[str] = (),
    playing: str | Sequence[str] = (),
    lines: Source | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
    offline: bool = False,
) -> Result:
    """`Model.simulate` in one call. The other keywords are those of `fit`.

    >>> priorline.simulate("nfl", as_of="2025-12-20", runs=1000)
    """
    return ask(SimulationQuestions.simulate, locals())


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
    players: Source | None = None,
    out: str | Sequence[str] = (),
    playing: str | Sequence[str] = (),
    lines: Source | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
    offline: bool = False,
) -> Simulation:
    """`Model.simulation` in one call. The other keywords are those of `fit`.

    >>> priorline.simulation("nfl", as_of="2025-12-20", runs=1000).over_under(9.5)
    """
    return ask(SimulationQuestions.simulation, locals())


def simulation_of(
    model: ModelBase,
    schedule: Schedule,
    *,
    runs: int | None = None,
    seed: int = 0,
    force: str | Sequence[str] = (),
    team: str | None = None,
    swings: bool = False,
) -> Simulation:
    return play_out(
        model.snapshot,
        schedule,
        outlook_of(model, schedule.fixtures),
        runs=runs,
        seed=seed,
        forced=[force] if isinstance(force, str) else force,
        team=team,
        swings_until=end_of_round(model.snapshot, None) if swings else None,
    )
