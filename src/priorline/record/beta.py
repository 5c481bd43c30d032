"""Beliefs about win rates, as Beta distributions. Everything works on arrays of any shape."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betainc, betaincinv, betaln, xlog1py, xlogy

from priorline.arrays import Floats
from priorline.errors import check_level

# A revised belief keeps clear of certainty, and is worth at least this many games.
EXTREME_RATE = 0.01
MIN_WORTH = 1.0


class Beta(NamedTuple):
    """Beta(a, b), which reads as a record of `a` wins and `b` losses."""

    a: Floats
    b: Floats

    @classmethod
    def of(cls, mean: ArrayLike, worth: ArrayLike) -> Self:
        """The belief that `worth` games at a win rate of `mean` would give."""
        wins = np.multiply(mean, worth, dtype=np.float64)
        return cls(wins, np.subtract(worth, wins))

    @property
    def worth(self) -> Floats:
        return self.a + self.b

    @property
    def mean(self) -> Floats:
        return self.a / self.worth

    @property
    def variance(self) -> Floats:
        return self.mean * (1 - self.mean) / (self.worth + 1)

    def after(self, wins: ArrayLike, games: ArrayLike) -> Self:
        """The posterior. A tie is half a win."""
        return type(self)(np.add(self.a, wins), self.b + np.subtract(games, wins))

    def revised(self, shift: float, widen: float) -> Self:
        """The belief with an independent error of sd `widen` added, and then its mean moved by `shift`.

        The shift keeps the worth. Keeping the variance would leave a belief near 0 or 1 worth almost nothing.
        """
        mean = np.clip(self.mean + shift, EXTREME_RATE, 1 - EXTREME_RATE)
        worth = worth_of(self.variance + widen**2, self.mean)
        return self.of(mean, np.maximum(worth, np.minimum(self.worth, MIN_WORTH)))

    def interval(self, level: float) -> tuple[Floats, Floats]:
        """The central credible interval."""
        tail = tail_of(level)
        low, high = (np.asarray(betaincinv(*self, edge), dtype=np.float64) for edge in (tail, 1 - tail))
        return low, high


class ChanceBelow:
    """The chance that a belief gives to rates below `rate`, followed game by game.

    A recurrence of the incomplete beta function makes each game a few multiplications.
    """

    def __init__(self, belief: Beta, rate: Floats) -> None:
        self.rate = rate
        self.chance = betainc(belief.a, belief.b, rate)
        self._step = np.exp(xlogy(belief.a, rate) + xlog1py(belief.b, -rate) - betaln(belief.a, belief.b))

    def update(self, belief: Beta, won: NDArray[np.bool_]) -> None:
        """Add one game to `belief`, which is the belief before it."""
        change = self._step / np.where(won, -belief.a, belief.b)
        self.chance = self.chance + change
        self._step = change * belief.worth * (~won - self.rate)


def worth_of(variance: ArrayLike, mean: ArrayLike = 0.5) -> Floats:
    """How many games a Beta belief with this variance and mean is worth."""
    worth: Floats = np.multiply(mean, np.subtract(1, mean)) / np.asarray(variance) - 1
    return worth


def tail_of(level: float) -> float:
    """The chance left on each side of a central interval."""
    check_level(level)
    return (1 - level) / 2
