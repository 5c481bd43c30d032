"""Every case, damaged at random, and saved again as spreadsheets in other countries save it."""

import contextlib
import csv
import datetime
import io
import os
import random
import re
import time
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from polars.testing import assert_frame_equal

from priorline.errors import PriorlineError
from priorline.readers.read import read_games, read_quotes
from priorline.readers.validate import is_valid

pytestmark = pytest.mark.filterwarnings("ignore::priorline.errors.PriorlineWarning")

CASES = sorted((Path(__file__).parent / "cases").glob("*.csv"))
REFUSED = ("level_shootout", "season_wrong_line", "odds_excel_seen_at", "odds_row_per_outcome")
READABLE = [path for path in CASES if path.stem not in REFUSED]
SCHEDULE = read_games(CASES[0].with_name("odds_games.csv"))
ISO_DATE = r"\d{4}-\d\d-\d\d"
FUZZ_RUNS = int(os.environ.get("PRIORLINE_FUZZ_RUNS", "6"))  # for each case
AWKWARD = (
    *("", " ", "0", "-1", "1e400", "nan", "9" * 30, "0001-01-01", "9999-12-31", "31/02", "24:00", "7 PM XX"),
    *("{x}", "²", "^a$", "*", "@", "W", "1-1", "6-0 6-0", "PPD", "Over", "2,5", "TRUE", "home", "date"),
)


def rows_of(path):
    return list(csv.reader(path.read_text("utf-8").splitlines()))


def written(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def as_workbook(rows, path):
    with xlsxwriter.Workbook(path, {"strings_to_numbers": True, "default_date_format": "dd/mm/yyyy"}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "Our results")
        for number, row in enumerate(rows, 2):
            typed = (
                datetime.date.fromisoformat(cell) if re.fullmatch(ISO_DATE, cell) else cell for cell in row
            )
            sheet.write_row(number, 1, list(typed))
    return path


def in_german(rows):
    def localised(cell):
        if re.fullmatch(ISO_DATE, cell):
            return f"{datetime.date.fromisoformat(cell):%d. %b %Y}".replace("Oct", "Okt").replace(
                "Dec", "Dez"
            )
        return (
            cell.replace(".", ",") if re.fullmatch(r"-?\d+\.\d+", cell) else {"TRUE": "WAHR"}.get(cell, cell)
        )

    return written([[localised(cell) for cell in row] for row in rows], delimiter=";").encode("utf-8-sig")


@pytest.mark.parametrize("path", READABLE, ids=lambda path: path.stem)
def test_a_case_saved_again_gives_the_same_games(path, tmp_path):
    rows, expected = rows_of(path), read_games(path, year=2019)
    for source in (
        as_workbook(rows, tmp_path / "games.xlsx"),
        in_german(rows),
        written(rows, delimiter="\t", quoting=csv.QUOTE_ALL).encode("utf-16"),
        pl.read_csv(path, try_parse_dates=path.stem != "utc_without_offset"),
        pd.read_csv(path),
    ):
        assert_frame_equal(read_games(source, year=2019), expected)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="The zone cannot be set here")
@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Australia/Sydney"])
def test_the_computers_zone_changes_no_date_or_stated_time(zone, monkeypatch):
    names = ("time_et", "utc_without_offset", "odds_date_is_snapshot", "row_for_each_team")
    paths = [path for path in CASES if path.stem in names]
    expected = [read_games(path) for path in paths]
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", zone)
            time.tzset()
            for path, games in zip(paths, expected, strict=True):
                assert_frame_equal(read_games(path), games)
    finally:
        time.tzset()


def damaged(rows, draw):
    rows = [list(row) for row in rows]
    for _ in range(draw.randint(1, 3)):
        row, column = draw.choice(rows), draw.randrange(len(rows[0]))
        match draw.randrange(7):
            case 0 if len(rows[0]) > 1:
                rows = [each[:column] + each[column + 1 :] for each in rows]
            case 1:
                cell = draw.choice(AWKWARD)
                rows[1:] = [[*each[:column], cell, *each[column + 1 :]] for each in rows[1:]]
            case 2:
                rows = [*rows[: draw.randint(1, len(rows))], list(row)]
            case 3:
                rows[0][column] = draw.choice(rows_of(draw.choice(CASES))[0])
            case 4:
                row[column] = draw.choice(draw.choice(rows))
            case _:
                row[column] = draw.choice(AWKWARD)
    return written(rows).encode()


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_a_damaged_case_gives_a_sound_result_or_our_own_error(path):
    for run in range(FUZZ_RUNS):
        data = damaged(rows_of(path), random.Random(f"{path.stem} {run}"))
        with contextlib.suppress(PriorlineError):
            assert is_valid(read_games(data, year=2019)), data
        if path.stem.startswith(("odds", "two_rows")):
            with contextlib.suppress(PriorlineError):
                assert read_quotes(SCHEDULE, data)["date"].is_in(SCHEDULE["date"].implode()).all(), data
