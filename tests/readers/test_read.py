import datetime
import gzip
import re

import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from priorline.core.schema import GAMES
from priorline.errors import PriorlineError, PriorlineWarning
from priorline.readers.read import read_games

pytestmark = pytest.mark.filterwarnings("error")

HEADER = "date,home,away,home_score,away_score"
CLEAN = f"""{HEADER},home_moneyline,away_moneyline,home_spread
2024-09-07,Malmö,Ajax,3,1,1.5,2.75,-1.5
2024-09-14,Ajax,Köln,0,2,2.5,1.625,0.5
2024-10-05,Köln,Malmö,,,2.0,2.0,0
"""
SCORES = ("home", "away", "home_score", "away_score")


def redated(pattern):
    def spell(found):
        return datetime.date.fromisoformat(found[0]).strftime(pattern)

    return re.sub(r"\d{4}-\d\d-\d\d", spell, CLEAN).encode()


def test_a_clean_file_gives_the_games_table(save):
    games = read_games(save(CLEAN))
    assert games.schema == GAMES
    assert games.select(*SCORES, "home_moneyline", "away_moneyline", "home_spread").rows() == [
        ("Malmö", "Ajax", 3, 1, -200, 175, -1.5),
        ("Ajax", "Köln", 0, 2, 150, -160, 0.5),
        ("Köln", "Malmö", None, None, 100, 100, 0),
    ]
    defaults = games.select("league", "season", "game_number", "stage", "neutral").unique()
    assert defaults.rows() == [(None, 2024, 1, "regular", False)]


SAVED = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ",").encode(),
    "tabs": CLEAN.replace(",", "\t").encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16": CLEAN.encode("utf-16"),
    "old Mac": CLEAN.replace("\n", "\r").encode(),
    "minus signs": CLEAN.replace(",-", ",\N{MINUS SIGN}").encode(),
    "headings": CLEAN.replace(HEADER, "DATE,Home Team,Visitor,Home Goals,away-score").encode(),
    "spaces": CLEAN.replace(",", " , ").encode(),
    "empty rows": CLEAN.replace("\n", "\n\n,,,,\n").encode(),
    "title": f'Our "league", 2024\n\n{CLEAN}'.encode(),
    "header again": (CLEAN + CLEAN.splitlines()[0]).encode(),
    "scores as floats": CLEAN.replace(",3,1,", ",3.0,1.0,").replace(",,,", ",NA,-,").encode(),
    "day first": redated("%d/%m/%Y"),
    "month first": redated("%m/%d/%y"),
    "named month": redated("%a %d %B %Y"),
    "short month": redated("%d-%b-%y"),
    "quoted date": redated('"%b %d, %Y"'),
    "compact date": redated("%Y%m%d"),
    "date and time": redated("%Y-%m-%dT19:30:00"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_gives_the_same_games(save, way):
    assert_frame_equal(read_games(save(SAVED[way])), read_games(CLEAN.encode()))


def test_other_formats_and_frames_give_the_same_games(save, tmp_path):
    expected = read_games(save(CLEAN))
    frame = pl.read_csv(CLEAN.encode(), try_parse_dates=True)
    frame.write_parquet(tmp_path / "games.parquet")
    frame.write_excel(tmp_path / "games.xlsx", position="B3")
    expected.write_csv(tmp_path / "table.csv")
    sources = [
        *(tmp_path / name for name in ("games.parquet", "games.xlsx", "table.csv")),
        save(gzip.compress(CLEAN.encode()), name="games.csv.gz"),
        frame,
        expected.reverse(),
        expected.to_pandas(),
        pd.read_csv(tmp_path / "games.csv", parse_dates=["date"], index_col="date"),
        [frame[:1], frame[1:]],
    ]
    for source in sources:
        assert_frame_equal(read_games(source), expected)
    assert read_games(expected) is expected


def test_every_sheet_of_games_in_a_workbook_is_read(tmp_path):
    frame = pl.read_csv(CLEAN.encode()).to_pandas()
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"about": ["our league"]}).to_excel(book, sheet_name="Notes")
        frame[:2].to_excel(book, sheet_name="September", index=False)
        frame[2:].to_excel(book, sheet_name="October", index=False)
    with pytest.warns(PriorlineWarning, match="sheet Notes"):
        assert read_games(tmp_path / "book.xlsx").height == 3


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Date,Away,Score,Home,Score", "2024-09-07,B,1,A,3"),
        ("Date,Home,Goals,Goals,Away", "2024-09-07,A,3,1,B"),
        ("Date,Home,Score,Away", "2024-09-07,A,3:1,B"),
        ("Date,Away,Home,Result", "2024-09-07,B,A,1-3"),
        ("Date,Winner,Loser,Winner Score,Loser Score,Site", "2024-09-07,A,B,3,1,H"),
        ("Date,Team,Opponent,Location,PF,PA", "2024-09-07,B,A,@,1,3"),
    ],
)
def test_usual_layouts_put_each_score_with_its_team(save, header, row):
    assert read_games(save(header, row)).select(SCORES).row(0) == ("A", "B", 3, 1)


def test_a_winner_alone_is_one_to_nothing(save):
    named = save("date,home,away,winner", "2024-09-07,A,B,b", "2024-09-08,A,B,draw", "2024-09-09,A,B,")
    assert read_games(named).select(SCORES[2:]).rows() == [(0, 1), (0, 0), (None, None)]
    with pytest.warns(PriorlineWarning, match="neutral"):
        games = read_games(save("date,winner,loser", "2024-09-07,B,A", "2024-09-08,A,B"))
    assert games.select(*SCORES, "neutral").rows() == [("A", "B", 0, 1, True), ("A", "B", 1, 0, True)]


def test_columns_maps_any_other_heading(save):
    path = save("Tag,Links,Rechts,Tore H,Tore G", "01.02.2024,A,B,3,1")
    with pytest.raises(PriorlineError, match=r"no column for .*home.*Tag, Links.*--columns"):
        read_games(path)
    columns = {
        "date_dmy": "tag",
        "home": "Links",
        "away": "Rechts",
        "home_score": "Tore H",
        "away_score": "Tore G",
    }
    assert read_games(path, columns=columns).select("date", *SCORES).row(0) == (
        datetime.date(2024, 2, 1),
        "A",
        "B",
        3,
        1,
    )
    with pytest.raises(PriorlineError, match="no column 'hiem'"):
        read_games(path, columns=columns | {"home": "Hiem"})
    with pytest.raises(PriorlineError, match="priorline's name first"):
        read_games(path, columns={"Links": "home"})


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["", "2024-09-08,A,a,3,2"], "line 4: A plays itself"),
        (["2024-09-08,A,B,3,"], "line 3: .*only one score"),
        (["2024-09-08,A,B,-3,1"], "line 3: home_score is '-3'"),
        (["2024-09-08,A,B,2.5,1"], "line 3: home_score is '2.5'"),
        (["2024-09-08,A,B,inf,1"], "line 3: home_score is 'inf'"),
        (["2024-09-08,A,,2,1"], "line 3: .*team is missing"),
        (["2024-02-30,A,B,2,1"], "line 3: date is '2024-02-30'"),
        ([",A,B,2,1"], "line 3: .*needs a date"),
        (["2024-09-08,A,B,2,1,5"], "line 3: .*more cells"),
        (['2024-09-08,"A,B,2,1', "2024-09-09,A,B,2,1"], "quotation mark"),
        (["01/02/2024,A,B,2,1"], "line 3: .*ambiguous.*01 February 2024 or 02 January 2024"),
        (["13/02/2024,A,B,2,1", "02/14/2024,A,B,2,1"], "not in the order of the other dates"),
        (["24/09/14,A,B,2,1", "24/09/21,A,B,2,1"], "ambiguous"),
        (["2024-01-09,A,B,2,1", "2024-02-09,A,B,2,1", "14/09/2024,A,B,2,1"], "swapped day and month"),
    ],
)
def test_a_fault_is_named_with_its_line(save, rows, message):
    with pytest.raises(PriorlineError, match=message):
        read_games(save(HEADER, "2024-09-07,A,B,3,1", *rows))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (HEADER.encode(), "has no games"),
        (b"<html><table>", "web page"),
        (b"\x00\x81\x02" * 9, "not text"),
        (b"PK\x03\x04 cut short", "Cannot read"),
        (b"PAR1 cut short", "Cannot read"),
        (f"{HEADER},home_score\n2024-09-07,A,B,3,1,4".encode(), "two columns named"),
        (b"date,home,away,tore,gegentore\n2024-09-07,A,B,3,1", "no column for home_score"),
    ],
)
def test_a_file_that_is_no_table_of_games_is_refused(save, content, message):
    with pytest.raises(PriorlineError, match=message):
        read_games(save(content))


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(PriorlineError, match="no file"):
        read_games(tmp_path / "none.csv")
    with pytest.raises(PriorlineError, match="Cannot read"):
        read_games(tmp_path)


def test_a_frame_with_the_right_schema_is_still_checked():
    games = read_games(CLEAN.encode())
    with pytest.raises(PriorlineError, match="row 0: Malmö plays itself"):
        read_games(games.with_columns(away="home"))
    assert read_games(games.with_columns(home_moneyline=1.5, away_moneyline=3.0))["away_moneyline"][0] == 200


@pytest.mark.parametrize("again", ["2024-09-07,A,B,3,1,1", "2024-09-07,B,A,1,3,1"])
def test_a_repeated_game_counts_once(save, again):
    with pytest.warns(PriorlineWarning, match=r"line 3: .*repeats .*line 2"):
        assert read_games(save(f"{HEADER},neutral", "2024-09-07,A,B,3,1,1", again)).height == 1


def test_another_score_is_a_fault_between_files_or_where_teams_meet_once_a_day(save):
    first, second = "2024-09-07,KC,GB,3,1", "2024-09-07,KC,GB,3,2"
    with pytest.raises(
        PriorlineError, match=r"line 3: .*another score: 3-2 here, 3-1 at .*games.csv, line 2"
    ):
        read_games(save(HEADER, first, second), league="nfl")
    with pytest.raises(PriorlineError, match=r"more.csv, line 2: .*another score"):
        read_games([save(HEADER, first), save(HEADER, second, name="more.csv")], league="other")


def test_a_fixture_and_its_result_are_one_game(save):
    fixtures = save(
        "date,home,away,home_spread", "2024-09-07,A,B,-1", "2024-09-14,B,A,2", name="fixtures.csv"
    )
    games = read_games([fixtures, save(HEADER, "2024-09-07,A,B,3,1")])
    assert games.select("home_score", "home_spread").rows() == [(3, -1), (None, 2)]


def test_start_times_tell_a_doubleheader_apart(save):
    games = read_games(save(f"{HEADER},time", "2024-09-07,A,B,3,1,7:05 PM", "2024-09-07,A,B,0,2,1pm"))
    assert games.select("game_number", "home_score").rows() == [(1, 0), (2, 3)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("2024-09-08,A,B,PPD,PPD,", "line 3: .*called off"),
        ("2024-09-08,A,B,1,0,preseason", "line 3: .*exhibition"),
        ("2024-09-08,A,TBD,,,", "line 3: .*team is missing"),
        ("Total,,,3,1,", "line 3: .*does not name its teams"),
    ],
)
def test_a_row_that_is_no_game_is_skipped_with_a_warning(save, row, message):
    with pytest.warns(PriorlineWarning, match=message):
        assert read_games(save(f"{HEADER},stage", "2024-09-07,A,B,3,1,", row)).height == 1


def test_a_future_nil_nil_is_unplayed_and_a_past_one_is_a_draw(save):
    with pytest.warns(PriorlineWarning, match="unplayed"):
        games = read_games(save(HEADER, "2024-09-07,A,B,0,0", "2150-09-07,A,B,0,0"))
    assert games["home_score"].to_list() == [0, None]


def test_a_night_game_stamped_in_utc_keeps_its_local_date(save):
    games = read_games(
        save("start_time,home,away,home_score,away_score", "2024-09-06T00:20:00Z,KC,BAL,27,20"), league="nfl"
    )
    start = datetime.datetime(2024, 9, 6, 0, 20, tzinfo=datetime.UTC)
    assert games.select("date", "start_time").row(0) == (datetime.date(2024, 9, 5), start)
