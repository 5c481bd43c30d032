"""What a page is made from."""

import datetime
from dataclasses import dataclass

import polars as pl

from priorline.core.snapshot import Snapshot
from priorline.market.slate import Slate
from priorline.odds.price_text import PriceFormat
from priorline.season.bracket_tables import Tournament
from priorline.season.schedule import Schedule
from priorline.season.simulation import Simulation

LEVEL = 0.9  # of ratings and win rates
OUTCOME_LEVEL = 0.8  # of margins and final wins
LARGE_LEAGUE = 64  # with more teams, a page holds only the latest season, and matchups of the best


@dataclass(frozen=True, kw_only=True)
class Prices:
    slate: Slate  # of the coming games
    sides: pl.DataFrame | None  # every side of every priced market, with its verdict
    quoted: bool  # whether those are books' prices, and not the lines on the games' own rows
    notices: tuple[str, ...]  # of prices that were left out
    bankroll: float | None  # if stakes are shown in money
    format: PriceFormat


@dataclass(frozen=True, kw_only=True)
class Contents:
    """The tables of the API, with teams as codes. One that is None has no place on this page."""

    snapshot: Snapshot
    title: str
    unit: str
    stored: bool  # whether the games are from the store, and not from the user's files
    credit: str  # for the publishers of those files
    notice: str | None  # of missing or old results
    ratings: pl.DataFrame  # with `truth` in a simulated league, as is `history`
    history: pl.DataFrame
    coming: pl.DataFrame  # forecasts of the next round
    later: pl.DataFrame  # forecasts of the rest of the season
    pairings: pl.DataFrame  # and of imagined games
    prices: Prices
    players: pl.DataFrame | None
    absences: pl.DataFrame  # from the coming games
    tracks: pl.DataFrame | None
    prior_games: float
    schedule: Schedule | None
    standings: pl.DataFrame | None
    series: pl.DataFrame | None
    tournament: Tournament | None  # of a field that the author gave, in place of the league's playoffs
    scenarios: pl.DataFrame | None
    simulation: Simulation | None
    why_no_simulation: str
    backtest: pl.DataFrame | None
    fitted_to: datetime.date | None  # the last game that the user's own parameters have seen
    frozen: pl.DataFrame | None
    ledger: pl.DataFrame | None
    level: float = LEVEL

    @property
    def simulated(self) -> bool:
        return "truth" in self.ratings

    @property
    def truths_held(self) -> int:
        """How many ratings' intervals hold the truth, in a simulated league."""
        return self.ratings.filter(pl.col("truth").is_between("low", "high")).height
