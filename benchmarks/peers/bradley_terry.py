"""The model of bradley_terry.stan, refitted every morning in closed form at fixed hyperparameters."""

import numba
import numpy as np
from scipy.special import ndtr

from peers.games import Games


def start(unit: float) -> dict[str, float]:
    return {"memory_days": 150, "offseason_days": 150, "talent": 0.3, "win_scale": unit, "home_share": 1}


def weights(games: Games, memory_days: float, offseason_days: float) -> np.ndarray:
    clock = games.clock(offseason_days)
    return np.exp((clock - clock[-1]) / memory_days)


def chances(
    games: Games,
    memory_days: float,
    offseason_days: float,
    talent: float,
    win_scale: float,
    home_share: float,
) -> np.ndarray:
    """`talent` is the spread of teams in game sds, and `home_share` what home margins are worth in wins."""
    gap, home = _edges(games, games.mornings(), games.clock(offseason_days) / memory_days, talent)
    return ndtr((gap + home_share * home * games.hosted) / win_scale)


@numba.njit(cache=True)
def _edges(games, mornings, clock, talent):
    size = games.teams + 1  # the last is home advantage
    prior = np.diag(np.append(np.full(games.teams, talent**-2), 1.0))
    information, evidence = np.zeros((size, size)), np.zeros(size)
    gap, home = np.empty(len(clock)), np.empty(len(clock))
    for day in range(len(mornings) - 1):
        first = mornings[day]
        kept = np.exp(clock[max(first - 1, 0)] - clock[first])
        information *= kept
        evidence *= kept
        mean = np.linalg.solve(prior + information, evidence)
        for game in range(first, mornings[day + 1]):
            gap[game], home[game] = mean[games.home[game]] - mean[games.away[game]], mean[-1]
            row = ((games.home[game], 1.0), (games.away[game], -1.0), (size - 1, 1.0 * games.hosted[game]))
            for column, sign in row:
                evidence[column] += sign * games.margin[game]
                for other, other_sign in row:
                    information[column, other] += sign * other_sign
    return gap, home
