"""The live track record: forecasts kept as they stood before each game."""

import datetime

import polars as pl

from priorline.api.inputs import Options, stored_league
from priorline.core.schema import GAME_KEY
from priorline.errors import warn
from priorline.market.freshness import has_started
from priorline.readers.read import Source
from priorline.store.database import StoreError
from priorline.store.forecast_log import append_to_log, read_log

# A run with any of these is a look back or a what-if, not the forecast of record.
UNOFFICIAL = ("as_of", "adjust", "priors", "win_totals", "params", "lines", "players", "known")
UNOFFICIAL_CHOICES = ("out", "playing", "refit")


def log_forecasts(source: Source, forecasts: pl.DataFrame, options: Options) -> None:
    """Keep those of a stored league's live forecasts, `with_fair_odds`, whose games have not started."""
    is_what_if = any(options.get(name) is not None for name in UNOFFICIAL) or any(
        map(options.get, UNOFFICIAL_CHOICES)
    )
    if is_what_if or not stored_league(source):
        return
    now = datetime.datetime.now(datetime.UTC)
    # With no start time, only a game on a later day is sure not to have started.
    sure = pl.col("start_time").is_not_null() | (pl.col("date") > now.date())
    coming = forecasts.filter(sure, ~has_started(now.date() - datetime.timedelta(days=1), now)).with_columns(
        model=pl.lit(options.get("model", "strength")),
        inputs=pl.lit(options.get("inputs", "all")),
        frozen_at=now,
        p_market=pl.when(not options.get("offline")).then("p_market"),  # offline, it is not this moment's
    )
    try:
        append_to_log(coming)
    except StoreError as error:
        warn(f"These forecasts were not added to the track record. {error}")


def logged_forecasts(games: pl.DataFrame, *, model: str = "strength") -> pl.DataFrame:
    """The rows of a league's games that have a frozen forecast, with the last one made before the start."""
    frozen = read_log().filter(pl.col("league").eq_missing(games["league"][0]), model=model)
    return (
        games.join(frozen.drop("league", "season", "start_time"), on=GAME_KEY)
        .filter((pl.col("frozen_at") < pl.col("start_time")).fill_null(True))
        .sort(*GAME_KEY, "frozen_at")
        .unique(GAME_KEY, keep="last", maintain_order=True)
    )
