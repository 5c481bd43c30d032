"""What a sportsbook's win total says about a team."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from priorline.arrays import Floats
from priorline.errors import PriorlineError
from priorline.odds.margin import fair_chances

# The sd of true win shares about their win totals, as a part of their sd about .500 (NFL, 2003-2015).
UNEXPLAINED = 0.84


def expected_share(
    line: Floats, over_price: Floats, under_price: Floats, games: ArrayLike, talent_sd: float
) -> tuple[Floats, float]:
    """Each team's expected win share, and the standard deviation of its true share about that.

    `games` is the season's length and `talent_sd` the league's spread of true win shares. Final wins are
    taken as normal, centred where the over has its margin-free chance. Without both prices that is the line.
    """
    games = np.broadcast_to(np.asarray(games, dtype=np.float64), line.shape)
    if (impossible := line >= games).any():
        raise PriorlineError(
            f"A win total of {line[impossible][0]:g} does not fit a season of {games[impossible][0]:g} "
            "games. Give totals in wins, not in standings points."
        )
    share_sd = UNEXPLAINED * talent_sd
    wins_sd = np.sqrt(0.25 * games + (share_sd * games) ** 2)
    lean = np.nan_to_num(ndtri(fair_chances(over_price, under_price)[0]))
    # A whole-number line can push. Its prices then compare two tails, which a smaller shift sets apart.
    push_width = np.where(line % 1 == 0, 0.5 / wins_sd, 0)
    push_factor = 2 * ndtr(-push_width) * np.exp(push_width**2 / 2)
    wins = np.clip(line + lean * push_factor * wins_sd, 0.5, games - 0.5)
    return wins / games, share_sd
