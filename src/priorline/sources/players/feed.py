"""What every feed is given, and what it gives back."""

import datetime
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import polars as pl

from priorline.core.league import League
from priorline.core.schema import PLAYED
from priorline.core.weeks import with_weeks
from priorline.sources.http import Client
from priorline.store.players import PastRows, TeamList

KEPT_SEASONS = 4  # the latest with a result, and the three before it
LINEUP_DAYS = 2  # line-ups are asked for today and tomorrow


@dataclass
class Reply:
    lists: list[TeamList] = field(default_factory=list)
    history: PastRows | None = None
    faults: list[str] = field(default_factory=list)  # what could not be read, and why


class PlayerRequest(NamedTuple):
    subject: str  # what a user would call it, as in "box scores"
    part: str  # tells a feed's requests apart
    fetch: Callable[[Client], Reply]
    last_game: datetime.date | None = None  # that the reply should cover; None for news of coming games

    @property
    def name(self) -> str:
        return f"{self.subject} {self.part}"


@dataclass(frozen=True)
class StoredLeague:
    """What is stored when an update begins."""

    league: League
    games: pl.DataFrame
    standing_lists: pl.DataFrame
    today: datetime.date

    @cached_property
    def sides(self) -> pl.DataFrame:
        """A row for each team in each game, with its week if the league numbers them."""
        games = with_weeks(self.games) if self.league.numbered_weeks else self.games
        facts = pl.selectors.by_name("season", "stage", "date", "game_number", "week", require_all=False)
        return pl.concat(games.select(facts, team=side, played=PLAYED) for side in ("home", "away"))

    @cached_property
    def coming(self) -> pl.DataFrame:
        return self.sides.filter(~pl.col("played"), pl.col("date") >= self.today)

    def lineup_days(self) -> list[datetime.date]:
        soon = self.coming.filter(pl.col("date") < self.today + datetime.timedelta(days=LINEUP_DAYS))
        return soon["date"].unique().sort().to_list()

    def seasons(self) -> Iterator[tuple[int, datetime.date]]:
        """Each season whose players are kept, with the day of its last result."""
        last_results = self.games.filter(PLAYED).group_by("season").agg(pl.col("date").max())
        return last_results.top_k(KEPT_SEASONS, by="season").iter_rows()


Feed = Callable[..., Sequence[PlayerRequest]]  # of `StoredLeague`, and of its settings in feeds.toml
