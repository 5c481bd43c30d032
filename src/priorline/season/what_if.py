"""Results that the user decides, and what they would say about the teams."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import polars as pl

from priorline.arrays import Floats, Integers
from priorline.core.schema import PLAYED
from priorline.core.snapshot import Snapshot
from priorline.core.teams import resolve_team
from priorline.errors import PriorlineError
from priorline.season.outlook import FAR
from priorline.season.schedule import Schedule

RESULT = re.compile(
    r"\s*(.+?)\s+(over|beats?|ties?|draws?)\s+(.+?)(?:\s+on\s+(\d{4}-\d\d-\d\d))?\s*", re.IGNORECASE
)


def force(schedule: Schedule, snapshot: Snapshot, results: Iterable[str]) -> Schedule:
    """The schedule with results such as "KC over BUF" or "KC ties BUF on 2025-11-02".

    Each takes the pair's next game that is still open. The fixtures gain a column `forced`: 1 for a home win,
    0 for a draw and -1 for an away win. After the regular season the game is one of the playoffs.
    """
    fixtures, playoffs = schedule.fixtures, schedule.playoffs
    forced: list[int | None] = [None] * fixtures.height
    for text in results:
        if not (parts := RESULT.fullmatch(text)):
            raise PriorlineError(
                f"Cannot read the result {text!r}. Write it as 'KC over BUF', 'KC ties BUF' or "
                "'KC over BUF on 2025-11-02'."
            )
        team, other = (resolve_team(parts[side], schedule.format.teams, snapshot.league) for side in (1, 3))
        is_draw, day = parts[2].lower().startswith(("tie", "draw")), parts[4]
        if is_draw and (schedule.is_over or snapshot.league.ties is False):
            raise PriorlineError(f"Cannot force {text!r}: no game that is left can end level. Name a winner.")
        if schedule.is_over and schedule.format.rounds:
            playoffs = _with_playoff_win(playoffs, team, other, snapshot.day)
            continue
        for index, (date, home, away) in enumerate(fixtures.select("date", "home", "away").rows()):
            if {home, away} == {team, other} and day in (None, str(date)) and forced[index] is None:
                forced[index] = 0 if is_draw else 1 if home == team else -1
                break
        else:
            raise PriorlineError(
                f"Cannot force {text!r}: these teams have no regular-season game left open"
                f"{f' on {day}' if day else ''}. `priorline forecast` lists the coming games."
            )
    return replace(
        schedule, fixtures=fixtures.with_columns(forced=pl.Series(forced, dtype=pl.Int8)), playoffs=playoffs
    )


def _with_playoff_win(playoffs: pl.DataFrame, winner: str, loser: str, today: datetime.date) -> pl.DataFrame:
    """The pair's next game on the schedule with this result, or else one more game."""
    pair = pl.col("home").is_in([winner, loser]) & pl.col("away").is_in([winner, loser])
    is_open = pair & ~PLAYED
    if playoffs.filter(is_open).is_empty():
        game = pl.DataFrame(
            [{"date": today, "home": winner, "away": loser, "neutral": True}], playoffs.schema
        )
        playoffs = pl.concat([playoffs, game])
    is_next = is_open & (is_open.cum_sum() == 1)
    return playoffs.with_columns(
        pl.when(is_next).then((pl.col(side) == winner).cast(pl.Int64)).otherwise(name).alias(name)
        for side, name in (("home", "home_score"), ("away", "away_score"))
    )


def errors_given(
    sides: Integers, bounds: Floats, covariance: Floats, noise_variances: Floats
) -> tuple[Floats, Floats]:
    """The mean and covariance of the teams' errors once some games' performances lie within their bounds.

    This is moment matching, by which a forced winner is thought a little better.
    """
    mean, covariance = np.zeros(len(covariance)), covariance.copy()
    for (home, away), (low, high), noise_variance in zip(sides, bounds, noise_variances, strict=True):
        with_gap = covariance[home] - covariance[away]
        sd, gap = np.sqrt(with_gap[home] - with_gap[away] + noise_variance), mean[home] - mean[away]
        shift, variance = _truncated_moments((low - gap) / sd, (high - gap) / sd)
        mean += with_gap * shift / sd
        covariance -= np.outer(with_gap, with_gap) * (1 - variance) / sd**2
    return mean, covariance


def _truncated_moments(low: float, high: float) -> tuple[float, float]:
    """The mean and variance of a standard normal that is known to lie between two bounds."""
    normal, low, high = NormalDist(), max(low, -FAR), min(high, FAR)
    mass = normal.cdf(high) - normal.cdf(low)
    if mass < 1e-9:
        return (low if abs(low) < abs(high) else high), 0.0
    mean = (normal.pdf(low) - normal.pdf(high)) / mass
    return mean, 1 + (low * normal.pdf(low) - high * normal.pdf(high)) / mass - mean**2
