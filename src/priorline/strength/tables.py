"""Forecasts as the columns that users see."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from priorline.arrays import Floats
from priorline.core.schema import MARGIN
from priorline.strength.chances import Results, Scores
from priorline.strength.forecasts import Forecasts
from priorline.strength.parameters import Target

LOG_ODDS_PER_PROBIT = 1.6
KeyNumbers = Mapping[Target, Mapping[int, float]]


def forecast_columns(margins: Forecasts, totals: Forecasts, *, scored: bool) -> pl.DataFrame:
    """Where games have only a winner, a margin is 1 or -1 and there is no total."""
    loss, tie, win = margins.results
    margin = margins.scores.mean if scored else win - loss
    total = np.maximum(totals.scores.mean, np.abs(margin)) if scored else np.full_like(win, np.nan)
    columns = {
        "p_home": win,
        "p_away": loss,
        "p_tie": tie,
        "margin": margin,
        "margin_sd": margins.scores.sd if scored else np.sqrt(win + loss - margin**2),
        "edge_sd": LOG_ODDS_PER_PROBIT * margins.probit_sd,
        "total": total,
        "total_sd": totals.scores.sd + 0 * total,
        "home_projected": (total + margin) / 2,
        "away_projected": (total - margin) / 2,
    }
    return pl.DataFrame(columns, nan_to_null=True)


def with_line_chances(forecasts: pl.DataFrame, key_numbers: KeyNumbers) -> pl.DataFrame:
    """Add the chances of beating, and of landing on, each row's spread and total line."""
    _, spread_push, cover = _margins(forecasts).split(
        -_floats(forecasts, "home_spread"), key_numbers["margin"]
    )
    hosted = np.ones(forecasts.height, bool)
    totals = Scores(_floats(forecasts, "total"), _floats(forecasts, "total_sd"), hosted, None)
    line = _floats(forecasts, "total_line") + 0 * totals.mean
    _, total_push, over = totals.split(line, key_numbers["total"])
    return _with(forecasts, p_cover=cover, p_spread_push=spread_push, p_over=over, p_total_push=total_push)


def with_real_margin_chances(forecasts: pl.DataFrame, key_numbers: KeyNumbers) -> pl.DataFrame:
    """Add the chance given to a margin below the real one, and to the real one itself."""
    real = forecasts.select(pl.when(pl.col("total").is_not_null()).then(MARGIN).alias("real"))
    below, at, _ = _margins(forecasts).split(_floats(real, "real"), key_numbers["margin"])
    return _with(forecasts, margin_below=below, margin_at=at)


def _margins(forecasts: pl.DataFrame) -> Scores:
    results = Results._make(_floats(forecasts, name) for name in ("p_away", "p_tie", "p_home"))
    hosted = ~forecasts["neutral"].to_numpy()
    return Scores(_floats(forecasts, "margin"), _floats(forecasts, "margin_sd"), hosted, results)


def _floats(frame: pl.DataFrame, name: str) -> Floats:
    return frame[name].cast(pl.Float64).to_numpy()


def _with(frame: pl.DataFrame, **columns: Floats) -> pl.DataFrame:
    return frame.with_columns(pl.Series(name, values, nan_to_null=True) for name, values in columns.items())
