"""The week numbers by which football's player files name their games."""

import polars as pl

PLAYOFF_WEEKS = 4  # the idle week before the Super Bowl has no number


def with_weeks(games: pl.DataFrame) -> pl.DataFrame:
    """A week runs from the eve of the season's first game, which keeps a delayed Tuesday game in its own."""
    week = ((pl.col("date") - pl.col("date").min()).dt.total_days() + 1) // 7 + 1
    last_week = week.filter(pl.col("stage") == "regular").max() + PLAYOFF_WEEKS
    return games.with_columns(week=pl.min_horizontal(week, last_week).over("season"))
