"""Books' prices beside the model's chances, with every market in one shape.

A market is a bet on one quantity, which falls high (home, over), low (away, under) or in the middle. The
middle is a push, except in a three-way moneyline, where it is the draw. Chances are compared as the log-odds
of high against low, which do not depend on the middle.
"""

from typing import Literal, NamedTuple, TypeAlias

import polars as pl

from priorline.core.schema import CLOSING_LINES, GAME_KEY, QUOTES
from priorline.odds.margin import fair_chances
from priorline.odds.prices import implied_chance

MarketName: TypeAlias = Literal["moneyline", "moneyline_3way", "spread", "total"]
Side: TypeAlias = Literal["home", "away", "draw", "over", "under"]


class Market(NamedTuple):
    """The columns of a forecast that hold one market's line, prices and chances."""

    line: str | None
    high_price: str
    low_price: str
    p_high: str
    p_middle: str


MARKETS: dict[MarketName, Market] = {
    "moneyline": Market(None, "home_moneyline", "away_moneyline", "p_home", "p_tie"),
    "moneyline_3way": Market(None, "home_moneyline", "away_moneyline", "p_home", "p_tie"),
    "spread": Market("home_spread", "home_spread_price", "away_spread_price", "p_cover", "p_spread_push"),
    "total": Market("total_line", "over_price", "under_price", "p_over", "p_total_push"),
}
MARKET_KEY = (*GAME_KEY, "market")
SIGHTING = ("book", "seen_at")  # which only a quote has
THREE_WAY = pl.col("market") == "moneyline_3way"
OPENERS = [pl.col(f"{name}_open").alias(name) for name in CLOSING_LINES]
USUAL_OVERROUND = (-0.005, 0.25)  # other prices are boosted or mistyped, and say nothing of the market
SURE = 1e-9  # keeps log-odds finite


def log_odds(high: pl.Expr, low: pl.Expr) -> pl.Expr:
    return (high.clip(SURE) / low.clip(SURE)).log()


def chance(odds: pl.Expr) -> pl.Expr:
    return 1 / (1 + (-odds).exp())


def is_priced(name: MarketName) -> pl.Expr:
    """Whether a row offers this market. Quarter lines, which split the stake, do not count."""
    market = MARKETS[name]
    has_price = pl.col(market.high_price).is_not_null() | pl.col(market.low_price).is_not_null()
    if market.line:
        return has_price & (pl.col(market.line) % 0.5 == 0)
    return has_price & (pl.col("draw_moneyline").is_not_null() == (name == "moneyline_3way"))


def offers_of(forecasts: pl.DataFrame) -> pl.DataFrame:
    """One row for each market that a row of forecasts has prices for, and that the model can judge.

    `gap` is the model's log-odds less the books' consensus, and `market_odds` that consensus at the row's own
    line. Books that hang different lines can be pooled, because the gap hardly depends on the line.
    `line_distance` and `head_start` are how far the row's line and time lie from the books' usual ones.
    """
    offers = pl.concat(_offers_in(forecasts, name) for name in MARKETS if MARKETS[name].p_high in forecasts)
    any_gap = pl.col("model_odds") - pl.col("book_odds")
    own_gap = pl.when(pl.col("overround").is_between(*USUAL_OVERROUND)).then(any_gap)
    return offers.with_columns(
        gap=pl.coalesce(own_gap.median().over(MARKET_KEY), any_gap.median().over(MARKET_KEY)),
        books_sd=own_gap.std().over(MARKET_KEY).fill_null(0),
        books=own_gap.count().over(MARKET_KEY),
        market_middle=pl.when(THREE_WAY)
        .then(pl.col("book_draw").median().over(MARKET_KEY))
        .otherwise("model_middle"),
    ).with_columns(
        market_odds=pl.col("model_odds") - pl.col("gap"),
        discord=(own_gap - pl.col("gap")).abs().median().over(MARKET_KEY),
        line_distance=(pl.col("model_odds") - pl.col("model_odds").median().over(MARKET_KEY)).abs(),
        head_start=pl.col("seen_at") - pl.col("seen_at").median().over(MARKET_KEY),
    )


def _offers_in(forecasts: pl.DataFrame, name: MarketName) -> pl.DataFrame:
    p_high, p_middle = pl.col(MARKETS[name].p_high), pl.col(MARKETS[name].p_middle)
    # Where games cannot be drawn, three-way prices are on regulation time, which the model does not forecast.
    judged = p_middle > 0 if name == "moneyline_3way" else p_high.is_not_null()
    return prices_in(
        forecasts.filter(judged),
        name,
        model_odds=log_odds(p_high, 1 - p_high - p_middle),
        model_middle=p_middle,
    )


def prices_in(rows: pl.DataFrame, name: MarketName, **extra: pl.Expr) -> pl.DataFrame:
    """One market's prices on rows of the games table, and what they say with the margin removed."""
    market = MARKETS[name]
    three_way = name == "moneyline_3way"
    missing = pl.lit(None, pl.Float64)
    offers = rows.filter(is_priced(name)).select(
        *GAME_KEY,
        *("league", "season", "start_time", "home_score", "away_score"),
        *(column if column in rows else pl.lit(None, QUOTES[column]).alias(column) for column in SIGHTING),
        market=pl.lit(name),
        line=market.line or missing,
        high_price=market.high_price,
        low_price=market.low_price,
        draw_price="draw_moneyline" if three_way else missing,
        **extra,
    )
    prices = ["high_price", "low_price", *["draw_price"] * three_way]
    fair = [pl.lit(pl.Series(row, nan_to_null=True)) for row in fair_chances(*offers[prices].to_numpy().T)]
    return offers.with_columns(
        book_odds=log_odds(fair[0], fair[1]),
        book_draw=fair[2] if three_way else missing,
        overround=pl.sum_horizontal(implied_chance(pl.col(prices)), ignore_nulls=False) - 1,
    )


def sides_of(offers: pl.DataFrame) -> pl.DataFrame:
    """One row for each side that has a price. Its `line` is as that side's ticket would show it."""
    is_total = pl.col("market") == "total"
    reversed_line = pl.when(is_total).then("line").otherwise(0 - pl.col("line"))
    high = pl.when(is_total).then(pl.lit("over")).otherwise(pl.lit("home"))
    low = pl.when(is_total).then(pl.lit("under")).otherwise(pl.lit("away"))
    return pl.concat(
        [
            offers.with_columns(side=high, price="high_price"),
            offers.with_columns(side=low, price="low_price", line=reversed_line),
            offers.with_columns(side=pl.lit("draw"), price="draw_price"),
        ]
    ).drop_nulls("price")


# Which way a side needs the quantity to fall: 1 high, 0 in the middle, -1 low.
DIRECTION = pl.col("side").replace_strict({"home": 1, "over": 1, "draw": 0, "away": -1, "under": -1})


def side_chance(odds: pl.Expr, middle: pl.Expr) -> pl.Expr:
    """The chance that a row's side wins."""
    return pl.when(DIRECTION == 0).then(middle).otherwise((1 - middle) * chance(DIRECTION * odds))
