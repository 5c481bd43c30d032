"""How a bet reads in a table."""

from typing import Any

import polars as pl

from priorline.cli.output import Column
from priorline.core.league import get_league

TICKET = (
    Column("date", "Date"),
    Column("game", "Game"),
    Column("bet", "Bet"),
    Column("price", "Price", "+.0f"),
    Column("book", "Book"),
)


def with_tickets(bets: pl.DataFrame) -> pl.DataFrame:
    """Add the `game` and the `bet` in words, such as "Bills at Chiefs" and "Chiefs -3.5"."""
    return bets.hstack(
        pl.DataFrame(map(_in_words, bets.iter_rows(named=True)), {"game": str, "bet": str}, orient="row")
    )


def _in_words(bet: dict[str, Any]) -> tuple[str, str]:
    teams = get_league(bet["league"]).teams if bet["league"] else {}
    names = {
        side: teams[bet[side]].nickname if bet[side] in teams else bet[side] for side in ("home", "away")
    }
    game = "{away} at {home}".format(**names) + (f" ({bet['game_number']})" if bet["game_number"] > 1 else "")
    line = "" if bet["line"] is None else format(bet["line"], "g" if bet["market"] == "total" else "+g")
    return game, f"{names.get(bet['side'], bet['side'].title())} {line}".strip()
