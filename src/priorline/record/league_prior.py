"""The league's prior by empirical Bayes: how far true win rates spread, and how much of that lasts."""

import numpy as np

from priorline.arrays import Floats
from priorline.record.beta import Beta, tail_of

BOOTSTRAP_DRAWS = 4000
DRAWS_AT_ONCE = 100  # bounds the memory that a league of hundreds of teams needs


def luck_variance(games: Floats) -> Floats:
    """The variance of win shares in a league of equal teams, over the last axis."""
    variance: Floats = (0.25 / games).mean(axis=-1)
    return variance


def talent_variance(shares: Floats, games: Floats) -> Floats:
    """The variance of win shares that luck does not explain, over the last axis. It can be negative."""
    variance: Floats = shares.var(axis=-1, ddof=1) - luck_variance(games)
    return variance


def talent_variance_interval(shares: Floats, games: Floats, level: float, seed: int) -> Floats:
    """A percentile bootstrap over team-seasons."""
    random = np.random.default_rng(seed)
    resamples = (
        random.integers(len(shares), size=(DRAWS_AT_ONCE, len(shares)))
        for _ in range(BOOTSTRAP_DRAWS // DRAWS_AT_ONCE)
    )
    variances = np.concatenate([talent_variance(shares[rows], games[rows]) for rows in resamples])
    return np.quantile(variances, [tail_of(level), 1 - tail_of(level)])


def carry_over_slope(last_estimates: Floats, shares: Floats) -> float:
    """How much of an estimate's distance from .500 shows in the next season: least squares through .500."""
    distance = last_estimates - 0.5
    spread = distance @ distance
    return float(np.clip(distance @ (shares - 0.5) / spread, 0, 1)) if spread > 0 else 0.0


def carried_over(wins: Floats, games: Floats, prior_games: Floats, carry_over: Floats) -> Beta:
    """This season's prior from last season's record. With no games it is the league's prior.

    The mean regresses to .500. The variance is the league's, less the part that last season explains.
    """
    league = Beta.of(0.5, prior_games)
    mean = 0.5 + carry_over * (league.after(wins, games).mean - 0.5)
    explained = carry_over**2 * games / (games + prior_games)
    return Beta.of(mean, (prior_games + 1) / (1 - explained) - 1)
