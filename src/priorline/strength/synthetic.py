"""A simulated league whose true strengths are known."""

import datetime
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import ndtr

from priorline.arrays import Floats
from priorline.odds.prices import american_from_chance
from priorline.readers.read import read_games


class Truth(NamedTuple):
    """How the league works, in points."""

    slow_sd: float = 5.0
    slow_carry: float = 0.7
    form_sd: float = 2.0
    form_days: float = 70.0
    home: float = 2.0
    game_sd: float = 12.0
    market_error: float = 1.0  # how far the line is from the true edge
    book_margin: float = 0.04


class Simulated(NamedTuple):
    games: pl.DataFrame
    strengths: pl.DataFrame  # season, date, team and strength against the average, on each day of play


def simulated_league(
    teams: int | list[str] = 16,
    seasons: int = 4,
    rounds: int = 20,
    *,
    seed: int = 0,
    first_day: datetime.date = datetime.date(2001, 9, 2),
    days_apart: int = 7,
    truth: Truth = Truth(),  # noqa: B008
) -> Simulated:
    """Each round pairs the teams at random. Games have scores, moneylines and a spread, and no ties."""
    names = np.array(
        [f"Team {number + 1:02}" for number in range(teams)] if isinstance(teams, int) else teams
    )
    random = np.random.default_rng(seed)
    slow, form = random.normal(0, [[truth.slow_sd], [truth.form_sd]], (2, len(names)))
    season = np.repeat(np.arange(seasons), rounds)
    day = 364 * season + days_apart * np.tile(np.arange(rounds), seasons)
    strength = np.empty((len(day), len(names)))
    for round_, (gap, new_season) in enumerate(
        zip(np.diff(day, prepend=0), np.diff(season, prepend=0), strict=True)
    ):
        slow = _regressed(slow, truth.slow_carry**new_season, truth.slow_sd, random)
        form = _regressed(form, np.exp(-gap / truth.form_days), truth.form_sd, random)
        strength[round_] = slow + form - np.mean(slow + form)

    pairs = len(names) // 2
    order = random.random(strength.shape).argsort(axis=1)
    step, home, away = np.arange(len(day)).repeat(pairs), order[:, :pairs].ravel(), order[:, -pairs:].ravel()
    edge = strength[step, home] - strength[step, away] + truth.home
    performance = random.normal(edge, truth.game_sd)
    margin = np.copysign(np.maximum(np.abs(performance).round(), 1), performance).astype(int)
    loser = random.poisson(1.5 * truth.game_sd, len(edge))
    line = random.normal(edge, truth.market_error)
    chance = ndtr(line / truth.game_sd).clip(0.03, 0.97)
    date = np.datetime64(first_day) + day
    games = pl.DataFrame(
        {
            "season": first_day.year + season[step],
            "date": date[step],
            "home": names[home],
            "away": names[away],
            "home_score": loser + np.maximum(margin, 0),
            "away_score": loser - np.minimum(margin, 0),
            "home_moneyline": american_from_chance(chance + truth.book_margin / 2).round(),
            "away_moneyline": american_from_chance(1 - chance + truth.book_margin / 2).round(),
            "home_spread": -(2 * line).round() / 2,
        }
    )
    strengths = {
        "season": (first_day.year + season).repeat(len(names)),
        "date": date.repeat(len(names)),
        "team": np.tile(names, len(day)),
        "strength": strength.ravel(),
    }
    return Simulated(read_games(games), pl.DataFrame(strengths))


def _regressed(values: Floats, kept: float, sd: float, random: np.random.Generator) -> Floats:
    return random.normal(kept * values, sd * np.sqrt(1 - kept**2))
