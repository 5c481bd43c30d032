"""The factor on a simulation's variances that best fits each league's final wins in the seasons to 2015.

A league's `long_range_variance` is halfway from this to the factor that fits all four.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl
from harness import Row, league_file
from scipy.stats import norm

import priorline
from priorline.api.outlook import outlook_of
from priorline.arrays import Floats
from priorline.core.schema import MARGIN
from priorline.season.outlook import gap_variances
from priorline.season.table import team_indices
from priorline.strength.model import StrengthModel

FACTORS = np.arange(0.8, 3.01, 0.1)


def measure() -> Iterator[Row]:
    losses, day = {}, pl.col("date")
    for league in ("nfl", "nba", "nhl", "mlb"):
        model = priorline.fit(league_file(league)).forecaster
        assert isinstance(model, StrengthModel)
        results = model.snapshot.results.filter(pl.col("season").is_between(2010, 2015), stage="regular")
        mornings = results.group_by("season").agg(day.gather(pl.concat([pl.len() * 0, pl.len() // 4])))
        losses[league] = sum(
            log_losses(then, results.filter(day >= then.snapshot.day, season=then.snapshot.season))
            for then in model.across(mornings["date"].explode().sort())
        )
    for league, loss in (losses | {"all four": sum(losses.values())}).items():
        yield Row(f"Best factor on the variance, {league}", f"{FACTORS[np.argmin(loss)]:.1f}")


def log_losses(model: StrengthModel, results: pl.DataFrame) -> Floats:
    """For each factor, that of the teams' wins in the games left, by a normal approximation."""
    snapshot, teams = model.snapshot, np.eye(len(model.snapshot.teams))
    games = snapshot.games.filter(pl.col("date") >= snapshot.day, season=snapshot.season, stage="regular")
    outlook, shipped = (
        outlook_of(priorline.Model(model, snapshot.games, {}), games),
        snapshot.league.format_document["long_range_variance"],
    )
    home, away = team_indices(games, snapshot.teams).T
    loss, _, win = outlook.chances(games)
    winners = results.select(pl.when(MARGIN > 0).then("home").when(MARGIN < 0).then("away")).to_series()
    misses = [winners.eq(team).sum() for team in snapshot.teams] - win @ teams[home] - loss @ teams[away]

    days = (games["date"] - snapshot.day).dt.total_days().to_numpy()
    covariance, drift = outlook.covariance / shipped, outlook.drift_variance / shipped
    doubt = gap_variances(covariance)[home, away] + 2 * drift * days
    slopes = norm.pdf(norm.ppf(win)) / np.sqrt(FACTORS[:, None] * doubt + outlook.game_sd**2)
    losses = np.zeros(len(FACTORS))
    for team, miss in enumerate(misses):
        own = np.flatnonzero((home == team) | (away == team))
        sides = teams[team] - teams[home[own] + away[own] - team]
        shared = sides @ covariance @ sides.T + drift * (sides @ sides.T) * np.minimum.outer(
            days[own], days[own]
        )
        np.fill_diagonal(shared, 0)
        variances = FACTORS * ((slopes[:, own] @ shared) * slopes[:, own]).sum(axis=1)
        losses -= norm.logpdf(miss, scale=np.sqrt(variances + win[own] @ (1 - win[own])))
    return losses


if __name__ == "__main__":
    for row in measure():
        print(*row[:2], sep=" | ", flush=True)
