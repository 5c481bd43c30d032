import contextlib
import datetime
import gzip
import io
import random
import zipfile

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from pyarrow import parquet

from priorline.errors import PriorlineError
from priorline.readers import sheets, unpacking
from priorline.readers.limits import MAX_BYTES, MAX_TEAMS
from priorline.readers.lines import parse_price
from priorline.readers.read import join_lines, read_forecasts, read_games, read_quotes
from priorline.readers.validate import is_valid
from priorline.readers.views import read_views

pytestmark = pytest.mark.filterwarnings("ignore::priorline.errors.PriorlineWarning")

GAMES = """date,home,away,hg,ag,season,stage,neutral,ot,time,game_number,home_ml,away_ml,home_spread
2024-09-08,KC,BUF,20,17,2024,regular,0,OT,13:00,1,-150,130,-3
15/09/2024,GB,KC,,,2024,,,,,,1.5,11/4,PK"""
KNOWN = read_games(GAMES.encode())
READERS = {
    GAMES: read_games,
    "date,winner,loser,site\n2024-09-08,A,B,H": read_games,
    "date,team1,team2,score,status\n2024-09-08,A,B,2-1 OT,final": read_games,
    "date,home,away,home_win\n2024-09-08,A,B,1": read_games,
    "date,home,away,score,winner\n2024-09-08,A,B,2-1,A": read_games,
    "Season,DayNum,WTeamID,WScore,LTeamID,LScore,WLoc\n2020,10,3001,70,3002,60,A": read_games,
    "date,home,away,home_ml,away_ml,fee,seen_at\n2024-09-08,KC,BUF,60c,45c,0.07,2024-09-08": lambda data: (
        read_quotes(KNOWN, data)
    ),
    "date,home,away,game_number,total_line\n2024-09-08,KC,BUF,1,45": lambda data: join_lines(KNOWN, data),
    "date,home,away,p\n2024-09-08,KC,BUF,0.6\n2024-09-15,GB,KC,0.4": lambda data: read_forecasts(KNOWN, data),
    "season,team,mean,games\n2024,KC,0.6,10": lambda data: read_views(KNOWN, priors=data).priors,
    "season,team,line,over,under\n2024,KC,9.5,-110,-110": lambda data: (
        read_views(KNOWN, win_totals=data).win_totals
    ),
    "team,start,end,shift\nKC,2024-09-08,2024-10-08,0.1": lambda data: (
        read_views(KNOWN, adjust=data).adjustments
    ),
}
AWKWARD = [
    "",
    " ",
    "nan",
    "inf",
    "-0",
    "0",
    "1",
    "1e400",
    "1e-400",
    "9" * 30,
    "0001-01-01",
    "9999-12-31",
    "1/0",
    "{x}",
    "²",
    '"',
    "^a$",
    "*",
    "99999",
    "KC",
]
CELLS = st.sampled_from(AWKWARD) | st.text("0123456789+-/.,:;% ce\n", max_size=10) | st.text(max_size=6)


@settings(max_examples=400)
@given(
    st.sampled_from(list(READERS)), st.lists(st.tuples(st.integers(0, 999), CELLS), min_size=1, max_size=3)
)
def test_any_cell_gives_a_sound_result_or_our_own_error(text, changes):
    rows = [line.split(",") for line in text.splitlines()]
    for position, cell in changes:
        row, column = divmod(position, len(rows[0]))
        rows[-1 - row % len(rows)][column] = cell
    with contextlib.suppress(PriorlineError):
        result = READERS[text]("\n".join(map(",".join, rows)).encode())
        assert all(
            result[name].is_finite().all() for name, dtype in result.schema.items() if dtype.is_float()
        )
        assert "league" not in result or is_valid(result)


@given(
    st.sampled_from([b"", b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"\xff\xfe"]),
    st.binary(max_size=200),
)
def test_any_bytes_get_our_own_error(tmp_path_factory, start, rest):
    path = tmp_path_factory.getbasetemp() / "any.bin"
    path.write_bytes(start + rest)
    with pytest.raises(PriorlineError):
        read_games(path)


@settings(max_examples=200)
@given(CELLS)
def test_any_typed_price_is_possible_or_refused(text):
    with contextlib.suppress(PriorlineError):
        assert 100 <= abs(parse_price(text)) < float("inf")


@given(
    st.lists(
        st.dates(datetime.date(1990, 1, 1), datetime.date(2025, 1, 1)), min_size=1, max_size=5, unique=True
    ),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y", "%d %b %Y"]),
)
def test_dates_are_read_rightly_or_called_ambiguous(days, pattern):
    frame = pl.select(date=pl.Series(days), home=pl.lit("A"), away=pl.lit("B"), home_score=1, away_score=0)
    try:
        games = read_games(frame.with_columns(pl.col("date").dt.strftime(pattern)))
    except PriorlineError as error:
        message = str(error)
    else:
        message = "ambiguous"
        assert_frame_equal(games, read_games(frame))
    assert "ambiguous" in message


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(MAX_BYTES + 1)
    with pytest.raises(PriorlineError, match="limit of 400,000,000 bytes"):
        read_games(tmp_path / "huge.csv")


def test_packed_files_are_measured_unpacked(save, tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_BYTES", 100_000)
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 200_000)
    for path in (tmp_path / "bomb.xlsx", save(gzip.compress(b"a" * 200_000), name="bomb.csv.gz")):
        with pytest.raises(PriorlineError, match="limit of 100,000 bytes"):
            read_games(path)


@pytest.mark.parametrize("dictionary", [True, False])
def test_parquet_is_measured_unpacked(tmp_path, monkeypatch, dictionary):
    monkeypatch.setattr(sheets, "MAX_BYTES", 100_000)
    games = pl.DataFrame({"date": "2024-09-08", "home": "A", "away": "B", "hg": 1, "ag": range(200)})
    path, options = tmp_path / "games.parquet", {"use_dictionary": dictionary, "row_group_size": 10}
    parquet.write_table(games.with_columns(game_number=pl.col("ag") + 1).to_arrow(), path, **options)
    assert read_games(path).height == 200
    parquet.write_table(games.with_columns(home=pl.lit("A" * 1000)).to_arrow(), path, **options)
    with pytest.raises(PriorlineError, match="limit of 100,000 bytes"):
        read_games(path)


def test_a_damaged_parquet_file_gets_a_result_or_our_own_error(save):
    KNOWN.select("date", "home", "away", "home_score", "away_score").write_parquet(whole := io.BytesIO())
    draw, refused = random.Random(0), 0
    for _ in range(100):
        data = bytearray(whole.getvalue())
        data[draw.randrange(4, len(data))] = draw.randrange(256)
        try:
            assert is_valid(read_games(save(bytes(data))))
        except PriorlineError:
            refused += 1
    assert 0 < refused < 100


def test_one_far_off_cell_does_not_fill_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "sparse.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "date")
        sheet.write("XFD1048576", 1)
    with pytest.raises(PriorlineError, match=r"limit of .* cells"):
        read_games(tmp_path / "sparse.xlsx")


def test_too_many_rows_or_teams_are_refused(monkeypatch):
    def league(teams):
        number = pl.int_range(1, teams)
        return pl.select(date=datetime.date(2024, 9, 8), home=number, away=0, home_score=1, away_score=0)

    assert read_games(league(MAX_TEAMS)).height == MAX_TEAMS - 1
    with pytest.raises(PriorlineError, match="limit of 2,000 teams"):
        read_games(league(MAX_TEAMS + 1))
    monkeypatch.setattr(sheets, "MAX_ROWS", 10)
    for source in (league(12), league(12).write_csv().encode(), b"date,home,away" + b"\r" * 99):
        with pytest.raises(PriorlineError, match="limit of 10 rows"):
            read_games(source)
