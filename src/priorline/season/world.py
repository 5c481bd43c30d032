"""From a schedule and a model's outlook to the arrays that a run is played on."""

import datetime

import numpy as np
import polars as pl
from scipy.special import ndtr

from priorline.arrays import Floats, Integers
from priorline.core.schema import MARGIN
from priorline.core.snapshot import Snapshot
from priorline.season.playoffs import KNOWN, Bracket, build_matches
from priorline.season.runs import FINISH, FINISHES_PER_SD, FIXTURE, Games, Strengths, World
from priorline.season.schedule import Schedule
from priorline.season.table import OVERTIME, SHOOTOUT, Records, Table, build_table, team_indices
from priorline.strength.outlook import Outlook

PERIOD_DAYS = 28  # strengths drift in steps this long
DAYS_INTO_PLAYOFFS = 14  # the day whose strengths the playoffs are played with
RECENT_GAMES = 4000  # these tell how games end
FINISH_SDS = 6

# Shares of hockey games that go past regulation and to a shootout, worth this many games beside the data.
USUAL_LATE_ENDINGS, LATE_ENDINGS_WORTH = np.array([0.23, 0.1]), 100


def build_world(schedule: Schedule, outlook: Outlook, snapshot: Snapshot) -> World:
    """The schedule's fixtures have a column `forced`, and the outlook is of those fixtures."""
    format, played, fixtures = schedule.format, schedule.played, schedule.fixtures
    table, positions = build_table(format, schedule.games)
    # Nothing drifts before the season: the outlook's covariance has the off-season in it.
    start = snapshot.day if played.height else max(snapshot.day, fixtures["date"][0])
    periods, period_days = _periods(fixtures["date"], start)

    rows = np.zeros(fixtures.height, FIXTURE)
    rows["home"], rows["away"] = team_indices(fixtures, format.teams).T
    rows["home_result"], rows["away_result"] = positions[played.height :].T
    rows["edge"], rows["period"] = outlook.fixture_edges, periods
    rows["is_forced"], rows["forced_sign"] = fixtures["forced"].is_not_null(), fixtures["forced"].fill_null(0)

    recent = snapshot.results.filter(stage="regular").tail(RECENT_GAMES)
    finishes = _finishes(outlook)
    if format.points.overtime_loss:
        _add_late_endings(finishes, outlook, recent)
    losing_score = recent.select(pl.min_horizontal("home_score", "away_score").mean().round()).item() or 0
    games = Games(rows, finishes, float(outlook.game_sd), float(outlook.draw_width), int(losing_score))
    strengths = _strengths(outlook, format.teams, period_days)
    return World(table, strengths, games, _bracket(schedule, outlook, table), watched=-1, goal=0)


def _periods(dates: pl.Series, start: datetime.date) -> tuple[Integers, Floats]:
    """Each game's period, and each period's mean day from the start. The playoffs are one more period."""
    days = (dates - start).dt.total_days().clip(0).to_numpy()
    _, periods, sizes = np.unique(days // PERIOD_DAYS, return_inverse=True, return_counts=True)
    return periods, np.append(np.bincount(periods, days) / sizes, days.max(initial=0) + DAYS_INTO_PLAYOFFS)


def _strengths(outlook: Outlook, teams: list[str], period_days: Floats) -> Strengths:
    order = [outlook.teams.index(team) for team in teams]
    drift = outlook.drift_variance * np.diff(period_days, prepend=0)
    # The last term keeps a covariance with no doubt in some direction positive definite.
    covariance = outlook.covariance[np.ix_(order, order)] + (drift[0] + 1e-9 * outlook.game_sd**2) * np.eye(
        len(teams)
    )
    root = np.ascontiguousarray(np.linalg.cholesky(covariance))
    return Strengths(
        outlook.ratings[order].astype(float), root, np.sqrt(drift[1:]), np.zeros((len(drift), len(teams)))
    )


def _finishes(outlook: Outlook) -> Records:
    """Margins that rise with the winner's lead, and between even teams have the outlook's chances."""
    past_draw = _share_within(np.array([outlook.draw_width / outlook.game_sd]))
    quantiles = (_share_within(_leads()) - past_draw) / (1 - past_draw)
    chances = np.trim_zeros(outlook.margin_chances, "b")
    finishes = np.zeros(len(quantiles), FINISH)
    finishes["margin"] = np.searchsorted(chances.cumsum() / chances.sum(), quantiles).clip(
        1, len(chances) - 1
    )
    return finishes


def _add_late_endings(finishes: Records, outlook: Outlook, recent: pl.DataFrame) -> None:
    """Send the closest games to overtime and a shootout, as often as recent games went there."""
    seen = np.array([recent["overtime"].is_not_null().sum(), recent["overtime"].eq("SO").sum()])
    shares = (seen + LATE_ENDINGS_WORTH * USUAL_LATE_ENDINGS) / (recent.height + LATE_ENDINGS_WORTH)
    edge_variance = outlook.home_advantage**2 + 2 * (
        outlook.ratings.var() + outlook.covariance.diagonal().mean()
    )
    closeness = _share_within(_leads() / np.sqrt(1 + edge_variance / outlook.game_sd**2))
    for ending, share in zip((OVERTIME, SHOOTOUT), shares, strict=True):
        finishes[closeness < share] = (1, ending)


def _leads() -> Floats:
    return np.arange(0.5 / FINISHES_PER_SD, FINISH_SDS, 1 / FINISHES_PER_SD, dtype=np.float64)


def _share_within(sds: Floats) -> Floats:
    return 2 * ndtr(sds) - 1


def _bracket(schedule: Schedule, outlook: Outlook, table: Table) -> Bracket:
    sides = team_indices(schedule.playoffs, schedule.format.teams)
    home_won = schedule.playoffs.select(MARGIN > 0).to_numpy()
    known = np.zeros(len(sides), KNOWN)
    known["winner"], known["loser"] = np.where(home_won, sides, sides[:, ::-1]).T
    return Bracket(
        build_matches(schedule.format, table),
        known,
        float(outlook.home_advantage),
        float(outlook.game_sd),
        strengths=np.zeros(len(table.teams)),
        pair=np.zeros(2, np.int64),
    )
