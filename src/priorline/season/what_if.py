"""Results that the user decides, and what they would say about the teams."""

import re
from collections.abc import Iterable
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import polars as pl

from priorline.core.snapshot import Snapshot
from priorline.core.teams import resolve_team
from priorline.errors import PriorlineError
from priorline.season.schedule import Schedule
from priorline.season.table import team_indices
from priorline.strength.outlook import Outlook

RESULT = re.compile(
    r"\s*(.+?)\s+(over|beats?|ties?|draws?)\s+(.+?)(?:\s+on\s+(\d{4}-\d\d-\d\d))?\s*", re.IGNORECASE
)
FAR = 8.0  # standard deviations past which a normal tail is lost in rounding


def force(schedule: Schedule, snapshot: Snapshot, results: Iterable[str]) -> Schedule:
    """The schedule with results such as "KC over BUF" or "KC ties BUF on 2025-11-02".

    Each takes the pair's next game that is still open. The fixtures gain a column `forced`: 1 for a home win,
    0 for a draw and -1 for an away win. After the regular season the game is one of the playoffs.
    """
    fixtures, playoffs = (
        schedule.fixtures,
        schedule.playoffs.select("home", "away", "home_score", "away_score"),
    )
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
            playoffs = pl.concat(
                [playoffs, pl.DataFrame([(team, other, 1, 0)], playoffs.schema, orient="row")]
            )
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


def given_forced(outlook: Outlook, fixtures: pl.DataFrame) -> Outlook:
    """The outlook once the forced results have been seen, by moment matching: a winner is thought better."""
    home, away = team_indices(fixtures, outlook.teams).T
    shift, covariance = np.zeros(len(outlook.teams)), outlook.covariance.copy()
    width = outlook.draw_width
    for game in fixtures["forced"].is_not_null().arg_true():
        with_edge = covariance[home[game]] - covariance[away[game]]
        sd = np.sqrt(with_edge[home[game]] - with_edge[away[game]] + outlook.game_sd**2)
        edge = outlook.fixture_edges[game] + shift[home[game]] - shift[away[game]]
        bounds = {1: (width, np.inf), 0: (-width, width), -1: (-np.inf, -width)}[fixtures["forced"][game]]
        mean, variance = _truncated_moments(*((bound - edge) / sd for bound in bounds))
        shift += with_edge * mean / sd
        covariance -= np.outer(with_edge, with_edge) * (1 - variance) / sd**2
    return replace(
        outlook,
        fixture_edges=outlook.fixture_edges + shift[home] - shift[away],
        ratings=outlook.ratings + shift,
        covariance=covariance,
    )


def _truncated_moments(low: float, high: float) -> tuple[float, float]:
    """The mean and variance of a standard normal that is known to lie between two bounds."""
    normal, low, high = NormalDist(), max(low, -FAR), min(high, FAR)
    mass = normal.cdf(high) - normal.cdf(low)
    if mass < 1e-9:
        return (low if abs(low) < abs(high) else high), 0.0
    mean = (normal.pdf(low) - normal.pdf(high)) / mass
    return mean, 1 + (low * normal.pdf(low) - high * normal.pdf(high)) / mass - mean**2
