"""A bet as a payoff on a game's final score. Pricing, staking and settling all read it.

Every selection wins when one whole-number quantity, such as the margin, falls between two bounds, and pushes
when it falls on one. Its grade at a score is

    grade = clip(2 * min(quantity - low, high - quantity), -1, 1):

1 for a win, 0 for a push and -1 for a loss. A quarter line, which splits the stake between the two lines
beside it, also gives 1/2 (half won, half returned) and -1/2 (half lost, half returned).
"""

from collections.abc import Sequence
from math import inf
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from priorline.arrays import Floats, Integers
from priorline.core.bets import Selection
from priorline.scores.distribution import FinalScores

Quantity: TypeAlias = Literal["margin", "total", "home_score", "away_score", "lower_score", "both_scores"]

SCORE_BASE = 1 << 20  # both scores as one number: home * SCORE_BASE + away
TOTALS: dict[str, Quantity] = {"total": "total", "home_total": "home_score", "away_total": "away_score"}


class Payoff(NamedTuple):
    quantity: Quantity
    regulation: bool
    low: float
    high: float


def payoff_of(selection: Selection) -> Payoff:
    market, side, line, second, regulation = selection
    line = line or 0.0
    if market in TOTALS:
        return Payoff(TOTALS[market], regulation, *((line, inf) if side == "over" else (-inf, line)))
    if market == "both_score":
        return Payoff("lower_score", regulation, *((0.5, inf) if side == "yes" else (-inf, 0.5)))
    if market == "correct_score":
        home, away = (line, second or 0.0) if side == "home" else (second or 0.0, line)
        both = home * SCORE_BASE + away
        return Payoff("both_scores", regulation, both - 0.5, both + 0.5)
    if market == "winning_margin":
        low, high = line - 0.5, inf if second is None else second + 0.5
    elif market == "moneyline_3way":
        regulation, (low, high) = True, (-0.5, 0.5) if side == "draw" else (0.5, inf)
    else:
        low, high = -line, inf
    return Payoff("margin", regulation, *((-high, -low) if side == "away" else (low, high)))


def quantity_at(
    quantity: Quantity, regulation: bool, home: ArrayLike, away: ArrayLike, ending: ArrayLike
) -> Integers:
    """The quantity at each final score. `ending` is 0 or false for a game that ended in regulation time.

    Any other game was level after regulation. It is taken to have stood at the loser's final score, which is
    exact for sudden death, and always right for the margin.
    """
    home, away = np.asarray(home, np.int64), np.asarray(away, np.int64)
    if regulation:
        lower, extended = np.minimum(home, away), np.asarray(ending, bool)
        home, away = np.where(extended, lower, home), np.where(extended, lower, away)
    match quantity:
        case "margin":
            return np.asarray(home - away)
        case "total":
            return np.asarray(home + away)
        case "home_score":
            return home
        case "away_score":
            return away
        case "lower_score":
            return np.asarray(np.minimum(home, away))
        case "both_scores":
            return np.asarray(home * SCORE_BASE + away)


def grade_between(values: ArrayLike, low: ArrayLike, high: ArrayLike) -> Floats:
    return np.clip(2.0 * np.minimum(np.subtract(values, low), np.subtract(high, values)), -1.0, 1.0)


def grades(selection: Selection, home: ArrayLike, away: ArrayLike, ending: ArrayLike = 0) -> Floats:
    """The selection's grade at each final score."""
    quantity, regulation, low, high = payoff_of(selection)
    return grade_between(quantity_at(quantity, regulation, home, away, ending), low, high)


def grades_of(bets: pl.DataFrame) -> pl.Series:
    """The grade of each row's `market`, `side` and `line` at its own score, or null until played."""
    graded = np.full(bets.height, np.nan)
    played = bets.with_row_index("row").drop_nulls("home_score")
    scores = ("row", "home_score", "away_score", pl.col("overtime").is_not_null())
    for market, side, line, rows, *score in played.group_by("market", "side", "line").agg(scores).iter_rows():
        graded[rows] = grades(Selection(market, side, line), *score)
    return pl.Series("grade", graded, nan_to_null=True)


def payout(grade: ArrayLike, decimal: ArrayLike) -> Floats:
    """What one unit staked at a decimal price returns, the stake included."""
    paid: Floats = np.maximum(grade, 0) * np.asarray(decimal) + 1 - np.abs(grade)
    return paid


def chances(selections: Sequence[Selection], scores: FinalScores) -> tuple[Floats, Floats]:
    """For each selection on one game, the chance of a win and the chance of a push.

    Half a win or push counts half, so the fair decimal price is always (1 - push) / win.
    """
    payoffs = [payoff_of(selection) for selection in selections]
    sharing: dict[tuple[Quantity, bool], list[int]] = {}
    for index, payoff in enumerate(payoffs):
        sharing.setdefault(payoff[:2], []).append(index)
    win, push = np.empty((2, len(payoffs)))
    for (quantity, regulation), indices in sharing.items():
        values, p = quantity_at(quantity, regulation, *scores[:3]), scores.p
        if quantity != "both_scores":  # few distinct values, so add up their chances first
            least = values.min()
            p = np.bincount(values - least, p).astype(np.float64)
            values = least + np.arange(len(p))
        low, high = np.array([payoffs[index][2:] for index in indices]).T
        graded = grade_between(values, low[:, None], high[:, None])
        win[indices], push[indices] = np.maximum(graded, 0) @ p, (1 - np.abs(graded)) @ p
    return win, push


def is_covered(selection: Selection, *, on_margin: bool, on_total: bool) -> bool:
    """Whether prices on the margin and the total cover all that the selection turns on."""
    quantity = payoff_of(selection).quantity
    return (on_margin or quantity == "total") and (on_total or quantity == "margin")
