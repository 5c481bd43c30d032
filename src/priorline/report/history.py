"""Ratings on past mornings."""

import datetime

import numpy as np
import polars as pl

from priorline.core.snapshot import Snapshot
from priorline.report.contents import LARGE_LEAGUE
from priorline.strength.model import StrengthModel

WEEK = datetime.timedelta(days=7)
COLUMNS = ("team", "rating", "sd", "low", "high")
MORNINGS_THIS_SEASON, MORNINGS_A_SEASON = 12, 4
MAX_RATINGS_A_SEASON = 3000  # so a league of many hundreds of teams has fewer mornings


def rating_history(model: StrengthModel, level: float) -> pl.DataFrame:
    """The present teams' ratings, as they stood on some mornings of recent seasons, a week ago and today."""
    snapshot = model.snapshot
    history = pl.concat(
        then.ratings(level).select(*COLUMNS, season=then.snapshot.season, date=then.snapshot.day)
        for then in (*model.across(_mornings(snapshot)), model)
    )
    present = history.filter(pl.col("team").is_in(snapshot.ranked_teams))
    return present.select(
        "team", pl.col("season").cast(pl.Int64), "date", "rating", "sd", "low", "high"
    ).sort("team", "date")


def seasons_shown(snapshot: Snapshot) -> int:
    """Each season of a user's own league costs a fit."""
    return 5 if snapshot.league.teams else 3 if len(snapshot.teams) <= LARGE_LEAGUE else 1


def _mornings(snapshot: Snapshot) -> list[datetime.date]:
    recent = snapshot.results.filter(pl.col("season") > snapshot.season - seasons_shown(snapshot))
    mornings = {snapshot.day - WEEK} if recent.height and recent["date"][-1] >= snapshot.day - WEEK else set()
    for (season,), games in recent.group_by("season"):
        days = games["date"].unique().sort()
        count = MORNINGS_THIS_SEASON if season == snapshot.season else MORNINGS_A_SEASON
        count = max(min(count, MAX_RATINGS_A_SEASON // len(snapshot.teams)), 2)
        mornings.update(days.gather(np.linspace(0, len(days) - 1, count).round().astype(int)))
    # Before the first result, a league of the user's own has no scale to rate on.
    return sorted(day for day in mornings if day > snapshot.results["date"][0])
