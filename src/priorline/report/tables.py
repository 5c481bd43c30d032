"""The page's tables, from those of the API."""

import datetime
from typing import Any, NamedTuple

import polars as pl
from scipy.special import ndtri

from priorline.core.schema import GAME_KEY, MARGIN, PLAYED, REGULAR
from priorline.core.snapshot import Snapshot
from priorline.evaluation.backtest import calibration, summarise
from priorline.record.results import by_team
from priorline.report.contents import OUTCOME_LEVEL, Contents
from priorline.report.history import WEEK
from priorline.season.simulation import Simulation

FEWEST_RESULTS, MOST_RESULTS = 4, 16


def ratings(contents: Contents) -> pl.DataFrame:
    """Ratings with the mean rating of opponents `faced` and `ahead`."""
    snapshot, table = contents.snapshot, contents.ratings
    opponents = by_team(
        snapshot.games.filter(REGULAR, season=snapshot.season),
        opponent=(pl.col("away"), pl.col("home")),
        played=(PLAYED, PLAYED),
    ).join(table.select("rating", opponent="team"), on="opponent")
    rating, to_come = pl.col("rating"), ~pl.col("played") & (pl.col("date") >= snapshot.day)
    schedules = opponents.group_by("team").agg(
        faced=rating.filter("played").mean().round(6), ahead=rating.filter(to_come).mean().round(6)
    )
    return table.join(schedules, on="team", how="left", maintain_order="left")


def best_week(ratings: pl.DataFrame, snapshot: Snapshot) -> dict[str, Any] | None:
    """The largest rise among teams with a winning week. A starter's return can lift a team that lost."""
    week = snapshot.results.filter(pl.col("date") >= snapshot.day - WEEK)
    records = (
        by_team(week, lead=(MARGIN, -MARGIN))
        .group_by("team")
        .agg(won=(pl.col("lead") > 0).sum(), lost=(pl.col("lead") < 0).sum())
    )
    risers = ratings.join(records, on="team").filter(pl.col("won") > pl.col("lost"), pl.col("change") > 0)
    return risers.sort("change", "team").row(-1, named=True) if risers.height else None


def coming(contents: Contents) -> pl.DataFrame:
    """The next round in order of play, with the home side's price and the likely range of the margin."""
    prices = contents.snapshot.games.select(*GAME_KEY, "home_moneyline")
    reach = ndtri(0.5 + OUTCOME_LEVEL / 2) * pl.col("margin_sd")
    return (
        contents.coming.join(prices, on=GAME_KEY, maintain_order="left")
        .with_columns(margin_low=pl.col("margin") - reach, margin_high=pl.col("margin") + reach)
        .sort("date", "start_time", maintain_order=True, nulls_last=True)
    )


def latest_results(contents: Contents) -> pl.DataFrame | None:
    """The last round's results, with the chance that was given to what happened."""
    played, league = contents.backtest, contents.snapshot.league
    if played is None or played["season"][-1] != contents.snapshot.season:
        return None
    span = datetime.timedelta(days=league.slate_days)
    given = pl.when(MARGIN > 0).then("p_home").when(MARGIN < 0).then("p_away").otherwise("p_tie")
    last_round = played.filter(pl.col("date") > played["date"][-1] - span).height
    return played.tail(min(max(last_round, FEWEST_RESULTS), MOST_RESULTS)).with_columns(given=given)


def team_games(forecasts: pl.DataFrame) -> pl.DataFrame:
    """Each game from each side's point of view, oldest first."""

    def pair(home: str, away: str) -> tuple[pl.Expr, pl.Expr]:
        return pl.col(home), pl.col(away)

    return by_team(
        forecasts,
        opponent=pair("away", "home"),
        scored=pair("home_score", "away_score"),
        allowed=pair("away_score", "home_score"),
        chance=pair("p_home", "p_away"),
        visiting=(pl.lit(False), ~pl.col("neutral")),
        playoff=(~REGULAR, ~REGULAR),
    ).sort("date", "game_number", maintain_order=True)


class Odds(NamedTuple):
    rows: pl.DataFrame
    headings: dict[str, str]  # of the columns of chances
    total: str  # "wins" or "points"
    distribution: pl.DataFrame | None  # None once the regular season is over


def odds(simulation: Simulation) -> Odds:
    spread = None if simulation.schedule.is_final else simulation.distribution(simulation.total)
    return Odds(simulation.hedged_odds(OUTCOME_LEVEL), simulation.headings, simulation.total, spread)


class TrackRecord(NamedTuple):
    periods: pl.DataFrame  # each season, and last the total
    calibration: pl.DataFrame
    first: datetime.date
    last: datetime.date


def track_record(forecasts: pl.DataFrame | None) -> TrackRecord | None:
    if forecasts is None or forecasts.filter(MARGIN != 0).is_empty():
        return None
    return TrackRecord(
        summarise(forecasts), calibration(forecasts), forecasts["date"][0], forecasts["date"][-1]
    )
