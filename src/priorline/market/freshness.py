"""What is too old, or too late, to bet on."""

import datetime

import polars as pl

from priorline.errors import warn
from priorline.forecaster import Knowledge
from priorline.games.schema import GAME_KEY, LINES, PLAYED

LONGEST_DAY = datetime.timedelta(hours=32)  # from midnight in Greenwich to the next in California
LONGEST_BREAK = datetime.timedelta(days=21)  # within a season; an Olympic break is a little shorter
LONGEST_OFF_SEASON = datetime.timedelta(days=330)


def has_started(day: datetime.date, now: datetime.datetime) -> pl.Expr:
    return PLAYED | (pl.col("date") < day) | (pl.col("start_time") <= now).fill_null(False)


def start_of(day: datetime.date) -> datetime.datetime:
    return datetime.datetime.combine(day, datetime.time(), datetime.UTC)


def standing_quotes(
    quotes: pl.DataFrame, knowledge: Knowledge, now: datetime.datetime, max_age: datetime.timedelta
) -> pl.DataFrame:
    """Each book's latest quote that can still be taken, as a row of the games table.

    A quote with no `seen_at` counts as current. One seen on a later day is not yet known.
    """
    seen_at = pl.col("seen_at")
    known = quotes.filter(seen_at.fill_null(now) < now + LONGEST_DAY)
    quoted = known.join(knowledge.games.drop(LINES), on=GAME_KEY, maintain_order="left")
    started = has_started(knowledge.day, now) | (seen_at > pl.col("start_time")).fill_null(False)
    coming = quoted.filter(~started)
    if late := quoted.n_unique(GAME_KEY) - coming.n_unique(GAME_KEY):
        warn(f"No bets on {_games(late)} that had already started.")
    latest = seen_at.is_null() | (seen_at == seen_at.max().over(*GAME_KEY, "book"))
    fresh = coming.filter(latest, seen_at.fill_null(now) >= now - max_age)
    if old := coming.n_unique(GAME_KEY) - fresh.n_unique(GAME_KEY):
        warn(
            f"No bets on {_games(old)} with stale prices, over {max_age.total_seconds() / 3600:g} hours old. "
            "Get current ones, or raise --max-age."
        )
    if fresh.filter(pl.any_horizontal(pl.col("home_spread", "total_line") % 0.5 != 0)).height:
        warn("Lines that are not whole or half numbers, such as -0.25, are left out.")
    return fresh


def with_stale_results(offers: pl.DataFrame, knowledge: Knowledge) -> pl.DataFrame:
    """Add `stale`: that morning, a team's last game had no result, or the league had had none for long."""
    morning = pl.col("date").clip(upper_bound=knowledge.day)
    offers = offers.with_row_index().with_columns(eve=morning - datetime.timedelta(days=1)).sort("eve")
    appearances = pl.concat(
        knowledge.games.select(team=side, eve="date", missing=~PLAYED) for side in ("home", "away")
    ).sort("eve", maintain_order=True)
    home_missing, away_missing = (
        offers.select("eve", team=side).join_asof(appearances, on="eve", by="team", check_sortedness=False)[
            "missing"
        ]
        for side in ("home", "away")
    )
    results = knowledge.results.select(eve="date", latest="date", latest_season="season")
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


def _games(count: int) -> str:
    return "1 game" if count == 1 else f"{count} games"
