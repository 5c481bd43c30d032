"""The games table as arrays, with quick answers to "what had this team or starter done before that day?"."""

import datetime
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl

from priorline.arrays import Flags, Floats, Integers
from priorline.compiled import compiled
from priorline.core.league import League
from priorline.core.names import fold
from priorline.core.schema import MARGIN, PLAYED, Views

if TYPE_CHECKING:
    from priorline.strength.players.squads import Squads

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
    game: Integers  # its place among the history's games, or NOBODY

    def take(self, games: Integers | Flags) -> "Fixtures":
        return Fixtures._make(values[games] for values in self)


class Earlier(NamedTuple):
    games: Integers
    stop: Integers  # the place after the latest of them in `Appearances.order`


class Appearances:
    """Events, sorted by who took part and then by day."""

    def __init__(self, who: Integers, day: Integers) -> None:
        """The events must be in order of day already."""
        groups = who.ravel() - NOBODY
        # NumPy sorts the narrowest integers fastest, by radix.
        self.order = np.argsort(groups.astype(np.min_scalar_type(groups.max(initial=0))), kind="stable")
        self._days = day.ravel()[self.order]
        self._bounds = np.concatenate([[0], np.cumsum(np.bincount(groups)), [len(groups)]])

    def before(self, who: Integers, day: Integers) -> Earlier:
        group = np.minimum(who - NOBODY, len(self._bounds) - 2).clip(0)
        stop = _places(self._days, self._bounds, group.flatten(), np.broadcast_to(day, who.shape).flatten())
        stop = stop.reshape(who.shape)
        return Earlier(stop - self._bounds[group], stop)

    def latest(self, earlier: Earlier, values: Floats | Integers | Flags, back: int = 1) -> Floats:
        """The events' value at the latest of these, or at one further back. NaN if there is none."""
        ordered: Floats = np.concatenate([[np.nan], values.ravel()[self.order]])
        return ordered[np.where(earlier.games >= back, earlier.stop - back + 1, 0)]

    def total(self, earlier: Earlier, values: Floats) -> Floats:
        running = np.concatenate([[0], np.cumsum(values.ravel()[self.order])])
        total: Floats = running[earlier.stop] - running[earlier.stop - earlier.games]
        return total


@compiled
def _places(days: Integers, bounds: Integers, group: Integers, day: Integers) -> Integers:
    """Where each day falls among its group's. Days come mostly in order, so each starts from the last."""
    latest, places = bounds.copy(), np.empty_like(group)
    for question in range(len(group)):
        own = group[question]
        while latest[own] < bounds[own + 1] and days[latest[own]] < day[question]:
            latest[own] += 1
        while latest[own] > bounds[own] and days[latest[own] - 1] >= day[question]:
            latest[own] -= 1
        places[question] = latest[own]
    return places


class History:
    """A stretch of a league's games, played or not, with its teams and starters numbered."""

    def __init__(
        self,
        games: pl.DataFrame,
        league: League,
        views: Views,
        *,
        starters: bool,
        lines: bool,
        squads: "Squads | None" = None,
    ) -> None:
        """`starters` and `lines` say whether the games' own are read."""
        games, self.squads = squads.with_starters(games) if squads else games, squads
        self.games, self.league, self.views, self.lines = games, league, views, lines
        self.played: Flags = games["home_score"].is_not_null().to_numpy()
        self.teams: list[str] = sorted(both_sides(games, "").unique().to_list())
        started = both_sides(games, "_starter").filter(np.tile(self.played & starters, 2)).unique()
        # Spellings that differ only in case, accents or punctuation are one starter.
        names = {fold(name) or name: name for name in sorted(started.drop_nulls().to_list(), reverse=True)}
        self.starters: list[str] = list(names.values())
        self._team_numbers = {team: number for number, team in enumerate(self.teams)}
        self._starter_numbers = {key: number for number, key in enumerate(names)}
        self.fixtures = self.encode(games)._replace(game=np.arange(games.height))
        if squads:
            squads.place(self.fixtures, self.starters)

    @cached_property
    def results(self) -> pl.DataFrame:
        return self.games if self.played.all() else self.games.filter(PLAYED)

    def can_tie(self, fixtures: Fixtures) -> Flags:
        """Playoff games have a winner, unless this league's earlier results show otherwise."""
        days = self.fixtures.day[(self.outcomes[:, 0] == 0) & self.fixtures.playoff]
        seen = fixtures.known_before > days.min(initial=np.iinfo(np.int64).max)
        can_tie: Flags = ~fixtures.playoff | seen & (self.league.ties is None)
        return can_tie

    def season_teams(self, season: int, day: int) -> Fixtures:
        """Each of a season's teams by itself, on one morning."""
        teams = np.unique(self.fixtures.team[self.fixtures.season == season])
        return self.alone(teams, np.full_like(teams, season), np.full_like(teams, day))

    def encode(self, games: pl.DataFrame, today: datetime.date | None = None) -> Fixtures:
        """Games as arrays, seen from `today` or each from its own morning."""
        day = games["date"].to_physical().to_numpy().astype(np.int64)
        team = _numbered(both_sides(games, ""), self._team_numbers.__getitem__)
        starter = np.full_like(team, NOBODY)
        if self.starters:
            starter = _numbered(both_sides(games, "_starter"), self.starter_number)
        return Fixtures(
            day=day if today is None else np.maximum(day, day_number(today)),
            known_before=day if today is None else np.full_like(day, day_number(today)),
            season=games["season"].to_numpy(),
            team=team,
            starter=starter,
            hosted=~games["neutral"].to_numpy(),
            playoff=(games["stage"] == "playoff").to_numpy(),
            scheduled=games["scheduled"].to_numpy() if "scheduled" in games else np.ones(len(day), bool),
            game=np.full(len(day), NOBODY),
        )

    def starter_number(self, name: str) -> int:
        """All starters with no start on record take one number, the next after those who have."""
        return self._starter_numbers.get(fold(name) or name, len(self.starters))

    def alone(self, team: Integers, season: Integers, day: Integers) -> Fixtures:
        """Teams on given mornings, each with its likely starters, in an imagined game against nobody."""
        never, nobody = np.zeros(len(team), bool), np.full((len(team), 2), NOBODY)
        teams = np.column_stack([team, nobody[:, 1]])
        return Fixtures(day, day, season, teams, nobody, never, never, never, np.full(len(team), NOBODY))

    def team_season(self, team: Integers, season: Integers) -> Integers:
        """One number for each team in each season."""
        first: int = self.fixtures.season.min()
        return (season - first) * len(self.teams) + team

    def share_left(self, fixtures: Fixtures, games_before: Integers) -> Floats:
        """The share of the regular season that follows each side's game. Infinite outside of one."""
        if not self.league.season_lengths:
            return np.full(games_before.shape, np.inf)
        length = season_lengths(self.league, fixtures.season)[:, None]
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


def spans(lengths: Integers) -> tuple[Integers, Integers]:
    """For each place in spans of these lengths: its span, and how far into it."""
    span = np.repeat(np.arange(len(lengths)), lengths)
    return span, np.arange(len(span)) - (np.cumsum(lengths) - lengths)[span]


def season_lengths(league: League, seasons: Integers) -> Integers:
    distinct, place = np.unique(seasons, return_inverse=True)
    return np.array([league.season_length(season) for season in distinct.tolist()], np.int64)[place]


def both_sides(games: pl.DataFrame, suffix: str) -> pl.Series:
    return pl.concat([games[f"home{suffix}"], games[f"away{suffix}"]])


def _numbered(names: pl.Series, number: Callable[[str], int]) -> Integers:
    """The home sides' names and then the away sides', as two columns of numbers."""
    distinct = names.unique().drop_nulls()
    numbers = np.array([*map(number, distinct.to_list()), NOBODY], np.int64)
    places = names.cast(pl.Enum(distinct)).to_physical().cast(pl.Int64).fill_null(-1).to_numpy()
    return np.ascontiguousarray(numbers[places].reshape(2, -1).T)
