"""The `ledger` commands."""

from typing import Annotated

import polars as pl
from cyclopts import App, Parameter

from priorline.api.ledger import Breakdown, Ledger, Ruling
from priorline.cli.options import Format, Shared, Sources, one_or_many
from priorline.cli.output import Column, show
from priorline.cli.tickets import TICKET, with_tickets
from priorline.market.offers import MarketName

app = App(name="ledger", help="How are my own bets doing?")

Offline = Annotated[bool, Parameter(help="Use what is stored, and make no request.")]
Price = Annotated[
    str,
    Parameter(
        help="American, decimal, fractional or in cents: -150, 1.67, 4/6 or 60c.", allow_leading_hyphen=True
    ),
]
Fee = Annotated[float, Parameter(help="A prediction market's fee rate, such as 0.07, for a price in cents.")]
Results = Annotated[
    list[str] | None,
    Parameter(name="SOURCE", help="Games to settle from, instead of those each bet was recorded with."),
]

BETS = (
    Column("id", "Id"),
    *TICKET,
    Column("stake", "Stake", ",.2f"),
    Column("result", "Result"),
    Column("profit", "Profit", "+,.2f"),
    Column("closing_line", "Closed at", "g"),
    Column("clv", "CLV", "+.1%"),
    Column("note", "Note"),
)
TOTALS = (
    *(Column(name, name.title()) for name in ("bets", "won", "lost", "push", "void", "open")),
    Column("staked", "Staked", ",.2f"),
    Column("profit", "Profit", "+,.2f"),
    Column("roi", "Return", "+.1%"),
    Column("clv", "CLV", "+.1%"),
    Column("clv_se", "s.e.", ".1%"),
    Column("at_risk", "At risk", ",.2f"),
)


@app.command
def add(
    source: Sources,
    /,
    *,
    side: str,
    price: Price,
    stake: float,
    line: float | None = None,
    market: MarketName | None = None,
    date: str | None = None,
    home: str | None = None,
    away: str | None = None,
    game_number: int | None = None,
    fee: Fee = 0.0,
    book: str | None = None,
    note: str | None = None,
    league: str | None = None,
    columns: str | None = None,
    offline: Offline = False,
    format: Format = "table",
) -> None:
    """Record a bet.

    Parameters
    ----------
    side
        A team, or home, away, draw, over or under.
    line
        The spread or total on your ticket.
    market
        By default, what the side and the line suggest.
    date
        The day of the game (YYYY-MM-DD). By default, the next game that fits.
    game_number
        2 for the second game of a doubleheader.
    home
        The home team. One of the teams is enough, and the side may name it.
    away
        The away team.
    league
        The league of the files, if their teams do not show it.
    columns
        Your file's names for our columns, as in home=Host,away=Guest.
    """
    bet = Ledger(offline).add(
        one_or_many(source),
        side=side,
        price=price,
        stake=stake,
        line=line,
        market=market,
        date=date,
        home=home,
        away=away,
        game_number=game_number,
        fee=fee,
        book=book,
        note=note,
        league=league,
        columns=Shared(columns=columns).options().get("columns"),
    )
    _show_bets(bet, format, "Recorded")


@app.command(name="list")
def list_bets(source: Results = None, /, *, offline: Offline = False, format: Format = "table") -> None:
    """List the bets, settled from the latest results. Export them with --format csv."""
    bets = Ledger(offline).list(one_or_many(source) if source else None)
    _show_bets(
        bets, format, "" if bets.height else "The ledger is empty. Record a bet with `priorline ledger add`."
    )


@app.command
def summary(
    source: Results = None, /, *, by: Breakdown = "league", offline: Offline = False, format: Format = "table"
) -> None:
    """Profit and closing-line value."""
    totals = Ledger(offline).summary(one_or_many(source) if source else None, by=by)
    note = (
        "CLV (closing-line value) shows an edge much sooner than profit does. It omits bets whose line moved."
    )
    show(totals, format, [Column(by, by.title()), *TOTALS], notes=[note])


@app.command
def edit(
    id: int,
    /,
    *,
    price: Price | None = None,
    stake: float | None = None,
    line: float | None = None,
    result: Ruling | None = None,
    fee: Fee = 0.0,
    book: str | None = None,
    note: str | None = None,
    offline: Offline = False,
    format: Format = "table",
) -> None:
    """Correct a bet.

    Parameters
    ----------
    result
        How your book settled it, if not as the score says. With auto, the score decides again.
    """
    bet = Ledger(offline).edit(
        id, price=price, stake=stake, line=line, result=result, fee=fee, book=book, note=note
    )
    _show_bets(bet, format, "Corrected")


@app.command
def remove(id: int, /, *, format: Format = "table") -> None:
    """Drop a bet that was entered by mistake."""
    _show_bets(Ledger().remove(id), format, "Removed")


def _show_bets(bets: pl.DataFrame, format: Format, title: str) -> None:
    show(with_tickets(bets) if format == "table" else bets, format, BETS, title=title)
