"""The alternate lines that a book would list for a game."""

import numpy as np

from priorline.arrays import Floats, Integers
from priorline.core.bets import SIDES, GameMarket, Selection
from priorline.scores.distribution import FinalScores

TAIL = 0.15  # a ladder runs out to the lines that win about this often
FINE_SD = 2.0  # where margins scatter less, as in soccer, books list quarter lines


def ladder_of(scores: FinalScores) -> list[Selection]:
    """Both sides of each spread, total and team total."""
    home, away, _, p = scores
    margin = home - away
    step = 0.25 if p @ (margin - p @ margin) ** 2 < FINE_SD**2 else 0.5
    spreads = [
        Selection("spread", side, 0 + sign * line)
        for line in _lines(margin, p, step)[::-1]
        for side, sign in zip(SIDES["spread"], (-1, 1), strict=True)
    ]
    totals: dict[GameMarket, list[float]] = {
        "total": _lines(home + away, p, step),
        "home_total": [line for line in _lines(home, p, 0.5) if line % 1],
        "away_total": [line for line in _lines(away, p, 0.5) if line % 1],
    }
    return spreads + [
        Selection(market, side, line)
        for market, lines in totals.items()
        for line in lines
        for side in SIDES[market]
        if line >= 0.5
    ]


def _lines(values: Integers, p: Floats, step: float) -> list[float]:
    low, high = np.quantile(values, [TAIL, 1 - TAIL], weights=p, method="inverted_cdf")
    lines: list[float] = np.arange(low - 0.5, high + 0.5 + step, step).tolist()
    return lines
