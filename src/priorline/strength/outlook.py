"""What a season simulation needs from the strength model."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from priorline.scores.columns import distribution_of
from priorline.strength.model import StrengthModel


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


def outlook(model: StrengthModel, fixtures: pl.DataFrame) -> Outlook:
    """What a simulation of these fixtures, and of the playoffs after them, needs."""
    snapshot, posterior = model.snapshot, model.team_posterior
    days = (fixtures["date"] - snapshot.day).dt.total_days().to_numpy().max(initial=30)
    covariance, drift = posterior.lasting(days)
    tracker = posterior.tracker
    noise = tracker.regime.noise
    home = tracker.layout.fill({"home": 1, "playoff_home": 1, "drift": 1}) @ tracker.state.mean
    even = model.centres(snapshot.games.tail(1)).with_columns(margin=0.0, p_home=0.5, p_away=0.5, p_tie=0.0)
    scores = distribution_of(even, model.score_table(snapshot.season))
    return Outlook(
        teams=snapshot.teams,
        fixture_edges=model.centres(fixtures)
        .select(pl.col("margin") - noise.home_offset * ~pl.col("neutral"))
        .to_series()
        .to_numpy(),
        ratings=model.ratings()["rating"].to_numpy(writable=True),
        covariance=covariance,
        drift_variance=drift,
        home_advantage=float(home),
        game_sd=posterior.game_sd,
        draw_width=noise.draw_width,
        margin_chances=np.bincount(np.abs(scores.margins), scores.margin_pmf[0]).astype(np.float64),
    )
