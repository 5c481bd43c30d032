"""The posterior against Stan's: speed, agreement, and what is lost by not sampling the hyperparameters."""

import datetime
import logging
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cmdstanpy
import numpy as np
import polars as pl
from harness import Row, best_time, duration, results_of, speedup, timed
from passes import time_one_pass
from peers import bradley_terry
from peers.games import Games
from peers.tuning import tuned
from scipy.special import ndtri

import priorline
from priorline.strength.parameter_files import Fit, to_table
from priorline.strength.parameters import FittedParameters
from priorline.strength.synthetic import Truth, simulated_league
from priorline.strength.terms import EFFECTS

SEASONS = (2023, 2025)
LEVEL = 0.9
SMALL_LEAGUES, SMALL_TEAMS, SMALL_ROUNDS = 40, 8, 14
TALENTS = {"even": 2.0, "usual": 5.0, "lopsided": 12.0}  # spreads of strength, beside a game sd of 12
GET_CMDSTAN = (
    "skipped: get it with `micromamba create -n stan -c conda-forge cmdstan`, and run in that environment"
)


def measure() -> Iterator[Row]:
    try:
        cmdstanpy.cmdstan_path()
    except ValueError:
        yield Row("Against CmdStan", GET_CMDSTAN)
        return
    cmdstanpy.utils.get_logger().setLevel(logging.ERROR)
    nfl = results_of("nfl").filter(pl.col("season").is_between(*SEASONS))
    with tempfile.TemporaryDirectory() as folder:
        source = shutil.copy(Path(bradley_terry.__file__).with_suffix(".stan"), folder)
        seconds, model = timed(lambda: cmdstanpy.CmdStanModel(stan_file=source, stanc_options={"O1": True}))
        yield Row("Compiling the Stan model, which no ratio counts", duration(seconds))
        yield from speed(model, nfl)
        yield from agreement(model, nfl)
        yield from small_leagues(model)


def speed(model: cmdstanpy.CmdStanModel, nfl: pl.DataFrame) -> Iterator[Row]:
    games, values = Games.of(nfl), tuned("bradley_terry", "nfl")
    data = stan_data(games, bradley_terry.weights(games, values["memory_days"], values["offseason_days"]))
    theirs = best_time(lambda: sample(model, data), 3)

    def rate() -> pl.DataFrame:
        return priorline.fit(nfl, inputs="scores").ratings()

    what = f"`fit().ratings()` on {nfl.height} NFL games, against Stan's 4 chains of 1,000 draws"
    yield speedup(what, best_time(rate, 20), theirs)
    yield speedup("The filter alone, against the same", time_one_pass(nfl).filtering, theirs)
    refit = best_time(lambda: priorline.fit(nfl, inputs="scores", refit=True).ratings(), 3)
    yield speedup("With the hyperparameters fitted too, against the same", refit, theirs)
    ratio = np.mean(widths(sample(model, data).stan_variable("rating")) / our_widths(rate()))
    yield Row("Width of Stan's intervals, with recency weights, over our default ones", f"{ratio:.2f}x")


def agreement(model: cmdstanpy.CmdStanModel, nfl: pl.DataFrame) -> Iterator[Row]:
    games = Games.of(nfl)
    data = stan_data(games)
    free = sample(model, data, draws=5000)
    spreads = np.median(free.stan_variable("spreads"), axis=0)
    fixed = sample(model, data | {"sampled": 0, "given": spreads}, draws=5000).stan_variable("rating")
    ours = static_ratings(nfl, data["unit"], *spreads)
    means = np.max(np.abs(ours["rating"].to_numpy() - fixed.mean(axis=0)) / fixed.std(axis=0))
    sds = np.max(np.abs(ours["sd"].to_numpy() / fixed.std(axis=0) - 1))
    yield Row(
        "Same model, no drift: largest difference in a mean", f"{means:.3f} sd", "<= 0.05 sd", means <= 0.05
    )
    yield Row("Same model, no drift: largest difference in an sd", f"{sds:.1%}", "<= 5%", sds <= 0.05)
    ratio = np.mean(widths(free.stan_variable("rating")) / our_widths(ours))
    yield Row(
        "Same model, no drift: Stan's widths over ours when it samples hyperparameters", f"{ratio:.3f}x"
    )


def small_leagues(model: cmdstanpy.CmdStanModel) -> Iterator[Row]:
    """One season from scores alone, where priorline fits its hyperparameters and takes them as known."""
    for name, talent in TALENTS.items():
        trials = []
        for seed in range(SMALL_LEAGUES):
            league = simulated_league(SMALL_TEAMS, 1, SMALL_ROUNDS, seed=seed, truth=Truth(slow_sd=talent))
            truth = league.strengths.tail(SMALL_TEAMS)["strength"].to_numpy()
            ours = priorline.fit(league.games, inputs="scores").ratings(level=LEVEL).sort("team")
            low, high = interval(sample(model, stan_data(Games.of(league.games))).stan_variable("rating"))
            covered = ours.select(pl.lit(truth).is_between("low", "high")).to_series()
            trials.append([(high - low) / our_widths(ours), covered, (low <= truth) & (truth <= high)])
        ratio, our_cover, their_cover = np.mean(trials, axis=(0, 2))
        yield Row(
            f"Coverage of {LEVEL:.0%} intervals in small {name} leagues",
            f"{our_cover:.0%}; Stan's cover {their_cover:.0%} and are {ratio:.2f}x as wide",
            ">= 85%",
            our_cover >= 0.85,
        )


def stan_data(games: Games, weight: np.ndarray | None = None) -> dict[str, object]:
    unit, home = np.sqrt(np.mean(games.margin**2)), EFFECTS["home"]
    return {
        "teams": games.teams,
        "games": len(games.day),
        "home": games.home + 1,
        "away": games.away + 1,
        "hosted": games.hosted * 1.0,
        "margin": games.margin,
        "weight": np.ones(len(games.day)) if weight is None else weight,
        "unit": unit,
        "home_mean": home.mean * unit,
        "home_sd": home.sd * unit,
        "sampled": 1,
        "given": [],
    }


def sample(
    model: cmdstanpy.CmdStanModel, data: dict[str, object], draws: int = 1000
) -> cmdstanpy.CmdStanMCMC:
    return model.sample(data, chains=4, iter_sampling=draws, seed=1, show_progress=False)


def static_ratings(results: pl.DataFrame, unit: float, talent_sd: float, game_sd: float) -> pl.DataFrame:
    """priorline reduced to the Stan model: one long regular season, equal rest, no drift and no damping."""
    still = results.select(
        "home",
        "away",
        "home_score",
        "away_score",
        "neutral",
        season=2000,
        stage=pl.lit("regular"),
        date=datetime.date(2000, 1, 1) + pl.duration(days=14 * pl.col("date").rank("dense")),
    )
    nothing = dict.fromkeys(("form_sd", "drift_sd", "venue_sd", "win_share"), 1e-9)
    values = nothing | {"damping": 1e8, "slow_sd": talent_sd, "game_sd": game_sd}
    by_target = {
        "margin": FittedParameters(unit, 0.0, {"scores": values}),
        "total": FittedParameters(unit, 45.0, {}),
    }
    params = to_table(Fit(by_target, datetime.date(1900, 1, 1)))
    return priorline.fit(still, league="other", params=params).ratings(level=LEVEL).sort("team")


def interval(draws: np.ndarray) -> np.ndarray:
    return np.quantile(draws, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)


def widths(draws: np.ndarray) -> np.ndarray:
    return np.diff(interval(draws), axis=0)[0]


def our_widths(ratings: pl.DataFrame) -> np.ndarray:
    return 2 * ndtri((1 + LEVEL) / 2) * ratings.sort("team")["sd"].to_numpy()
