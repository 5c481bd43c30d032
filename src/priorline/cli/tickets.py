"""How a bet reads in a table."""

import polars as pl

from priorline.cli.output import Column
from priorline.cli.prices import price_column
from priorline.core.bets import ticket_name
from priorline.core.league import OWN_LEAGUE, get_league


def ticket_columns(bets: pl.DataFrame) -> list[Column]:
    """For rows that came through `with_games`."""
    league = [Column("league", "League", str.upper)] if bets["league"].n_unique() > 1 else []
    return [
        *league,
        Column("game", "Game"),
        Column("bet", "Bet"),
        price_column("price", "Price"),
        Column("book", "Book"),
        Column("age_minutes", "Age", lambda minutes: f"{minutes:.0f} min"),
    ]


def with_games(bets: pl.DataFrame) -> pl.DataFrame:
    """Add the `game` in words, such as "Bills at Chiefs", and mark the books whose price is after fees."""
    games = [
        market.title() if market in ("parlay", "future") else _game(*game)
        for market, *game in bets.select("market", "league", "home", "away", "game_number").iter_rows()
    ]
    after_fees = pl.concat_str("book", pl.lit("(after fees)"), separator=" ", ignore_nulls=True)
    return bets.with_columns(
        game=pl.Series(games, dtype=pl.String),
        book=pl.when(pl.col("price") != pl.col("listed_price")).then(after_fees).otherwise("book"),
    )


def _game(code: str | None, home: str, away: str, number: int) -> str:
    league = get_league(code) if code else OWN_LEAGUE
    home, away = ticket_name(home, league), ticket_name(away, league)
    game = f"{home} v {away}" if league.home_first else f"{away} at {home}"
    return f"{game} ({number})" if number > 1 else game
