"""Proof that a team must, or cannot, reach a goal: no results that are still possible show otherwise."""

from functools import cache, cached_property

import numpy as np

from priorline.core.races import DIVISION_TITLE, FIRST_SEED, Goal
from priorline.season.open_games import Allowed, OpenGames, places_of
from priorline.season.ranking import rank_results, rank_runs
from priorline.season.schedule import Schedule
from priorline.season.search import MAX_STEPS, Search, SearchTooLongError
from priorline.season.table import Records

MAX_OPEN_GAMES = 160  # with more left, bounds alone are used
SPARE_STEPS = 100_000  # shared by the hardest proofs of one table: a second or two
SETUP_STEPS = 5  # take about as long as starting a search
EXAMPLES = 300  # made-up ends of the season, which disprove most claims with no search


class Prover(OpenGames):
    """What is certain about the end of a regular season."""

    def __init__(self, schedule: Schedule) -> None:
        super().__init__(schedule)
        self._proved = cache(self._prove)
        self._spare_steps = SPARE_STEPS
        self.steps_taken = 0  # in the searches for examples and counterexamples

    def certainty(self, team: int, goal: Goal) -> bool | None:
        """True if the team must reach the goal, False if it cannot, and None if neither is proved."""
        format = self.format
        if not format.division_berths:
            return self._proved(team, goal)
        # A division's winner has a berth, and a team that can get none wins nothing.
        if goal.division_places and self._proved(team, DIVISION_TITLE):
            return True
        verdict = self._proved(team, goal)
        if verdict is None and self._proved(team, format.top_seeds(format.entrants)) is False:
            return False
        return verdict

    def counterexample(self, team: int, goal: Goal, claim: bool, allowed: Allowed) -> Allowed | None:
        """Results among those allowed that leave the claim, that the goal is reached or missed, unproved."""
        return self._counted(Search(self, team, goal, allowed, wanted=not claim, in_doubt=not claim))

    def example(self, team: int, goal: Goal, claim: bool, allowed: Allowed) -> Allowed | None:
        """Results among those allowed that prove the claim."""
        return self._counted(Search(self, team, goal, allowed, wanted=claim, in_doubt=not claim))

    @property
    def can_search(self) -> bool:
        return len(self.sides) <= MAX_OPEN_GAMES

    def _counted(self, search: Search) -> Allowed | None:
        try:
            return search.run()
        finally:
            self.steps_taken += SETUP_STEPS + MAX_STEPS - search.steps_left

    def _prove(self, team: int, goal: Goal) -> bool | None:
        if self.schedule.may_go_on:
            return None
        if self.schedule.playoffs_begun:
            return bool(self.is_reached(goal, self._examples[0, team]))
        verdict = self.by_bounds(team, goal, self.low, self.high)
        if verdict is not None or not self.can_search:
            return verdict
        reached = self.is_reached(goal, self._examples[:, team])
        claim = bool(reached[0])
        if (reached != claim).any():
            return None
        search = Search(self, team, goal, self.allowed, wanted=not claim, in_doubt=not claim)
        # With playoffs, no mark says that a team is out of first place, so that is worth no spare steps.
        is_marked = claim or goal != FIRST_SEED or not self.format.rounds
        most_steps = MAX_STEPS + is_marked * self._spare_steps // 2
        try:
            return claim if search.run(most_steps) is None else None
        except SearchTooLongError:
            return None
        finally:
            self._spare_steps -= max(most_steps - MAX_STEPS - search.steps_left, 0)

    @cached_property
    def _examples(self) -> Records:
        """Placings in seasons where each game goes to the stronger side, by strengths drawn at random."""
        if self.schedule.playoffs_begun:
            return rank_results(self.format, self.schedule.played)[1].placings
        strengths = np.random.default_rng(0).random((EXAMPLES if len(self.sides) else 1, len(self.unlisted)))
        home_wins = np.greater(*strengths.T[self.sides.T])
        ends = np.array([(places_of(bits)[0], places_of(bits)[-1]) for bits in self.allowed], np.uint16)
        best, worst = ends.reshape(-1, 2, 1).transpose(1, 0, 2)
        return rank_runs(self.table, np.where(home_wins, best, worst), strengths).placings
