"""A past season's playoff schedule gives away who won the games before it."""

import datetime
import math
from collections import defaultdict

import polars as pl

from priorline.core.schema import REGULAR


def without_unsettled_playoffs(games: pl.DataFrame, day: datetime.date) -> pl.DataFrame:
    """The games, less the playoff games that were not yet certain to be played on the morning of `day`.

    One is certain after the regular season, if it is both sides' next, and if it is that day, or its series
    is under way, or no earlier round is still open to change the pairings.
    """
    numbered = games.with_row_index()
    pending = numbered.filter(pl.col("date") >= day).head(1)
    playoffs = numbered.filter(~REGULAR, pl.col("season").is_in(pending["season"].to_list()))
    next_regular_day = games.filter(REGULAR, pl.col("date") >= day)["date"].first() or datetime.date.max
    met: dict[str, set[str]] = defaultdict(set)
    busy: set[str] = set()
    certain, open_round = [], math.inf
    for index, date, home, away in playoffs.select("index", "date", "home", "away").rows():
        if date >= day:
            this_round = max(len(met[home] - {away}), len(met[away] - {home}))
            paired = away in met[home] or this_round <= open_round
            is_next = not busy & {home, away} and date <= next_regular_day
            if date == day or (paired and is_next):
                certain.append(index)
            busy |= {home, away}
            open_round = min(open_round, this_round)
        met[home].add(away)
        met[away].add(home)
    return numbered.filter(REGULAR | (pl.col("date") < day) | pl.col("index").is_in(certain)).drop("index")
