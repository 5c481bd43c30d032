"""Questions about the state at one moment: ratings, starters, and the parts of an edge."""

from collections.abc import Iterator

import numpy as np

from priorline.arrays import Floats
from priorline.strength.design import Design
from priorline.strength.filter import NO_ANCHOR, Moments
from priorline.strength.terms import TERMS
from priorline.strength.tracker import Tracker

# Injuries, trades and changes of starter last longer than a fit to the next game shows. The four leagues each
# have a factor on the variance, fitted to final wins in the seasons to 2015. Others take about the largest.
LONG_RANGE_VARIANCE = 1.6


class Posterior:
    """The state on the day of some fixtures, and their rows as a dense matrix over the entries they use."""

    def __init__(self, tracker: Tracker, design: Design) -> None:
        self.tracker, self.design = tracker.fork(), design
        inputs = tracker.space.coming(design)
        self.tracker.play(inputs)
        rows = inputs.rows
        self.columns, place = np.unique(rows.column, return_inverse=True)
        self.weights = np.zeros((len(rows.day), len(self.columns)))
        self.weights[np.repeat(np.arange(len(rows.day)), np.diff(rows.start)), place] = rows.weight
        # A team's error is that of its usual line-up, less its players' errors by their usual shares.
        anchored = rows.anchor != NO_ANCHOR
        self._anchors, team = np.unique(
            np.searchsorted(self.columns, rows.anchor[anchored]), return_inverse=True
        )
        self._usual = np.zeros((len(self._anchors), len(self.columns)))
        self._usual[team, place[anchored]] = np.abs(rows.weight - rows.contrast)[anchored]

    @property
    def mean(self) -> Floats:
        return self.tracker.state.mean[self.columns]

    def only(self, *names: str) -> Floats:
        """The weights on these effects and parts, with zeros for the rest."""
        return self.weights * self.tracker.layout.fill(dict.fromkeys(names, 1))[self.columns]

    def marginals(self, weights: Floats) -> Moments:
        """The mean and variance of each of these sums."""
        variance = sum(np.einsum("ij,ij->i", *pair) for pair in self._covariance_factors(weights))
        return Moments(weights @ self.mean, np.maximum(variance, 0))

    def covariance(self, weights: Floats) -> Floats:
        covariance: Floats = np.sum(
            [left @ right.T for left, right in self._covariance_factors(weights)], axis=0
        )
        return covariance

    def _covariance_factors(self, weights: Floats) -> Iterator[tuple[Floats, Floats]]:
        """Pairs whose products add up to these sums' covariance. It includes what lines cannot reveal."""
        state, columns = self.tracker.state, self.columns
        dense = columns < len(state.covariance)
        yield weights * self.tracker.regime.dynamics.hidden[columns], weights
        contrast = weights - weights[:, self._anchors] @ self._usual if len(self._anchors) else weights
        yield contrast * (~dense * state.variance[columns]), contrast
        yield weights[:, dense] @ state.covariance[np.ix_(columns[dense], columns[dense])], weights[:, dense]

    def by_heading(self) -> dict[str, Floats]:
        """Each fixture's edge, split by what it comes from."""
        parts = dict.fromkeys((term.heading for term in TERMS), np.zeros(len(self.weights)))
        for term in TERMS:
            names = (*term.effects_in(self.tracker.space.history), *term.parts)
            parts[term.heading] = parts[term.heading] + self.only(*names) @ self.mean
        return parts

    @property
    def game_sd(self) -> float:
        """The noise in a result once both strengths are known, even the part that lines do not show."""
        regime = self.tracker.regime
        hidden = (self.weights**2 @ regime.dynamics.hidden[self.columns]).mean()
        return float(np.sqrt(max(regime.noise.win_scale**2 - 2 * hidden, regime.noise.win_scale**2 / 2)))

    def lasting(self, days: float) -> tuple[Floats, float]:
        """The teams' errors averaged over the coming days, as a covariance today and a random walk.

        Lines only follow strength as it drifts, so the drift is that of the parameters fitted to results.
        """
        weights = self.weights - self.weights.mean(axis=0)
        today, truth = self.tracker.regime.dynamics, self.tracker.regimes.unpriced.dynamics
        covariance = self.covariance(weights * _mean_persistence(today.decay[self.columns] * days))
        fading = np.maximum(truth.decay[self.columns] * days, 1e-3)
        renewed = 2 * (1 - _mean_persistence(fading)) / fading - _mean_persistence(fading) ** 2
        # The mean of a random walk over a span has a third of the variance of its end.
        drift = 3 * (weights**2 @ (truth.variance[self.columns] * renewed)).mean() / days
        fitted = self.tracker.space.history.league.format_document
        factor = fitted.get("long_range_variance", LONG_RANGE_VARIANCE)
        return factor * covariance, factor * float(drift)


def _mean_persistence(fading: Floats) -> Floats:
    """The mean of exp(-t) for t from 0 to `fading`."""
    fading = np.maximum(fading, 1e-9)
    return -np.expm1(-fading) / fading
