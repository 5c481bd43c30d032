"""Kalshi's prices reach the right game, and only while they can be had."""

import datetime
import gzip
import json

import pytest
from feeds.made_up import DAY, HOUR, MINUTE, NOW, TODAY
from sources.mirror import cut_off, status
from sources.stored import sync, table

from priorline.core.league import get_league
from priorline.odds.prices import implied_chance
from priorline.sources import kalshi
from priorline.sources.http import Client
from priorline.store.records import Listing

TONIGHT = NOW + 7 * HOUR  # 19:00 in New York


def market(event, side, bid, ask, **more):
    prices = {"yes_bid_dollars": f"{bid:.4f}", "yes_ask_dollars": f"{ask:.4f}", "status": "active"}
    return {"event_ticker": event, "ticker": f"{event}-{side}", "yes_sub_title": side} | prices | more


def pair(event, home, away, bid=0.59, ask=0.6):
    return [market(event, away, 0.4, 0.41), market(event, home, bid, ask)]


def game(home, away, start=TONIGHT, date=TODAY, **more):
    return Listing("espn", "1", NOW, date.year, date, "regular", home, away, "scheduled", start, **more)


@pytest.fixture
def read(mirror):
    def read(league, games, markets):
        mirror.serve("/markets?", markets if callable(markets) else {"markets": markets, "cursor": ""})
        with Client() as client:
            return kalshi.coming_games(get_league(league), games).fetch(client)

    return read


@pytest.mark.parametrize(
    ("series", "fee"), [({"series": {"fee_multiplier": 0.5}}, 0.035), (status(500), 0.07)]
)
def test_each_side_is_priced_at_its_ask_with_the_fee_beside_it(read, mirror, series, fee):
    mirror.serve("/series/KXNBAGAME", series)
    (quote,) = read("nba", [game("GSW", "NYK")], pair("KXNBAGAME-26APR10NYKGSW", "GSW", "NYK")).quotes
    assert quote.lines == pytest.approx({"home_moneyline": -150, "away_moneyline": 100 * 59 / 41})
    assert (quote.book, quote.fee) == ("kalshi", fee)


@pytest.mark.parametrize(
    ("bid", "ask", "quoted"), [(0.56, 0.6, 1), (0.55, 0.6, 0), (0, 0.01, 0), (0.99, 1, 0), (0.2, 0.21, 0)]
)
def test_a_wide_or_one_sided_market_is_skipped(read, bid, ask, quoted):
    markets = pair("KXNBAGAME-26APR10NYKGSW", "GSW", "NYK", bid, ask)
    assert len(read("nba", [game("GSW", "NYK")], markets).quotes) == quoted


@pytest.mark.parametrize(
    "other",
    [
        game("GSW", "NYK", NOW - MINUTE),
        game("GSW", "NYK", None),
        game("GSW", "BOS"),
        game("GSW", "NYK", TONIGHT + DAY, TODAY + DAY),
    ],
)
def test_no_price_goes_to_a_game_that_may_have_begun_or_is_another(read, other):
    assert read("nba", [other], pair("KXNBAGAME-26APR10NYKGSW", "GSW", "NYK")).quotes == []


def test_a_doubleheader_is_told_apart_by_its_times(read):
    second = game("BOS", "NYY", game_number=2)
    in_play = pair("KXMLBGAME-26APR101135NYYBOS", "BOS", "NYY")
    tonight = pair("KXMLBGAME-26APR101905NYYBOS", "BOS", "NYY")
    page = read("mlb", [second], in_play + tonight)
    assert [(one.id, one.game_number) for one in page.listings] == [("KXMLBGAME-26APR101905NYYBOS", 2)]
    assert read("mlb", [second], pair("KXMLBGAME-26APR10NYYBOS", "BOS", "NYY")).quotes == []


def test_soccer_needs_its_draw(read):
    event, games = "KXEPLGAME-26APR10ARSCHE", [game("Arsenal FC", "Chelsea FC")]
    sides = [
        market(event, "ARS", 0.49, 0.5, yes_sub_title="Arsenal"),
        market(event, "CHE", 0.47, 0.48, yes_sub_title="Chelsea"),
    ]
    assert read("epl", games, sides).quotes == []
    (quote,) = read("epl", games, [*sides, market(event, "TIE", 0.04, 0.05)]).quotes
    assert quote.lines["draw_moneyline"] == pytest.approx(1900)


def test_a_game_split_over_two_pages(read):
    away, home = pair("KXNBAGAME-26APR10NYKGSW", "GSW", "NYK")

    def pages(request):
        last = "cursor=next" in request.path
        request.answer({"markets": [home if last else away], "cursor": "" if last else "next"})

    assert len(read("nba", [game("GSW", "NYK")], pages).quotes) == 1


def test_a_sync_stores_the_prices_and_withdraws_them_only_on_a_good_reply(world, mirror, time):
    nba = world("nba")
    tonight = next(one for one in nba.games if one.state == "scheduled")
    markets = pair("KXNBAGAME-26APR10X", tonight.home, tonight.away)
    endless_pages = {"markets": markets, "cursor": "more"}
    faults = (status(500), cut_off, b"<html>", {"markets": [1]}, endless_pages)
    for reply in ({"markets": markets}, status(404), *faults):
        mirror.serve("/markets?", reply)
        assert ("kalshi" in sync("nba").lower()) == (reply in faults)
        quotes = table("nba", "quotes").filter(book="kalshi")
        assert quotes.select("home", "fee", "seen_at", "withdrawn_at").rows() == [
            (tonight.home, 0.07, NOW, None)
        ]
        time.now += MINUTE
    assert table("nba").filter(date=tonight.day, home=tonight.home)["away_moneyline"].item() == 130
    mirror.serve("/markets?", {"markets": []})
    sync("nba")
    assert table("nba", "quotes").filter(book="kalshi")["withdrawn_at"].to_list() == [time.now]


def test_recorded_markets(read, shared, time):
    files = shared / "replies" / "kalshi"
    time.now = datetime.datetime(2026, 3, 16, tzinfo=datetime.UTC)
    july = {"start": None, "date": datetime.date(2026, 7, 9)}
    markets = json.loads((files / "wnba_markets_20260709.json").read_bytes())["markets"]
    (quote,) = read("wnba", [game("PHX", "IND", **july), game("POR", "LV", **july)], markets).quotes
    assert quote.lines == pytest.approx({"home_moneyline": 100 * 59 / 41, "away_moneyline": -150})

    markets = json.loads(
        gzip.decompress((files / "mbb_games_202603_events_and_markets.json.gz").read_bytes())
    )
    traded = game("Virginia", "Wright State", None, datetime.date(2026, 3, 20))
    wide = game("Utah Valley", "George Washington", None, datetime.date(2026, 3, 18))
    page = read("ncaam", [traded, wide], markets["markets"])
    assert ([one.home for one in page.listings], page.faults) == (["Virginia"], [])


def test_a_recorded_nfl_market(read, shared, time):
    """Only Detroit's side was recorded. Chicago's is its mirror image."""
    time.now = datetime.datetime(2026, 11, 20, tzinfo=datetime.UTC)
    lions = json.loads((shared / "replies/kalshi/market_nfl_20261126.json").read_bytes())["market"]
    bid, ask = float(lions["yes_bid_dollars"]), float(lions["yes_ask_dollars"])
    bears = market(lions["event_ticker"], "CHI", round(1 - ask, 2), round(1 - bid, 2))
    thanksgiving = game("DET", "CHI", start=None, date=datetime.date(2026, 11, 26))
    (quote,) = read("nfl", [thanksgiving], [lions, bears]).quotes
    assert implied_chance(quote.lines["home_moneyline"]) == pytest.approx(ask)
