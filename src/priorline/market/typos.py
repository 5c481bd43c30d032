"""Prices and spreads whose sign is probably wrong."""

import polars as pl

from priorline.core.schema import first_that_holds
from priorline.market.book_offers import IS_SPREAD, PRICES
from priorline.market.chances import probit, probit_at_lines
from priorline.odds.prices import implied_chance
from priorline.scores.distribution import ScoreDistribution

USUAL_OVERROUND = 0.045  # -110 on each side is 4.8%
PLAUSIBLE_OVERROUND = (-0.005, 0.25)  # other prices are boosted or mistyped, and say nothing of the market
OVERROUND_SCATTER = 0.01  # about a book's usual margin, from the rounding of prices
BOOKS_FOR_A_MEDIAN = 3  # so that one book cannot move it
OFFERS_TO_KNOW_A_BOOK = 5  # on one day's games
MIN_OFFSET = 0.03  # in standard deviations; a spread this near the others' is no typo worth naming


def lost_signs(offers: pl.DataFrame, model: ScoreDistribution) -> pl.Series:
    """For each offer, the name of a column that would fit the market better with its other sign, or null.

    With it, a spread must agree with the other books, or else with the moneyline. A price must give the book
    its usual margin. Where that is known only from other books, it must also come no further from them.
    """
    offset, overround = pl.col("offset"), pl.col("overround")
    moneyline = offset.filter(pl.col("main_market") == "moneyline").median().over("game")
    plausible = pl.when(overround.is_between(*PLAUSIBLE_OVERROUND)).then(overround)
    own_margin = pl.when(plausible.count() >= OFFERS_TO_KNOW_A_BOOK).then(plausible.quantile(0.5, "higher"))
    offers = offers.with_columns(own_overround=own_margin.over("date", "book")).with_columns(
        usual_offset=_of_other_books(offset),
        usual_overround=pl.coalesce("own_overround", _of_other_books(plausible), USUAL_OVERROUND),
        moneyline_offset=moneyline,
        reversed_probit=probit_at_lines(
            offers.with_columns(pl.when(IS_SPREAD).then(-pl.col("line")).otherwise("line")), model
        ),
    )

    usual = pl.coalesce("usual_offset", "moneyline_offset")
    distance = (offset - usual).abs()
    reversed_distance = (offset + pl.col("model_probit") - pl.col("reversed_probit") - usual).abs()
    typos = {"line": IS_SPREAD & (distance > MIN_OFFSET) & (reversed_distance < distance / 2)}

    excess, apart = overround - pl.col("usual_overround"), offset - pl.col("usual_offset")
    margin_tells = pl.col("own_overround").is_not_null() | (overround < OVERROUND_SCATTER)
    for name, direction in zip(PRICES, (1, -1, 0), strict=True):
        change = 1 - 2 * implied_chance(pl.col(name))
        moved = probit(pl.col("p_book") + direction * change / 2) - probit(pl.col("p_book"))
        typos[name] = (
            (excess.abs() > OVERROUND_SCATTER)
            & ((excess + change).abs() < excess.abs() / 2)
            & (margin_tells | ((apart + moved).abs() <= apart.abs()).fill_null(True))
        )
    return offers.select(first_that_holds(typos)).to_series()


def _of_other_books(value: pl.Expr) -> pl.Expr:
    """The median over a market's main lines, which one book cannot move if there are three."""
    main = pl.when("main_line").then(value)
    count, others = main.count(), main.count() - main.is_not_null()
    without_own = (main.sum() - main.fill_null(0)) / others
    return (
        pl.when(count >= BOOKS_FOR_A_MEDIAN)
        .then(main.median())
        .when(others > 0)
        .then(without_own)
        .over("game", "main_market")
    )
