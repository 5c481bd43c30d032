"""The forecasts that kickscore's margin model would give if it were refitted every morning.

Refitting kickscore itself so often takes hours, and tuning it far longer. Its likelihood here is Gaussian, so
its means converge to the exact ones, which a Kalman filter gives. The part `weekly` checks that they agree.
"""

import numba
import numpy as np
from scipy.special import ndtr

from peers.games import Games


def start(unit: float) -> dict[str, float]:
    sizes = {"slow_sd": 0.3, "form_sd": 0.15, "home_sd": 0.2, "game_sd": 0.9, "win_scale": 0.85}
    days = {"slow_days": 1000, "form_days": 80, "home_days": 30_000, "offseason_days": 200}
    return {name: size * unit for name, size in sizes.items()} | days | {"home_share": 1}


def chances(games: Games, **values: float) -> np.ndarray:
    gap, home, variance = _edges(games, values)
    return ndtr((gap + values["home_share"] * home) / np.sqrt(values["win_scale"] ** 2 + variance))


def margin_loss(games: Games, **values: float) -> float:
    """Minus the log-likelihood of the margins, up to a constant."""
    gap, home, variance = _edges(games, values)
    variance += values["game_sd"] ** 2
    return np.sum((games.margin - gap - home) ** 2 / variance + np.log(variance)) / 2


def _edges(games: Games, values: dict[str, float]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each game's expected gap in strength, its home advantage, and the variance of their sum."""
    parts = np.repeat(["slow", "form", "home"], [games.teams, games.teams, 1])
    sd, days = (np.array([values[f"{part}_{kind}"] for part in parts]) for kind in ("sd", "days"))
    clock = games.clock(values["offseason_days"])
    return _filter(games, games.mornings(), clock, sd**2, days, values["game_sd"] ** 2)


@numba.njit(cache=True)
def _filter(games, mornings, clock, stationary, days, noise):
    mean, covariance = np.zeros(len(days)), np.diag(stationary)
    gap, home, variance = np.empty((3, len(clock)))
    for day in range(len(mornings) - 1):
        first, stop = mornings[day], mornings[day + 1]
        kept = np.exp((clock[max(first - 1, 0)] - clock[first]) / days)
        mean *= kept
        covariance = covariance * np.outer(kept, kept) + np.diag((1 - kept**2) * stationary)
        rows = np.zeros((stop - first, len(days)))
        for game in range(first, stop):
            for part in (0, games.teams):
                rows[game - first, part + games.home[game]] = 1
                rows[game - first, part + games.away[game]] = -1
        gap[first:stop], home[first:stop] = rows @ mean, mean[-1]
        rows[:, -1] = games.hosted[first:stop]
        shared = rows @ covariance
        spread = shared @ rows.T
        variance[first:stop] = np.diag(spread)
        gain = shared.T @ np.linalg.inv(spread + noise * np.eye(stop - first))
        mean += gain @ (games.margin[first:stop] - rows @ mean)
        covariance -= gain @ shared
        covariance = (covariance + covariance.T) / 2
    return gap, home * games.hosted, variance
