"""A stretch of games laid out for the filter. Nothing here depends on the parameters being fitted."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from priorline.arrays import Flags, Integers
from priorline.strength.design import Design, StateLayout
from priorline.strength.filter import Rows
from priorline.strength.history import NOBODY, Fixtures, History
from priorline.strength.likelihood import Evidence
from priorline.strength.observations import blank, excess_scoring, observe
from priorline.strength.parameters import FittedParameters
from priorline.strength.preseason import Opinion, opinions
from priorline.strength.priors import TARGETS, Target
from priorline.strength.terms import adjustments

LINE_MEMORY = 30  # games


class Openers(NamedTuple):
    """Teams on which the user has a view, as they stand at their first game of a season."""

    game: Integers
    season: Integers
    team: Integers
    rows: Rows


@dataclass(frozen=True)
class FilterInputs:
    """Games in order of day."""

    design: Design
    rows: Rows
    evidence: Evidence
    priced: Flags | None  # whether lines were coming in before each game, and after the last; None: no change
    openers: Openers | None

    @cached_property
    def breaks(self) -> Integers:
        """The first game of each day on which a season starts, lines start or stop, or a view applies."""
        changes = np.diff(np.maximum.accumulate(self.design.fixtures.season)) != 0
        if self.priced is not None:
            changes |= np.diff(self.priced[:-1])
        openers = self.openers.game.tolist() if self.openers else []
        games = [*(np.flatnonzero(changes) + 1).tolist(), *openers]
        breaks: Integers = np.searchsorted(self.rows.day, self.rows.day[games])
        return breaks


@dataclass(frozen=True)
class StateSpace:
    """One target's state over a history, and the filter's inputs for its games."""

    history: History
    target: Target
    past: Design  # of the played games, which both targets share

    @classmethod
    def both(cls, history: History) -> dict[Target, Self]:
        past = Design(history, history.fixtures.take(history.played))
        return {target: cls(history, target, past) for target in TARGETS}

    @cached_property
    def layout(self) -> StateLayout:
        return StateLayout(self.history, self.target)

    @cached_property
    def opinions(self) -> dict[tuple[int, int], Opinion]:
        return opinions(self.history.views, self.history) if self.target == "margin" else {}

    def played(self, parameters: FittedParameters) -> FilterInputs:
        """The played games, with their evidence."""
        history, fixtures = self.history, self.past.fixtures
        evidence = observe(history, self.target, parameters)
        evidence = evidence._replace(
            can_tie=history.can_tie(fixtures),
            late=self.past.situation.late.sum(axis=1) / 2,
            has_line=np.isfinite(evidence.moneyline) | np.isfinite(evidence.point_line),
        )
        if history.starters and self.target == "margin":
            evidence.excess_scoring[:] = excess_scoring(history.results, fixtures, parameters.unit)
        priced = _lines_are_coming(fixtures.day, evidence.has_line)
        return FilterInputs(self.past, self._past_rows, evidence, priced, self._openers(fixtures))

    def coming(self, design: Design) -> FilterInputs:
        """Games with no evidence yet."""
        evidence = blank(len(design.fixtures.day))
        return FilterInputs(design, design.rows(self.layout), evidence, None, self._openers(design.fixtures))

    def rows_without_news(self, fixtures: Fixtures) -> Rows:
        """News is the user's own addition to a view, so a view is compared with the team without it."""
        return Design(self.history, fixtures, without=adjustments.TERM).rows(self.layout)

    @cached_property
    def _past_rows(self) -> Rows:
        return self.past.rows(self.layout)

    def _openers(self, fixtures: Fixtures) -> Openers | None:
        if not self.opinions:
            return None
        sides = np.flatnonzero(fixtures.team != NOBODY)
        team_seasons = self.history.team_season(fixtures.team, fixtures.season[:, None]).ravel()[sides]
        game, side = np.divmod(np.sort(sides[np.unique(team_seasons, return_index=True)[1]]), 2)
        team = fixtures.team[game, side]
        alone = self.history.alone(team, fixtures.season[game], fixtures.day[game])
        starter = np.column_stack([fixtures.starter[game, side], alone.starter[:, 1]])
        return Openers(game, alone.season, team, self.rows_without_news(alone._replace(starter=starter)))


def _lines_are_coming(day: Integers, has_line: Flags) -> Flags:
    """Whether any of the latest games before each one's day, and before the future, had a line."""
    morning = np.append(np.searchsorted(day, day), len(day))
    since = morning[np.maximum(morning - LINE_MEMORY, 0)]
    lines_before = np.concatenate([[0], np.cumsum(has_line)])
    coming: Flags = lines_before[morning] > lines_before[since]
    return coming
