"""The `today` and `take` commands."""

import datetime
from pathlib import Path
from typing import Annotated

import polars as pl
from cyclopts import Parameter

import priorline
from priorline.cli.bet_columns import ticket_columns, with_games
from priorline.cli.bets import CLOSING_NOTE, EXPLAINED, explain, stake_columns
from priorline.cli.options import AS_WRITTEN, FileOptionGroup, Format, for_people
from priorline.cli.output import Column, chance, show, table
from priorline.cli.settings import SAVED_LIMITS, LimitOptions

REMARKS = {
    **dict.fromkeys(("thin", "fragile", "covered", "one-sided"), "no bet"),
    "held": "in your ledger",
    "suspect": "suspect price",
    "doubtful": "a star is doubtful",
    "stale": "results are missing",
    "started": "started",
    "unpriced": "no current price",
}
DRAW_WORTH_SHOWING = 0.02


def today(
    leagues: Annotated[list[str] | None, Parameter(name="LEAGUE")] = None,
    /,
    *,
    odds: list[str] | None = None,
    max_age: float = 2,
    as_of: str | None = None,
    offline: bool = False,
    output: Path | None = None,
    format: Format = "table",
    limits: LimitOptions = SAVED_LIMITS,
    file_options: FileOptionGroup = AS_WRITTEN,
) -> None:
    """Today's games and bets in every league in season, in order of start and under one cap.

    Parameters
    ----------
    leagues
        Leagues, or one file of games. By default the NFL, NBA, NHL, MLB and those in your settings.
    odds
        A file of prices for one league, to use instead of the stored ones.
    max_age
        Ignore prices seen more than this many hours ago.
    as_of
        Show the board of this day (YYYY-MM-DD), with only what was known that morning.
    offline
        Use what is stored, and make no request.
    output
        Also write the board as a web page, to this .html file.
    """
    board = priorline.today(
        *leagues or (),
        odds=odds,
        max_age=max_age,
        as_of=as_of,
        offline=offline,
        output=output,
        **limits.keywords(),
        **file_options.options(),
    )
    board = priorline.number_bets(board, leagues, **file_options.options())
    if not for_people(format):
        show(board, format, ())
        return
    draw = 1 - pl.col("p_home") - pl.col("p_away")
    rows = with_games(board).with_columns(
        p_draw=pl.when(draw >= DRAW_WORTH_SHOWING).then(draw),
        remark=pl.col("verdict").replace_strict(REMARKS, default=None, return_dtype=pl.String),
    )
    placed, withheld = rows.filter(verdict="bet"), rows.filter(pl.col("verdict").is_in(EXPLAINED))
    *games, bet, price, book, age = ticket_columns(rows)
    columns = (
        *(Column("start_time", "Start", _local_time), *games),
        *(Column("p_home", "Home wins", chance), Column("p_draw", "Draw", chance)),
        *(
            Column("number", "#"),
            bet._replace(heading="Bet, or best price"),
            price,
            book,
            age,
            Column("ev", "EV", "+.1%"),
            *stake_columns(limits),
        ),
        Column("remark", "Note"),
    )
    shown = rows.with_columns(pl.when(verdict="bet").then(pl.col("worst_price", "stake")))
    show(shown, format, columns, title=_headline(rows, placed, limits.in_money()))
    explain(placed, format)
    if as_of and odds is None and rows["price"].count():
        print(f"\n{CLOSING_NOTE}")
    if withheld.height:
        print(f"\nNo stake on these.\n\n{table(withheld, [*games, bet, Column('reason', 'Why')], format)}")


def _headline(rows: pl.DataFrame, placed: pl.DataFrame, in_money: bool) -> str:
    if rows.is_empty():
        return "No games today. `priorline bets LEAGUE` looks further ahead."
    games, bets = rows.drop_nulls("p_home").n_unique(["league", "home", "away", "game_number"]), placed.height
    staked = f", {placed['stake'].sum():{',.2f' if in_money else '.2%'}} in all" if bets else ""
    return f"{games} game{'s' * (games != 1)} and {bets or 'no'} bet{'s' * (bets != 1)}{staked}."


def _local_time(start: datetime.datetime) -> str:
    return f"{start.astimezone():%H:%M %Z}"


def take(
    number: int,
    /,
    *,
    price: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    stake: float | None = None,
    note: str | None = None,
    format: Format = "table",
) -> None:
    """Record in the ledger a bet that `today` or `bets` last advised.

    Parameters
    ----------
    number
        The bet's number in that list.
    price
        The price that you got, if it was another.
    stake
        What you staked, if it was another amount.
    """
    from priorline.cli.ledger import show_bets

    show_bets(priorline.take(number, price=price, stake=stake, note=note), format, "Recorded")
