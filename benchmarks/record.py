"""The record model against a plain SciPy loop, and the cost of `study synthetic`."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from harness import PRIORLINE, Row, best_time, league_file, run_process, speedup
from scipy.stats import beta

import priorline
from priorline.api.inputs import gather
from priorline.record.beta import Beta
from priorline.record.model import RecordModel
from priorline.record.tracking import track_season

SEASON, PRIOR_GAMES, LEVEL = 2024, 52.15, 0.9


def loop(results: np.ndarray) -> list[tuple[float, float, float]]:
    """The usual way: for each team and game, update the prior and ask SciPy for the interval."""
    rows = []
    for team in results:
        a = b = PRIOR_GAMES / 2
        for result in team:
            a, b = a + result, b + 1 - result
            rows.append((a / (a + b), *beta.ppf([(1 - LEVEL) / 2, (1 + LEVEL) / 2], a, b)))
    return rows


def posteriors(results: np.ndarray) -> Beta:
    return Beta.of(0.5, PRIOR_GAMES).after(results.cumsum(axis=1), np.arange(1, results.shape[1] + 1))


def measure() -> Iterator[Row]:
    snapshot = gather(league_file("mlb"), {})
    season = priorline.track(snapshot.games, season=SEASON).filter(pl.col("games").is_between(1, 161))
    results = season["result"].to_numpy().reshape(30, 161)
    np.testing.assert_allclose(season.select("estimate", "low", "high"), loop(results), atol=1e-4)

    theirs = best_time(lambda: loop(results), repeats=3)
    ours = best_time(lambda: (posteriors(results).mean, posteriors(results).interval(LEVEL)))
    yield speedup("An MLB season's estimates with intervals, against a SciPy loop", ours, theirs, 20)
    yield speedup("The same without intervals", best_time(lambda: posteriors(results).mean), theirs, 1000)
    whole = best_time(lambda: track_season(RecordModel(snapshot), SEASON, LEVEL))
    yield speedup("All of `track`, with its three other priors", whole, theirs)

    seconds, megabytes = run_process((*PRIORLINE, "study", "synthetic", "--seasons", 100_000))
    yield Row(
        "100,000 synthetic seasons", f"{megabytes:.0f} MB ({seconds:.1f} s)", "<= 500 MB", megabytes <= 500
    )
