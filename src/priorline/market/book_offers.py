"""Books' prices with every market in one shape.

An offer is one book's prices at one line. Its high side is home, over or yes, and its low side the opposite.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from priorline.core.bets import SIDES, GameMarket
from priorline.core.schema import GAME_KEY, QUOTES, conform
from priorline.odds.fees import after_fees
from priorline.odds.margin import fair_chances
from priorline.odds.prices import implied_chance

SELECTION = ("market", "side", "line", "second", "regulation")
TERMS = ("market", "line", "second", "regulation")  # what the sides of an offer share
PRICES = ("high_price", "low_price", "draw_price")
SIGHTING = ("book", "seen_at", "withdrawn_at", "start_time", "fee", "commission", "place")

OFFERS = pl.Schema(
    {
        **{name: QUOTES[name] for name in (*GAME_KEY, *SIGHTING)},
        "market": pl.String(),
        "line": pl.Float64(),  # a spread is the home side's
        "second": pl.Float64(),
        "regulation": pl.Boolean(),
        **dict.fromkeys(PRICES, pl.Float64()),
    }
)


class QuotedMarket(NamedTuple):
    """The columns of the quotes table that hold one market."""

    line: str | None
    high_price: str
    low_price: str


QUOTED_MARKETS: dict[GameMarket, QuotedMarket] = {
    "moneyline": QuotedMarket(None, "home_moneyline", "away_moneyline"),
    "spread": QuotedMarket("home_spread", "home_spread_price", "away_spread_price"),
    "total": QuotedMarket("total_line", "over_price", "under_price"),
}
ON_MARGIN = ("moneyline", "moneyline_3way", "spread", "winning_margin")
THREE_WAY = pl.col("market") == "moneyline_3way"
IS_SPREAD = pl.col("market") == "spread"
HAS_PRICE = pl.any_horizontal(pl.col(PRICES).is_not_null())
# Which way a side needs its market to fall: 1 high, -1 low, 0 in the middle.
DIRECTION = pl.col("side").replace_strict(
    {"home": 1, "over": 1, "yes": 1, "draw": 0, "away": -1, "under": -1, "no": -1}, return_dtype=pl.Int64
)


def offers_in(quotes: pl.DataFrame) -> pl.DataFrame:
    """The offers on rows of the quotes table or the games table, in the order of the rows."""
    quotes = conform(quotes, QUOTES).with_row_index()
    three_way = pl.col("draw_moneyline").is_not_null()
    parts = []
    for name, (line, high, low) in QUOTED_MARKETS.items():
        offers = quotes.select(
            "index",
            *GAME_KEY,
            *SIGHTING,
            market=pl.when(three_way & (not line)).then(pl.lit("moneyline_3way")).otherwise(pl.lit(name)),
            line=line or pl.lit(None, pl.Float64),
            high_price=high,
            low_price=low,
            draw_price=pl.when(not line).then("draw_moneyline"),
        )
        parts.append(offers.filter(pl.col("line").is_not_null() if line else HAS_PRICE))
    return conform(pl.concat(parts).sort("index", maintain_order=True).with_columns(regulation=False), OFFERS)


def offers_of_sides(sides: pl.DataFrame) -> pl.DataFrame:
    """One-sided offers from rows with a selection and a `price`."""
    directions = zip(PRICES, (1, -1, 0), strict=True)
    return conform(
        sides.with_columns(
            line=_other_line(IS_SPREAD & (DIRECTION == -1)),
            **{name: pl.when(direction == DIRECTION).then("price") for name, direction in directions},
        ),
        OFFERS,
    )


def sides_of(offers: pl.DataFrame) -> pl.DataFrame:
    """A row for each side that has a price, with its `line` as on the ticket and its `price` after fees."""
    parts = []
    for position, name in enumerate(PRICES):
        sides = {market: sides[position] for market, sides in SIDES.items() if position < len(sides)}
        parts.append(
            offers.drop_nulls(name).with_columns(
                side=pl.col("market").replace_strict(sides, return_dtype=pl.String),
                line=_other_line(IS_SPREAD & (name == "low_price")),
                listed_price=name,
                price=net_price(name),
            )
        )
    return pl.concat(parts).drop(PRICES)


def with_book_chances(offers: pl.DataFrame) -> pl.DataFrame:
    """Add the `overround` after fees, and with it removed `p_book` and `p_book_draw`.

    `p_book` is the high side's chance, pushes and draws apart. All are null unless every side has a price.
    """
    prices = offers.select(net_price(name).alias(name) for name in PRICES).to_numpy().T
    three_way = offers.select(THREE_WAY).to_series().to_numpy()
    high, low = fair_chances(*prices[:2])
    draw = prices[2].copy()
    high[three_way], low[three_way], draw[three_way] = fair_chances(*prices[:, three_way])
    implied = implied_chance(prices)
    implied[2, ~three_way] = 0
    # Each side's winning margin or score leaves most results out, so the two make no market.
    implied[:, offers["market"].is_in(["winning_margin", "correct_score"]).to_numpy()] = np.nan
    chances = {"p_book": high / (high + low), "p_book_draw": draw, "overround": implied.sum(axis=0) - 1}
    return offers.with_columns(pl.DataFrame(chances, nan_to_null=True))


def net_price(name: str) -> pl.Expr:
    fee, commission = pl.col("fee").fill_null(0), pl.col("commission").fill_null(0)
    return pl.when(fee + commission > 0).then(after_fees(pl.col(name), fee, commission)).otherwise(name)


def _other_line(reverse: pl.Expr) -> pl.Expr:
    return pl.when(reverse).then(0 - pl.col("line")).otherwise("line")
