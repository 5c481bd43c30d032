"""Whether a frame is already a games table."""

from functools import reduce

import polars as pl

from priorline.core.league import LEAGUE_CODES, get_league
from priorline.core.schema import GAME_KEY, GAMES, LINES
from priorline.readers.checks import SCORES
from priorline.readers.limits import MAX_ROWS, MAX_SCORE, MAX_TEAMS
from priorline.readers.lines import LONGEST_PRICE

_HALF_FILLED = pl.col("home_score").is_null() != pl.col("away_score").is_null()
_PLAYS_ITSELF = pl.col("home") == pl.col("away")


def is_valid(frame: pl.DataFrame, league: str | None = None) -> bool:
    """Whether the frame is already a games table, of the league if one is named, with nothing to mend."""
    required = ("season", "stage", "neutral", *GAME_KEY)
    if (
        frame.schema != GAMES
        or not 0 < frame.height <= MAX_ROWS
        or any(frame[name].has_nulls() for name in required)
    ):
        return False
    code = frame["league"][0]
    if league not in (None, code):
        return False
    keys = [pl.col(name) for name in reversed(GAME_KEY)]
    ascending = reduce(
        lambda rest, key: (key > key.shift()) | (key == key.shift()) & rest, keys, pl.lit(False)
    )
    lines = [name for name in LINES if frame[name].count()]
    prices = [name for name in lines if "price" in name or "moneyline" in name]
    rules = [
        ascending,
        ~_HALF_FILLED,
        ~_PLAYS_ITSELF,
        pl.col("league").eq_missing(code),
        pl.col("season").diff() >= 0,
        pl.col("stage").is_in(["regular", "playoff"]),
        pl.col("overtime").is_in(["OT", "SO"]),
        *(pl.col(name).is_between(0, MAX_SCORE) for name in SCORES),
        *(pl.col(name).abs().is_between(100 * (name in prices), LONGEST_PRICE) for name in lines),
    ]
    teams = {*frame["home"].unique(), *frame["away"].unique()}
    if code is None or (code in LEAGUE_CODES and not get_league(code).teams):
        named = len(teams) <= MAX_TEAMS
    else:
        named = code in LEAGUE_CODES and teams <= {*get_league(code).teams, *get_league(code).defunct}
    return named and all(
        frame.select(rule.all().alias(str(index)) for index, rule in enumerate(rules)).row(0)
    )
