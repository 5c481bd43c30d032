"""What a service says about a game, in the form that is stored."""

import datetime
from typing import Literal, NamedTuple

from priorline.core.clock import local_day

# Whose game ids a listing uses. Services that share ids are one source.
Origin = Literal["league", "espn", "odds-api"]

# "live" includes suspended. "off" is postponed, cancelled or withdrawn.
State = Literal["scheduled", "live", "final", "off"]


class Listing(NamedTuple):
    """One source's account of one game. None means that the source does not say."""

    origin: Origin
    id: str
    seen_at: datetime.datetime
    season: int
    date: datetime.date
    stage: Literal["regular", "playoff"]
    home: str
    away: str
    state: State
    start_time: datetime.datetime | None = None
    game_number: int | None = None
    home_score: int | None = None
    away_score: int | None = None
    neutral: bool | None = None
    overtime: str | None = None
    home_starter: str | None = None
    away_starter: str | None = None
    home_starter_id: str | None = None
    away_starter_id: str | None = None

    @property
    def resumed(self) -> bool:
        """Whether it was suspended on an earlier day. Such a game is dated by the day that it goes on."""
        return self.start_time is not None and local_day(self.start_time) < self.date


class Quote(NamedTuple):
    """One book's pre-game prices for a listing. They lapse if the game moves to another date."""

    origin: Origin
    id: str
    date: datetime.date
    book: str
    seen_at: datetime.datetime
    lines: dict[str, float]  # by the names in `schema.LINES`
