"""What a season simulation needs from the strength model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Outlook:
    """The joint posterior of the teams, in the league's unit, and the rules that turn it into games.

    A game's edge is the home side's advantage: for given fixtures `fixture_edges`, and for any other
    pairing the difference of `ratings` plus `home_advantage`. Each run adds its own draw of the teams'
    errors to that. The home side then wins if edge + game_sd * z > draw_width, for a standard normal z, and
    loses if it is below -draw_width (0 in the playoffs).
    """

    teams: list[str]
    fixture_edges: NDArray[np.float64]
    ratings: NDArray[np.float64]
    covariance: NDArray[np.float64]  # of the errors in the teams' lasting strength today
    drift_variance: float  # added to each team's error every day, as a random walk
    home_advantage: float  # in the playoffs
    game_sd: float
    draw_width: float
    margin_chances: NDArray[np.float64]  # of a win by 0, 1, 2, ... between even teams; the first is 0
