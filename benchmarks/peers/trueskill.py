"""TrueSkillThroughTime, with home advantage as a team-mate. It reads winners alone, and here no ties."""

import numpy as np
from scipy.special import ndtr
from trueskillthroughtime import Gaussian, History, Player

from peers.games import Games

TOLERANCE, MAX_SWEEPS = 0.01, 10  # its defaults are 1e-6 and 30
HOME = Player(Gaussian(0.2, 0.1), beta=0, gamma=0.001)


def start(unit: float) -> dict[str, float]:
    return {"sigma": 0.4, "gamma": 0.015, "offseason_days": 200}


def fit(games: Games, **values: float) -> None:
    _forward(games, **values).convergence(TOLERANCE, MAX_SWEEPS, verbose=False)


def chances(games: Games, **values: float) -> np.ndarray:
    """From its forward pass alone: smoothing before every morning would take days."""
    edges = [
        sum((batch.skills[name].forward for name in home), Gaussian(0, 2**0.5)) - batch.skills[away].forward
        for batch in _forward(games, **values).batches
        for home, (away,) in (event.names for event in batch.events)
    ]
    chances = np.full(len(games.day), np.nan)
    chances[games.margin != 0] = ndtr([edge.mu / edge.sigma for edge in edges])
    return chances


def _forward(games: Games, sigma: float, gamma: float, offseason_days: float) -> History:
    decided = np.flatnonzero(games.margin)
    sides = [
        [[str(games.home[game]), *["home"] * int(games.hosted[game])], [str(games.away[game])]]
        for game in decided
    ]
    results = [[margin, 0] for margin in games.margin[decided].tolist()]
    times = games.clock(offseason_days)[decided].tolist()
    return History(sides, results, times, {"home": HOME}, sigma=sigma, beta=1, gamma=gamma)
