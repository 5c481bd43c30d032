"""What each book charges, and where the user can bet."""

import polars as pl

from priorline.errors import warn
from priorline.store.settings import Settings


def with_charges(offers: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Where a quote states no fee or commission, the user's or the book's usual one applies."""
    books = offers["book"].drop_nulls().unique().to_list()
    return offers.with_columns(
        pl.col(name).fill_null(
            pl.col("book").replace_strict(
                books, list(map(rate_at, books)), default=0.0, return_dtype=pl.Float64
            )
        )
        for name, rate_at in (("fee", settings.fee_at), ("commission", settings.commission_at))
    )


def open_books(offers: pl.DataFrame, settings: Settings) -> pl.Expr:
    """Whether the user can bet at a row's book. A price from no named book can be taken."""
    quoted = offers["book"].drop_nulls().unique().sort().to_list()
    own = list(filter(settings.can_bet_at, quoted))
    if quoted and not own:
        yours, theirs = ", ".join(settings.books), ", ".join(quoted)
        warn(f"No price is from your books ({yours}). There are prices from {theirs}.")
    return pl.col("book").is_null() | pl.col("book").is_in(own)
