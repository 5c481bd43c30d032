"""Ratings on past mornings."""

import datetime

import numpy as np
import polars as pl

from priorline.forecaster import Knowledge
from priorline.report.contents import LARGE_LEAGUE
from priorline.strength.model import StrengthModel

WEEK = datetime.timedelta(days=7)
MORNINGS_THIS_SEASON, MORNINGS_A_SEASON = 12, 7


def rating_history(model: StrengthModel, level: float) -> pl.DataFrame:
    """The present teams' ratings, as they stood on some mornings of recent seasons, a week ago and today."""
    known = model.knowledge
    history = pl.concat(
        then.ratings(level).with_columns(season=then.knowledge.season, date=then.knowledge.day)
        for then in (*model.across(_mornings(known)), model)
    )
    present = history.filter(pl.col("team").is_in(known.teams))
    return present.select(
        "team", pl.col("season").cast(pl.Int64), "date", "rating", "sd", "low", "high"
    ).sort("team", "date")


def seasons_shown(known: Knowledge) -> int:
    """Each season of a user's own league costs a fit."""
    return 5 if known.league else 3 if len(known.teams) <= LARGE_LEAGUE else 1


def _mornings(known: Knowledge) -> list[datetime.date]:
    recent = known.results.filter(pl.col("season") > known.season - seasons_shown(known))
    mornings = {known.day - WEEK} if recent.height and recent["date"][-1] >= known.day - WEEK else set()
    for (season,), games in recent.group_by("season"):
        days = games["date"].unique().sort()
        count = MORNINGS_THIS_SEASON if season == known.season else MORNINGS_A_SEASON
        mornings.update(days.gather(np.linspace(0, len(days) - 1, count).round().astype(int)))
    # Before the first result, a league of the user's own has no scale to rate on.
    return sorted(day for day in mornings if day > known.results["date"][0])
