"""Every team's scenarios for the coming round, within the time that a page can spare."""

import datetime
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import polars as pl

from priorline.core.league import League
from priorline.core.races import Goal
from priorline.report.wording import Names
from priorline.season.open_games import Allowed
from priorline.season.outlook import Outlook
from priorline.season.proofs import Prover
from priorline.season.scenarios import scenarios
from priorline.season.search import Search, SearchTooLongError

Forecast = TypeVar("Forecast")

STEP_BUDGET = 60_000  # over the games left: the steps of search for one outcome of one team
STEPS_A_PROOF = 25  # charged for keeping the paths that it leaves open


class _HurriedProver(Prover):
    """Gives up on an outcome once its steps are spent. What it has proved until then still holds."""

    def __init__(self, patient: Prover) -> None:
        super().__init__(patient.schedule)
        self._patient = patient
        self._spent = Counter[tuple[int, Goal, bool]]()

    def certainty(self, team: int, goal: Goal) -> bool | None:
        return self._patient.certainty(team, goal)

    def counterexample(self, team: int, goal: Goal, claim: bool, allowed: Allowed) -> Allowed | None:
        self._spent[team, goal, claim] += STEPS_A_PROOF
        return self._search(team, goal, claim, allowed, wanted=not claim)

    def example(self, team: int, goal: Goal, claim: bool, allowed: Allowed) -> Allowed | None:
        return self._search(team, goal, claim, allowed, wanted=claim)

    def _search(
        self, team: int, goal: Goal, claim: bool, allowed: Allowed, *, wanted: bool
    ) -> Allowed | None:
        if (steps := STEP_BUDGET // len(self.sides) - self._spent[team, goal, claim]) <= 0:
            raise SearchTooLongError
        search = Search(self, team, goal, allowed, wanted=wanted, in_doubt=not claim)
        try:
            return search.run(steps)
        finally:
            self._spent[team, goal, claim] += steps - search.steps_left


def round_scenarios(
    patient: Prover, last_day: datetime.date, outlook: Outlook, league: League
) -> pl.DataFrame:
    """The rows of `scenarios` for all teams, but for what the `patient` prover finds already settled."""
    prover, name_of = _HurriedProver(patient), Names(league).short
    outlook = replace(outlook, chances=_once(outlook.chances), scores=_once(outlook.scores))
    tables = (
        scenarios(prover, team, last_day, outlook, name_of) for team in range(len(prover.format.members))
    )
    return pl.concat(tables).filter(pl.col("path").ne_missing("already"))


def _once(forecast: Callable[[pl.DataFrame], Forecast]) -> Callable[[pl.DataFrame], Forecast]:
    """Every team's scenarios ask about the same games."""
    kept: list[Forecast] = []

    def remembered(games: pl.DataFrame) -> Forecast:
        if not kept:
            kept.append(forecast(games))
        return kept[0]

    return remembered
