"""What one record means, with no games at hand."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from priorline.errors import PriorlineError
from priorline.record.beta import Beta

# The weaker and the stronger prior are worth half and twice as much.
SENSITIVITY = {"weaker": 0.5, "stronger": 2.0}
MAX_PRIOR_GAMES = 1e6

DASH = r"\s*[-\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}]\s*"
RECORD = re.compile(rf"\s*(\d{{1,6}}){DASH}(\d{{1,6}})(?:{DASH}(\d{{1,6}}))?\s*")


class WonLost(NamedTuple):
    wins: int
    losses: int
    ties: int


def parse_record(text: str, *, third_is_losses: bool = False) -> WonLost:
    """Wins-losses, with an optional third number: ties, or in hockey losses in overtime."""
    if not (match := RECORD.fullmatch(text)):
        raise PriorlineError(
            f"Cannot read the record {text!r}. Write wins-losses, like 4-1, or with ties, like 3-1-1."
        )
    wins, losses, third = map(int, match.groups("0"))
    return WonLost(wins, losses + third, 0) if third_is_losses else WonLost(wins, losses, third)


def shrink_record(
    record: WonLost, prior_mean: float, prior_games: float, league_games: float, level: float
) -> pl.DataFrame:
    """One row: the posterior, and its mean under a weaker, a stronger and the league's flat .500 prior."""
    if not 0 < prior_mean < 1:
        raise PriorlineError(
            f"The prior mean is {prior_mean:g}. Give a win share between 0 and 1, like 0.55."
        )
    if not 0 < prior_games <= MAX_PRIOR_GAMES:
        raise PriorlineError(
            f"The prior is worth {prior_games:g} games. Give a number above 0 and up to a million, like 12."
        )
    games, wins = sum(record), np.array([record.wins + record.ties / 2])
    others = {name: Beta.of(prior_mean, prior_games * weight) for name, weight in SENSITIVITY.items()}
    others["flat"] = Beta.of(0.5, league_games)
    return pl.DataFrame([record]).with_columns(
        games=pl.lit(games, pl.Int64),
        record=pl.lit(wins[0] / games if games else None, pl.Float64),
        **described(Beta.of(prior_mean, prior_games).after(wins, games), np.array([games]), level),
        prior_mean=float(prior_mean),
        prior_games=float(prior_games),
        **{name: prior.after(wins, games).mean for name, prior in others.items()},
    )


def described(posterior: Beta, games: np.ndarray, level: float) -> dict[str, np.ndarray]:
    """The estimate, its credible interval, and the part of it that is not the record."""
    low, high = posterior.interval(level)
    prior_weight = np.maximum(1 - games / posterior.worth, 0)
    return {"estimate": posterior.mean, "low": low, "high": high, "prior_weight": prior_weight}
