"""A book's list of futures, such as its odds on the title."""

import polars as pl

from priorline.core.bets import Future
from priorline.errors import PriorlineError
from priorline.odds.prices import american_from_decimal
from priorline.readers.bets import BetParser
from priorline.readers.faults import PLACE, place
from priorline.readers.lines import price as number_in
from priorline.readers.lines import read_prices
from priorline.readers.sheets import Source
from priorline.readers.tables import Table, read_fields
from priorline.readers.values import numbers

HEADINGS = {
    "bet": "bet selection pick outcome team",
    "price": "price odds",
    "market": "market future",
    "book": "book sportsbook bookmaker",
}
ADVICE = 'Give each row a bet, such as "Chiefs title", and a price'


def read_futures(source: Source, parser: BetParser) -> list[tuple[str | None, Future]]:
    """Each row's book, and its future with its price. The words of a `market` column follow those of the bet.

    A bad row stops the reading, since the margin cannot be told from part of a list.
    """
    futures = []
    for table in read_fields(source, HEADINGS, needs="bet price", advice=ADVICE):
        table.warn_of_unused()
        words = pl.concat_str(table.text("bet"), table.text("market"), separator=" ", ignore_nulls=True)
        price = american_prices(table)
        table.complain(price.is_null(), ["price"], "Every bet needs a price.")
        for row in table.cells.select(
            *PLACE, bet=words, price=price, book=table.text("book").str.strip_chars()
        ).rows(named=True):
            try:
                future = parser.bet(row["bet"])
            except PriorlineError as error:
                raise PriorlineError(f"{place(row)}: {error}") from None
            if not isinstance(future, Future):
                raise PriorlineError(
                    f"{place(row)}: {row['bet']!r:.60} is a bet on a game. {ADVICE}, or add a `market`."
                )
            futures.append((row["book"], future._replace(price=row["price"])))
    if not futures:
        raise PriorlineError(f"The list of futures is empty. {ADVICE}.")
    return futures


def american_prices(table: Table, *, strict: bool = True) -> pl.Series:
    """In a list of decimal prices, 151 is a long shot and not +151."""
    (prices,) = read_prices(table, ["price"], strict=strict)
    quoted = pl.DataFrame({"book": table.text("book"), "text": table.text("price"), "american": prices})
    quoted = quoted.with_columns(number=numbers(table, "price", number_in, strict=strict))
    number, is_bare = pl.col("number"), pl.col("text").str.contains(r"^[\d.,]+$")
    in_decimals = (number.is_between(1, 100, closed="none").any() & is_bare.all()).over("book")
    return quoted.select(
        pl.when(in_decimals).then(american_from_decimal(number)).otherwise("american")
    ).to_series()
