import datetime
import random
import subprocess
import sys
import time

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
        ("KC", {"price": 100, "fee": 0.07, "stake": 51.75}, "won", 48.25),
        ("KC", {"price": 100, "commission": 0.02}, "won", 107.8),
        ("KC", {"line": -2.75}, "half_won", 50),
        ("KC", {"free": True}, "won", 100),
        ("BUF", {"free": True}, "lost", 0),
        ("BUF", {"date": "2025-09-14"}, "void", 0),
    ],
)
def test_bets_are_settled_from_the_score(games, side, terms, result, profit):
    bet = add(games, side, **terms)
    assert (bet["result"], bet["profit"]) == (result, pytest.approx(profit))


def test_closing_line_value_holds_across_a_moved_line(games):
    fair = (150 / 250 + 1 - 100 / 230) / 2
    assert add(games, price=-120)["clv"] == pytest.approx(fair * 220 / 120 - 1)
    assert add(games, "BUF", line=3, price=105)["clv"] == pytest.approx(0.025)
    moved = add(games, "BUF", line=4.5)
    assert moved["closing_line"] == 3
    assert 0.04 < moved["clv"] < 0.14  # a half-point through 3 alone is worth about 4% in the NFL
    assert add(games, "BUF", line=1.5)["clv"] < -0.1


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
    with pytest.raises(PriorlineError, match="no bet 9999"):
        ledger.remove(int("9" * 44))


@pytest.mark.parametrize(
    ("side", "terms", "cause"),
    [
        ("KC", {"price": -50}, "-50"),
        ("KC", {"stake": -5}, "stake"),
        ("KC", {"date": "2025-09-08"}, "nearest is Bills at Chiefs on 2025-09-07"),
        ("KC", {"date": None}, "No coming game"),
        ("Chefs", {}, "Kansas City"),
        ("over", {"line": 40}, "which game"),
        ("over", {"home": "KC"}, "--line"),
        ("KC", {"market": "total", "line": 40}, "no side"),
        ("KC", {"market": "moneyline", "line": 3}, "no line"),
        ("KC", {"line": -0.3}, "quarter"),
        ("KC", {"price": "52c", "fee": 7}, "0.07"),
        ("KC", {"note": "caf\udce9"}, "not UTF-8"),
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
from priorline.store.ledger import Entry, Leg, insert_entries

now = datetime.datetime.now(datetime.UTC)
legs = (Leg("prop", now.date(), prop="x" * 20_000),) * 3
for count in range(10**9):
    (bet,) = insert_entries([Entry(legs, f"{now} {count}", now, 100.0, 1.0)])
    print(bet.id, flush=True)
"""


def test_a_crash_while_writing_loses_no_entry():
    pause, confirmed = random.Random(0), set()
    for _ in range(2):
        with subprocess.Popen([sys.executable, "-c", WRITER], stdout=subprocess.PIPE) as writer:
            confirmed.add(int(writer.stdout.readline()))
            time.sleep(pause.uniform(0, 0.1))
            writer.kill()
            confirmed |= set(map(int, writer.stdout))
        kept = Ledger().list()
        assert confirmed <= set(kept["id"])
        assert (kept["bet"].str.count_matches(" [+] ") == 2).all()  # no bet lacks a leg


def ticket(games, *bets, **terms):
    terms = {"date": "2025-09-07", "price": 300, "stake": 10, "league": "nfl"} | terms
    return Ledger().add(games, *bets, **terms).row(0, named=True)


@pytest.mark.parametrize(
    ("bets", "terms", "result", "profit"),
    [
        (("Chiefs", "Bills at Chiefs over 50"), {}, "won", 30),
        (("Chiefs", "Packers -1"), {}, "lost", -10),
        (("Chiefs", "Packers @ +100"), {}, "won", 10),
        (("Chiefs", "Packers"), {}, "open", None),
        (("Chiefs -8", "Packers -1"), {"teaser": 6}, "won", 30),
        (("Chiefs -9", "Packers -1"), {"teaser": 6}, "push", 0),
        (("Chiefs",), {"props": ["Two passing touchdowns"]}, "open", None),
        (("Bills",), {"props": ["Two passing touchdowns"]}, "lost", -10),
    ],
)
def test_parlays_and_teasers(games, bets, terms, result, profit):
    bet = ticket(games, *bets, **terms)
    assert (bet["result"], bet["profit"]) == (result, pytest.approx(profit))


def test_the_bettor_settles_props_cash_outs_and_reduced_parlays(games):
    ledger, id = Ledger(), ticket(games, "Chiefs", props=["A safety"])["id"]
    assert ledger.edit(id, leg=2, result="won")["profit"].item() == 30
    assert ledger.edit(id, cash_out=14).select("result", "profit").row(0) == ("cashed_out", pytest.approx(4))
    reduced = ticket(games, "Chiefs", "Packers")
    assert "--payout" in reduced["reason"]
    assert ledger.edit(reduced["id"], payout=17)["profit"].item() == pytest.approx(7)


@pytest.mark.parametrize(("times", "result"), [(("17:05", "23:10"), "lost"), (("20:00", "20:05"), "open")])
def test_a_bet_follows_its_game_into_a_doubleheader(tmp_path, times, result):
    games = tmp_path / "mlb.csv"
    header = "date,game_number,start_time,home,away,home_score,away_score\n2025-06-01,1,,NYY,BOS,1,0\n"
    games.write_text(header + "2025-06-03,1,2025-06-03T23:05Z,NYY,BOS,,\n")
    id = add(games, "NYY", date="2025-06-03", league="mlb")["id"]
    first, second = (f"2025-06-03T{time}Z,NYY,BOS" for time in times)
    games.write_text(f"{header}2025-06-03,1,{first},5,0\n2025-06-03,2,{second},0,5\n")
    assert Ledger().list()["result"].item() == result
    assert Ledger().edit(id, game_number=1)["result"].item() == "won"


@pytest.mark.filterwarnings("ignore")
def test_reversed_sides_and_a_mistyped_year_void_nothing(tmp_path):
    games = tmp_path / "club.csv"
    header = "date,home,away,home_score,away_score,neutral\n2024-11-01,Ann,Cy,3,0,1\n"
    games.write_text(header + "2024-12-05,Ann,Bob,,,1\n")
    add(games, "Ann", date="2024-12-05", league=None)
    for rows, result in (
        ("2024-12-05,Ann,Bob,,,1\n2025-11-08,Cy,Bob,1,0,1\n", "open"),
        ("2024-12-05,Ann,Bob,,,1\n2024-12-12,Cy,Bob,1,0,1\n", "void"),
        ("2024-12-05,Ann,Bob,,,1\n2024-11-12,Cy,Bob,1,0,1\n", "open"),
        ("2024-12-05,Bob,Ann,3,1,1\n2024-12-12,Cy,Ann,3,1,1\n", "lost"),
    ):
        games.write_text(header + rows)
        assert Ledger().list()["result"].item() == result


def test_an_export_comes_back_whole_and_only_once(run, games, tmp_path, monkeypatch):
    ticket(games, "Chiefs -8", "Packers -1", teaser=6, note='=1+1, "é"', book="betfair")
    ticket(games, props=["A safety"], free=True)
    Ledger().edit(ticket(games, "Bills by 1-6")["id"], cash_out=3)
    Ledger().remove(ticket(games, "Bills")["id"])
    ticket(games, "Bills +4.5")
    before, export = Ledger().list(), tmp_path / "export.csv"
    export.write_text(run("ledger", "list", "--format", "csv").out, encoding="utf-8")
    monkeypatch.setenv("PRIORLINE_HOME", str(tmp_path / "another"))
    assert "4 new" in run("ledger", "import", export).out
    assert "0 new" in run("ledger", "import", export).out
    assert Ledger().list().rows(named=True) == before.rows(named=True)
    assert Ledger().list(since="2025-09-08").is_empty()


def test_a_spreadsheet_is_imported_once_and_its_bad_rows_are_named(run, games, tmp_path):
    sheet = tmp_path / "sheet.csv"
    rows = """Date,Pick,Odds,Risk,Result
9/7/2025,Chiefs -2.5,-110,$11.00,
9/7/2025,Chiefs -2.5,-110,$11.00,W
9/28/2025,Chiefs ML,+150,ten,
9/28/2025,Kelce to score,+200,5,L
"""
    sheet.write_text(rows)
    first = run("ledger", "import", sheet, games, "--league", "nfl")
    assert "3 new" in first.out
    assert "line 4: The stake is 'ten'" in first.err
    sheet.write_text(rows.replace("ten", "10"))
    assert "1 new" in run("ledger", "import", sheet, games, "--league", "nfl").out
    assert Ledger().list()["profit"].to_list() == pytest.approx([10, 10, -5, 15])


def test_a_bad_date_or_an_ambiguous_amount_costs_only_its_own_row(games, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text(
        "date;bet;price;stake\n2025-09-07;Chiefs;1,8;1.200,50\n2025-09-07;Bills;2,1;1.200\nTotal;;;2.400,50\n"
    )
    with pytest.warns(PriorlineWarning) as caught:
        added = Ledger().import_file(sheet, games, league="nfl")
    assert added["stake"].to_list() == [1200.5]
    said = " ".join(str(warning.message) for warning in caught)
    assert "line 3: The stake is 1.200, which could be 1200 or 1.2" in said
    assert "line 4" in said


@pytest.mark.parametrize("command", [["remove"], ["edit", "--stake", "5"]])
def test_an_id_too_long_for_the_database_is_unknown(run, command):
    assert "has no bet 999" in run("ledger", command[0], "9" * 44, *command[1:]).err


def test_the_summary_draws_profit_and_closing_line_value(run, games, tmp_path):
    add(games)
    assert not run("ledger", "summary", "--plot", tmp_path / "ledger.svg").failed
    assert "Closing-line value" in (tmp_path / "ledger.svg").read_text("utf-8")


def test_a_bet_is_settled_from_its_file_as_that_was_read(run, tmp_path):
    rows = "date,home,away,home_score,away_score\n2025-09-07,Reds,Blues,1,0\n2025-09-14,Azure,Reds,{}\n"
    (games := tmp_path / "club.csv").write_text(rows.format(","))
    terms = ("--date", "2025-09-14", "--price", "150", "--stake", "10", "--aliases", "Azure=Blues")
    assert not run("ledger", "add", games, "Blues", *terms).failed
    games.write_text(rows.format("2,1"))
    assert Ledger().list()["profit"].to_list() == [15]
