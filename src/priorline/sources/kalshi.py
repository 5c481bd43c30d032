"""Kalshi's markets on the winners of games: an exchange's prices, with no key."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from urllib.parse import quote

from priorline.core.clock import EASTERN
from priorline.core.league import League
from priorline.core.names import name_key
from priorline.odds.prices import american_from_chance
from priorline.sources import clock
from priorline.sources.http import Client, SourceError
from priorline.sources.replies import MALFORMED, Page, Record, Request, cause_of, records_under
from priorline.store.records import Listing, Quote

API = "https://api.elections.kalshi.com/trade-api/v2"
MARKETS = API + "/markets?series_ticker={series}&status=open&limit=1000"
MAX_PAGES = 5

TAKER_FEE = 0.07  # a contract at price P costs this times P (1 - P) more, times the series' multiplier
WIDEST_GAP = 0.04  # between bid and ask, in dollars. A market that is being traded has 0.01 or 0.02
DRAW = "TIE"  # in place of a team, at the end of a ticker

# As in KXNFLGAME-26NOV26CHIDET. Baseball's also have the start in US Eastern: KXMLBGAME-26SEP222210SDLAD.
EVENT = re.compile(r"\w+-(?P<year>\d\d)(?P<month>[A-Z]{3})(?P<day>\d\d)(?:(?P<hour>\d\d)(?P<minute>\d\d))?")
MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
SAME_START = datetime.timedelta(hours=2)  # the games of a doubleheader start further apart


def coming_games(league: League, games: Sequence[Listing]) -> Request:
    """The prices on these games. Kalshi does not say when a game starts or who is at home."""
    fetch = partial(_fetch, league, games)
    return Request("kalshi", clock.today(), datetime.date.max, fetch, may_be_missing=True)


def _fetch(league: League, games: Sequence[Listing], client: Client) -> Page:
    series = league.sources["kalshi"]["series"]
    events, seen_at = _events(client, series), clock.now()
    fee = TAKER_FEE * _fee_multiplier(client, series) if events else TAKER_FEE
    page = Page(whole_market="kalshi")
    by_day: defaultdict[datetime.date, list[Listing]] = defaultdict(list)
    for game in games:
        by_day[game.date].append(game)
    found = []
    for ticker, markets in events.items():
        try:
            if matched := _matched(league, ticker, markets, by_day):
                found.append((ticker, matched[0], _moneyline(league, *matched[1:], markets)))
        except MALFORMED as error:
            page.faults.append(f"Kalshi: skipped {ticker!r:.40} ({cause_of(error)})")
    claims = Counter(game for _, game, _ in found)
    for ticker, game, lines in found:
        if lines and claims[game] == 1 and _is_to_come(game, seen_at):
            page.listings.append(game._replace(origin="kalshi", id=ticker, seen_at=seen_at))
            page.quotes.append(Quote("kalshi", ticker, game.date, "kalshi", seen_at, lines, fee=fee))
    return page


def _events(client: Client, series: str) -> dict[str, list[Record]]:
    """The open markets by event. A game is one event, with a market on each side."""
    events: defaultdict[str, list[Record]] = defaultdict(list)
    cursor = ""
    for _ in range(MAX_PAGES):
        reply = client.json(MARKETS.format(series=series) + (cursor and f"&cursor={quote(cursor, safe='')}"))
        try:
            for market in records_under("markets", reply, "Kalshi"):
                if market["event_ticker"].startswith(f"{series}-") and market["event_ticker"].isprintable():
                    events[market["event_ticker"]].append(market)
        except MALFORMED as error:
            raise SourceError(f"Kalshi has changed the shape of a market ({cause_of(error)})") from None
        if not (reply["markets"] and (cursor := str(reply.get("cursor") or ""))):
            return events
    raise SourceError(f"Kalshi sent more than the limit of {MAX_PAGES} pages of markets")


def _fee_multiplier(client: Client, series: str) -> float:
    """The full fee, if the series does not state a share of it."""
    try:
        multiplier = float(client.json(f"{API}/series/{series}")["series"]["fee_multiplier"])
    except (SourceError, *MALFORMED):
        return 1
    return multiplier if 0 <= multiplier < 1 / TAKER_FEE else 1


def _matched(
    league: League, ticker: str, markets: list[Record], by_day: dict[datetime.date, list[Listing]]
) -> tuple[Listing, Record, Record] | None:
    """The one game that fits the event's day and both of its teams, with the markets on home and away."""
    if not (named := EVENT.match(ticker)):
        raise ValueError("its ticker has no date")
    day = datetime.date(2000 + int(named["year"]), MONTHS.index(named["month"]) + 1, int(named["day"]))
    time = datetime.time(int(named["hour"]), int(named["minute"])) if named["hour"] else None
    start = datetime.datetime.combine(day, time, EASTERN) if time else None
    sides = [(_names(league, market), market) for market in markets if _side(market) != DRAW]
    fits = [
        (game, home, away)
        for game in by_day.get(day, ())
        if _can_start_at(game, start)
        for home_names, home in sides
        if name_key(game.home) in home_names
        for away_names, away in sides
        if name_key(game.away) in away_names and away is not home
    ]
    return fits[0] if len(fits) == 1 else None


def _side(market: Record) -> str:
    return str(market["ticker"].rpartition("-")[2])


def _names(league: League, market: Record) -> set[str]:
    spellings = _side(market), market["yes_sub_title"]
    return {name_key(league.team_code(spelling) or spelling) for spelling in spellings}


def _can_start_at(game: Listing, start: datetime.datetime | None) -> bool:
    """Without two times to compare, a game of a doubleheader could be given the other's prices."""
    return abs(game.start_time - start) < SAME_START if start and game.start_time else not game.game_number


def _is_to_come(game: Listing, now: datetime.datetime) -> bool:
    """Markets stay open during a game, at live prices."""
    is_later = game.start_time > now if game.start_time else game.date > clock.today()
    return game.state == "scheduled" and is_later


def _moneyline(league: League, home: Record, away: Record, markets: list[Record]) -> dict[str, float]:
    """What it costs to back each side now, before the fee. Nothing unless every side is being traded."""
    sides = {"home_moneyline": home, "away_moneyline": away}
    if draws := [market for market in markets if _side(market) == DRAW]:
        sides["draw_moneyline"] = draws[0]
    asks = {name: _ask(market) for name, market in sides.items()}
    lacks_draw = league.draw_is_priced and not draws
    if lacks_draw or not all(asks.values()) or sum(asks.values()) < 1 - WIDEST_GAP:
        return {}
    return {name: american_from_chance(ask) for name, ask in asks.items()}


def _ask(market: Record) -> float:
    """Zero if the market is not being traded."""
    bid, ask = float(market["yes_bid_dollars"]), float(market["yes_ask_dollars"])
    is_traded = market["status"] == "active" and 0 < bid <= ask < 1 and round(ask - bid, 4) <= WIDEST_GAP
    return ask if is_traded else 0
