"""What the books together say of each game's moneyline, spread and total.

Books at different lines are compared through the margin or total that each implies. A book's `offset` is the
probit of its margin-free chance less that of the model's at the same line: how many standard deviations it
puts the game above the model. The offset hardly depends on the line, so the model only converts between
lines, key numbers included. The consensus is a robust mean of the offsets, in which a low margin counts more.
"""

from typing import NamedTuple

import polars as pl

from priorline.market.book_offers import HAS_PRICE, IS_SPREAD, THREE_WAY, with_book_chances
from priorline.market.chances import probit, probit_at_lines
from priorline.market.typos import PLAUSIBLE_OVERROUND, USUAL_OVERROUND, lost_signs
from priorline.scores.distribution import ScoreDistribution
from priorline.scores.table import ScoreTable

MAIN_MARKET = ("game", "main_market")

MIN_OVERROUND = 0.02  # a sharp book's; a lower margin earns no more weight
MAX_DEVIATION = 0.05  # a book further from the consensus, in standard deviations, pulls it no harder
HUBER_STEPS = 3
EVEN_LINE_SD = 8  # where scores scatter this much, half a point is little, and a line with no price is even


class Consensus(NamedTuple):
    """`offers` gain main_market, p_book, overround, typo, and for those that count, deviation.

    `markets` has a row for each game and main market: line, model_probit and market_probit at that line,
    p_draw, books, books_sd, dispersion, seen_at and hours.
    """

    offers: pl.DataFrame
    markets: pl.DataFrame


def consensus_of(offers: pl.DataFrame, model: ScoreDistribution) -> Consensus:
    """The offers have their `game` in the model's batch, and the `hours` from their time to its start."""
    offers = with_main_markets(offers, model.table)
    offers = offers.with_columns(model_probit=probit_at_lines(offers, model)).with_columns(
        offset=probit(pl.col("p_book")) - pl.col("model_probit")
    )
    offers = offers.with_columns(main_line=_main_line(pl.col("offset").is_not_null()))
    offers = offers.with_columns(typo=lost_signs(offers, model))
    plausible = pl.col("overround").is_between(*PLAUSIBLE_OVERROUND) | ~HAS_PRICE
    offers = offers.with_columns(
        main_line=_main_line(plausible & pl.col("offset").is_not_null() & pl.col("typo").is_null())
    )

    usual_margin = pl.col("overround").filter("main_line").median().over("date", "book", "main_market")
    book_weight = usual_margin.fill_null(USUAL_OVERROUND).clip(MIN_OVERROUND) ** -2
    main = offers.with_row_index().with_columns(book_weight=book_weight).filter("main_line")
    offset, centre = pl.col("offset"), pl.col("centre")
    deviation = (offset - centre).clip(-MAX_DEVIATION, MAX_DEVIATION)
    main = main.with_columns(centre=offset.median().over(MAIN_MARKET))
    for _ in range(HUBER_STEPS):
        main = main.with_columns(centre=centre + _mean(deviation).over(MAIN_MARKET))

    middle = pl.len() // 2  # the book whose line is the median one
    markets = (
        main.sort("line")
        .group_by(MAIN_MARKET)
        .agg(
            pl.col("line", "model_probit").get(middle),
            pl.col("seen_at", "hours").median(),
            market_probit=(pl.col("model_probit") + centre).get(middle),
            p_draw=_mean(pl.col("p_book_draw")).fill_nan(None),
            books=pl.len(),
            books_sd=offset.std().fill_null(0),
            dispersion=(offset - offset.median()).abs().median(),
        )
    )
    deviations = main.select("index", deviation=offset - centre)
    offers = offers.with_row_index().join(deviations, on="index", how="left", maintain_order="left")
    return Consensus(offers.drop("index"), markets.sort(MAIN_MARKET))


def with_main_markets(offers: pl.DataFrame, table: ScoreTable) -> pl.DataFrame:
    """Add the books' own chances, and the `main_market` of each offer that bears on the game's centre."""
    has_overtime = any(table.overtime_shares.values()) or any(table.shootout_shares.values())
    full_time = ~pl.col("regulation") | (not has_overtime)
    main_market = (
        pl.when(THREE_WAY & (not has_overtime) | (pl.col("market") == "moneyline") & full_time)
        .then(pl.lit("moneyline"))
        .when(pl.col("market").is_in(["spread", "total"]) & full_time & table.scored)
        .then("market")
    )
    scatter = pl.when(IS_SPREAD).then(table.margin_sd).otherwise(table.total_sd)
    p_book = pl.when(HAS_PRICE).then("p_book").when(scatter >= EVEN_LINE_SD).then(0.5)
    return with_book_chances(offers).with_columns(
        main_market=main_market, p_book=pl.when(main_market.is_not_null()).then(p_book)
    )


def _main_line(usable: pl.Expr) -> pl.Expr:
    """A book counts once in a market: its most evenly priced line, or its three-way moneyline."""
    unevenness = pl.when(usable).then((pl.col("p_book") - 0.5).abs() - THREE_WAY)
    return (unevenness.rank("ordinal").over(*MAIN_MARKET, "book") == 1).fill_null(False)


def _mean(value: pl.Expr) -> pl.Expr:
    return (pl.col("book_weight") * value).sum() / (pl.col("book_weight") * value.is_not_null()).sum()
