"""Ratings as they stood on past mornings."""

from typing import TYPE_CHECKING

import polars as pl

from priorline.api.results import public
from priorline.errors import PriorlineError, check_level
from priorline.report import history
from priorline.strength.model import StrengthModel

if TYPE_CHECKING:
    from priorline.api.model import Model


@public
def rating_history(model: "Model", *, level: float = 0.9) -> pl.DataFrame:
    """Each team's rating as it stood on some mornings of the last few seasons.

    >>> priorline.rating_history(priorline.fit("nfl"))
    """
    check_level(level)
    if not isinstance(model.forecaster, StrengthModel):
        raise PriorlineError("A history of ratings needs the model 'strength'. For the other, see `track`.")
    return history.rating_history(model.forecaster, level)
