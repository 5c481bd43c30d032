"""The model as simulations and brackets read it."""

import numpy as np
import polars as pl

from priorline.api.base import ModelBase
from priorline.arrays import Floats
from priorline.core.schema import LINES
from priorline.errors import PriorlineError
from priorline.scores.columns import distribution_of
from priorline.scores.distribution import ScoreDistribution
from priorline.season.outlook import Outlook

SHORTEST_OUTLOOK_DAYS = 30


def outlook_of(model: ModelBase, fixtures: pl.DataFrame) -> Outlook:
    """The games as `forecast` gives them, and the doubt about the teams until the last of the fixtures."""
    from priorline.strength.model import StrengthModel

    forecaster = model.forecaster
    if not isinstance(forecaster, StrengthModel):
        raise PriorlineError("A simulation draws margins and drifting strengths. Use the model 'strength'.")
    # Trades and injuries still to come are in no line-up. The model of teams alone has them as drift.
    snapshot, posterior = forecaster.snapshot, forecaster.without_players().team_posterior

    def chances(games: pl.DataFrame) -> Floats:
        forecasts = forecaster.centres(games)
        tie, win = forecasts.select("p_tie", "p_home").to_numpy(writable=True).T
        has_lines = forecasts.select(pl.any_horizontal(pl.col(LINES).is_not_null())).to_series()
        if has_lines.any():
            blended = model._blended(forecasts.filter(has_lines))
            win[has_lines] = blended["p_blend"].fill_null(blended["p_home"])
        return np.stack([np.maximum(1 - tie - win, 0), tie, win])

    def scores(games: pl.DataFrame) -> ScoreDistribution:
        return distribution_of(forecaster.centres(games), forecaster.score_table(snapshot.season))

    days = (fixtures["date"] - snapshot.day).dt.total_days().to_numpy().max(initial=SHORTEST_OUTLOOK_DAYS)
    return Outlook(chances, scores, snapshot.teams, *posterior.lasting(days), posterior.game_sd)
