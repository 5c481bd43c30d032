"""What must happen in the coming round."""

import datetime
from collections.abc import Mapping, Sequence

from priorline.api.base import ModelBase, ask
from priorline.api.fixtures import coming
from priorline.api.inputs import Day, ModelName, Parameters
from priorline.api.outlook import outlook_of
from priorline.api.results import Result, public
from priorline.api.table_rules import schedule_of
from priorline.core.snapshot import InputSet, Snapshot
from priorline.errors import PriorlineError
from priorline.readers.read import Source
from priorline.season import scenarios as paths
from priorline.season.proofs import Prover
from priorline.season.schedule import ADD_THE_REST


class ScenarioQuestions(ModelBase):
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
        schedule = schedule_of(self, locals())
        if schedule.may_go_on or not schedule.is_whole:
            raise PriorlineError(f"Scenarios need the whole schedule of {schedule.season}. {ADD_THE_REST}")
        frame = paths.scenarios(
            Prover(schedule),
            schedule.format.teams.index(snapshot.team(team)),
            end_of_round(snapshot, days),
            outlook_of(self, schedule.fixtures),
            lambda code: league.teams[code].nickname if code in league.teams else code,
        )
        return self._result(frame)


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
    """`Model.scenarios` in one call. The other keywords are those of `fit`.

    >>> priorline.scenarios("nfl", "DEN", as_of="2025-12-30")
    """
    return ask(ScenarioQuestions.scenarios, locals())


def end_of_round(snapshot: Snapshot, days: int | None) -> datetime.date:
    last: datetime.date = max(coming(snapshot, snapshot.day, days)["date"], default=snapshot.day)
    return last
