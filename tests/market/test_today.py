"""One board for several leagues, and recording its bets."""

import datetime

import pytest

import priorline
from priorline.core.clock import today
from priorline.core.league import get_league
from priorline.store.games import open_store
from priorline.store.records import Listing, Quote

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")

BOOKS = {"north": (-150, 130), "south": (-150, 130), "east": (-175, 155)}


def store(league, home, away, minutes):
    """A result, and a game of today that starts in so many minutes, with prices ten minutes old."""
    now, day = datetime.datetime.now(datetime.UTC), today(get_league(league))
    start, season = now + datetime.timedelta(minutes=minutes), day.year
    game = Listing("league", "next", now, season, day, "regular", home, away, "scheduled", start)
    result = {"state": "final", "start_time": None, "home_score": 24, "away_score": 20}
    earlier = game._replace(id="last", date=day - datetime.timedelta(1), **result)
    seen_at = now - datetime.timedelta(minutes=10)
    quotes = [
        Quote("league", "next", day, book, seen_at, {"home_moneyline": high, "away_moneyline": low})
        for book, (high, low) in BOOKS.items()
    ]
    with open_store(league) as games:
        games.save([earlier, game], quotes)


@pytest.fixture(autouse=True)
def _two_leagues():
    store("nfl", "KC", "BUF", 50)
    store("nba", "BOS", "DEN", 20)


def test_the_board_is_in_order_of_start_and_under_one_cap():
    board = priorline.today("nfl", "nba", offline=True, bankroll=1000, day_cap=0.004)
    assert board.select("league", "bet", "verdict").rows() == [
        ("nba", "Nuggets", "bet"),
        ("nfl", "Bills", "bet"),
    ]
    assert board["stake"].sum() == pytest.approx(4)
    assert board["age_minutes"].to_list() == pytest.approx([10, 10], abs=2)
    assert board["reason"][0].startswith("east pays +155; the books together make it +14")
    assert board["other_prices"][0] == "north +130, south +130"
    several = priorline.bets(["nfl", "nba"], offline=True, bankroll=1000, day_cap=0.004)
    assert several.sort("league")["stake"].to_list() == pytest.approx(board["stake"].to_list(), rel=1e-3)


def test_a_game_that_has_started_is_listed_with_no_bet():
    store("nba", "BOS", "DEN", -5)
    assert priorline.today("nba", offline=True).select("verdict", "stake").rows() == [("started", 0)]


def test_an_advised_bet_is_recorded_once_by_its_number(run):
    assert "No bets have been advised" in run("take", 1).err
    run("today", "nfl", "nba", "--offline")
    assert "Give --stake" in run("take", 2).err
    run("settings", "--bankroll", 1000, "--prices", "decimal")
    shown = run("today", "nfl", "nba", "--offline").out
    assert "2 games and 2 bets" in shown
    assert "east pays 2.55" in shown
    stake = priorline.today("nfl", "nba", offline=True)["stake"][1]
    assert "ran from 1 to 2" in run("take", 3).err
    assert not run("take", 2).failed
    assert "already recorded" in run("take", 2).err
    assert not run("take", 1, "--price", "+150", "--stake", 7).failed
    assert priorline.Ledger(offline=True).list().select(
        "league", "side", "price", "stake", "book"
    ).rows() == [
        ("nfl", "away", 155, pytest.approx(stake, abs=0.011), "east"),
        ("nba", "away", 150, 7, "east"),
    ]
    assert run("today", "nfl", "nba", "--offline").out.count("in your ledger") == 2


def test_a_forecast_has_the_boards_chance():
    blend = priorline.fit("nba", offline=True).forecast()["p_blend"].item()
    assert blend == pytest.approx(priorline.today("nba", offline=True)["p_home"].item(), abs=1e-6)


def test_the_board_is_written_as_a_page(run, tmp_path):
    assert not run("today", "nfl", "nba", "--offline", "--output", tmp_path / "today.html").failed
    assert "east pays +155" in (tmp_path / "today.html").read_text("utf-8")
