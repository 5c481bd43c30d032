"""What simulations and brackets need from a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import ndtri

from priorline.arrays import Floats
from priorline.scores.distribution import ScoreDistribution

FAR = 8.0  # standard deviations past which a normal tail is lost in rounding


@dataclass(frozen=True)
class Outlook:
    """The forecast of any game, and the doubt about the teams that ties their games together.

    A side's performance in a game is the error in its rating, less its opponent's, plus normal noise. The
    result is a win above one threshold and a loss below another. These are set so that, over all errors,
    each result has just the chance that the forecast gives it.
    """

    chances: Callable[[pl.DataFrame], Floats]  # of rows of the games table: three rows of loss, tie and win
    scores: Callable[[pl.DataFrame], ScoreDistribution]
    teams: list[str]
    covariance: Floats  # of the errors in the teams' lasting strength today
    drift_variance: float  # added to each team's error every day, as a random walk
    game_sd: float

    def covariance_of(self, teams: Sequence[str], days: float) -> Floats:
        """The covariance of these teams' errors so many days from now."""
        places = {team: place for place, team in enumerate(self.teams)}
        order = [places[team] for team in teams]
        return self.covariance[np.ix_(order, order)] + self.drift_variance * days * np.eye(len(order))


def bounded_probit(chance: Floats) -> Floats:
    return ndtri(chance.clip(0, 1)).clip(-FAR, FAR)


def gap_variances(covariance: Floats) -> Floats:
    """The variance of the difference between each two teams' errors."""
    variances: Floats = covariance.diagonal()[:, None] + covariance.diagonal() - 2 * covariance
    return variances
