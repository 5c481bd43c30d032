"""Walk-forward NFL forecasts at fixed parameters, against kickscore refitted every week, in one process."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from harness import Row, best_time, results_of, speedup, timed
from peers import gaussian_process, kickscore_margins
from peers.games import Games, home_chances, losses
from peers.tuning import tuned

import priorline
from priorline.strength.windows import first_season_read

FIRST, LAST = 2021, 2025


def measure() -> Iterator[Row]:
    # kickscore gets the seasons that priorline reads, and no more.
    results = results_of("nfl").filter(pl.col("season").is_between(first_season_read(FIRST), LAST))
    params = priorline.fit_parameters(results.filter(pl.col("season") < FIRST), inputs="scores")
    games, values = Games.of(results), tuned("kickscore", "nfl")
    week = (pl.col("date") - pl.duration(days=2)).dt.truncate("1w")  # from Wednesday
    starts = results.select(pl.arg_where(week.is_first_distinct() & (pl.col("season") >= FIRST))).to_series()

    def forecast() -> pl.DataFrame:
        return priorline.backtest(results, first=FIRST, games=True, inputs="scores", params=params)

    kickscore_margins.fit(Games.of(results.head(20)), **values)  # compiles it
    theirs, chances = timed(lambda: kickscore_margins.refitted(games, starts.to_numpy(), **values))
    what = f"NFL {FIRST}-{LAST} by `backtest()`, against {len(starts)} weekly refits of kickscore"
    yield speedup(what, best_time(forecast, 20), theirs, 500)

    ours, refitted, exact = (
        losses(games, each, FIRST).mean()
        for each in (home_chances(results, forecast()), chances, gaussian_process.chances(games, **values))
    )
    yield Row("Their log losses", f"{ours:.4f} against {refitted:.4f}")
    apart = np.nanmean(np.abs(chances - gaussian_process.chances(games, **values)))
    measured = f"log loss {exact:.4f}, chances {apart:.4f} from kickscore's on average"
    yield Row("The exact solution of kickscore's model", measured, "within 0.005", apart < 0.005)
