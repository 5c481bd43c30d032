"""Removing a bookmaker's margin from the chances that its prices imply."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from priorline.arrays import Floats
from priorline.errors import PriorlineError
from priorline.odds.prices import implied_chance

Method = Literal["proportional", "additive", "power", "shin"]
DEFAULT_METHOD: Method = "shin"

TOLERANCE = 1e-12
MAX_STEPS = 100


def fair_chances(*american: ArrayLike, method: Method = DEFAULT_METHOD) -> Floats:
    """Margin-free chances from all outcomes' American prices: `home, away = fair_chances(-150, 130)`."""
    return remove_margin(implied_chance(np.array(american, dtype=np.float64)), method)


def remove_margin(implied: Floats, method: Method = DEFAULT_METHOD) -> Floats:
    """Chances that sum to 1 along the first axis, which holds the outcomes. One NaN spoils its game."""
    if method not in METHODS:
        raise PriorlineError(f"There is no margin method {method!r}. Use one of: {', '.join(METHODS)}.")
    return METHODS[method](implied)


def _proportional(implied: Floats) -> Floats:
    """Every chance is inflated by the same factor."""
    total: Floats = implied.sum(axis=0)
    return implied / total


def _additive(implied: Floats) -> Floats:
    """Every chance is inflated by the same amount. A long shot that this would take below zero gets zero."""
    return _proportional(np.maximum(implied - (implied.sum(axis=0) - 1) / len(implied), 0))


def _power(implied: Floats) -> Floats:
    """Every chance is raised to the same power, which inflates long shots the most."""
    logs = np.log(implied)

    def chances_and_slopes(power: Floats) -> tuple[Floats, Floats]:
        chances = np.exp(power * logs)
        return chances, chances * logs

    return _summing_to_one(chances_and_slopes, start=np.ones(implied.shape[1:]))


def _shin(implied: Floats) -> Floats:
    """The book guards against a share z of insiders: implied^2 / total = z p + (1 - z) p^2 (Shin, 1993)."""
    if len(implied) == 2:
        return _additive(implied)  # the same, exactly
    squares = implied**2 / implied.sum(axis=0)

    def chances_and_slopes(insiders: Floats) -> tuple[Floats, Floats]:
        root = np.sqrt(insiders**2 + 4 * (1 - insiders) * squares)
        chances = (root - insiders) / (2 * (1 - insiders))
        return chances, -chances * (1 - chances) / root

    return _summing_to_one(chances_and_slopes, start=np.zeros(implied.shape[1:]))


def _summing_to_one(chances_and_slopes: Callable[[Floats], tuple[Floats, Floats]], start: Floats) -> Floats:
    """Newton's method on each game's one parameter."""
    parameter = start
    for _ in range(MAX_STEPS):
        chances, slopes = chances_and_slopes(parameter)
        excess = chances.sum(axis=0) - 1
        if not (np.abs(excess) > TOLERANCE).any():
            break
        parameter = parameter - excess / slopes.sum(axis=0)
    return _proportional(chances)


METHODS: dict[Method, Callable[[Floats], Floats]] = {
    "proportional": _proportional,
    "additive": _additive,
    "power": _power,
    "shin": _shin,
}
