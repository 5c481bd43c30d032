"""What a service says about a game, in the form that is stored."""

import datetime
from collections.abc import Collection
from typing import Literal, NamedTuple

from priorline.core.clock import eastern_day

# Whose game ids a listing uses. Services that share ids are one source.
Origin = Literal["league", "espn", "odds-api", "kalshi"]
# Their listings only lend prices to a game that another source lists.
PRICE_ORIGINS = ("odds-api", "kalshi")

# "live" includes suspended. "off" is postponed, cancelled or withdrawn.
State = Literal["scheduled", "live", "final", "off"]


class Listing(NamedTuple):
    """One source's account of one game. None means that the source does not say.

    A side is a franchise's code or, in a league without fixed teams, the id of a `Member`.
    """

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
    conference_game: bool | None = None

    @property
    def resumed(self) -> bool:
        """Whether it was suspended on an earlier day. Such a game is dated by the day that it goes on."""
        return self.start_time is not None and eastern_day(self.start_time) < self.date


class Member(NamedTuple):
    """A team in one season of a league without fixed teams. None means that the source does not say."""

    season: int
    id: str
    name: str  # "Duke"
    full_name: str | None = None  # "Duke Blue Devils"
    conference: str | None = None
    level: int | None = None  # 1 is the top division


class Quote(NamedTuple):
    """One book's pre-game prices for a listing. They lapse if the game moves to another date.

    Of a book's quotes on a game in one reply, the first has its main lines and the others are alternates.
    """

    origin: Origin
    id: str
    date: datetime.date
    book: str
    seen_at: datetime.datetime
    lines: dict[str, float]  # by the names in `schema.LINES`
    fee: float | None = None  # an exchange's rate, as in `quotes.QUOTES`


class PriceReply(NamedTuple):
    """A reply with all of a source's prices on these games, or on every game. What it lacks is withdrawn."""

    origin: Origin
    read_at: datetime.datetime
    games: Collection[str] | None
