import datetime
import random
import subprocess
import sys
import time

import polars as pl
import pytest

from priorline import Ledger, PriorlineError, PriorlineWarning

HEADER = "date,home,away,home_score,away_score,home_moneyline,away_moneyline,"
HEADER += "home_spread,home_spread_price,away_spread_price\n"
GAMES = """\
2025-09-07,KC,BUF,27,24,-150,130,-3,-110,-110
2025-09-07,DAL,GB,20,20,,,,,
2025-09-14,BUF,DAL,,,,,,,
2025-09-28,GB,KC,10,31,,,,,
"""


@pytest.fixture
def games(tmp_path):
    path = tmp_path / "games.csv"
    path.write_text(HEADER + GAMES)
    return path


def add(games, side="KC", **terms):
    terms = {"date": "2025-09-07", "price": -110, "stake": 110, "league": "nfl"} | terms
    return Ledger().add(games, side=side, **terms).row(0, named=True)


@pytest.mark.parametrize(
    ("side", "terms", "result", "profit"),
    [
        ("Chiefs", {}, "won", 100),
        ("away", {"home": "KC"}, "lost", -110),
        ("KC", {"line": -3}, "push", 0),
        ("KC", {"line": -3.5}, "lost", -110),
        ("BUF", {"line": 3.5, "price": "3/2"}, "won", 165),
        ("over", {"line": 50.5, "away": "BUF", "price": "1.5"}, "won", 55),
        ("under", {"line": 50.5, "away": "BUF"}, "lost", -110),
        ("under", {"line": 51, "away": "BUF"}, "push", 0),
        ("GB", {}, "push", 0),
        ("GB", {"market": "moneyline_3way"}, "lost", -110),
        ("draw", {"home": "DAL", "price": 4000}, "won", 4400),
        ("KC", {"price": "50c", "fee": 0.07, "stake": 51.75}, "won", 48.25),
        ("BUF", {"date": "2025-09-14"}, "void", 0),
    ],
)
def test_bets_are_settled_from_the_score(games, side, terms, result, profit):
    bet = add(games, side, **terms)
    assert (bet["result"], bet["profit"]) == (result, pytest.approx(profit))


def test_closing_line_value_needs_the_same_line(games):
    fair = (150 / 250 + 1 - 100 / 230) / 2
    assert add(games, price=-120)["clv"] == pytest.approx(fair * 220 / 120 - 1)
    assert add(games, "BUF", line=3, price=105)["clv"] == pytest.approx(0.025)
    moved = add(games, "BUF", line=4.5)
    assert (moved["clv"], moved["closing_line"]) == (None, 3)


@pytest.mark.filterwarnings("ignore:Check the date")
def test_an_open_bet_settles_when_its_result_arrives_and_follows_a_correction(games):
    day = datetime.date.today() + datetime.timedelta(3)
    games.write_text(f"{HEADER}{GAMES}{day},GB,BUF,,,,,,,\n")
    assert (add(games, "BUF", date=None)["date"], Ledger().list()["result"].item()) == (day, "open")
    for moved, score, result in ((0, "3,7", "won"), (1, "7,3", "lost")):
        games.write_text(f"{HEADER}{GAMES}{day + datetime.timedelta(moved)},GB,BUF,{score},,,,,\n")
        assert Ledger().list()["result"].item() == result


def test_a_postponed_baseball_game_is_void_and_a_doubleheader_needs_its_number(tmp_path):
    games = tmp_path / "mlb.csv"
    header = "date,game_number,home,away,home_score,away_score\n2025-06-01,1,NYY,BOS,1,0\n"
    games.write_text(header + "2025-06-02,1,NYY,BOS,,\n")
    add(games, "NYY", date="2025-06-02", league="mlb")
    games.write_text(header + "2025-06-03,1,NYY,BOS,5,0\n2025-06-03,2,NYY,BOS,0,5\n2025-06-05,1,NYY,TB,1,0\n")
    with pytest.raises(PriorlineError, match="--game-number"):
        add(games, "NYY", date="2025-06-03", league="mlb")
    add(games, "NYY", date="2025-06-03", game_number=2, league="mlb")
    assert Ledger().list()["result"].to_list() == ["void", "lost"]


@pytest.mark.parametrize("rematch", ["2025-10-04,GB,KC,,,,,,,\n", ""])
def test_a_rematch_is_not_settled_by_last_weeks_game(games, rematch):
    games.write_text(f"{HEADER}{GAMES}2025-10-04,GB,KC,,,,,,,\n")
    add(games, date="2025-10-04")
    games.write_text(HEADER + GAMES + rematch)
    assert Ledger().list()["result"].item() == "open"


def test_results_outlive_their_file_and_a_moved_file_can_be_named(games):
    games.write_text(HEADER + GAMES.replace("10,31", ","))
    add(games)
    add(games, date="2025-09-28")
    moved = games.rename(games.with_name("moved.csv"))
    moved.write_text(HEADER + GAMES)
    with pytest.warns(PriorlineWarning, match="Cannot settle"):
        assert Ledger().list()["result"].to_list() == ["won", "open"]
    assert Ledger().list(moved, league="nfl")["result"].to_list() == ["won", "won"]


def test_a_settled_bet_stays_settled_when_its_game_leaves_the_file(games):
    add(games)
    games.write_text(HEADER + GAMES.partition("\n")[2])
    assert Ledger().list()["result"].item() == "won"


def test_bets_can_be_corrected_ruled_on_and_removed(games):
    ledger, id = Ledger(), add(games, line=-3.5)["id"]
    assert ledger.edit(id, line=-2.5, stake=55)["profit"].item() == pytest.approx(50)
    ledger.edit(id, result="void")
    assert ledger.list().select("result", "profit").row(0) == ("void", 0)
    assert ledger.edit(id, result="auto")["result"].item() == "won"
    ledger.remove(id)
    assert add(games)["id"] == id + 1
    with pytest.raises(PriorlineError, match=f"no bet {id}"):
        ledger.edit(id, stake=1)


@pytest.mark.parametrize(
    ("side", "terms", "cause"),
    [
        ("KC", {"price": -50}, "-50"),
        ("KC", {"stake": -5}, "stake"),
        ("KC", {"date": "2025-09-08"}, "nearest is BUF at KC on 2025-09-07"),
        ("KC", {"date": None}, "No coming game"),
        ("Chefs", {}, "Kansas City"),
        ("over", {"line": 40}, "which game"),
        ("over", {"home": "KC"}, "--line"),
        ("KC", {"market": "total", "line": 40}, "no side"),
        ("KC", {"market": "moneyline", "line": 3}, "no line"),
        ("KC", {"line": -0.25}, "quarter"),
    ],
)
def test_a_bet_that_makes_no_sense_is_not_recorded(games, side, terms, cause):
    with pytest.raises(PriorlineError, match=cause):
        add(games, side, **terms)
    assert Ledger().list().is_empty()


def test_the_commands_record_export_and_add_up(run, games):
    assert "empty" in run("ledger", "list").out
    assert run("ledger", "summary", "--format", "csv").frame["bets"].to_list() == [0]
    for side, date in (("KC", "2025-09-07"), ("GB", "2025-09-28"), ("DAL", "2025-09-14")):
        bet = ("--side", side, "--date", date, "--price", "-200", "--stake", 100, "--note", "=1+1")
        assert "Recorded" in run("ledger", "add", games, "--league", "nfl", *bet).out
    exported = run("ledger", "list", "--format", "csv").frame
    assert exported.select("result", "profit").rows() == [("won", 50), ("lost", -100), ("void", 0)]
    assert exported["note"][0] == "'=1+1"
    run("ledger", "edit", 2, "--stake", 25)
    total = run("ledger", "summary", "--format", "csv").frame.row(-1, named=True)
    assert (total["staked"], total["profit"], total["roi"]) == (125, 25, 0.2)
    assert "Removed" in run("ledger", "remove", 1).out


WRITER = """
import datetime
import polars as pl
from priorline.store.ledger import insert_bet, update_bets

bet = pl.DataFrame([dict(
    recorded_at=datetime.datetime.now(datetime.UTC), date=datetime.date.today(), home="A", away="B",
    game_number=1, market="moneyline", side="home", price=100.0, stake=1.0, note="x" * 20_000,
)])
while True:
    id = insert_bet(bet)
    print(id, flush=True)
    update_bets(pl.DataFrame({"id": range(id + 1), "book": str(id)}))
"""


def test_a_crash_while_writing_loses_no_entry():
    pause, confirmed = random.Random(0), set()
    for _ in range(5):
        with subprocess.Popen([sys.executable, "-c", WRITER], stdout=subprocess.PIPE) as writer:
            confirmed.add(int(writer.stdout.readline()))
            time.sleep(pause.uniform(0, 0.1))
            writer.kill()
            confirmed |= set(map(int, writer.stdout))
        kept = Ledger().list()
        assert confirmed <= set(kept["id"])
        assert kept.select(pl.col("book").drop_nulls().n_unique()).item() <= 1  # no update was left half done
