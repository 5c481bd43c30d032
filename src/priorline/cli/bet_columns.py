"""How a bet reads in a table."""

import polars as pl

import priorline
from priorline.cli.output import Column

RESULT = Column("result", "Result", lambda result: result.replace("_", " "))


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
    """Add the `game`, or else the kind of bet, and mark the books whose price is after fees."""
    after_fees = pl.concat_str("book", pl.lit("(after fees)"), separator=" ", ignore_nulls=True)
    return bets.with_columns(
        game=pl.coalesce("matchup", pl.col("market").str.to_titlecase()),
        book=pl.when(pl.col("price") != pl.col("listed_price")).then(after_fees).otherwise("book"),
    )


def price_column(name: str, heading: str, *, round_up: bool = False) -> Column:
    """A column of American prices. `round_up` suits a limit, which must not be shown as worse than it is."""
    settings = priorline.settings()
    return Column(name, heading, lambda price: settings.price_text(price, round_up=round_up))
