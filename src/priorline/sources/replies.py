"""Checking a service's records one by one, so that a bad one costs only itself."""

import datetime
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from priorline.core.clock import EASTERN
from priorline.core.league import League
from priorline.sources import clock
from priorline.sources.http import Client, SourceError
from priorline.store.records import Listing, Member, Origin, PriceReply, Quote

Record = Any  # part of a reply, of a shape that is not yet checked

# What reading a record of an unexpected shape raises.
MALFORMED = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError)
MAX_SCORE = 300
MAX_RECORDS = 20_000  # in one reply; the NFL's whole history is about 7,500
LONGEST_NAME = 100
FILE_FRESH_FOR = datetime.timedelta(hours=6)  # for a file that is rebuilt at most daily


@dataclass
class Page:
    """What one reply held."""

    listings: list[Listing] = field(default_factory=list)
    quotes: list[Quote] = field(default_factory=list)
    members: list[Member] = field(default_factory=list)  # given by a source that has ids for its teams
    faults: list[str] = field(default_factory=list)  # what could not be read, and why
    whole: bool = True  # false if the service says that it has more
    final: bool = False  # true if it can never change, however new it is
    lists_all: bool = True  # false if a game of its days may be absent and still be on
    priced: list[str] = field(default_factory=list)  # the games for which it has all of its source's prices
    whole_market: Origin | None = None  # its source, if it has all of that source's prices on every game
    read_at: datetime.datetime = field(default_factory=lambda: clock.now())

    @property
    def price_reply(self) -> PriceReply | None:
        if self.whole_market:
            return PriceReply(self.whole_market, self.read_at, None)
        records: list[Quote | Listing] = [*self.quotes, *self.listings]
        return PriceReply(records[0].origin, self.read_at, self.priced) if records else None


class Request(NamedTuple):
    """Something to ask a service about the days from `first` to `last`."""

    name: str
    first: datetime.date
    last: datetime.date
    fetch: Callable[[Client], Page]
    fresh_for: datetime.timedelta = datetime.timedelta()  # how long a command does without asking again
    expects_games: bool = False  # whether a reply with none is a fault
    may_be_missing: bool = False  # whether HTTP 404 only means that nothing has been published


def records_under(key: str, reply: Record, service: str) -> list[Record]:
    if not isinstance(reply, dict) or not isinstance(reply.get(key), list):
        raise SourceError(f"{service} has changed the shape of its reply, which has no list of {key!r}")
    records: list[Record] = reply[key]
    return records


def read_page(
    service: str,
    records: Iterable[Record],
    id_key: str,
    listing_of: Callable[[Record], Listing | None],
    quotes_of: Callable[[Record, Listing], Iterable[Quote]] | None = None,
) -> Page:
    """`listing_of` gives None for a game that does not count, such as an exhibition."""
    page = Page()
    by_id: dict[str, Listing] = {}
    quotes: dict[str, list[Quote]] = {}
    for count, record in enumerate(records):
        if count == MAX_RECORDS:
            raise SourceError(f"{service} sent more than the limit of {MAX_RECORDS:,} games")
        part = "game"
        try:
            if listing := listing_of(record):
                listing = _checked(listing)
                by_id[listing.id] = max(listing, by_id.get(listing.id, listing), key=_progress)
                part = "prices of game"
                if quotes_of and listing.id not in quotes:
                    quotes[listing.id] = []
                    quotes[listing.id] += quotes_of(record, listing)
        except MALFORMED as error:
            game = record.get(id_key) if isinstance(record, dict) else None
            page.faults.append(f"{service}: skipped {part} {game!r} ({cause_of(error)})")
    if page.faults and not by_id:
        raise SourceError(f"{page.faults[0]}, and no other game could be read, so its shape may have changed")
    page.listings = list(by_id.values())
    page.quotes = [quote for of_game in quotes.values() for quote in of_game]
    page.priced = [game for game in quotes if by_id[game].state == "scheduled"]
    return page


def cause_of(error: Exception) -> str:
    return f"it has no {error}" if isinstance(error, KeyError) else str(error)


def _progress(listing: Listing) -> tuple[bool, bool, datetime.date]:
    """Of two rows with one id, the played one counts, and not the postponed."""
    return listing.state == "final", listing.state != "off", listing.date


def _checked(listing: Listing) -> Listing:
    if listing.home == listing.away:
        raise ValueError(f"{listing.home} plays itself")
    if abs(listing.season - listing.date.year) > 1:
        raise ValueError(f"{listing.date} is not in season {listing.season}")
    if listing.game_number not in (None, 1, 2, 3):
        raise ValueError(f"it is game {listing.game_number} of the day")
    texts = (
        listing.id,
        listing.home_starter,
        listing.away_starter,
        listing.home_starter_id,
        listing.away_starter_id,
    )
    if not all(text is None or (isinstance(text, str) and text.isprintable()) for text in texts):
        raise ValueError("an id or a starter's name is not plain text")
    if listing.state != "final":  # services give 0-0, or the score so far
        return listing._replace(home_score=None, away_score=None, overtime=None)
    return listing._replace(home_score=_score(listing.home_score), away_score=_score(listing.away_score))


def _score(value: Record) -> int:
    if value in (None, "") or not (0 <= float(value) <= MAX_SCORE and float(value).is_integer()):
        raise ValueError(f"it is final with a score of {value!r}")
    return int(float(value))


def decided(listing: Listing) -> Listing:
    """For a league without ties, where a level final score is a placeholder."""
    if listing.state == "final" and listing.home_score == listing.away_score:
        raise ValueError(f"it is final at {listing.home_score!r} all")
    return listing


def plain_name(name: Record) -> str:
    if not (isinstance(name, str) and name.strip() and name.isprintable() and len(name) <= LONGEST_NAME):
        raise ValueError(f"{name!r:.40} is not a name")
    return name.strip()


def team(league: League, name: str) -> str:
    """A franchise's code. In a league without fixed teams, the name, which `naming` looks up."""
    if not league.teams:
        return plain_name(name)
    code = league.team_code(name)
    if code is None or code not in league.teams:
        raise ValueError(f"unknown team {name!r}")
    return code


def known(meanings: dict[Any, Any], code: Record, what: str) -> Any:
    """The meaning of a service's code. One that we have not met is never guessed at."""
    if code not in meanings:
        raise ValueError(f"unknown {what} {code!r}")
    return meanings[code]


def moment(text: str) -> datetime.datetime:
    """A time in UTC. Services that give no offset mean US Eastern."""
    time = datetime.datetime.fromisoformat(text)
    return time.replace(tzinfo=time.tzinfo or EASTERN).astimezone(datetime.UTC)


def season_request(
    league: League, season: int, fetch: Callable[[Client, League, int], Page], *, is_file: bool = False
) -> Request:
    request = Request(
        f"season {season}", *clock.season_span(league, season), lambda client: fetch(client, league, season)
    )
    return request._replace(fresh_for=FILE_FRESH_FOR) if is_file else request
