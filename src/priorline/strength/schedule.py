"""The games table as arrays, with quick answers to "what had this team or starter done before that day?"."""

import datetime
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from priorline.arrays import Flags, Floats, Integers
from priorline.games.schema import MARGIN, PLAYED
from priorline.leagues import League

NOBODY = -1
EPOCH = datetime.date(1970, 1, 1)


def day_number(day: datetime.date) -> int:
    return (day - EPOCH).days


class Fixtures(NamedTuple):
    """Games to forecast. Two-column arrays hold the home side, then the away side."""

    day: Integers
    known_before: Integers  # only results from before this day may be used
    season: Integers
    team: Integers
    starter: Integers
    hosted: Flags
    playoff: Flags
    scheduled: Flags  # an imagined game has no rest or stakes

    def take(self, games: Integers | Flags) -> "Fixtures":
        return Fixtures._make(values[games] for values in self)


class Earlier(NamedTuple):
    games: Integers
    stop: Integers  # the place after the latest of them in `Appearances.order`


class Appearances:
    """Events, sorted by who took part and then by day."""

    def __init__(self, who: Integers, day: Integers) -> None:
        keys = self._keys(who, day).ravel()
        self.order = np.argsort(keys, kind="stable")
        self._sorted = keys[self.order]
        self._first = np.concatenate([[0], np.cumsum(np.bincount(who.ravel() - NOBODY))])

    def before(self, who: Integers, day: Integers) -> Earlier:
        stop = np.searchsorted(self._sorted, self._keys(who, day))
        return Earlier(stop - self._first.take(who - NOBODY, mode="clip"), stop)

    def latest(self, earlier: Earlier, values: Floats | Integers | Flags, back: int = 1) -> Floats:
        """The events' value at the latest of these, or at one further back. NaN if there is none."""
        ordered: Floats = np.concatenate([[np.nan], values.ravel()[self.order]])
        return ordered[np.where(earlier.games >= back, earlier.stop - back + 1, 0)]

    def total(self, earlier: Earlier, values: Floats) -> Floats:
        running = np.concatenate([[0], np.cumsum(values.ravel()[self.order])])
        total: Floats = running[earlier.stop] - running[earlier.stop - earlier.games]
        return total

    @staticmethod
    def _keys(who: Integers, day: Integers) -> Integers:
        return (who << 32) + day


class Schedule:
    """A stretch of a league's games, played or not, with its teams and starters numbered."""

    def __init__(self, games: pl.DataFrame, league: League | None, *, starters: bool) -> None:
        self.games, self.league = games, league
        self.teams = _distinct(games["home"], games["away"])
        self.played: Flags = games.select(PLAYED).to_series().to_numpy()
        results = games.filter(PLAYED) if starters else games.clear()
        self.starters = _distinct(results["home_starter"], results["away_starter"])
        self.fixtures = self.encode(games)

    def encode(self, games: pl.DataFrame, today: datetime.date | None = None) -> Fixtures:
        """Games as arrays, seen from `today` or each from its own morning.

        All starters with no start on record take one number, the next after those who have.
        """
        day = games["date"].to_physical().to_numpy().astype(np.int64)
        team = _numbered(games, "home", "away", self.teams)
        starter = _numbered(games, "home_starter", "away_starter", self.starters)
        return Fixtures(
            day=day if today is None else np.maximum(day, day_number(today)),
            known_before=day if today is None else np.full_like(day, day_number(today)),
            season=games["season"].to_numpy(),
            team=team,
            starter=starter if self.starters else np.full_like(starter, NOBODY),
            hosted=~games["neutral"].to_numpy(),
            playoff=(games["stage"] == "playoff").to_numpy(),
            scheduled=games["scheduled"].to_numpy() if "scheduled" in games else np.ones(len(day), bool),
        )

    def alone(self, team: Integers, season: Integers, day: Integers) -> Fixtures:
        """Teams on given mornings, each with its likely starters, in an imagined game against nobody."""
        never, nobody = np.zeros(len(team), bool), np.full((len(team), 2), NOBODY)
        return Fixtures(day, day, season, np.column_stack([team, nobody[:, 1]]), nobody, never, never, never)

    def team_season(self, team: Integers, season: Integers) -> Integers:
        """One number for each team in each season."""
        first: int = self.fixtures.season.min()
        return (season - first) * len(self.teams) + team

    def share_left(self, fixtures: Fixtures, games_before: Integers) -> Floats:
        """The share of the regular season that follows each side's game. Infinite outside of one."""
        if not self.league:
            return np.full(games_before.shape, np.inf)
        seasons, season_of = np.unique(fixtures.season, return_inverse=True)
        length = np.array([self.league.season_length(season) for season in seasons.tolist()])[season_of, None]
        regular = fixtures.scheduled & ~fixtures.playoff
        return np.where(regular[:, None], np.maximum(length - 1 - games_before, 0) / length, np.inf)

    @cached_property
    def days(self) -> Integers:
        """The day of each side of each game."""
        return np.repeat(self.fixtures.day[:, None], 2, axis=1)

    @cached_property
    def seasons(self) -> Integers:
        """The season of each side of each game."""
        return np.repeat(self.fixtures.season[:, None], 2, axis=1)

    @cached_property
    def finales(self) -> Flags:
        """Whether each game is each side's last of a regular season."""
        earlier = self.season_games.before(self.team_season(self.fixtures.team, self.seasons), self.days)
        return ~(self.share_left(self.fixtures, earlier.games) > 0)

    @cached_property
    def outcomes(self) -> Floats:
        """For each side of each game: 1 for a win, 0 for a tie, -1 for a loss, NaN with no result."""
        home = self.games.select(MARGIN.sign().cast(pl.Float64)).to_series().to_numpy()
        return np.column_stack([home, -home])

    @cached_property
    def season_games(self) -> Appearances:
        """Each team's games, a season at a time."""
        return Appearances(self.team_season(self.fixtures.team, self.seasons), self.days)

    @cached_property
    def careers(self) -> Appearances:
        """Each starter's starts."""
        return Appearances(np.where(self._started, self.fixtures.starter, NOBODY), self.days)

    @cached_property
    def team_starts(self) -> Appearances:
        """Each team's games whose starter is known."""
        return Appearances(np.where(self._started, self.fixtures.team, NOBODY), self.days)

    @property
    def _started(self) -> Flags:
        return self.played[:, None] & (self.fixtures.starter > NOBODY)


def _distinct(*columns: pl.Series) -> list[str]:
    return pl.concat(columns).drop_nulls().unique().sort().to_list()


def _numbered(games: pl.DataFrame, home: str, away: str, names: list[str]) -> Integers:
    number = pl.col(home, away).cast(pl.Enum(names), strict=False).to_physical().cast(pl.Int64)
    numbers = games.select(pl.when(pl.col(home, away).is_not_null()).then(number.fill_null(len(names))))
    return np.ascontiguousarray(numbers.fill_null(NOBODY).to_numpy(), dtype=np.int64)
