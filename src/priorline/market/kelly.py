"""Kelly stakes for bets that are open at the same time.

Each bet is on one quantity, such as a game's margin, which falls low, in the middle or high. Bets on the same
quantity share its quantile, so they win and lose together as they really do. Different quantities are
independent. The joint outcomes are too many to list, but

    E log W = integral over t > 0 of (exp(-t) - E exp(-t W)) / t,

and E exp(-t W) is a product with one factor for each quantity. So its cost is linear in the slate.
"""

import numpy as np
from numpy.typing import NDArray

from priorline.arrays import Floats

# The trapezoid rule in log t. It is good to about 1e-9 while wealth stays above 1 - MOST_AT_RISK.
STEP = 0.4
NODES = np.exp(np.arange(-24, 8, STEP))
MOST_AT_RISK = 0.99


def kelly_stakes(
    chances: Floats,
    returns: Floats,
    quantities: NDArray[np.integer],
    *,
    fraction: float = 1.0,
    bet_cap: float = 1.0,
    total_cap: float = 1.0,
) -> Floats:
    """Shares of the bankroll: `fraction` of the stakes that maximise expected log wealth, within the caps.

    `chances` and `returns` have a row for each bet, and columns for low, middle and high. A return is the
    profit on one unit: -1 for a loss and 0 for a push. `quantities` says which quantity each bet is on.
    """
    from scipy.optimize import Bounds, LinearConstraint, minimize

    quantity = np.unique(quantities, return_inverse=True)[1]
    outcome_chances, outcome_returns = _shared_outcomes(chances, returns, quantity)
    most = min(total_cap / fraction, MOST_AT_RISK)
    # In units of each bet's risk the curvature is near 1, as the solver first assumes.
    risk = np.sqrt((chances * returns**2).sum(axis=1))

    def loss(scaled: Floats) -> tuple[float, Floats]:
        growth, gradient = _growth(scaled / risk, outcome_chances, outcome_returns, quantity)
        return -growth, -gradient / risk

    best = minimize(
        loss,
        np.zeros(len(risk)),
        jac=True,
        method="SLSQP",
        bounds=Bounds(0, min(bet_cap / fraction, most) * risk),
        constraints=LinearConstraint(1 / risk, ub=most),
        tol=1e-14,
    )
    stakes = np.minimum(fraction * best.x / risk, bet_cap)
    return np.where(stakes > 1e-9, stakes, 0.0)


def _shared_outcomes(chances: Floats, returns: Floats, quantity: NDArray[np.intp]) -> tuple[Floats, Floats]:
    """Cut each quantity's range wherever one of its bets changes its result.

    Gives the pieces' chances for each quantity, and their returns for each bet. Spare pieces have no chance.
    """
    cuts = chances[:, :2].cumsum(axis=1)
    edges = np.ones((quantity.max() + 1, 2 * np.bincount(quantity).max() + 2))
    edges[:, 0] = 0
    for index, row in enumerate(edges):
        own = np.sort(cuts[quantity == index], axis=None)
        row[1 : 1 + len(own)] = own
    middles = (edges[quantity, 1:] + edges[quantity, :-1]) / 2
    band = (middles[:, :, None] > cuts[:, None, :]).sum(axis=2)
    return np.diff(edges), np.take_along_axis(returns, band, axis=1)


def _growth(
    stakes: Floats, chances: Floats, returns: Floats, quantity: NDArray[np.intp]
) -> tuple[float, Floats]:
    """Expected log wealth, and its gradient in the stakes."""
    payouts = np.zeros_like(chances)
    np.add.at(payouts, quantity, stakes[:, None] * (1 + returns))
    terms = chances[:, :, None] * np.exp(-payouts[:, :, None] * NODES)
    factors = np.maximum(terms.sum(axis=1), np.finfo(float).tiny)
    transform = np.exp(-(1 - stakes.sum()) * NODES) * factors.prod(axis=0)
    tilted_returns = np.einsum("bo,bot->bt", returns, terms[quantity]) / factors[quantity]
    return STEP * (np.exp(-NODES) - transform).sum(), STEP * tilted_returns @ (transform * NODES)
