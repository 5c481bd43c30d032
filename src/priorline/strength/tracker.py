"""The filter's state as it moves through seasons, the coming and going of lines, and the user's views."""

import copy
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from priorline.arrays import Flags, Floats, Integers
from priorline.strength.filter import Rows, copy_state, filter_rows, initial_state, no_rows, rescale
from priorline.strength.filter_inputs import FilterInputs, Openers, StateSpace
from priorline.strength.observations import blank
from priorline.strength.parameters import FittedParameters
from priorline.strength.regimes import Regime, regimes


class PriorVariant(NamedTuple):
    """A change to the beliefs with which each season starts."""

    weight: float = 1.0
    league_average: bool = False


class Edges(NamedTuple):
    """Forecasts of the games' expected scores, and whether each was made with lines coming in."""

    mean: Floats
    variance: Floats
    priced: Flags

    def take(self, games: Integers) -> "Edges":
        return Edges(self.mean[games], self.variance[games], self.priced[games])


class Tracker:
    def __init__(
        self, space: StateSpace, parameters: FittedParameters, variant: PriorVariant, *, fitting: bool = False
    ) -> None:
        self.space, self.layout, self.parameters, self.variant = space, space.layout, parameters, variant
        self.regimes, mean = regimes(space, parameters)
        self.state = initial_state(mean, self.layout.dense(fitting=fitting))
        self.position = 0  # in the inputs last filtered
        self._priced = False
        self._season: int | None = None
        self._is_team = self.layout.fill({"slow": 1, "form": 1}) == 1
        # The part of an off-season's variance that the coming lines are expected to remove.
        self._left_to_lines: Floats | float = 0.0
        self._applied: frozenset[tuple[int, int]] = frozenset()  # the user's views, by season and team
        self._average_team: float | None = None  # before any of this season's views

    @property
    def regime(self) -> Regime:
        return self.regimes[self._priced]

    def fork(self) -> Self:
        """A copy that can move on without changing this one."""
        other = copy.copy(self)
        other.state = copy_state(self.state)
        return other

    @cached_property
    def played(self) -> FilterInputs:
        return self.space.played(self.parameters)

    def moved_to(self, day: int) -> Self:
        """A copy that has gone on through the played games, to the morning of a day."""
        inputs, other = self.played, self.fork()
        other.play(inputs, self.position, int(np.searchsorted(inputs.rows.day, day)))
        return other

    def value(self, name: str, priced: Flags) -> Floats:
        """The value that a parameter had for each forecast."""
        return np.where(priced, self.regimes.priced.values[name], self.regimes.unpriced.values[name])

    def play(
        self, inputs: FilterInputs, first: int = 0, stop: int | None = None, expected: Rows | None = None
    ) -> Edges:
        """Forecast and learn from the games from `first` to `stop`, each of which must begin a day."""
        stop = len(inputs.rows.day) if stop is None else stop
        expected = expected or no_rows(inputs.rows.day)
        priced = np.full(stop + 1, self._priced) if inputs.priced is None else inputs.priced
        edges = Edges(np.empty(stop - first), np.empty(stop - first), priced[first:stop])
        breaks = inputs.breaks[(first < inputs.breaks) & (inputs.breaks < stop)]
        for start, end in pairwise(sorted({first, *breaks.tolist(), stop})):
            self._switch(bool(priced[start]))
            self._enter(int(inputs.design.fixtures.season[start:end].max()))
            if inputs.openers and not self.variant.league_average:
                self._apply_views(inputs.openers, start, end)
            _, dynamics, noise = self.regime
            moments = filter_rows(
                self.state, dynamics, inputs.rows, expected, inputs.evidence, noise, start, end
            )
            edges.mean[start - first : end - first], edges.variance[start - first : end - first] = moments
            if inputs.evidence.has_line[start:end].any():
                self._left_to_lines = 0.0
        self._switch(bool(priced[stop]))
        self.position = stop
        return edges

    def _switch(self, priced: bool) -> None:
        """When lines stop, what the market did not know joins what we do not know."""
        if self._priced and not priced:
            hidden = self.regime.dynamics.hidden * (self.regimes.unpriced.dynamics.variance > 0)
            rescale(self.state, np.ones_like(hidden), hidden + self._left_to_lines)
            self._left_to_lines = 0.0
        self._priced = priced

    def _enter(self, season: int) -> None:
        """Regress to the mean, once for each season that has passed."""
        passed = 0 if self._season is None else season - self._season
        if passed >= 0:
            self._season = season
        if passed <= 0:
            return
        dynamics, unpriced = self.regime.dynamics, self.regimes.unpriced.dynamics
        carry, variance = dynamics.carry**passed, dynamics.variance
        if self.variant.league_average:
            carry, variance = np.where(self._is_team, 0, carry), dynamics.first_variance
        widening, renewed = np.where(self._is_team, 1 / self.variant.weight, 1), (1 - carry**2) * variance
        self.state.mean[:] *= carry
        rescale(self.state, carry * np.sqrt(widening), renewed * widening)
        self._left_to_lines = np.maximum((1 - unpriced.carry**2) * unpriced.variance - renewed, 0)
        self._average_team = None

    def _apply_views(self, openers: Openers, start: int, end: int) -> None:
        """Move each team that opens its season in these games towards the user's view of it."""
        for opener in range(*np.searchsorted(openers.game, [start, end])):
            season, team = key = int(openers.season[opener]), int(openers.team[opener])
            if key in self._applied or key not in self.space.opinions:
                continue
            self._applied |= {key}
            if self._average_team is None:
                alone = self.space.history.season_teams(season, int(openers.rows.day[opener]))
                everyone = self.space.rows_without_news(alone)
                self._average_team = self._mean_edge(everyone, 0, len(everyone.day))
            opinion, scale = self.space.opinions[key], self.regime.noise.win_scale
            edge = self._mean_edge(openers.rows, opener, opener + 1) - self._average_team
            slow, form = (self.layout.slices[part].start + team for part in ("slow", "form"))
            self.state.mean[slow] += opinion.trust * (opinion.edge * scale - edge)
            if opinion.sd is not None:
                factor, added = np.ones_like(self.state.mean), np.zeros_like(self.state.mean)
                factor[[slow, form]], added[slow] = 0, (opinion.sd * scale) ** 2 / self.variant.weight
                rescale(self.state, factor, added)

    def _mean_edge(self, rows: Rows, first: int, stop: int) -> float:
        _, dynamics, noise = self.regime
        moments = filter_rows(
            self.state, dynamics, rows, no_rows(rows.day), blank(len(rows.day)), noise, first, stop
        )
        return float(moments.mean.mean())
