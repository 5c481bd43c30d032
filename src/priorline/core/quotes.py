"""The table of books' prices, from a service or from a user's file."""

import polars as pl

from priorline.core.schema import GAME_KEY, GAMES, LINES

TIME = pl.Datetime("us", "UTC")

# A row holds one book's prices on a game at one time, in any of the markets. Rows that share a game, a book
# and a time are alternate lines. A later time replaces all the book's lines in that market, and no other.
QUOTES = pl.Schema(
    {
        **{name: GAMES[name] for name in GAME_KEY},
        "book": pl.String(),
        "seen_at": TIME,
        "withdrawn_at": TIME,  # when a service's reply first lacked these prices
        "start_time": TIME,  # the game's, if the quote gives it
        **{name: pl.Float64() for name in LINES},  # American, before any fee or commission
        "fee": pl.Float64(),  # a contract at price P costs P + fee P (1 - P)
        "commission": pl.Float64(),  # the share of net winnings that an exchange keeps
        "place": pl.String(),  # as in "odds.csv, line 5"
    }
)
