"""Football's week numbers."""

import polars as pl

from priorline.core.schema import REGULAR

FIRST_WEEKDAY = 2  # a week runs from Wednesday to Tuesday
PLAYOFF_WEEKS = 4  # the idle week before the Super Bowl has no number


def with_weeks(games: pl.DataFrame) -> pl.DataFrame:
    """Week 1 holds a season's first game. A game put off past Tuesday stays in its own week."""
    date = pl.col("date")
    calendar_week = (date - pl.duration(days=FIRST_WEEKDAY)).dt.truncate("1w")
    games = games.with_columns(
        week=((calendar_week - calendar_week.min()).dt.total_days() // 7 + 1).over("season")
    )
    sides = games.unpivot(["home", "away"], index=["season", "week", "date"], value_name="team")
    first_of_two = sides.filter(date < date.max().over("season", "week", "team")).select(
        pl.struct("date", "team")
    )
    week = pl.col("week") - pl.struct("date", team="home").is_in(first_of_two.to_series().implode())
    games = games.with_columns(week)
    last_week = pl.col("week").filter(REGULAR).max().over("season") + PLAYOFF_WEEKS
    return games.with_columns(pl.min_horizontal("week", last_week))
