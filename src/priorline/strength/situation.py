"""Games to forecast, with what their teams had done before them. The terms read it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from priorline.arrays import Flags, Floats
from priorline.strength.history import NOBODY, Earlier, Fixtures, History
from priorline.strength.races import Stakes, stakes

if TYPE_CHECKING:
    from priorline.strength.players.news import News

# Shares of a regular season that are left.
RACES_FROM = 0.25  # when the races are first read
LATE_SHARE = 0.06  # over which the last games' oddness fades
LAST_GAME = 0.015  # over which the resting of regulars fades


@dataclass(frozen=True)
class Situation:
    """Arrays have a row for each fixture, and a column for each side."""

    history: History
    fixtures: Fixtures
    news: "News | None" = None  # of players. With none, a played game has those who took part

    @cached_property
    def present(self) -> Flags:
        """A team that is rated by itself plays nobody."""
        present: Flags = self.fixtures.team != NOBODY
        return present

    @cached_property
    def scheduled(self) -> Flags:
        return self.present & self.fixtures.scheduled[:, None]

    @cached_property
    def earlier(self) -> Earlier:
        """Each side's earlier games of the season."""
        team_season = self.history.team_season(self.fixtures.team, self.fixtures.season[:, None])
        return self.history.season_games.before(team_season, self.fixtures.day[:, None])

    @cached_property
    def rest_days(self) -> Floats:
        return self.days_since(1)

    @cached_property
    def last_result_known(self) -> Flags:
        return self.fixtures.day[:, None] - self.rest_days < self.fixtures.known_before[:, None]

    @cached_property
    def share_left(self) -> Floats:
        return self.history.share_left(self.fixtures, self.earlier.games)

    @cached_property
    def late(self) -> Floats:
        """1 in a side's last regular-season game, fading to 0 before that."""
        return self.near_the_end(LATE_SHARE)

    @cached_property
    def stakes(self) -> Stakes:
        return stakes(self.history, self.fixtures, self.share_left.min(axis=1) < RACES_FROM)

    @cached_property
    def may_rest(self) -> Floats:
        """1 in the last game of a side that is in the playoffs."""
        return self.stakes.qualified * self.near_the_end(LAST_GAME)

    def days_since(self, games_back: int) -> Floats:
        day = self.history.season_games.latest(self.earlier, self.history.days, games_back)
        return np.nan_to_num(self.fixtures.day[:, None] - day, nan=np.inf)

    def near_the_end(self, share: float) -> Floats:
        """Exponential decay in the share of the season left, cut off so that rows stay sparse."""
        return np.where(self.share_left < 4 * share, np.exp(-self.share_left / share), 0)
