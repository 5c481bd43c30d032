"""The prices in an event of ESPN's scoreboard, and what its odds of past games share with them."""

from priorline.core.league import League
from priorline.core.names import fold
from priorline.sources import prices
from priorline.sources.replies import Record
from priorline.store.records import Listing, Quote

BOOKS = {
    "40": "draftkings",
    "100": "draftkings",
    "58": "espnbet",
    "47": "betmgm",
    **dict.fromkeys(("45", "52", "57"), "caesars"),
}


def event_quotes(league: League, event: Record, listing: Listing) -> list[Quote]:
    offers = (event["competitions"][0].get("odds") or ()) if listing.state == "scheduled" else ()
    return [
        quote
        for offer in offers
        if offer and not is_live(offer["provider"])
        for quote in prices.quoted(
            listing,
            book_of(offer["provider"]),
            _latest(league, offer) | prices.opening(_lines(league, offer, "open")),
        )
    ]


def book_of(provider: Record) -> str:
    return BOOKS.get(str(provider["id"])) or fold(provider["name"])


def is_live(provider: Record) -> bool:
    """Whether this is a book's feed of prices during the game."""
    return "live" in provider["name"].lower()


def nested(record: Record, *keys: str) -> Record:
    """The value down this path of keys, or None where the path ends early."""
    for key in keys:
        record = (record or {}).get(key)
    return record


def _latest(league: League, offer: Record) -> prices.Lines:
    """Older replies have a spread and a total as bare numbers, with no prices."""
    bare_spread = {} if offer.get("pointSpread") else prices.spread(offer.get("spread"))
    bare_total = {} if offer.get("total") else prices.total(offer.get("overUnder"))
    return bare_spread | bare_total | _lines(league, offer, "close")


def _lines(league: League, offer: Record, when: str) -> prices.Lines:
    def value(market: str, side: str, name: str = "odds") -> Record:
        return nested(offer, market, side, when, name)

    return (
        prices.result(league, *(value("moneyline", side) for side in ("home", "away", "draw")))
        | prices.spread(
            value("pointSpread", "home", "line"), value("pointSpread", "home"), value("pointSpread", "away")
        )
        | prices.total(value("total", "over", "line"), value("total", "over"), value("total", "under"))
    )
