"""The cost of ten times the games, in simulated leagues whose parameters have to be fitted."""

from collections.abc import Iterator
from functools import partial

import polars as pl
from harness import Row, best_time, duration

import priorline
from priorline.strength.synthetic import simulated_league

# More seasons would prove little, as old ones are not read.
USUAL = {"teams": 30, "seasons": 8, "rounds": 30}
GROWN = {"teams": USUAL | {"teams": 300}, "games a team": USUAL | {"rounds": 300}}


def fit_and_rate(games: pl.DataFrame) -> pl.DataFrame:
    return priorline.fit(games).ratings()


def measure() -> Iterator[Row]:
    usual = simulated_league(**USUAL, days_apart=1).games
    params = priorline.fit_parameters(usual)
    jobs = {
        "Fitting and rating": fit_and_rate,
        "A backtest at fixed parameters": partial(
            priorline.backtest, first=usual["season"][0], params=params
        ),
    }
    for what, job in jobs.items():
        base = best_time(partial(job, usual), 3)
        for more, shape in GROWN.items():
            games = simulated_league(**shape, days_apart=1).games
            seconds = best_time(partial(job, games), 2)
            yield Row(
                f"{what}, from {usual.height:,} games to ten times the {more}",
                f"{seconds / base:.1f}x ({duration(base)} to {duration(seconds)})",
                "<= 12x",
                seconds / base <= 12,
            )
