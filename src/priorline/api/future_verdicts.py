"""Verdicts on a file's prices for futures."""

from collections.abc import Collection

import polars as pl

from priorline.api.base import ModelBase
from priorline.api.bet_lists import ListedBets
from priorline.api.future_chances import valued_futures
from priorline.api.quotes import current_prices
from priorline.core.names import one_spelling
from priorline.market.book_offers import net_price
from priorline.market.books import open_books, with_charges
from priorline.market.futures import FuturePrice, with_verdicts
from priorline.market.rules import Rules
from priorline.store.settings import Settings


def decide_futures(
    model: ModelBase,
    listed: ListedBets,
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
            FuturePrice(distinct[future], price, book)
            for future, price, book in frame["future", "price", "book"].rows()
        ]
        for frame in (best, rows)
    )
    league = model.snapshot.games["league"][0]
    valued = valued_futures(model, asked, every, rules, held).hstack(
        best.select("listed_price", "age", "place")
    )
    return with_verdicts(valued, rules).with_columns(league=pl.lit(league, pl.String))
