"""Games that have started, and results that are too old to bet on."""

import datetime

import polars as pl

from priorline.core.schema import PLAYED
from priorline.core.snapshot import Snapshot

LONGEST_BREAK = datetime.timedelta(days=21)  # within a season; an Olympic break is a little shorter
LONGEST_OFF_SEASON = datetime.timedelta(days=330)


def has_started(day: datetime.date, now: datetime.datetime) -> pl.Expr:
    return PLAYED | (pl.col("date") < day) | (pl.col("start_time") <= now).fill_null(False)


def with_stale_results(offers: pl.DataFrame, snapshot: Snapshot) -> pl.DataFrame:
    """Add `stale`: that morning, a team's last game had no result, or the league had had none for long."""
    morning = pl.col("date").clip(upper_bound=snapshot.day)
    offers = offers.with_row_index().with_columns(eve=morning - datetime.timedelta(days=1)).sort("eve")
    appearances = pl.concat(
        snapshot.games.select(team=side, eve="date", missing=~PLAYED) for side in ("home", "away")
    ).sort("eve", maintain_order=True)
    home_missing, away_missing = (
        offers.select("eve", team=side).join_asof(appearances, on="eve", by="team", check_sortedness=False)[
            "missing"
        ]
        for side in ("home", "away")
    )
    results = snapshot.results.select(eve="date", latest="date", latest_season="season")
    limit = (
        pl.when(pl.col("season") == pl.col("latest_season")).then(LONGEST_BREAK).otherwise(LONGEST_OFF_SEASON)
    )
    silent = (pl.col("eve") - pl.col("latest") > limit).fill_null(True)
    return (
        offers.join_asof(results, on="eve")
        .with_columns(stale=(silent | home_missing | away_missing).fill_null(False))
        .sort("index")
        .drop("index", *results.columns)
    )
