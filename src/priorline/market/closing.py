"""What a game's closing prices say that a bet on it was worth, at any line."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from priorline.arrays import Floats
from priorline.core.bets import Selection
from priorline.market.payoffs import chances, is_covered
from priorline.odds.margin import fair_chances
from priorline.scores.columns import distribution_of, floats
from priorline.scores.distribution import Centre, ScoreDistribution
from priorline.scores.implied import MarketChances, implied_centre
from priorline.scores.table import ScoreTable

SOME_TIES = 0.01  # any chance above 0 lets the table of scores say how many games tie


def market_chances(games: pl.DataFrame) -> MarketChances:
    """The margin-free chances in each row's prices. A line without both of its prices has none."""

    def fair(*columns: str) -> Floats:
        return fair_chances(*(floats(games, column) for column in columns))

    home, draw, away = fair("home_moneyline", "draw_moneyline", "away_moneyline")
    two_way = fair("home_moneyline", "away_moneyline")[0]
    return MarketChances(
        p_home=np.where(np.isnan(draw), two_way, home / (home + away)),
        p_tie=draw,
        home_spread=floats(games, "home_spread"),
        p_cover=fair("home_spread_price", "away_spread_price")[0],
        total_line=floats(games, "total_line"),
        p_over=fair("over_price", "under_price")[0],
    )


def with_even_lines(market: MarketChances, table: ScoreTable) -> MarketChances:
    """The same chances, with a line that has no prices taken as an even bet where books set it so."""
    p_cover = market.p_cover if table.is_low_scoring else np.nan_to_num(market.p_cover, nan=0.5)
    return market._replace(p_cover=p_cover, p_over=np.nan_to_num(market.p_over, nan=0.5))


def is_informed(selection: Selection, market: MarketChances, game: int) -> bool:
    """Whether the game has prices on all that the selection turns on: its margin, its total, or both."""
    on_margin = market.p_home[game] > 0 or not np.isnan(market.home_spread[game] + market.p_cover[game])
    on_total = not np.isnan(market.total_line[game] + market.p_over[game])
    return is_covered(selection, on_margin=bool(on_margin), on_total=on_total)


def closing_scores(
    games: pl.DataFrame, table: ScoreTable, market: MarketChances, can_tie: bool
) -> ScoreDistribution:
    """The games' scores by these chances alone. What has no price is as in an average game."""
    ones, tie = np.ones(games.height), SOME_TIES * can_tie
    average = Centre(
        (1 - tie) / 2 * ones, tie * ones, (1 - tie) / 2 * ones, 0 * ones, table.mean_total * ones
    )
    centre = implied_centre(
        table, of_whole_game(market, can_tie), average, hosted=~games["neutral"].to_numpy()
    )
    return distribution_of(games, table, centre)


def of_whole_game(market: MarketChances, can_tie: bool) -> MarketChances:
    """Where no game ends level, three-way prices are on regulation time. Overtime is taken as a coin toss."""
    if can_tie:
        return market
    tie = np.nan_to_num(market.p_tie)
    return market._replace(p_home=market.p_home * (1 - tie) + tie / 2, p_tie=np.full_like(tie, np.nan))


def closing_values(
    bets: Sequence[tuple[int, Selection]],
    games: pl.DataFrame,
    table_of: Callable[[int], ScoreTable],
    can_tie: bool,
) -> list[tuple[float | None, float | None]]:
    """For each row of the games and selection on it: the closing line, and its closing chance, pushes apart.

    The chance is the book's own where it closed at the same line, and else comes from the table of scores.
    """
    rows = games[[row for row, _ in bets]]
    market, selections = market_chances(rows), [selection for _, selection in bets]
    lines, p_close = (
        np.array([_as_closed(each, market, index) for index, each in enumerate(selections)]).reshape(-1, 2).T
    )
    has_prices = np.isfinite([market.p_home, market.home_spread, market.total_line]).any(axis=0)
    seasons, moved = rows["season"].to_numpy(), np.isnan(p_close) & has_prices
    for season in np.unique(seasons[moved]).tolist():
        if (table := table_of(season)).scored:
            own = np.flatnonzero(moved & (seasons == season))
            closed = with_even_lines(MarketChances._make(values[own] for values in market), table)
            scores = closing_scores(rows[own], table, closed, can_tie)
            for game, index in enumerate(own):
                if is_informed(selections[index], closed, game):
                    (win,), (push,) = chances([selections[index]], scores.final_scores(game))
                    p_close[index] = win / (1 - push)
    return [(_or_none(line), _or_none(p)) for line, p in zip(lines, p_close, strict=True)]


def _as_closed(selection: Selection, market: MarketChances, game: int) -> tuple[float, float]:
    """The closing line as this side's ticket would show it, and the side's chance if that is its own line."""
    p_home, p_tie, spread, p_cover, total, p_over = (values[game] for values in market)
    high = selection.side in ("home", "over")
    if selection.regulation:
        return np.nan, np.nan
    if selection.market == "moneyline":
        return np.nan, p_home if high else 1 - p_home
    if selection.market == "moneyline_3way":
        return np.nan, p_tie if selection.side == "draw" else (1 - p_tie) * (p_home if high else 1 - p_home)
    if selection.market not in ("spread", "total"):
        return np.nan, np.nan
    line, p = (total, p_over) if selection.market == "total" else (spread if high else 0 - spread, p_cover)
    return line, (p if high else 1 - p) if line == selection.line else np.nan


def _or_none(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
