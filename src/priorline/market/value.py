"""What each price is worth, and how well that value holds up."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from priorline.market.blend import has_view
from priorline.market.book_offers import DIRECTION, ON_MARGIN, SELECTION, THREE_WAY, sides_of
from priorline.market.chances import from_probit, probit, win_and_push
from priorline.market.consensus import MAIN_MARKET
from priorline.market.slate import Slate
from priorline.odds.prices import decimal_from_american, fair_price

DECIMAL = decimal_from_american(pl.col("price"))
AT_RISK = 1 - pl.col("p_push")

# In probits. PRICE_NOISE is how far a price is from the truth for reasons that the model cannot see.
PRICE_NOISE = 0.05
TABLE_ERROR = 0.03  # of the table of scores, in pricing a 1.5 handicap from the moneyline and the total
FAR_LINE = 0.3  # from the main line; nearer than this, the table's error is less in proportion
BOOKS_TO_KNOW_A_LINE = 3

GAME_COLUMNS = ("league", "season", "stale", "adjusted", "in_doubt")


def valued_sides(slate: Slate, other_priors: Sequence[pl.DataFrame] = ()) -> pl.DataFrame:
    """Each side at each book, with its chances and its expected value.

    `other_priors` are the slate's forecasts under other preseason beliefs. `p_least` is the lowest chance by
    any of them, by the books' own prices at that line, with the model's weight one standard error less, or
    with the table of scores in error.
    """
    games = slate.forecasts.select(*GAME_COLUMNS).with_row_index("game")
    markets = _with_prior_shifts(slate, other_priors)
    at_this_line = pl.col("p_book").filter(~pl.col("main_line"))
    offers = slate.offers.with_row_index("offer").with_columns(
        p_at_line=pl.when(~pl.col("main_line") & (at_this_line.count() >= BOOKS_TO_KNOW_A_LINE))
        .then(at_this_line.median())
        .over(*MAIN_MARKET, "line")
    )
    if not slate.model.table.scored:
        offers = offers.drop_nulls("main_market")
    sides = _with_markets(sides_of(offers), markets).join(games, on="game")
    sides = sides.join(_chances(sides, slate), on=["game", *SELECTION], nulls_equal=True)
    sides = sides.with_columns(pl.when(pl.col("books") > 0).then(pl.col("p", "p_market")))
    sides = sides.with_columns(pl.when(has_view(slate.forecasts)).then(pl.col("p_model")))

    p, weight, shift = pl.col("p"), pl.col("weight"), pl.col("blend_probit") - pl.col("market_probit")
    own = probit(p / AT_RISK)
    worst_prior = own + weight * pl.min_horizontal(DIRECTION * pl.col("least_shift", "most_shift"))
    two_way = pl.col("direct") & ~THREE_WAY
    line_distance = pl.col("model_probit") - pl.col("model_probit_main")
    table_error = TABLE_ERROR * pl.when("direct").then(line_distance.abs() / FAR_LINE).otherwise(1).clip(0, 1)
    least = pl.min_horizontal(
        worst_prior,
        own - table_error,
        own - pl.min_horizontal(weight, "weight_sd") * (DIRECTION * pl.col("gap")).clip(0),
        pl.when(two_way).then(DIRECTION * (pl.col("blend_probit") + line_distance)),
        pl.when(two_way).then(DIRECTION * (probit(pl.col("p_at_line")) + shift)),
    )
    variance = (
        (pl.col("gap") * pl.col("weight_sd")) ** 2  # the weight may be wrong
        + weight * (1 - weight) * pl.col("typical_gap") ** 2  # this gap may be anyone's error
        + pl.col("books_sd") ** 2  # the odd book out may have the news first
        + table_error**2
        + PRICE_NOISE**2
    )
    return sides.with_columns(
        ev=p * DECIMAL - AT_RISK,
        ev_worst_prior=AT_RISK * (from_probit(worst_prior) * DECIMAL - 1),
        p_least=AT_RISK * from_probit(least),
        p_positive=from_probit((own - probit(1 / DECIMAL)) / variance.sqrt()),
        model_price=fair_price(pl.col("p_model") / AT_RISK),
        market_price=fair_price(pl.col("p_market") / AT_RISK),
        fair_price=fair_price(p / AT_RISK),
    )


def _chances(sides: pl.DataFrame, slate: Slate) -> pl.DataFrame:
    selections = sides.select("game", *SELECTION).unique()
    p, p_push = win_and_push(selections, slate.blend)
    return selections.with_columns(
        p=p,
        p_push=p_push,
        p_model=win_and_push(selections, slate.model)[0],
        p_market=win_and_push(selections, slate.market)[0],
    )


def _with_markets(sides: pl.DataFrame, markets: pl.DataFrame) -> pl.DataFrame:
    """Each side with the market that it rests on: its own (`direct`), or another on the same quantity.

    A bet on both margin and total rests on the total, and needs a market on the margin too.
    """
    on_margin = pl.col("main_market").filter(pl.col("main_market") != "total").min()
    games = markets.group_by("game").agg(margin_market=on_margin, quoted="main_market")
    direct = pl.col("quoted").list.contains(pl.col("main_market")).fill_null(False)
    rests_on = (
        pl.when(direct)
        .then("main_market")
        .when(pl.col("market").is_in(ON_MARGIN))
        .then("margin_market")
        .when(pl.col("margin_market").is_not_null())
        .then(pl.lit("total"))
    )
    sides = sides.join(games, on="game", how="left").with_columns(direct=direct, main_market=rests_on)
    return (
        sides.drop("quoted", "margin_market")
        .join(markets, on=MAIN_MARKET, how="left", suffix="_main")
        .with_columns(pl.col("books").fill_null(0))
    )


def _with_prior_shifts(slate: Slate, other_priors: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """The markets, with the least and the most that another prior moves the model's probit."""

    def probits(forecasts: pl.DataFrame) -> pl.Series:
        table, games = slate.model.table, forecasts[slate.markets["game"]]
        market = pl.lit(slate.markets["main_market"])
        return games.select(
            pl.when(market == "moneyline")
            .then(probit(pl.col("p_home") / (1 - pl.col("p_tie"))))
            .when(market == "spread")
            .then(pl.col("margin") / table.margin_sd)
            .otherwise(pl.col("total") / table.total_sd if table.scored else None)
        ).to_series()

    usual = probits(slate.forecasts)
    shifts = np.array([probits(forecasts) - usual for forecasts in (slate.forecasts, *other_priors)])
    return slate.markets.with_columns(least_shift=shifts.min(axis=0), most_shift=shifts.max(axis=0))
