"""Betting by a user's own forecasts."""

import polars as pl

from priorline.core.schema import GAME_KEY
from priorline.core.teams import Aliases
from priorline.errors import PriorlineError, warn
from priorline.market.blend import MIN_GAMES
from priorline.market.own_model import OwnModel
from priorline.market.weights import Weights
from priorline.readers.own_forecasts import read_own_forecasts
from priorline.readers.read import Source
from priorline.scores.forecaster import Forecaster

LEAST_AGREEMENT = -0.3  # the correlation with the books' view, below which forecasts are of the wrong side
GAMES_TO_TELL = 20
MOST_LIKELY_WEIGHT = 0.5  # against closing lines; our own models earn about 0.05


def own_model(ours: Forecaster, against: Source, aliases: Aliases) -> OwnModel:
    games = ours.snapshot.games.filter(pl.col("season") <= ours.snapshot.season)
    forecasts = read_own_forecasts(games, against, aliases)
    lined = forecasts.join(games, on=GAME_KEY).select(
        own=pl.coalesce(pl.col("p_home") - 0.5, "margin").sign(),
        books=pl.coalesce(pl.col("away_moneyline") - pl.col("home_moneyline"), -pl.col("home_spread")).sign(),
    )
    lined = lined.drop_nulls()
    if lined.height >= GAMES_TO_TELL and lined.select(pl.corr("own", "books")).item() < LEAST_AGREEMENT:
        raise PriorlineError(
            "Your forecasts mostly favour the books' underdogs. Give the home side's chance, or its score "
            "less the away side's."
        )
    return OwnModel(ours, forecasts)


def remark_on_weights(weights: Weights) -> None:
    """Say where the user's forecasts have earned nothing, or more than is likely."""
    learned = weights.by_season
    if learned.is_empty():
        warn(
            f"Your forecasts get no weight, so only value between books is bet. A weight is learned from "
            f"{MIN_GAMES} or more earlier games that have both your forecast and a closing line."
        )
    elif (learned.filter(hours=0)["weight"] > MOST_LIKELY_WEIGHT).any():
        warn(
            "Your past forecasts beat the closing line by more than is likely. If they were fitted on those "
            "games' results, the value claimed here is not real."
        )
