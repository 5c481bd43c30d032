"""How large a user's news can be."""

import numpy as np

from priorline.arrays import Floats
from priorline.core.league import League
from priorline.errors import PriorlineError

MAX_NEWS = 4  # in standard deviations of a game's margin


def check_news(points: Floats, margin_sd: float, league: League) -> None:
    if (most := np.abs(points).max(initial=0)) > MAX_NEWS * margin_sd:
        raise PriorlineError(
            f"News of {most:g} {league.unit} is too large: a game's margin has a standard deviation of "
            f"about {margin_sd:.1f}. Give what it is worth in one game."
        )
