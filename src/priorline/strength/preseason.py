"""The user's preseason views, on the scale of the model's win chances (probits)."""

import math
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import ndtri

from priorline.core.schema import Views
from priorline.core.win_totals import expected_share
from priorline.strength.history import History

PROBITS_PER_SHARE = math.sqrt(2 * math.pi)  # near .500
USUAL_TALENT_SD = 0.14  # in win share; it only sets how far a win total's prices move it
# A season's win share averages over unlike opponents and an uncertain strength, so it understates an edge.
WIN_TOTAL_STRETCH = 1.1
WIN_TOTAL_TRUST = 0.55  # how far a team moves towards its win total; chosen on the NFL's seasons to 2015


class Opinion(NamedTuple):
    """A view of a team against the average, to apply just before its first game of a season."""

    edge: float
    trust: float
    sd: float | None = None  # if given, it replaces the model's own doubt


def opinions(views: Views, history: History) -> dict[tuple[int, int], Opinion]:
    """The views by season and team number. A stated prior replaces a win total."""
    if views.priors.is_empty() and views.win_totals.is_empty():
        return {}
    numbers = {team: number for number, team in enumerate(history.teams)}
    result: dict[tuple[int, int], Opinion] = {}
    for (season,), totals in views.win_totals.filter(pl.col("team").is_in(numbers.keys())).group_by("season"):
        result |= _win_total_opinions(totals, [numbers[team] for team in totals["team"]], season, history)
    for season, team, mean, games in views.priors.filter(pl.col("team").is_in(numbers.keys())).iter_rows():
        edge = float(ndtri(mean))
        probits_per_share = PROBITS_PER_SHARE * math.exp(edge**2 / 2)
        sd = None if games is None else math.sqrt(mean * (1 - mean) / (games + 1)) * probits_per_share
        result[season, numbers[team]] = Opinion(edge, trust=1, sd=sd)
    return result


def _win_total_opinions(
    totals: pl.DataFrame, teams: list[int], season: int, history: History
) -> dict[tuple[int, int], Opinion]:
    """The strengths at which each team would win its total against its own opponents."""
    fixtures = history.fixtures
    meetings = np.zeros((len(history.teams),) * 2)
    np.add.at(meetings, tuple(fixtures.team[(fixtures.season == season) & ~fixtures.playoff].T), 1)
    meetings += meetings.T
    if not meetings.any():
        return {}
    games = np.maximum(meetings[teams].sum(axis=1), history.league.season_length(season) or 1)
    line, over, under = (totals[name].to_numpy() for name in ("line", "over_price", "under_price"))
    shares, _ = expected_share(line, over, under, games, USUAL_TALENT_SD)
    against_opponents = np.eye(len(teams)) - meetings[np.ix_(teams, teams)] / games[:, None]
    edges = np.linalg.lstsq(against_opponents, WIN_TOTAL_STRETCH * ndtri(shares), rcond=1e-6)[0]
    return {
        (season, team): Opinion(edge, WIN_TOTAL_TRUST)
        for team, edge in zip(teams, edges.tolist(), strict=True)
    }
