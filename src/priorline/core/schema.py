"""The tables that the models see."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import polars as pl

# Prices are American. A spread has the bookmaker's sign: negative means that the home side is favoured.
MARKETS = (
    ("home_moneyline", "away_moneyline", "draw_moneyline"),
    ("home_spread", "home_spread_price", "away_spread_price"),
    ("total_line", "over_price", "under_price"),
)
OPENING_MARKETS = tuple(tuple(f"{name}_open" for name in market) for market in MARKETS)
CLOSING_LINES = tuple(name for market in MARKETS for name in market)
LINES = (*CLOSING_LINES, *(f"{name}_open" for name in CLOSING_LINES))

TIME = pl.Datetime("us", "UTC")
GAME_KEY = ("date", "home", "away", "game_number")

# Every column is always present, and rows are sorted by GAME_KEY.
GAMES = pl.Schema(
    {
        "league": pl.String(),  # one value throughout; null for a competition that priorline does not know
        "season": pl.Int64(),
        "date": pl.Date(),  # local
        "game_number": pl.Int64(),
        "stage": pl.String(),  # "regular" games count in the standings, "playoff" games do not
        "home": pl.String(),
        "away": pl.String(),
        "home_score": pl.Int64(),  # null until played
        "away_score": pl.Int64(),
        "neutral": pl.Boolean(),
        "overtime": pl.String(),  # "OT", "SO" or null
        "home_starter": pl.String(),
        "away_starter": pl.String(),
        "start_time": TIME,
        "home_conference": pl.String(),
        "away_conference": pl.String(),
        "home_level": pl.Int64(),  # 1 is the top division, and 2 the next, such as FCS
        "away_level": pl.Int64(),
        "conference_game": pl.Boolean(),  # whether it counts in the conference's standings
        "competition": pl.String(),  # null unless the games fall into groups of teams that do not meet
        **{name: pl.Float64() for name in LINES},
    }
)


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

# A team's preseason win share, and how many games that view is worth.
PRIORS = pl.Schema({"season": pl.Int64(), "team": pl.String(), "mean": pl.Float64(), "games": pl.Float64()})

WIN_TOTALS = pl.Schema(
    {
        "season": pl.Int64(),
        "team": pl.String(),
        "line": pl.Float64(),
        "over_price": pl.Float64(),
        "under_price": pl.Float64(),
    }
)

# News that holds from `start` to `end`, both included. Amounts that were not given are 0.
ADJUSTMENTS = pl.Schema(
    {
        "team": pl.String(),
        "start": pl.Date(),
        "end": pl.Date(),  # null: to the end of that season
        "shift": pl.Float64(),  # in win share
        "points": pl.Float64(),  # a shift in the league's own unit
        "widen": pl.Float64(),  # added standard deviation, in win share
        "note": pl.String(),
    }
)

# A player who is out from `start` to `end`, both included.
ABSENCES = pl.Schema({"player": pl.String(), "team": pl.String(), "start": pl.Date(), "end": pl.Date()})

PLAYED = pl.col("home_score").is_not_null()
REGULAR = pl.col("stage") == "regular"
MARGIN = pl.col("home_score") - pl.col("away_score")


@dataclass(frozen=True)
class Views:
    """What the user knows that the games do not show."""

    priors: pl.DataFrame = field(default_factory=PRIORS.to_frame)
    win_totals: pl.DataFrame = field(default_factory=WIN_TOTALS.to_frame)
    adjustments: pl.DataFrame = field(default_factory=ADJUSTMENTS.to_frame)
    absences: pl.DataFrame = field(default_factory=ABSENCES.to_frame)


def conform(frame: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """The frame with exactly the schema's columns and types. Those that it lacks are null."""
    columns = {column.name: column for column in frame}
    empty = {dtype: pl.Series(dtype=dtype).clear(frame.height) for dtype in set(schema.values())}
    found = ((columns.get(name, empty[dtype]).alias(name), dtype) for name, dtype in schema.items())
    return pl.DataFrame(column if column.dtype == dtype else column.cast(dtype) for column, dtype in found)


def first_that_holds(rules: Mapping[str, pl.Expr]) -> pl.Expr:
    """The name of the first rule that holds for each row, or null."""
    return pl.coalesce(pl.when(rule).then(pl.lit(name)) for name, rule in rules.items())
