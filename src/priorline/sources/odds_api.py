"""The Odds API: many books' prices, for a user who has a key."""

import datetime
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest
from urllib.parse import quote

from priorline.core.clock import league_day
from priorline.core.league import League
from priorline.core.names import fold
from priorline.odds.prices import implied_chance
from priorline.sources import clock, prices
from priorline.sources.http import Client, SourceError, StatusError
from priorline.sources.replies import MALFORMED, Page, Record, Request, moment, read_page, team
from priorline.store.records import Listing, Quote

KEY_VARIABLE = "ODDS_API_KEY"
ODDS = (
    "https://api.the-odds-api.com/v4/sports/{sport}/odds"
    "?apiKey={key}&regions={regions}&markets=h2h,spreads,totals&oddsFormat=american"
)
BOOKS = {"williamhill_us": "caesars"}
OUT_OF_CREDITS = b"OUT_OF_USAGE_CREDITS"


def user_key() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()


def coming_games(league: League, regions: Sequence[str]) -> Request:
    return Request("odds api", clock.today(), datetime.date.max, partial(_fetch, league, regions))


def _fetch(league: League, regions: Sequence[str], client: Client) -> Page:
    """The prices of games that have not begun. No message that leaves here holds the key."""
    key, sport = quote(user_key(), safe=""), league.sources["odds_api"]["sport"]
    url = ODDS.format(sport=sport, key=key, regions=quote(",".join(regions), safe=","))
    try:
        page = _read(league, client.json(url))
    except SourceError as error:
        message = _explained(error)
    else:
        page.faults = list(map(_without_key, page.faults))
        return page
    raise SourceError(_without_key(message))


def _without_key(message: str) -> str:
    return message.replace(user_key(), "...")


def _explained(error: SourceError) -> str:
    if isinstance(error, StatusError) and OUT_OF_CREDITS in error.body:
        return f"The Odds API has no credits left for the key in {KEY_VARIABLE}"
    if isinstance(error, StatusError) and error.status == 401:
        return f"The Odds API does not accept the key in {KEY_VARIABLE}, so correct it or unset it"
    return str(error)


def _read(league: League, events: Record) -> Page:
    if not isinstance(events, list):
        raise SourceError("The Odds API has changed the shape of its reply, which is not a list of games")
    page = read_page(
        "The Odds API", events, "id", partial(_listing, league, clock.now()), partial(_quotes, league)
    )
    page.whole_market = "odds-api"
    return page


def _listing(league: League, seen_at: datetime.datetime, event: Record) -> Listing | None:
    start = moment(event["commence_time"])
    # Games in play come too, at live prices.
    if start <= seen_at or event["sport_key"] != league.sources["odds_api"]["sport"]:
        return None
    return Listing(
        origin="odds-api",
        id=event["id"].strip(),
        seen_at=seen_at,
        season=clock.season_on(league, league_day(league, start)),
        date=league_day(league, start),
        stage="regular",  # never read: such a listing only lends its prices to a game that others list
        home=team(league, event["home_team"]),
        away=team(league, event["away_team"]),
        state="scheduled",
        start_time=start,
    )


def _quotes(league: League, event: Record, listing: Listing) -> Iterator[Quote]:
    """Every book that can be read, and only then the error of one that cannot."""
    errors = []
    for book in event["bookmakers"]:
        try:
            as_read = listing._replace(seen_at=min(listing.seen_at, moment(book["last_update"])))
            for lines in _book_lines(league, book["markets"], event["home_team"], event["away_team"]):
                yield from prices.quoted(as_read, BOOKS.get(book["key"]) or fold(book["key"]), lines)
        except MALFORMED as error:
            errors.append(error)
    if errors:
        raise errors[0]


def _book_lines(league: League, markets: list[Record], home: str, away: str) -> list[prices.Lines]:
    """A book's main lines, and then a row for each of its alternates. Outcomes come in any order."""
    offered: dict[tuple[str, str], dict[float | None, Record]] = defaultdict(dict)
    for market in markets:
        for outcome in market["outcomes"]:
            kind = market["key"].removeprefix("alternate_")
            offered[kind, outcome["name"]].setdefault(outcome.get("point"), outcome["price"])
    moneyline = prices.result(league, *(offered["h2h", name].get(None) for name in (home, away, "Draw")))
    spreads = [
        prices.spread(line, price, offered["spreads", away].get(-line))
        for line, price in offered["spreads", home].items()
        if line is not None
    ]
    totals = [
        prices.total(line, price, offered["totals", "Under"].get(line))
        for line, price in offered["totals", "Over"].items()
    ]
    none: prices.Lines = {}
    rows = zip_longest(
        [moneyline],
        _main_first(spreads, "home_spread_price"),
        _main_first(totals, "over_price"),
        fillvalue=none,
    )
    return [result | spread | total for result, spread, total in rows]


def _main_first(lines: list[prices.Lines], price: str) -> list[prices.Lines]:
    """The lines that have both prices. The main one is the nearest to even money."""
    priced = [line for line in lines if price in line]
    return sorted(priced, key=lambda line: abs(implied_chance(line[price]) - 0.5))
