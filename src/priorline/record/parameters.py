"""What the record model knows of a league before a season, from earlier seasons alone."""

import csv
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from priorline.arrays import Floats
from priorline.core.league import League
from priorline.core.schema import MARGIN, PLAYED, REGULAR
from priorline.record.beta import Beta, worth_of
from priorline.record.league_prior import carry_over_slope, talent_variance
from priorline.record.results import (
    HOME_RESULT,
    SHARE,
    TEAM_SEASON,
    running_records,
    season_records,
    without_guests,
)

SHIPPED = "record_priors.csv"
SEASONS_FITTED = 5

# With fewer team-seasons than this, typical values make up the number.
ENOUGH_TEAM_SEASONS = 60
PRIOR_GAMES_RANGE = (1.0, 200.0)

# Totals over games. They give the home advantage, the rate of ties and the size of margins.
TALLY = {
    "games": pl.lit(1.0),
    "ties": MARGIN == 0,
    "hosted": ~pl.col("neutral"),
    "home_wins": HOME_RESULT * ~pl.col("neutral"),
    "home_margins": MARGIN * ~pl.col("neutral"),
    "squared_margins": MARGIN**2,
}


class RecordParameters(NamedTuple):
    prior_games: float
    carry_over: float
    games: float
    ties: float
    hosted: float
    home_wins: float
    home_margins: float
    squared_margins: float

    @property
    def tally(self) -> Floats:
        return np.array([getattr(self, name) for name in TALLY])


# For a first season. Its tally is light, so that the season's own games soon outweigh it.
TYPICAL = RecordParameters(
    12.0, 0.6, games=1.0, ties=0.1, hosted=40.0, home_wins=22.0, home_margins=0.0, squared_margins=1.0
)
RARE_TIES = 0.005  # in place of the typical rate, for the known leagues


def shipped_parameters(league: League, season: int | None = None) -> RecordParameters | None:
    """The latest parameters fitted wholly before `season`, or without a season the latest of all."""
    by_last_season = _shipped(league)
    usable = [last for last in by_last_season if season is None or last < season]
    return by_last_season[max(usable)] if usable else None


def fit_record_parameters(
    games: pl.DataFrame, season: int, seasons_fitted: int = SEASONS_FITTED
) -> RecordParameters:
    """Parameters for `season`, from the latest seasons before it."""
    earlier = games.filter(REGULAR, PLAYED, pl.col("season") < season)
    if earlier.is_empty():
        return TYPICAL._replace(ties=RARE_TIES) if games["league"][0] else TYPICAL
    first = earlier["season"].unique().sort().tail(seasons_fitted)[0]
    records = season_records(running_records(earlier.filter(pl.col("season") >= first - 1)))
    prior_games = fit_prior_games(records.filter(pl.col("season") >= first))
    tally = tallies(earlier.filter(pl.col("season") >= first)).sum(axis=0) + TYPICAL._replace(ties=0).tally
    return RecordParameters(prior_games, _fit_carry_over(records, prior_games), *tally.tolist())


def fit_prior_games(records: pl.DataFrame) -> float:
    """The worth of the league's prior, kept sensible where the season records are few or show no talent."""
    records = without_guests(records)
    shares, games = records.select(SHARE, "games").to_numpy().T
    typical = float(Beta.of(0.5, TYPICAL.prior_games).variance)
    variance = _shrunk(max(float(talent_variance(shares, games)), 0), typical, records.height)
    most, least = Beta.of(0.5, PRIOR_GAMES_RANGE).variance
    return float(worth_of(np.clip(variance, least, most)))


def tallies(games: pl.DataFrame) -> Floats:
    """What each played game adds to the tally, one row a game."""
    return games.with_columns(**TALLY).select(pl.col(TALLY).cast(pl.Float64)).to_numpy()


def _fit_carry_over(records: pl.DataFrame, prior_games: float) -> float:
    pairs = records.with_columns(pl.col("season") + 1).join(
        records.select(*TEAM_SEASON, next_share=SHARE), on=TEAM_SEASON, maintain_order="left"
    )
    wins, games, next_shares = pairs.select("wins", "games", "next_share").to_numpy().T
    slope = carry_over_slope(Beta.of(0.5, prior_games).after(wins, games).mean, next_shares)
    return _shrunk(slope, TYPICAL.carry_over, pairs.height)


def _shrunk(estimate: float, typical: float, team_seasons: int) -> float:
    trust = min(team_seasons / ENOUGH_TEAM_SEASONS, 1)
    return trust * estimate + (1 - trust) * typical


@cache
def _shipped(league: League) -> dict[int, RecordParameters]:
    file = league.file(SHIPPED)
    return {
        int(row["last_season"]): RecordParameters(*(float(row[name]) for name in RecordParameters._fields))
        for row in csv.DictReader(file.read_text(encoding="utf-8").splitlines() if file else ())
    }
