"""The scores and closing lines of played games, as evidence for the filter."""

import numpy as np
import polars as pl
from scipy.special import ndtr, ndtri

from priorline.arrays import Flags, Floats
from priorline.core.schema import MARGIN
from priorline.odds.margin import fair_chances
from priorline.odds.prices import implied_chance
from priorline.scores.columns import floats
from priorline.scores.implied import implied_totals
from priorline.strength.history import Appearances, Fixtures, History
from priorline.strength.likelihood import Evidence
from priorline.strength.parameters import FittedParameters
from priorline.strength.priors import Target

TOTAL = pl.col("home_score") + pl.col("away_score")
MIN_IMPLIED = 0.97  # prices that imply less than this in all lack an outcome, such as the draw
HIGH_SCORING = 8.0  # with a typical margin below this, a spread is a fixed handicap and no expected margin
HIGH_SCORE = 15  # where most winners score this much, nobody wins 1-0
SUREST = 0.995
VENUE_MEMORY = 100  # games


def winner_only(results: pl.DataFrame) -> Flags:
    """Which games give only a winner: a 1-0 where, up to its day, real scores are absent or high."""
    best = np.maximum(results["home_score"].to_numpy(), results["away_score"].to_numpy())
    day = results["date"].to_physical().to_numpy()
    so_far = np.searchsorted(day, day, side="right") - 1
    low, high = np.cumsum((best > 1) & (best < HIGH_SCORE))[so_far], np.cumsum(best >= HIGH_SCORE)[so_far]
    bare: Flags = (best <= 1) & (low <= high)
    return bare


def scores(results: pl.DataFrame, target: Target) -> Floats:
    """The margin or total of each played game, or NaN where only the winner is known."""
    values = results.select(MARGIN if target == "margin" else TOTAL).to_series().to_numpy()
    return np.where(winner_only(results), np.nan, values)


def excess_scoring(results: pl.DataFrame, fixtures: Fixtures, unit: float) -> Floats:
    """Each game's total less the mean of the home side's latest home games, with wild ones damped."""
    totals = scores(results, "total")
    known = np.isfinite(totals)
    hosted = Appearances(fixtures.team[known, 0], fixtures.day[known])
    earlier = hosted.before(fixtures.team[:, 0], fixtures.day)
    latest = earlier._replace(games=np.minimum(earlier.games, VENUE_MEMORY))
    usual = hosted.total(latest, totals[known]) / np.where(latest.games > 0, latest.games, np.nan)
    return np.nan_to_num(unit * np.arcsinh((totals - usual) / unit))


def blank(count: int) -> Evidence:
    """The evidence of games not yet played."""
    nothing, never = np.full(count, np.nan), np.zeros(count, bool)
    return Evidence(
        nothing, np.zeros(count), nothing, never, never, never, nothing, nothing, np.zeros(count), never
    )


def observe(history: History, target: Target, parameters: FittedParameters) -> Evidence:
    """All of the evidence that the games give by themselves."""
    results, unit, level = history.results, parameters.unit, parameters.level

    def column(expression: str | pl.Expr) -> Floats:
        return floats(results, expression).copy()

    evidence = blank(results.height)._replace(score=scores(results, target) - level)
    if target == "total":
        p_over = ndtr(np.nan_to_num(_probit(column("over_price"), column("under_price"))))
        line = column("total_line") if history.lines else np.full(results.height, np.nan)
        means = implied_totals(parameters.table, line, p_over, can_tie=history.league.ties is not False)
        return evidence._replace(point_line=means - level)

    evidence = evidence._replace(
        outcome=column(MARGIN.sign()),
        overtime=column(pl.col("overtime").is_not_null()) == 1,
        hosted=column("neutral") == 0,
    )
    if not history.lines:
        return evidence
    moneyline = _moneyline(*(column(f"{side}_moneyline") for side in ("home", "draw", "away")))
    spread_lean = unit * _probit(column("home_spread_price"), column("away_spread_price"))
    if unit >= HIGH_SCORING:
        spread_lean = np.nan_to_num(spread_lean)
    else:
        spread_lean[np.isfinite(moneyline)] = np.nan
    return evidence._replace(moneyline=moneyline, point_line=spread_lean - column("home_spread"))


def _moneyline(home: Floats, draw: Floats, away: Floats) -> Floats:
    """The home side's edge in probits. With a draw, that is midway between those of a win and of no loss."""
    probit = _probit(home, away)
    three_way = np.isfinite(draw)
    win, _, loss = np.clip(
        fair_chances(home[three_way], draw[three_way], away[three_way]), 1 - SUREST, SUREST
    )
    probit[three_way] = (ndtri(win) - ndtri(loss)) / 2
    return probit


def _probit(price: Floats, other: Floats) -> Floats:
    whole = implied_chance(price) + implied_chance(other) >= MIN_IMPLIED
    return np.where(whole, ndtri(np.clip(fair_chances(price, other)[0], 1 - SUREST, SUREST)), np.nan)
