"""What 0.1.0 stored still opens whole.

Version 0.1.0 wrote everything in files/ from made-up games, so none of it is ever edited. The .sql files are
dumps of its databases. games.csv, quotes.csv, bets.csv and columns.txt are what it read back from them.
"""

import gzip
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import priorline
from priorline.core.league import get_league
from priorline.sources.current import current_quotes

FILES = Path(__file__).parent / "files"
DUMPS = {
    "games": gzip.decompress((FILES / "games.sql.gz").read_bytes()).decode(),
    "ledger": (FILES / "ledger.sql").read_text("utf-8"),
    "forecasts": (FILES / "forecasts.sql").read_text("utf-8"),
}
LOOK_BACK = {"as_of": "2025-10-12", "offline": True}

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A home folder as 0.1.0 left it, and the file of games that some of its bets are on."""
    folder = tmp_path / "home"
    folder.mkdir()
    for name, dump in DUMPS.items():
        with closing(sqlite3.connect(folder / f"{name}.sqlite")) as database:
            database.executescript(dump)
    shutil.copy(FILES / "club.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    return folder


def then(name, **rows):
    table = pl.read_csv(FILES / name, try_parse_dates=True, infer_schema_length=None)
    return table.filter(**rows) if rows else table


def assert_holds(now, before):
    """The table of today has the same rows in every column of before."""
    typed = before.cast({name: now.schema[name] for name in before.columns})
    assert_frame_equal(now.select(before.columns), typed, check_row_order=False)


@pytest.mark.parametrize("league", ["nfl", "mlb"])
@pytest.mark.parametrize("merged_again", [False, True])
def test_games_and_quotes(home, league, merged_again):
    if merged_again:
        with closing(sqlite3.connect(home / "games.sqlite")) as database, database:
            database.execute("DELETE FROM merged")
    games = then("games.csv", league=league)
    assert games["home_starter"].count() > 20
    assert_holds(priorline.load(league, offline=True), games)
    quotes = then("quotes.csv", league=league).drop("league")
    assert_holds(current_quotes(get_league(league), offline=True), quotes)


def test_bets_keep_their_terms_and_results():
    before, now = then("bets.csv"), priorline.Ledger(offline=True).list()
    assert set(before["result"]) == {"open", "won", "lost", "push", "void"}
    assert set(before["market"]) == {"moneyline", "moneyline_3way", "spread", "total"}
    # Version 0.1.0 voided a bet on any game that was passed over, which may since be open again.
    doubtful = pl.col("id").is_in([12, 13, 14, 22])
    assert set(now.filter(doubtful)["result"]) <= {"void", "open"}
    assert_holds(now, before.drop("result", "profit", "closing_line", "p_close", "clv"))
    assert_holds(now.filter(~doubtful), before.filter(~doubtful).select("id", "result", "profit"))
    valued = before.drop_nulls("clv").join(now, on="id")
    assert valued["clv_right"].to_list() == pytest.approx(valued["clv"].to_list(), abs=0.01)


def test_a_ruling_can_be_handed_back_to_the_score():
    assert priorline.Ledger(offline=True).edit(6, result="auto")["result"].item() == "lost"


def test_an_open_bet_settles_when_its_result_comes():
    club = Path("club.csv")
    club.write_text(club.read_text("utf-8").replace("Athletic,,,", "Athletic,1,1,"), "utf-8")
    bet = priorline.Ledger(offline=True).list().filter(id=21)
    assert (bet["result"].item(), bet["profit"].item()) == ("won", pytest.approx(4.6))


def test_the_id_of_a_removed_bet_is_not_used_again():
    ledger = priorline.Ledger(offline=True)
    assert ledger.add("club.csv", side="United", date="2025-11-15", price=140, stake=2)["id"].item() == 24


def test_frozen_forecasts_are_scored_and_stay_frozen(home):
    def rows(database):
        query = "SELECT league, date, home, away, game_number, frozen_at, p_home, p_market FROM forecasts"
        return database.execute(query).fetchall()

    with closing(sqlite3.connect(home / "forecasts.sqlite")) as database:
        before = rows(database)
    priorline.write_report("nfl", "nfl.html", offline=True)
    text = re.sub(r"<[^>]+>", " ", Path("nfl.html").read_text("utf-8"))
    assert re.search(r"frozen before each game\s+Oct 12, 2025 to Oct 12, 2025\s+2\s", text)
    with closing(sqlite3.connect(home / "forecasts.sqlite")) as database:
        assert rows(database)[: len(before)] == before
        with pytest.raises(sqlite3.IntegrityError):
            database.execute("DELETE FROM forecasts")


@pytest.mark.parametrize("name", ["parameters.toml", "parameters.csv", "parameters.json"])
def test_parameter_files_give_the_same_expected_scores(name):
    now = priorline.fit("club.csv", params=FILES / name, as_of="2025-11-15").forecast()
    before = then("club_forecast.csv")
    for column, tolerance in {"p_home": 0.03, "margin": 0.05, "total": 0.15}.items():
        assert now[column].to_list() == pytest.approx(before[column].to_list(), abs=tolerance)


def test_a_parameter_file_with_starters_lines_and_key_numbers_is_used():
    def ratings(**options):
        return priorline.fit("nfl", **LOOK_BACK, **options).ratings().sort("team")["rating"]

    with_file = ratings(params=FILES / "nfl_parameters.toml")
    assert with_file.is_finite().all()
    assert not with_file.equals(ratings())


def test_tables_keep_their_columns():
    model = priorline.fit("nfl", **LOOK_BACK)
    tables = {
        "ratings": model.ratings(),
        "starters": model.starters(),
        "forecast": model.forecast(),
        "matchup": model.matchup("KC", "DET"),
        "standings": model.standings(),
        "backtest": priorline.backtest("nfl", first=2024, offline=True),
        "bets": priorline.bets("nfl", every_side=True, **LOOK_BACK),
        "summary": priorline.Ledger(offline=True).summary(),
        "shrink": priorline.shrink("4-1", league="nfl"),
        "simulate": priorline.simulate("club.csv", as_of="2025-11-15", runs=100),
    }
    lines = map(str.split, (FILES / "columns.txt").read_text("utf-8").splitlines())
    lost = [(name, column) for name, *columns in lines for column in columns if column not in tables[name]]
    assert lost == []
