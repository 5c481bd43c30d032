"""Parlays and teasers, by the books' usual rules.

One lost leg loses the ticket. A pushed leg drops out, and the rest pay at their own prices. A teaser that
is left with one leg is returned.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from priorline.arrays import Floats
from priorline.core.bets import Selection
from priorline.market.chances import EPSILON
from priorline.market.payoffs import chances, grades, payout
from priorline.scores.distribution import FinalScores

MAX_LEGS = 16  # each leg that can push doubles the outcomes to be listed


def parlay_payout(leg_grades: Floats, leg_decimals: Floats, *, teaser: bool = False) -> Floats:
    """What one unit returns. The last axis of `leg_grades` holds the legs."""
    paid: Floats = payout(leg_grades, leg_decimals).prod(axis=-1)
    if teaser:
        return np.where((paid > 0) & ((leg_grades > 0).sum(axis=-1) < 2), 1.0, paid)
    return paid


def leg_prices(decimal: float, relative_to: Floats) -> Floats:
    """Decimal prices of the legs that multiply to the ticket's, with logarithms in proportion to these."""
    logs = np.log(np.maximum(relative_to, 1 + EPSILON))
    prices: Floats = decimal ** (logs / logs.sum())
    return prices


@dataclass(frozen=True)
class Parlay:
    """The outcomes in which no leg is lost outright: a row of the legs' grades for each, and its chance."""

    leg_grades: Floats
    p: Floats
    fair_legs: Floats  # each leg's own fair decimal price, by which a ticket's price is shared among them
    teaser: bool = False

    @classmethod
    def of(cls, games: Sequence[tuple[Sequence[Selection], FinalScores]], *, teaser: bool = False) -> Self:
        """Legs on one game are graded by the same score. Different games are independent."""
        leg_grades, p, fair_legs = np.empty((1, 0)), np.ones(1), []
        for selections, scores in games:
            graded = np.column_stack([grades(selection, *scores[:3]) for selection in selections])
            alive = (graded > -1).all(axis=1) & (scores.p > 0)
            outcomes, outcome = np.unique(graded[alive], axis=0, return_inverse=True)
            leg_grades = np.hstack([leg_grades.repeat(len(outcomes), axis=0), np.tile(outcomes, (len(p), 1))])
            p = np.outer(p, np.bincount(outcome, scores.p[alive], len(outcomes))).ravel()
            win, push = chances(selections, scores)
            fair_legs.append((1 - push) / np.maximum(win, EPSILON))
        prices = np.concatenate(fair_legs)
        return cls(leg_grades, p, np.full_like(prices, 2.0) if teaser else prices, teaser)

    @property
    def p_win(self) -> float:
        """The chance that every leg wins. Half a win counts half."""
        return float(np.maximum(self.leg_grades, 0).prod(axis=1) @ self.p)

    @property
    def p_push(self) -> float:
        """The chance that no leg loses and some leg pushes, so that the ticket pays less or is returned."""
        return max(float((1 + np.minimum(self.leg_grades, 0)).prod(axis=1) @ self.p) - self.p_win, 0.0)

    def payouts(self, decimal: float) -> Floats:
        """What one unit at this price returns in each outcome."""
        return parlay_payout(self.leg_grades, leg_prices(decimal, self.fair_legs), teaser=self.teaser)

    def ev(self, decimal: float) -> float:
        return float(self.payouts(decimal) @ self.p) - 1

    def price_for(self, ev: float = 0.0) -> float:
        """The decimal price at which the ticket has this expected value. It must be able to win."""
        without_pushes = (1 + ev) / self.p_win
        if self.p_push < EPSILON:
            return without_pushes
        from scipy.optimize import brentq

        return float(brentq(lambda decimal: self.ev(decimal) - ev, 1 - EPSILON, 2 * without_pushes))
