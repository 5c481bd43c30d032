"""ESPN's odds for one past game: the opening and closing prices of its books."""

from functools import partial

from priorline.core.league import League
from priorline.sources import clock, prices
from priorline.sources.espn_odds import book_of, is_live, nested
from priorline.sources.http import Client
from priorline.sources.replies import MALFORMED, Page, Record, Request, cause_of, records_under
from priorline.store.records import Listing

ODDS = (
    "https://sports.core.api.espn.com/v2/sports/{sport}/leagues/{league}/events/{id}/competitions/{id}/odds"
)
FIRST_TIPSTER_ID = 1000  # from here on the providers are forecasters, not books


def closing_lines(league: League, game: Listing) -> Request:
    return Request(f"espn odds {game.id}", game.date, game.date, partial(_fetch, league, game))


def _fetch(league: League, game: Listing, client: Client) -> Page:
    sport, _, competition = league.sources["espn"]["path"].partition("/")
    url = ODDS.format(sport=sport, league=competition, id=game.id)
    page = Page()
    for offer in records_under("items", client.json(url), "ESPN"):
        try:
            provider = offer["provider"]
            book = book_of(provider)
            repeated = any(quote.book == book for quote in page.quotes)
            if not (repeated or is_live(provider) or int(provider["id"]) >= FIRST_TIPSTER_ID):
                # Never "current", which can be a price from during the game.
                page.quotes += prices.quoted(
                    game, book, _lines(league, offer, "close") | prices.opening(_lines(league, offer, "open"))
                )
        except MALFORMED as error:
            page.faults.append(f"ESPN: skipped one book's prices of game {game.id} ({cause_of(error)})")
    page.final = bool(page.quotes) or game.date < clock.today() - clock.SETTLES_AFTER
    return page


def _lines(league: League, offer: Record, when: str) -> prices.Lines:
    def side(name: str, value: str) -> Record:
        return nested(offer, f"{name}TeamOdds", when, value, "american")

    def whole(value: str) -> Record:
        return nested(offer, when, value, "american")

    return (
        prices.result(league, side("home", "moneyLine"), side("away", "moneyLine"), whole("draw"))
        | prices.spread(side("home", "pointSpread"), side("home", "spread"), side("away", "spread"))
        | prices.total(whole("total"), whole("over"), whole("under"))
    )
