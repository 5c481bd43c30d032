"""Books' prices on bets in words: any market, parlays and futures."""

import datetime
from typing import Any, NamedTuple

import polars as pl

from priorline.core.bets import GameBet, Ticket
from priorline.core.league import fold
from priorline.errors import PriorlineError
from priorline.readers.bets import BetParser
from priorline.readers.bets_prices import HEADINGS, american_prices
from priorline.readers.dates import dates
from priorline.readers.faults import PLACE, skip
from priorline.readers.sheets import Source, read_sheets
from priorline.readers.tables import read_fields
from priorline.readers.times import moments
from priorline.readers.values import bounded, tidy

FIELDS = HEADINGS | {"date": "date gamedate", "seen_at": "seenat", "fee": "fee", "commission": "commission"}
ADVICE = 'Give each row a bet, such as "Chiefs team over 23.5", and a price'


class Offered(NamedTuple):
    """The tickets, and for each a row of price, book, seen_at, fee, commission and place."""

    tickets: list[Ticket]
    rows: pl.DataFrame


def by_kind(odds: Source) -> tuple[list[Any], list[Any]]:
    """The files with a column for each market, and those that list bets in words."""
    files = list(odds) if isinstance(odds, list | tuple) and odds else [odds]
    in_words = list(map(_lists_bets, files))
    return (
        [file for file, listed in zip(files, in_words, strict=True) if not listed],
        [file for file, listed in zip(files, in_words, strict=True) if listed],
    )


def _lists_bets(file: Source) -> bool:
    """It has a `bet` column, or else no heading but those of such a list."""
    known = set(" ".join(FIELDS.values()).split())
    headings = {fold(name) for sheet in read_sheets(file, known.__contains__) for name in sheet.header} - {""}
    return "bet" in headings or (headings <= known and not headings.isdisjoint(FIELDS["bet"].split()))


def read_offered(source: Source, parser: BetParser) -> Offered:
    """A row that cannot be read is named and left out. The words of a `market` follow those of the bet."""
    tickets, parts = [], []
    for table in read_fields(source, FIELDS, needs="bet price", advice=ADVICE):
        table.warn_of_unused()
        rows = table.cells.select(
            *PLACE,
            moments(table, "seen_at"),
            *(bounded(table, rate, 0, 0.5, "a rate such as 0.02 or 2%") for rate in ("fee", "commission")),
            words=pl.concat_str(table.text("bet"), table.text("market"), separator=" ", ignore_nulls=True),
            date=dates(table, "date"),
            price=american_prices(table, strict=False),
            book=table.parse("book", tidy, pl.String),
        )
        read = [_ticket(parser, *row) for row in rows.select("words", "date", "price").iter_rows()]
        faults = pl.Series([each if isinstance(each, str) else None for each in read], dtype=pl.String)
        parts.append(skip(rows.with_columns(fault=faults), pl.col("fault").is_not_null(), "{fault}"))
        tickets += [each for each in read if isinstance(each, Ticket)]
    if not tickets:
        raise PriorlineError(f"No row of the list of bets can be read. {ADVICE}.")
    rows = pl.concat(parts).with_columns(place=pl.format("{} {}", *PLACE))
    return Offered(tickets, rows.select("price", "book", "seen_at", "fee", "commission", "place"))


def _ticket(parser: BetParser, words: str, date: datetime.date | None, price: float | None) -> Ticket | str:
    """The row's ticket, or what is wrong with it."""
    if price is None:
        return "the bet has no price."
    try:
        ticket = parser.ticket(words)
    except PriorlineError as error:
        return str(error)
    legs = (leg._replace(date=leg.date or date) if isinstance(leg, GameBet) else leg for leg in ticket.legs)
    return ticket._replace(legs=tuple(leg._replace(price=None) for leg in legs))
