"""From a schedule and a model's outlook to the arrays that runs are played on."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from priorline.arrays import Floats, Integers
from priorline.core.snapshot import Snapshot
from priorline.errors import PriorlineError
from priorline.season.knockout import Knockout
from priorline.season.outlook import Outlook, bounded_probit, gap_variances
from priorline.season.playoff_games import DAYS_INTO_PLAYOFFS, PlayoffForecasts, forecast_playoffs
from priorline.season.schedule import Schedule
from priorline.season.series import MISFIT, league_knockout
from priorline.season.table import LeagueTable, build_table, step_records, team_indices
from priorline.season.what_if import errors_given

Singles = NDArray[np.float32]

PERIOD_DAYS = 28  # strengths drift in steps this long
SCORES_EACH = 256  # equally likely final scores for each result of a game
SCORE_GROUPS = 7  # games with about the same favourite share their final scores


@dataclass(frozen=True)
class PlayoffInputs:
    knockout: Knockout
    is_seeded: bool  # whether the knockout's teams are the real ones
    forecasts: PlayoffForecasts
    scales: Floats  # [team, opponent]: the sd of the performance in a game


@dataclass(frozen=True)
class SimulationInputs:
    table: LeagueTable
    mean: Singles  # of the errors in the teams' ratings, which only forced results move from 0
    root: Singles  # the Cholesky factor of their covariance in the first period
    drift_sds: Singles  # of the step into each later period; the playoffs are the last
    game_sd: float
    sides: Integers  # [fixture, side]: the row of the team's error in the game's period
    thresholds: Singles  # [fixture, 2]: the home side loses below the first and wins above the second
    first_scores: NDArray[np.uint16]  # where each fixture's final scores start in the table's
    playoffs: PlayoffInputs | None


def build_inputs(schedule: Schedule, outlook: Outlook, snapshot: Snapshot) -> SimulationInputs:
    """The schedule's fixtures have a column `forced`."""
    format, fixtures = schedule.format, schedule.fixtures.drop("forced")
    # Nothing drifts before the season: the outlook's covariance has the off-season in it.
    start = snapshot.day if schedule.played.height else max(snapshot.day, fixtures["date"][0])
    days = (fixtures["date"] - start).dt.total_days().clip(0).to_numpy()
    _, periods, sizes = np.unique(days // PERIOD_DAYS, return_inverse=True, return_counts=True)
    period_days = np.append(np.bincount(periods, days) / sizes, days.max(initial=0) + DAYS_INTO_PLAYOFFS)
    covariance = outlook.covariance_of(format.teams, period_days[0])
    later_variances = 2 * outlook.drift_variance * (period_days - period_days[0]) + outlook.game_sd**2

    sides, gaps = team_indices(fixtures, format.teams), gap_variances(covariance)
    loss, _, win = outlook.chances(fixtures) if fixtures.height else np.empty((3, 0))
    scales = np.sqrt(gaps[sides[:, 0], sides[:, 1]] + later_variances[periods])
    cuts = scales[:, None] * np.column_stack([bounded_probit(loss), -bounded_probit(win)])
    cuts = np.column_stack(
        [np.full(len(cuts), -np.inf), np.maximum.accumulate(cuts, axis=1), np.full(len(cuts), np.inf)]
    )

    forced = schedule.fixtures["forced"].is_not_null().arg_true().to_numpy()
    results = schedule.fixtures["forced"].drop_nulls().to_numpy()[:, None] + 1
    bounds = np.take_along_axis(cuts[forced], results + np.arange(2), axis=1)
    mean, covariance = errors_given(sides[forced], bounds, covariance, later_variances[periods[forced]])
    cuts[forced, 1:3] = np.where(np.arange(2) < results, -np.inf, np.inf)

    final_scores, groups = _final_scores(fixtures, win - loss, outlook)
    # The last term keeps a covariance with no doubt in some direction positive definite.
    root = np.linalg.cholesky(covariance + 1e-9 * outlook.game_sd**2 * np.eye(len(mean)))
    playoffs = None
    if format.rounds:
        knockout = league_knockout(schedule)
        if schedule.is_over and knockout.progress.strays:
            raise PriorlineError(MISFIT.format(schedule.season))
        forecasts = forecast_playoffs(knockout, snapshot, outlook, seeded=schedule.is_over)
        playoffs = PlayoffInputs(knockout, schedule.is_over, forecasts, np.sqrt(gaps + later_variances[-1]))
    table = build_table(format, schedule.played, fixtures, final_scores)
    if not format.has_first_place:  # nothing turns on a tie, so lots will do
        table = table._replace(steps=step_records(lambda *_: []))
    return SimulationInputs(
        table,
        mean.astype(np.float32),
        root.astype(np.float32),
        np.sqrt(outlook.drift_variance * np.diff(period_days)).astype(np.float32),
        float(outlook.game_sd),
        sides + len(mean) * periods[:, None],
        cuts[:, 1:3].astype(np.float32),
        (3 * SCORES_EACH * groups).astype(np.uint16),
        playoffs,
    )


def _final_scores(fixtures: pl.DataFrame, edges: Floats, outlook: Outlook) -> tuple[Integers, Integers]:
    """Rows of home, away and ending, by group, result and draw; and each fixture's group."""
    if fixtures.is_empty():
        return np.empty((0, 3), np.int64), np.empty(0, np.int64)
    order, groups = np.argsort(edges, kind="stable"), np.empty(len(edges), np.int64)
    parts = np.array_split(order, min(SCORE_GROUPS, len(order)))
    for group, games in enumerate(parts):
        groups[games] = group
    typical = fixtures[[int(games[len(games) // 2]) for games in parts]]
    return np.stack(outlook.scores(typical).draws(SCORES_EACH), axis=-1).reshape(-1, 3), groups
