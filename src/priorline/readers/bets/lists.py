"""Books' prices on bets in words: any market, parlays and futures."""

import datetime
from typing import Any, NamedTuple

import polars as pl

from priorline.core.bets import Future, GameBet, Ticket
from priorline.core.names import fold
from priorline.errors import PriorlineError
from priorline.readers.bets.parser import BetParser
from priorline.readers.dates import dates
from priorline.readers.faults import PLACE, refuse, skip
from priorline.readers.lines import listed_prices
from priorline.readers.sheets import Source, read_sheets
from priorline.readers.tables import read_fields
from priorline.readers.times import moments
from priorline.readers.values import charges, tidy

FIELDS = {
    "bet": "bet selection pick outcome team",
    "price": "price odds",
    "market": "market future",
    "book": "book sportsbook bookmaker",
    "date": "date gamedate",
    "seen_at": "seenat",
    "fee": "fee",
    "commission": "commission",
}
ADVICE = 'Give each row a bet, such as "Chiefs title", and a price'


class BetList(NamedTuple):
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


def read_bet_list(source: Source, parser: BetParser, *, strict: bool = False) -> BetList:
    """Unless `strict`, a bad row is named and left out. The words of a `market` follow the bet's."""
    tickets, parts = [], []
    for table in read_fields(source, FIELDS, needs="bet price", advice=ADVICE):
        table.warn_of_unused()
        rows = table.cells.select(
            *PLACE,
            moments(table, "seen_at"),
            *charges(table),
            words=pl.concat_str(table.text("bet"), table.text("market"), separator=" ", ignore_nulls=True),
            date=dates(table, "date"),
            price=table.parse("price", str, pl.String),
            book=table.parse("book", tidy, pl.String),
        )
        read_price, prices, faults = listed_prices(table, "price"), list[float](), list[str | None]()
        for words, date, text, book in rows.select("words", "date", "price", "book").iter_rows():
            try:
                if text is None:
                    raise PriorlineError("the bet has no price.")
                price, ticket = read_price(text, book), _ticket(parser, words, date)
            except PriorlineError as error:
                faults.append(str(error))
            else:
                faults.append(None)
                prices.append(price)
                tickets.append(ticket)
        rows = rows.with_columns(fault=pl.Series(faults, dtype=pl.String))
        is_bad = pl.col("fault").is_not_null()
        if strict:
            refuse(rows, is_bad, "{fault}")
        parts.append(skip(rows, is_bad, "{fault}").with_columns(price=pl.Series(prices, dtype=pl.Float64)))
    if not tickets:
        raise PriorlineError(f"No row of the list of bets can be read. {ADVICE}.")
    rows = pl.concat(parts).with_columns(place=pl.format("{} {}", *PLACE))
    return BetList(tickets, rows.select("price", "book", "seen_at", "fee", "commission", "place"))


def read_futures(source: Source, parser: BetParser) -> list[tuple[str | None, Future]]:
    """Each row's book, and its future with its price. The margin cannot be told from part of a list."""
    tickets, rows = read_bet_list(source, parser, strict=True)
    futures = []
    for (legs, _), (price, book, where) in zip(
        tickets, rows["price", "book", "place"].iter_rows(), strict=True
    ):
        if len(legs) > 1 or not isinstance(legs[0], Future):
            raise PriorlineError(
                f"{where}: that is a bet on a game, or a parlay. {ADVICE}, or add a `market`."
            )
        futures.append((book, legs[0]._replace(price=price)))
    return futures


def _ticket(parser: BetParser, words: str, date: datetime.date | None) -> Ticket:
    ticket = parser.ticket(words)
    legs = (leg._replace(date=leg.date or date) if isinstance(leg, GameBet) else leg for leg in ticket.legs)
    return ticket._replace(legs=tuple(leg._replace(price=None) for leg in legs))
