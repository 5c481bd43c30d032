"""The `ledger` commands."""

from typing import Annotated, Literal

import polars as pl
from cyclopts import App, Parameter

import priorline
from priorline import Ledger
from priorline.cli.bet_arguments import Commission, Fee, Price, SourceAndBets, split_source
from priorline.cli.bet_columns import RESULT, price_column
from priorline.cli.options import AS_WRITTEN, FileOptionGroup, Format, Offline, Plot, for_people, one_or_many
from priorline.cli.output import Column, show

app = App(name="ledger", help="How are my own bets doing?")

MarketName = Literal[
    "moneyline", "moneyline_3way", "spread", "total", "home_total", "away_total", "both_score"
]
ResultName = Literal["won", "lost", "push", "void", "half_won", "half_lost", "auto"]
SettlingGames = Annotated[
    list[str] | None,
    Parameter(name="SOURCE", help="Games to settle from, instead of those each bet was recorded with."),
]
Since = Annotated[
    str | None, Parameter(name=["--from", "--since"], help="The first date to keep (YYYY-MM-DD).")
]
Until = Annotated[str | None, Parameter(name=["--to", "--until"], help="The last date to keep.")]

MAX_ROWS_IMPORTED = 20  # that are printed
TOTALS = (
    *(Column(name, name.title()) for name in ("bets", "won", "lost", "push", "void", "open")),
    Column("cashed_out", "Cashed out", lambda count: str(count or "")),
    Column("staked", "Staked", ",.2f"),
    Column("profit", "Profit", "+,.2f"),
    Column("roi", "Return", "+.1%"),
    Column("clv", "CLV", "+.1%"),
    Column("clv_se", "s.e.", ".1%"),
    Column("at_risk", "At risk", ",.2f"),
)


@app.command
def add(
    *words: SourceAndBets,
    price: Price,
    stake: float,
    teaser: float | None = None,
    prop: list[str] | None = None,
    free: bool = False,
    date: str | None = None,
    game_number: int | None = None,
    season: int | None = None,
    side: str | None = None,
    line: float | None = None,
    market: MarketName | None = None,
    home: str | None = None,
    away: str | None = None,
    fee: Fee = None,
    commission: Commission = None,
    book: str | None = None,
    note: str | None = None,
    file_options: FileOptionGroup = AS_WRITTEN,
    offline: Offline = False,
    format: Format = "table",
) -> None:
    """Record a bet, such as: nfl "Chiefs -3.5" --price -110 --stake 10. Several make a parlay.

    Parameters
    ----------
    teaser
        The points of a teaser. Give its legs at their lines before the tease.
    prop
        A bet or a leg that you will settle yourself, in your own words.
    free
        A free bet: the stake is not yours, and is not returned.
    date
        The day of the game (YYYY-MM-DD), or of a bet on a season. By default, the next game that fits.
    game_number
        2 for the second game of a doubleheader.
    season
        The season of a future, if not the one under way or next to come.
    side
        Instead of words: a team, or home, away, draw, over or under.
    line
        With --side, the spread or total on your ticket.
    market
        With --side. By default, what the side and the line suggest.
    home
        With --side, the home team. One of the teams is enough, and the side may name it.
    away
        With --side, the away team.
    """
    source, bets = split_source(words)
    bet = Ledger(offline).add(
        source,
        *bets,
        price=price,
        stake=stake,
        teaser=teaser,
        props=prop or (),
        free=free,
        date=date,
        game_number=game_number,
        season=season,
        side=side,
        line=line,
        market=market,
        home=home,
        away=away,
        fee=fee,
        commission=commission,
        book=book,
        note=note,
        **file_options.options(),
    )
    show_bets(bet, format, "Recorded")


@app.command(name="list")
def list_bets(
    source: SettlingGames = None,
    /,
    *,
    since: Since = None,
    until: Until = None,
    offline: Offline = False,
    format: Format = "table",
) -> None:
    """List the bets, settled from the latest results. Export them with --format csv."""
    bets = Ledger(offline).list(one_or_many(source) if source else None, since=since, until=until)
    nothing = "The ledger is empty. Record a bet with `priorline ledger add`."
    show_bets(bets, format, "" if bets.height else "No bets on those dates." if since or until else nothing)


@app.command
def summary(
    source: SettlingGames = None,
    /,
    *,
    by: Literal["league", "market", "book", "month"] = "league",
    since: Since = None,
    until: Until = None,
    plot: Plot = None,
    offline: Offline = False,
    format: Format = "table",
) -> None:
    """Profit and closing-line value."""
    games = one_or_many(source) if source else None
    sums = Ledger(offline).summary(games, by=by, since=since, until=until)
    note = (
        "CLV (closing-line value) shows an edge much sooner than profit does. "
        f"It is known for {sums['clv_bets'][-1]:,} of these {sums['bets'][-1]:,} bets."
    )
    show(sums, format, [Column(by, by.title()), *TOTALS], notes=[note])
    if plot:
        priorline.save_chart(Ledger(offline=True).chart(since=since, until=until), plot)


@app.command
def edit(
    id: int,
    /,
    *,
    price: Price | None = None,
    stake: float | None = None,
    line: float | None = None,
    result: ResultName | None = None,
    cash_out: float | None = None,
    payout: float | None = None,
    date: str | None = None,
    game_number: int | None = None,
    leg: int | None = None,
    fee: Fee = None,
    commission: Commission = None,
    book: str | None = None,
    note: str | None = None,
    offline: Offline = False,
    format: Format = "table",
) -> None:
    """Correct a bet, or settle it yourself.

    Parameters
    ----------
    result
        How your book settled it, if not as the score says. With auto, the score decides again.
    cash_out
        The amount for which you cashed out.
    payout
        All that the book paid, the stake included, as after a dead heat or a parlay's pushed leg.
    date
        The day to which the game has moved.
    game_number
        Which game of a doubleheader the bet is on.
    leg
        The leg of a parlay, from 1, that the line, date, game number, price or a prop's result is for.
    """
    bet = Ledger(offline).edit(
        id,
        price=price,
        stake=stake,
        line=line,
        result=result,
        cash_out=cash_out,
        payout=payout,
        date=date,
        game_number=game_number,
        leg=leg,
        fee=fee,
        commission=commission,
        book=book,
        note=note,
    )
    show_bets(bet, format, "Corrected")


@app.command
def remove(id: int, /, *, format: Format = "table") -> None:
    """Drop a bet that was entered by mistake."""
    show_bets(Ledger().remove(id), format, "Removed")


@app.command(name="import")
def import_file(
    file: str,
    source: Annotated[
        list[str] | None,
        Parameter(name="SOURCE", help="The bets' games, if not those of the stored leagues."),
    ] = None,
    /,
    *,
    file_options: FileOptionGroup = AS_WRITTEN,
    offline: Offline = False,
    format: Format = "table",
) -> None:
    """Add the bets of an export or a spreadsheet. Those already in the ledger are left alone.

    Use --league for rows that name none, and --columns for other headings, as in bet=Pick,stake=Risked.

    Parameters
    ----------
    file
        What `ledger list --format csv` wrote, or a sheet with a date, a bet, a price and a stake.
    """
    bets = Ledger(offline).import_file(
        file, one_or_many(source) if source else None, **file_options.options()
    )
    title = f"Imported {bets.height:,} new bet{'s' * (bets.height != 1)}."
    if for_people(format) and bets.height > MAX_ROWS_IMPORTED:
        show_bets(bets.tail(MAX_ROWS_IMPORTED), format, f"{title} These are the last {MAX_ROWS_IMPORTED}.")
    else:
        show_bets(bets, format, title)


def show_bets(bets: pl.DataFrame, format: Format, title: str) -> None:
    if not for_people(format):
        return show(bets, format, ())
    columns = (
        Column("id", "Id"),
        Column("date", "Date"),
        Column("game", "Game"),
        Column("bet", "Bet"),
        price_column("listed_price", "Listed"),
        price_column("price", "After fees" if bets["listed_price"].count() else "Price"),
        Column("book", "Book"),
        Column("stake", "Stake", ",.2f"),
        Column("free", "Free", lambda free: "free" if free else ""),
        RESULT,
        Column("profit", "Profit", "+,.2f"),
        Column("closing_line", "Closed at", "g"),
        Column("clv", "CLV", "+.1%"),
        Column("note", "Note"),
    )
    reasons = [f"Bet {id}: {reason}" for id, reason in bets.select("id", "reason").drop_nulls().iter_rows()]
    return show(bets, format, columns, title=title, notes=reasons)
