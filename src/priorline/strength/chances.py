"""From an edge to the chances of a win, a tie, and each whole-number score."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from priorline.arrays import Flags, Floats, Integers
from priorline.compiled import compiled

REACH = 6.5  # standard deviations over which a score's chances are summed
MOST_STEPS = 2000  # wider distributions are summed over every few numbers


class Results(NamedTuple):
    loss: Floats
    tie: Floats
    win: Floats


def result_chances(edge: Floats, scale: Floats, draw_width: Floats) -> Results:
    """An ordered probit. With the posterior's variance in `scale`, this integrates over it exactly."""
    win, loss = ndtr((edge - draw_width) / scale), ndtr((-edge - draw_width) / scale)
    return Results(loss, np.where(draw_width > 0, np.maximum(1 - win - loss, 0), 0), win)


class Scores(NamedTuple):
    """Distributions over whole numbers: a normal curve, reweighted at the league's key numbers.

    Margins have `results`, and their wins, ties and losses are each rescaled to agree with those chances.
    """

    mean: Floats
    sd: Floats
    hosted: Flags  # elsewhere a margin's weight is that of either side winning by it
    results: Results | None

    def split(self, line: Floats, key_numbers: Mapping[int, float]) -> Floats:
        """The chances of a score below, at and above each game's line, as three rows. NaN without a line."""
        reach = max(map(abs, key_numbers), default=0)
        weights = np.array([key_numbers.get(number, 1.0) for number in range(-reach, reach + 1)])
        both = np.stack([(weights + weights[::-1]) / 2 if self.results else weights, weights])
        masses = _masses(self.mean.copy(), self.sd.copy(), line.copy(), both, self.hosted.astype(np.int64))
        if self.results:
            totals = np.maximum(masses.sum(axis=1, keepdims=True), 1e-300)
            masses *= np.stack(self.results)[:, None, :] / totals
        chances = masses.sum(axis=0) if self.results else masses[1:].sum(axis=0)
        return np.where(np.isnan(line), np.nan, chances / np.maximum(chances.sum(axis=0), 1e-300))


@compiled
def _masses(mean: Floats, sd: Floats, line: Floats, weights: Floats, hosted: Integers) -> Floats:
    """Weighted normal densities, summed by the score's sign, by its side of the line, and by game."""
    masses = np.zeros((3, 3, len(mean)))
    reach = weights.shape[1] // 2
    for game in range(len(mean)):
        if not math.isfinite(mean[game] + sd[game] + line[game]):
            continue
        step = 1 + int(2 * REACH * sd[game] / MOST_STEPS)
        lowest = math.floor((mean[game] - REACH * sd[game]) / step) * step - step
        # Each density follows from the one before by two products, with no exponential.
        distance, stride = (lowest - mean[game]) / sd[game], step / sd[game]
        density, ratio = math.exp(-(distance**2) / 2), math.exp(-distance * stride - stride**2 / 2)
        curvature = math.exp(-(stride**2))
        for score in range(lowest, math.ceil(mean[game] + REACH * sd[game]) + 2 * step, step):
            weight = weights[hosted[game], score + reach] if abs(score) <= reach else 1.0
            sign, side = (score > 0) + (score >= 0), (score > line[game]) + (score >= line[game])
            masses[sign, side, game] += weight * density
            density *= ratio
            ratio *= curvature
    return masses


def fit_key_numbers(scores: Scores, observed: Floats, weight: Floats) -> dict[int, float]:
    """How much likelier each score is than the normal curve says, shrunk by a fitted gamma prior."""
    low, high = np.quantile(observed, [0.005, 0.995])
    numbers = np.arange(math.floor(low), math.ceil(high) + 1)
    if len(numbers) > 200:
        return {}
    density = np.exp(-(((numbers - scores.mean[:, None]) / scores.sd[:, None]) ** 2) / 2)
    density /= scores.sd[:, None] * math.sqrt(2 * math.pi)
    if scores.results:
        # Scale to each side's chance. Ties have a chance of their own, and need no weight.
        negative = ndtr((-0.5 - scores.mean) / scores.sd)
        positive = ndtr((scores.mean - 0.5) / scores.sd)
        loss, win = scores.results.loss / (negative + 1e-12), scores.results.win / (positive + 1e-12)
        density *= np.where(numbers < 0, loss[:, None], win[:, None])
        numbers, density = numbers[numbers != 0], density[:, numbers != 0]
    expected, seen = weight @ density, weight @ (observed[:, None] == numbers)
    excess = ((seen - expected) ** 2 - expected).sum() / (expected**2).sum()
    if not excess > 0:
        return {}
    return dict(zip(numbers.tolist(), ((seen + 1 / excess) / (expected + 1 / excess)).tolist(), strict=True))
