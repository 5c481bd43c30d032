"""Kelly stakes for bets that are open at the same time.

Bets on one game share its outcomes, so they win and lose together as they really do. Different games are
independent. Their joint outcomes are too many to list, but

    E log W = integral over t > 0 of (exp(-t) - E exp(-t W)) / t,

and E exp(-t W) is a product with one factor for each game. So its cost is linear in the slate.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from priorline.arrays import Floats, Integers

# The trapezoid rule in log t. It is good to about 1e-9 while wealth stays above 1 - MOST_AT_RISK.
STEP = 0.4
NODES = np.exp(np.arange(-24, 8, STEP))
MAX_AT_RISK = 0.99


class Gamble(NamedTuple):
    """One game's outcomes, and a row for each bet on it with the profit on one unit: -1 for a loss."""

    chances: Floats
    returns: Floats


def kelly_stakes(
    gambles: Sequence[Gamble],
    *,
    fraction: float = 1.0,
    bet_cap: float = 1.0,
    total_cap: float = 1.0,
    groups: Integers | None = None,
) -> Floats:
    """Each bet's share of the bankroll: `fraction` of what maximises expected log wealth, within the caps.

    Bets with the same number in `groups` share one `bet_cap`.
    """
    from scipy.optimize import Bounds, LinearConstraint, minimize

    game = np.repeat(np.arange(len(gambles)), [len(gamble.returns) for gamble in gambles])
    outcomes = max(len(gamble.chances) for gamble in gambles)
    chances, returns = np.zeros((len(gambles), outcomes)), np.zeros((len(game), outcomes))
    for index, gamble in enumerate(gambles):
        own = slice(len(gamble.chances))
        chances[index, own], returns[game == index, own] = gamble
    most = min(total_cap / fraction, MAX_AT_RISK)
    # In units of each bet's risk the curvature is near 1, as the solver first assumes.
    risk = np.sqrt((chances[game] * returns**2).sum(axis=1))

    def loss(scaled: Floats) -> tuple[float, Floats]:
        growth, gradient = _growth(scaled / risk, chances, returns, game)
        return -growth, -gradient / risk

    labels, sizes = np.unique(groups if groups is not None else [], return_counts=True)
    shared = [groups == label for label in labels[sizes > 1]]
    capped = np.array([np.ones(len(risk)), *shared]) / risk
    best = minimize(
        loss,
        np.zeros(len(risk)),
        jac=True,
        method="SLSQP",
        bounds=Bounds(0, min(bet_cap / fraction, most) * risk),
        constraints=LinearConstraint(capped, ub=[most, *[bet_cap / fraction] * len(shared)]),
        tol=1e-14,
    )
    stakes = np.minimum(fraction * best.x / risk, bet_cap)
    return np.where(stakes > 1e-9, stakes, 0.0)


def _growth(stakes: Floats, chances: Floats, returns: Floats, game: Integers) -> tuple[float, Floats]:
    """Expected log wealth, and its gradient in the stakes."""
    payouts = np.zeros_like(chances)
    np.add.at(payouts, game, stakes[:, None] * (1 + returns))
    terms = chances[:, :, None] * np.exp(-payouts[:, :, None] * NODES)
    factors = np.maximum(terms.sum(axis=1), np.finfo(float).tiny)
    transform = np.exp(-(1 - stakes.sum()) * NODES) * factors.prod(axis=0)
    tilted_returns = np.einsum("bo,bot->bt", returns, terms[game]) / factors[game]
    return STEP * (np.exp(-NODES) - transform).sum(), STEP * tilted_returns @ (transform * NODES)
