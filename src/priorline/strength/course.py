"""A stretch of games laid out for the filter. Nothing here depends on the parameters being fitted."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from priorline.arrays import Flags, Integers
from priorline.core.schema import PLAYED, Views
from priorline.core.snapshot import Snapshot
from priorline.strength import views as user_views
from priorline.strength.design import Design
from priorline.strength.evidence import Evidence
from priorline.strength.filter import Rows
from priorline.strength.observations import blank, excess_scoring, observe
from priorline.strength.parameters import Family, Target
from priorline.strength.schedule import NOBODY, Fixtures, Schedule

LINE_MEMORY = 30  # games
SHARED_SEASONS = 4  # so many seasons start their filter at the same point, so that one pass serves them all


def first_season_read(season: int) -> int:
    """The filter starts 8 to 11 seasons back. Older ones no longer matter."""
    return season - 8 - season % SHARED_SEASONS


class Openers(NamedTuple):
    """Teams on which the user has a view, as they stand at their first game of a season."""

    game: Integers
    season: Integers
    team: Integers
    rows: Rows


@dataclass(frozen=True)
class Course:
    """Games in order of day."""

    design: Design
    rows: Rows
    evidence: Evidence
    priced: Flags | None  # whether lines were coming in before each game, and after the last; None: no change
    openers: Openers | None

    @cached_property
    def breaks(self) -> Integers:
        """The first game of each day on which a season starts, lines start or stop, or a view applies."""
        changes = np.diff(np.maximum.accumulate(self.design.fixtures.season)) != 0
        if self.priced is not None:
            changes |= np.diff(self.priced[:-1])
        openers = self.openers.game.tolist() if self.openers else []
        games = [*(np.flatnonzero(changes) + 1).tolist(), *openers]
        breaks: Integers = np.searchsorted(self.rows.day, self.rows.day[games])
        return breaks


@dataclass(frozen=True)
class Setting:
    """A schedule with the user's views of it, from which courses are laid out."""

    schedule: Schedule
    views: Views
    lines: bool
    fitting: bool = False

    @classmethod
    def of(cls, games: pl.DataFrame, snapshot: Snapshot) -> Self:
        """Some of the games, read with the snapshot's league, views and inputs."""
        everything = snapshot.inputs == "all"
        return cls(Schedule(games, snapshot.league, starters=everything), snapshot.views, lines=everything)

    @cached_property
    def news(self) -> pl.DataFrame:
        return user_views.news(self.views, self.schedule)

    @cached_property
    def opinions(self) -> dict[tuple[int, int], user_views.Opinion]:
        return user_views.opinions(self.views, self.schedule)

    @cached_property
    def results(self) -> pl.DataFrame:
        return self.schedule.games if self.schedule.played.all() else self.schedule.games.filter(PLAYED)

    @cached_property
    def past(self) -> Design:
        return self.design(self.schedule.fixtures.take(self.schedule.played))

    def design(self, fixtures: Fixtures, news_items: int | None = None) -> Design:
        """The rows of some fixtures, with all of the news or only its earliest items."""
        return Design(self.schedule, fixtures, self.news[:news_items])

    def can_tie(self, fixtures: Fixtures) -> Flags:
        """Playoff games have a winner, unless this league's earlier results show otherwise."""
        tied = self.schedule.outcomes[:, 0] == 0
        days = self.schedule.fixtures.day[tied & self.schedule.fixtures.playoff]
        seen = fixtures.known_before > days.min(initial=np.iinfo(np.int64).max)
        can_tie: Flags = ~fixtures.playoff | seen & (self.schedule.league.ties is None)
        return can_tie

    def history(self, target: Target, family: Family) -> Course:
        """The played games, with their evidence."""
        evidence = observe(self.results, target, family.unit, family.level, lines=self.lines)
        evidence = evidence._replace(
            can_tie=self.can_tie(self.past.fixtures),
            late=self.past.late.sum(axis=1) / 2,
            has_line=np.isfinite(evidence.moneyline) | np.isfinite(evidence.point_line),
        )
        if self.schedule.starters:
            evidence.excess_scoring[:] = excess_scoring(self.results, self.past.fixtures, family.unit)
        priced = _lines_are_coming(self.past.fixtures.day, evidence.has_line)
        return Course(self.past, self.past.rows(target), evidence, priced, self._openers(self.past, target))

    def future(self, design: Design, target: Target) -> Course:
        """Games with no evidence yet."""
        evidence = blank(len(design.fixtures.day))
        return Course(design, design.rows(target), evidence, None, self._openers(design, target))

    def season_teams(self, season: int, day: int) -> Fixtures:
        """Each of a season's teams by itself, on one morning."""
        fixtures = self.schedule.fixtures
        teams = np.unique(fixtures.team[fixtures.season == season])
        return self.schedule.alone(teams, np.full_like(teams, season), np.full_like(teams, day))

    def _openers(self, design: Design, target: Target) -> Openers | None:
        if target == "total" or not self.opinions:
            return None
        fixtures = design.fixtures
        sides = np.flatnonzero(fixtures.team != NOBODY)
        team_seasons = self.schedule.team_season(fixtures.team, fixtures.season[:, None]).ravel()[sides]
        game, side = np.divmod(np.sort(sides[np.unique(team_seasons, return_index=True)[1]]), 2)
        team = fixtures.team[game, side]
        alone = self.schedule.alone(team, fixtures.season[game], fixtures.day[game])
        starter = np.column_stack([fixtures.starter[game, side], alone.starter[:, 1]])
        # News is the user's own addition to a view, so the view is compared with the team without it.
        quiet = self.design(alone._replace(starter=starter), news_items=0)
        return Openers(game, alone.season, team, quiet.rows(target))


def _lines_are_coming(day: Integers, has_line: Flags) -> Flags:
    """Whether any of the latest games before each one's day, and before the future, had a line."""
    morning = np.append(np.searchsorted(day, day), len(day))
    since = morning[np.maximum(morning - LINE_MEMORY, 0)]
    lines_before = np.concatenate([[0], np.cumsum(has_line)])
    coming: Flags = lines_before[morning] > lines_before[since]
    return coming
