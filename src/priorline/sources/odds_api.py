"""The Odds API: many books' prices, for a user who has a key."""

import datetime
import os
from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

from priorline.core.clock import local_day
from priorline.core.league import League, fold
from priorline.sources import clock, prices
from priorline.sources.http import Client, SourceError, StatusError
from priorline.sources.reading import MISSHAPEN, Page, Record, Request, moment, read_page, team
from priorline.store.records import Listing, Quote

KEY_VARIABLE = "ODDS_API_KEY"
ODDS = (
    "https://api.the-odds-api.com/v4/sports/{sport}/odds"
    "?apiKey={key}&regions=us&markets=h2h,spreads,totals&oddsFormat=american"
)
SPORTS = {
    "nfl": "americanfootball_nfl",
    "nba": "basketball_nba",
    "nhl": "icehockey_nhl",
    "mlb": "baseball_mlb",
}
BOOKS = {"williamhill_us": "caesars"}
OUT_OF_CREDITS = b"OUT_OF_USAGE_CREDITS"


def user_key() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()


def coming_games(league: League) -> Request:
    return Request("odds api", clock.today(), datetime.date.max, partial(_fetch, league))


def _fetch(league: League, client: Client) -> Page:
    """The prices of games that have not begun. No message that leaves here holds the key."""
    try:
        page = _read(
            league, client.json(ODDS.format(sport=SPORTS[league.code], key=quote(user_key(), safe="")))
        )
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
    return read_page("The Odds API", events, "id", partial(_listing, league, clock.now()), _quotes)


def _listing(league: League, seen_at: datetime.datetime, event: Record) -> Listing | None:
    start = moment(event["commence_time"])
    # Games in play come too, at live prices.
    if start <= seen_at or event["sport_key"] != SPORTS[league.code]:
        return None
    return Listing(
        origin="odds-api",
        id=event["id"].strip(),
        seen_at=seen_at,
        season=clock.season_on(league, local_day(start)),
        date=local_day(start),
        stage="regular",  # never read: such a listing only lends its prices to a game that others list
        home=team(league, event["home_team"]),
        away=team(league, event["away_team"]),
        state="scheduled",
        start_time=start,
    )


def _quotes(event: Record, listing: Listing) -> Iterator[Quote]:
    """Every book that can be read, and only then the error of one that cannot."""
    errors = []
    for book in event["bookmakers"]:
        try:
            lines: prices.Lines = {}
            for market in book["markets"]:
                lines |= _lines(market, event["home_team"], event["away_team"])
            as_read = listing._replace(seen_at=min(listing.seen_at, moment(book["last_update"])))
            yield from prices.quoted(as_read, BOOKS.get(book["key"]) or fold(book["key"]), lines)
        except MISSHAPEN as error:
            errors.append(error)
    if errors:
        raise errors[0]


def _lines(market: Record, home_name: str, away_name: str) -> prices.Lines:
    """Outcomes come in any order. A market with a draw is on regulation time, and so another bet."""
    outcomes = {outcome["name"]: outcome for outcome in market["outcomes"]}
    if outcomes.keys() == {home_name, away_name}:
        home, away = outcomes[home_name], outcomes[away_name]
        if market["key"] == "h2h":
            return prices.moneyline(home["price"], away["price"])
        if market["key"] == "spreads" and home["point"] == -away["point"]:
            return prices.spread(home["point"], home["price"], away["price"])
    if market["key"] == "totals" and outcomes.keys() == {"Over", "Under"}:
        over, under = outcomes["Over"], outcomes["Under"]
        if over["point"] == under["point"]:
            return prices.total(over["point"], over["price"], under["price"])
    return {}
