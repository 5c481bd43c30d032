"""Checking a book's prices. Each market gives its columns of the games table, or none if not offered."""

import datetime

from priorline.core.clock import EASTERN
from priorline.core.league import League
from priorline.odds.prices import implied_chance
from priorline.sources.replies import Record
from priorline.store.records import Listing, Quote

Lines = dict[str, float]

NO_LINE = (None, "", "OFF", "--")
NOT_OFFERED = (*NO_LINE, 0, "0")
# Prices whose chances add up to less leave out an outcome. At more, nobody is trading.
MARKET_SUM = (0.9, 1.3)
MAX_PRICE = 1_000_000
MAX_LINE = 500
OTHER_SIDE = {"home": "away", "away": "home"}


def moneyline(home: Record, away: Record) -> Lines:
    return _market(home_moneyline=home, away_moneyline=away)


def result(league: League, home: Record, away: Record, draw: Record) -> Lines:
    """The league's usual moneyline. One with the other number of outcomes is another bet."""
    if league.draw_is_priced:
        return _market(home_moneyline=home, away_moneyline=away, draw_moneyline=draw)
    return moneyline(home, away) if draw in NOT_OFFERED else {}


def spread(home_line: Record, home_price: Record = None, away_price: Record = None) -> Lines:
    line = _line("home_spread", 0.0 if home_line in ("PK", "EVEN") else home_line)
    return line and line | _market(home_spread_price=home_price, away_spread_price=away_price)


def total(points: Record, over: Record = None, under: Record = None) -> Lines:
    line = {} if points in NOT_OFFERED else _line("total_line", str(points).lstrip("o"))
    return line and line | _market(over_price=over, under_price=under)


def opening(lines: Lines) -> Lines:
    return {f"{name}_open": value for name, value in lines.items()}


def for_other_side(lines: Lines) -> Lines:
    """The same prices, with the other team called the host."""
    turned = {}
    for name, value in lines.items():
        side, _, rest = name.partition("_")
        if name.removesuffix("_open") == "home_spread":
            turned[name] = 0.0 - value
        else:
            turned[f"{OTHER_SIDE.get(side, side)}_{rest}"] = value
    return turned


def quoted(listing: Listing, book: str, lines: Lines) -> list[Quote]:
    """A quote, if there are any lines. A pre-game price read after the start is dated at the start."""
    day_end = datetime.datetime.combine(listing.date, datetime.time.max, EASTERN).astimezone(datetime.UTC)
    seen_at = min(listing.seen_at, listing.start_time or day_end)
    return [Quote(listing.origin, listing.id, listing.date, book, seen_at, lines)] if lines else []


def _line(name: str, value: Record) -> Lines:
    if value in NO_LINE:
        return {}
    if not abs(float(value)) <= MAX_LINE:
        raise ValueError(f"{value!r} is not a line")
    return {name: float(value) + 0.0}  # never -0.0


def _market(**outcomes: Record) -> Lines:
    if any(price in NOT_OFFERED for price in outcomes.values()):
        return {}
    prices = {name: _american(price) for name, price in outcomes.items()}
    return prices if MARKET_SUM[0] <= sum(map(implied_chance, prices.values())) <= MARKET_SUM[1] else {}


def _american(value: Record) -> float:
    price = 100.0 if value == "EVEN" else float(value)
    if not 100 <= abs(price) <= MAX_PRICE:
        raise ValueError(f"{value!r} is not an American price")
    return price
