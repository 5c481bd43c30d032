"""`bets` on a stored league, at the present moment."""

import datetime

import pytest

import priorline
from priorline.api.frozen import frozen_forecasts
from priorline.store.games import open_store
from priorline.store.records import Listing, Quote, local_day

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")


def store(starts_in, **books):
    """A season so far, and one more game. Each book has its prices and their age in hours."""
    now = datetime.datetime.now(datetime.UTC)
    start = now + datetime.timedelta(hours=starts_in)
    game = Listing("league", "next", now, 2026, local_day(start), "regular", "KC", "BUF", "scheduled", start)
    result = {"state": "final", "start_time": None, "home_score": 24, "away_score": 20}
    earlier = game._replace(
        id="last", date=game.date - datetime.timedelta(7), home="KC", away="DEN", **result
    )
    quotes = [
        Quote(
            "league",
            "next",
            game.date,
            book,
            now - datetime.timedelta(hours=age),
            {"home_moneyline": home, "away_moneyline": away},
        )
        for book, (home, away, age) in books.items()
    ]
    with open_store("nfl") as games:
        games.save([earlier, game], quotes)


USUAL = {"north": (-150, 130, 0), "south": (-150, 130, 0)}


def placed():
    return priorline.bets("nfl", offline=True).filter(verdict="bet").select("side", "book", "price").rows()


def test_the_best_stored_price_is_bet_and_the_forecast_is_frozen():
    store(5, **USUAL, east=(-175, 155, 0))
    assert placed() == [("away", "east", 155)]
    assert frozen_forecasts(priorline.load("nfl", offline=True))["away"].to_list() == ["BUF"]


@pytest.mark.parametrize("book", [{"east": (-175, 155, 3)}, {"nflverse": (-175, 155, 0)}])
def test_a_price_that_cannot_be_had_is_not_bet(book):
    store(5, **USUAL, **book)
    assert placed() == []


def test_a_game_under_way_is_neither_bet_nor_frozen():
    store(-0.1, north=(-150, 130, 0.2), south=(-150, 130, 0.2), east=(-175, 155, 0.2))
    assert placed() == []
    assert frozen_forecasts(priorline.load("nfl", offline=True)).is_empty()
