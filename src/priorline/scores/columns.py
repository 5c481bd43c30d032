"""Between tables of forecasts and their distributions of scores."""

import numpy as np
import polars as pl

from priorline.arrays import Floats
from priorline.core.schema import MARGIN, REGULAR
from priorline.scores.distribution import Centre, ScoreDistribution
from priorline.scores.table import Ending, ScoreTable

ENDING = pl.col("overtime").replace_strict(
    {"OT": Ending.OVERTIME.value, "SO": Ending.SHOOTOUT.value}, default=Ending.REGULATION.value
)
MEAN_TOLERANCE = 1e-5  # in sds
GAMES_AT_ONCE = 256  # whose distributions fit in a processor's cache


def centre_in(forecasts: pl.DataFrame) -> Centre:
    """Where only winners are forecast, the total is that of a 1-0 game."""
    total = floats(forecasts, "total") if "total" in forecasts else np.ones(forecasts.height)
    loss, tie, win, margin = (floats(forecasts, name) for name in ("p_away", "p_tie", "p_home", "margin"))
    return Centre(loss, tie, win, margin, np.nan_to_num(total, nan=1))


def distribution_of(
    forecasts: pl.DataFrame, table: ScoreTable, centre: Centre | None = None
) -> ScoreDistribution:
    """The scores of these rows as the model forecast them, or about another centre, such as a market's."""
    own_width = centre is None and table.scored
    return ScoreDistribution.centred(
        table,
        centre_in(forecasts) if centre is None else centre,
        hosted=~forecasts["neutral"].to_numpy(),
        playoff=forecasts.select(~REGULAR).to_series().to_numpy(),
        margin_sd=floats(forecasts, "margin_scale") if own_width else None,
    )


def with_score_columns(forecasts: pl.DataFrame, table: ScoreTable) -> pl.DataFrame:
    """The forecasts with the moments of their distributions, and the chances at each row's lines.

    A played game also gets the chances given to a margin below the real one, and to the real one itself.
    """
    parts = list(forecasts.iter_slices(GAMES_AT_ONCE)) or [forecasts]
    return forecasts.with_columns(pl.concat(_score_columns(part, table) for part in parts))


def floats(frame: pl.DataFrame, column: str | pl.Expr) -> Floats:
    """A column as an array, with NaN for null."""
    values = frame[column] if isinstance(column, str) else frame.select(column).to_series()
    return values.cast(pl.Float64).to_numpy()


def _score_columns(forecasts: pl.DataFrame, table: ScoreTable) -> pl.DataFrame:
    scores = distribution_of(forecasts, table)
    wanted, reached = centre_in(forecasts), scores.centre
    # A mean that the tilt has met, as nearly all are, is given without the solver's rounding.
    margin, total = (
        np.where(np.abs(mean - goal) < MEAN_TOLERANCE * table.total_sd, goal, mean)
        for mean, goal in ((reached.margin, wanted.margin), (reached.total, wanted.total))
    )
    spread = scores.split_margin(-floats(forecasts, "home_spread"))
    over_under = scores.split_total(floats(forecasts, "total_line"))
    real = scores.split_margin(floats(forecasts, MARGIN))
    of_scores = {
        "total": total,
        "total_sd": scores.total_sd,
        "home_projected": (total + margin) / 2,
        "away_projected": (total - margin) / 2,
        "p_cover": spread.above,
        "p_spread_push": spread.at,
        "p_over": over_under.above,
        "p_total_push": over_under.at,
        "margin_below": real.below,
        "margin_at": real.at,
    }
    if not table.scored:
        of_scores = dict.fromkeys(of_scores, np.full(len(scores), np.nan))
    return pl.DataFrame({"margin": margin, "margin_sd": scores.margin_sd, **of_scores}, nan_to_null=True)
