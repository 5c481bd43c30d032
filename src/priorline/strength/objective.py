"""How well a set of parameters forecasts played games, one step ahead.

Where games have closing lines, the objective also predicts those: a line is far less noisy than a result.
"""

import numpy as np
from scipy.special import ndtr

from priorline.arrays import Floats
from priorline.strength.filter_inputs import StateSpace
from priorline.strength.fisher import Loss
from priorline.strength.forecasts import Predictive, Results, predictive
from priorline.strength.likelihood import WILDEST_INNOVATION
from priorline.strength.parameters import PARAMETERS, FittedParameters
from priorline.strength.tracker import Edges, PriorVariant, Tracker

LINE_WEIGHT = 30.0  # of the divergence from a line's chance, beside the log loss of the result
LINE_DENSITY_WEIGHT = 0.05  # of the line's own likelihood, which holds the posterior's variance to account


class Objective:
    def __init__(self, space: StateSpace, parameters: FittedParameters, weight: Floats) -> None:
        self.space, self.target, self.weight = space, space.target, weight
        self.inputs = space.played(parameters)
        evidence, limit = self.inputs.evidence, WILDEST_INNOVATION * parameters.unit
        self.has_score, self.has_line = np.isfinite(evidence.score), evidence.has_line
        self.score = np.clip(np.nan_to_num(evidence.score), -limit, limit) + parameters.level
        self._usual_scale = PARAMETERS["win_scale"].centre("scores", parameters.unit)
        by_points = np.nan_to_num(evidence.point_line) / self._usual_scale
        self.has_moneyline = np.isfinite(evidence.moneyline)
        self._market = np.where(self.has_moneyline, evidence.moneyline, by_points)
        self._market_angle = _angle(self._market)

    def play(self, parameters: FittedParameters) -> tuple[Tracker, Edges, Predictive]:
        tracker = Tracker(self.space, parameters, PriorVariant(), fitting=True)
        edges = tracker.play(self.inputs)
        return tracker, edges, predictive(tracker, self.inputs, edges, slice(None))

    def loss(self, parameters: FittedParameters) -> Loss:
        tracker, edges, (mean, sd, results, _) = self.play(parameters)
        terms = [_normal(self.score, mean, sd, self.weight * self.has_score)]
        if self.target == "margin":
            terms.append(self._result_loss(results))
        if self.has_line.any():
            terms += self._line_losses(tracker, edges)
        return Loss(sum(term.value for term in terms), np.concatenate([term.coordinates for term in terms]))

    def _result_loss(self, results: Results) -> Loss:
        loss, tie, win = results
        outcome = self.inputs.evidence.outcome
        # A tie that the rules do not allow counts as half a win and half a loss.
        chance = np.select([outcome > 0, outcome < 0, tie > 0], [win, loss, tie], np.sqrt(win * loss))
        possible = np.stack(results if tie.any() else (loss, win))
        value = _dot(self.weight, -np.log(np.maximum(chance, 1e-12)))
        return Loss(value, 2 * np.sqrt(self.weight * possible).ravel())

    def _line_losses(self, tracker: Tracker, edges: Edges) -> list[Loss]:
        """Both are in probits. A line in points says nothing of win_scale, so its scale is fixed."""
        noise, weight = tracker.regimes.priced.noise, self.weight * self.has_line * edges.priced
        scale = np.where(self.has_moneyline, noise.win_scale * noise.line_trust, self._usual_scale)
        mean, variance = edges.mean / scale, edges.variance / scale**2
        miss = np.sqrt(LINE_WEIGHT * weight) * (_angle(mean / np.sqrt(1 + variance)) - self._market_angle)
        shock = noise.line_sd * (1 + noise.late_line_noise * self.inputs.evidence.late) / scale
        density = _normal(self._market, mean, np.sqrt(variance + shock**2), LINE_DENSITY_WEIGHT * weight)
        return [Loss(_dot(miss, miss) / 2, miss), density]


def _dot(left: Floats, right: Floats) -> float:
    """Not by BLAS, whose own threads would fight with those of the fit."""
    return float(np.einsum("i,i", left, right))


def _angle(probit: Floats) -> Floats:
    """The arcsine transform of a chance, on which half a squared distance is about a KL divergence."""
    angle: Floats = 2 * np.arcsin(np.sqrt(ndtr(probit)))
    return angle


def _normal(value: Floats, mean: Floats, sd: Floats, weight: Floats) -> Loss:
    distance, log_sd = (value - mean) / sd, np.log(sd)
    coordinates = np.sqrt(weight) * np.stack([distance, log_sd])
    return Loss(_dot(weight, distance**2 / 2 + log_sd), coordinates.ravel())
