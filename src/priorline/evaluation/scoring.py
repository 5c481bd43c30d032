"""Scoring rules and calibration.

`chances` have one row a game and one column an outcome, and `outcomes` give the column that happened.
Each rule answers game by game, so that two forecasters can be compared in pairs.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from priorline.arrays import Floats

OutcomeCodes = NDArray[np.int64]

LEAST_CHANCE = 1e-9  # so that one false certainty has a large loss and not an infinite one
NEWTON_STEPS = 25


class Estimate(NamedTuple):
    value: float | None = None
    se: float | None = None


def mean_of(values: Floats) -> Estimate:
    """The mean of the values that are not NaN, and its standard error."""
    known = values[~np.isnan(values)]
    if len(known) < 2:
        return Estimate(*known.tolist())
    return Estimate(float(known.mean()), float(known.std(ddof=1) / np.sqrt(len(known))))


def root_mean_square(errors: Floats) -> Estimate:
    """With its standard error by the delta method."""
    square, se = mean_of(errors**2)
    return Estimate(square and square**0.5, se / (2 * square**0.5) if se and square else None)


def log_loss(chances: Floats, outcomes: OutcomeCodes) -> Floats:
    return -np.log(np.maximum(_chance_of(chances, outcomes), LEAST_CHANCE))


def brier(chances: Floats, outcomes: OutcomeCodes) -> Floats:
    """Half the squared error over all outcomes, which for two outcomes is the usual score."""
    scores: Floats = ((chances**2).sum(axis=1) + 1) / 2 - _chance_of(chances, outcomes)
    return scores


def accuracy(chances: Floats, outcomes: OutcomeCodes) -> Floats:
    """1 if the favourite came in. Joint favourites share the credit."""
    favourites = chances == chances.max(axis=1, keepdims=True)
    return _chance_of(favourites / favourites.sum(axis=1, keepdims=True), outcomes)


def coverage(below: Floats, at: Floats, level: float) -> Floats:
    """How much of each whole-number outcome lies in its central interval.

    The randomised probability integral transform is uniform from `below` to `below + at`. This is the chance
    that it falls inside the interval, so it needs no draws.
    """
    at = np.maximum(at, LEAST_CHANCE)
    start, end = (np.clip((edge - below) / at, 0, 1) for edge in ((1 - level) / 2, (1 + level) / 2))
    inside: Floats = end - start
    return inside


def calibration_slope(chance: Floats, happened: NDArray[np.bool_]) -> Estimate:
    """The slope of a logistic regression of events on their forecast log-odds. Under 1 is overconfident.

    It is empty where the data cannot give one, as when the forecasts are all alike or never wrong.
    """
    log_odds = logit(np.clip(chance, LEAST_CHANCE, 1 - LEAST_CHANCE))
    design = np.column_stack([np.ones_like(log_odds), log_odds])
    coefficients = np.zeros(2)
    for _ in range(NEWTON_STEPS):
        fitted = expit(design @ coefficients)
        information = (design.T * fitted * (1 - fitted)) @ design
        if np.linalg.matrix_rank(information) < 2:
            break
        covariance = np.linalg.inv(information)
        step = covariance @ design.T @ (happened - fitted)
        coefficients += step
        if abs(step).max() < 1e-8:
            return Estimate(float(coefficients[1]), float(np.sqrt(covariance[1, 1])))
    return Estimate()


def _chance_of(chances: Floats, outcomes: OutcomeCodes) -> Floats:
    return chances[np.arange(len(outcomes)), outcomes]
