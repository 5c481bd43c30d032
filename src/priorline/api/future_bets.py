"""Verdicts on a file's prices for futures."""

from collections.abc import Collection

import polars as pl

from priorline.api.base import ModelBase
from priorline.api.futures import valued_futures
from priorline.api.listed import Listed
from priorline.api.quotes import current_prices, open_books, with_charges
from priorline.market.book_offers import net_price, one_spelling
from priorline.market.fair import fair_price
from priorline.market.futures import LEAST_EV, MOST_EV, Quote
from priorline.market.rules import Rules
from priorline.market.value import AT_RISK
from priorline.store.settings import Settings


def decide_futures(
    model: ModelBase,
    listed: Listed,
    max_age: float,
    rules: Rules,
    settings: Settings,
    held: Collection[tuple[str | None, str]],
) -> pl.DataFrame:
    """Each future at its best price, with its verdict and its share. `held` has leagues with their teams."""
    distinct = list(dict.fromkeys(listed.futures))
    rows = listed.future_prices.with_columns(
        future=pl.Series(map(distinct.index, listed.futures), dtype=pl.Int64)
    )
    rows = with_charges(current_prices(model, one_spelling(rows), listed.source, max_age), settings)
    rows = rows.sort("seen_at", maintain_order=True).unique(
        ["future", "book"], keep="last", maintain_order=True
    )
    rows = rows.with_columns(listed_price="price", price=net_price("price"))
    best = rows.filter(open_books(rows, settings)).sort("price", descending=True, maintain_order=True)
    best = best.unique("future", keep="first", maintain_order=True)
    if best.is_empty():
        return pl.DataFrame()

    asked, every = (
        [
            Quote(distinct[future], price, book)
            for future, price, book in frame["future", "price", "book"].rows()
        ]
        for frame in (best, rows)
    )
    league = model.snapshot.games["league"][0]
    ev, is_bet = pl.col("ev"), pl.col("share") > 0
    verdicts = {
        "one-sided": pl.col("p_market").is_null(),
        "suspect": ev > MOST_EV,
        "thin": ev < max(rules.min_ev, LEAST_EV),
        "held": pl.col("held"),
        "bet": is_bet,
        "covered": pl.lit(True),
    }
    valued = valued_futures(model, asked, every, rules, held).hstack(
        best.select("listed_price", "age", "place")
    )
    valued = valued.with_columns(
        pl.when(pl.col("p_market").is_not_null()).then(pl.col("p", "ev", "fair_price", "worst_price"))
    )
    return valued.with_columns(
        market_price=fair_price(pl.col("p_market") / AT_RISK),
        verdict=pl.coalesce(pl.when(rule).then(pl.lit(name)) for name, rule in verdicts.items()),
        doubt=pl.when(ev > MOST_EV).then(pl.lit("too good")),
        share=pl.col("share").fill_null(0),
        league=pl.lit(league, pl.String),
        market=pl.lit("future"),
        ticket="bet",
    ).with_columns(stake=pl.col("share") * rules.bankroll)
