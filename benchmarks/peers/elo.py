"""Elo with home advantage, a multiplier for the margin and regression between seasons, in log-odds."""

import numba
import numpy as np
from scipy.special import expit

from peers.games import Games


def start(unit: float) -> dict[str, float]:
    return {"step": 0.05, "home": 0.3, "carry": 0.7, "margin_scale": unit / 5, "favourite_discount": 0.1}


def chances(games: Games, **values: float) -> np.ndarray:
    return expit(_edges(games, games.mornings(), **values))


@numba.njit(cache=True)
def _edges(games, mornings, step, home, carry, margin_scale, favourite_discount):
    rating, edges = np.zeros(games.teams), np.empty(len(games.day))
    for day in range(len(mornings) - 1):
        first, stop = mornings[day], mornings[day + 1]
        if games.season[first] > games.season[first - 1]:
            rating *= carry
        for game in range(first, stop):
            edges[game] = rating[games.home[game]] - rating[games.away[game]] + home * games.hosted[game]
        for game in range(first, stop):
            outcome = np.sign(games.margin[game])
            surprise = (1 + outcome) / 2 - 1 / (1 + np.exp(-edges[game]))
            multiplier = np.log1p(max(abs(games.margin[game]), 1) / margin_scale)
            # Favourites win by more, which would inflate their ratings without this discount.
            discount = 1 - np.tanh(favourite_discount * outcome * edges[game])
            change = step * surprise * multiplier * discount
            rating[games.home[game]] += change
            rating[games.away[game]] -= change
    return edges
