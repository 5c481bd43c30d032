"""Where prices come from: the store, a file of odds, or the games' own lines."""

import datetime

import polars as pl

from priorline.api.paths import paths_of
from priorline.core.league import get_league
from priorline.core.schema import CLOSING_LINES, GAME_KEY, QUOTES, conform
from priorline.errors import warn
from priorline.market.offers import MARKETS
from priorline.readers.read import Source, read_quotes


def stored_quotes(league: str, *, offline: bool) -> pl.DataFrame:
    from priorline.sources.current import current_quotes

    quotes = current_quotes(get_league(league), offline=offline)
    # nflverse's line can lag, and nobody can bet at it. Beside real books it would only show false value.
    is_real = pl.col("book") != "nflverse"
    real_seen_at = pl.col("seen_at").filter(is_real).max().over(GAME_KEY)
    return quotes.filter(is_real | (pl.col("seen_at") - real_seen_at > pl.duration(hours=1)).fill_null(True))


def file_quotes(games: pl.DataFrame, odds: Source | None) -> pl.DataFrame:
    """The prices in `odds`, or else the games' own."""
    if odds is None:
        return conform(games, QUOTES).filter(pl.any_horizontal(pl.col(CLOSING_LINES).is_not_null()))
    quotes = read_quotes(games, odds)
    for name, (line, high, low, *_) in MARKETS.items():
        if line and (quotes[line].is_null() != (quotes[high].is_null() & quotes[low].is_null())).any():
            warn(f"A {name} without its {line} or without any price ({high}, {low}) is left out.")
    return quotes


def as_old_as(source: Source, quotes: pl.DataFrame, now: datetime.datetime) -> pl.DataFrame:
    """A price with no time of its own is no newer than the file that holds it."""
    times = [path.stat().st_mtime for path in paths_of(source) if path.is_file()]
    saved = min(datetime.datetime.fromtimestamp(max(times), datetime.UTC), now) if times else now
    return quotes.with_columns(pl.col("seen_at").fill_null(saved))
