"""`bets` on a stored league, at the present moment."""

import datetime
import os
import time

import polars as pl
import pytest

import priorline
from priorline.api.forecast_log import logged_forecasts
from priorline.core.clock import eastern_day
from priorline.store.games import open_store
from priorline.store.records import Listing, Quote

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")


def store(starts_in, **books):
    """A season so far, and one more game. Each book has its prices and their age in hours."""
    now = datetime.datetime.now(datetime.UTC)
    start = now + datetime.timedelta(hours=starts_in)
    game = Listing(
        "league", "next", now, 2026, eastern_day(start), "regular", "KC", "BUF", "scheduled", start
    )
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
    assert logged_forecasts(priorline.load("nfl", offline=True))["away"].to_list() == ["BUF"]


@pytest.mark.parametrize("book", [{"east": (-175, 155, 3)}, {"nflverse": (-175, 155, 0)}])
def test_a_price_that_cannot_be_had_is_not_bet(book):
    store(5, **USUAL, **book)
    assert placed() == []


def test_a_bet_in_the_ledger_is_not_advised_again_until_it_is_void():
    store(5, **USUAL, east=(-175, 155, 0))
    ledger = priorline.Ledger(offline=True)
    id = ledger.add("nfl", side="BUF", line=3, price=-110, stake=10)["id"].item()
    assert priorline.bets("nfl", offline=True, bankroll=1000).select("verdict", "stake").rows() == [
        ("held", 0)
    ]
    assert priorline.bets("nfl", offline=True, ledger=False)["verdict"].to_list() == ["bet"]
    ledger.edit(id, result="void")
    assert placed() == [("away", "east", 155)]


@pytest.mark.parametrize(("staked", "verdict", "stake"), [(97, "bet", 3), (120, "covered", 0)])
def test_the_days_cap_counts_the_ledgers_bets_in_any_league(staked, verdict, stake):
    store(5, **USUAL, east=(-175, 155, 0))
    namesakes = priorline.load("nfl", offline=True).drop("league", "start_time")
    day = namesakes["date"][-1]
    priorline.Ledger().add(namesakes, league="other", side="BUF", date=day, price=-110, stake=staked)
    best = priorline.bets("nfl", offline=True, bankroll=1000, every_side=True).row(0, named=True)
    assert (best["verdict"], best["stake"]) == (verdict, pytest.approx(stake))
    with pytest.warns(priorline.PriorlineWarning, match="Give --bankroll"):
        assert placed() == [("away", "east", 155)]


def test_prices_with_no_time_are_as_old_as_their_file(tmp_path):
    store(5)
    day, odds = priorline.load("nfl", offline=True)["date"][-1], tmp_path / "odds.csv"
    rows = [f"{day},KC,BUF,{prices}" for prices in ("a,-150,130", "b,-150,130", "c,-175,155")]
    odds.write_text("\n".join(["date,home,away,book,home_moneyline,away_moneyline", *rows]))
    assert priorline.bets("nfl", odds=odds, offline=True)["verdict"].to_list() == ["bet"]
    os.utime(odds, (time.time() - 3 * 3600,) * 2)
    with pytest.warns(priorline.PriorlineWarning, match="stale prices"):
        assert priorline.bets("nfl", odds=odds, offline=True).is_empty()


def test_a_game_under_way_is_neither_bet_nor_frozen():
    store(-0.1, north=(-150, 130, 0.2), south=(-150, 130, 0.2), east=(-175, 155, 0.2))
    assert placed() == []
    assert logged_forecasts(priorline.load("nfl", offline=True)).is_empty()


def test_aliases_reach_every_file_and_bets_in_words(run, tmp_path, monkeypatch):
    store(5)
    day, aliases = priorline.load("nfl", offline=True)["date"][-1], {"Mafia": "Bills"}
    odds = pl.DataFrame({"date": day, "home": "KC", "away": "Mafia", "home_ml": -150, "away_ml": 130})
    news = pl.DataFrame({"team": "Mafia", "start": day - datetime.timedelta(2), "points": -3})
    model = priorline.fit("nfl", offline=True, aliases=aliases, lines=odds, adjust=news)
    assert model.snapshot.games["away_moneyline"][-1] == 130
    assert model.snapshot.views.adjustments["team"].to_list() == ["BUF"]
    mine = odds.select("date", "home", "away", p_home=0.3)
    sides = model.bets(odds=odds, against=mine, every_side=True).filter(side="away")
    assert sides["price", "p_model"].row(0) == (130, pytest.approx(0.7, abs=0.01))
    assert model.price("Mafia +3")["bet"].item() == "Bills +3"

    monkeypatch.chdir(tmp_path)
    pl.DataFrame({"date": day, "bet": "Mafia", "price": 130, "stake": 5}).write_csv("history.csv")
    options = ("--league", "nfl", "--aliases", "Mafia=Bills", "--offline", "--format", "csv")
    assert run("ledger", "import", "history.csv", *options).frame["market", "side"].row(0) == (
        "moneyline",
        "away",
    )
    with pytest.raises(priorline.PriorlineError, match="aliases: Unknown team 'Bulls'"):
        priorline.load("nfl", offline=True, aliases={"Mafia": "Bulls"})


@pytest.mark.parametrize("bets", [["Bills"], ["Bills", "Bills +1"]])
def test_a_price_gets_no_stake_beside_a_bet_in_the_ledger(bets):
    store(5, **USUAL)
    model, ledger = priorline.fit("nfl", offline=True), priorline.Ledger(offline=True)
    assert model.price(bets, at=165, bankroll=1000)["stake"][-1] > 3

    namesakes = priorline.load("nfl", offline=True).drop("league", "start_time")
    ledger.add(namesakes, league="other", side="BUF", date=namesakes["date"][-1], price=-110, stake=97)
    assert model.price(bets, at=165, bankroll=1000)["stake"][-1] == pytest.approx(3)

    ledger.add("nfl", "Bills +3", price=-110, stake=1)
    held = model.price(bets, at=165, bankroll=1000)
    assert (held["stake"][-1], "already has a bet" in held.notices[-1]) == (0, True)
    assert model.price(bets, at=165, bankroll=1000, ledger=False)["stake"][-1] > 3


def test_one_books_stale_price_in_a_file_is_named():
    store(5)
    day, now = priorline.load("nfl", offline=True)["date"][-1], datetime.datetime.now(datetime.UTC)
    odds = pl.DataFrame(
        {"book": ["a", "b"], "seen_at": [now, now - datetime.timedelta(hours=3)]}
    ).with_columns(date=day, home=pl.lit("KC"), away=pl.lit("BUF"), home_ml=-150, away_ml=130)
    sides = priorline.bets("nfl", odds=odds, offline=True, every_side=True)
    assert set(sides["book"]) == {"a"}
    assert any("left out (the frame, row 1), as they are over 2 hours old" in it for it in sides.notices)
