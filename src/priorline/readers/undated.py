"""Dates for games that give theirs in parts, without a year, or only as a round."""

import datetime
import re

import polars as pl

from priorline.core.clock import today
from priorline.core.league import League
from priorline.errors import PriorlineError, warn
from priorline.readers.dates import FIRST_YEAR, LAST_YEAR, date_column, date_parts, dates
from priorline.readers.seasons import league_season
from priorline.readers.tables import Table
from priorline.readers.values import seasons

LEAP_YEAR = 2000
OPENING_DAYS = 7  # a game this much earlier in the year than the first row's is still in the same year
_DATE, _SEASON = pl.col("date"), pl.col("season")


def with_full_dates(table: Table, league: League, year: int | None, played: pl.Series | None = None) -> Table:
    """The table with a whole date for each row. `year` is that of the first game."""
    if year is not None and not FIRST_YEAR <= year < LAST_YEAR:
        raise PriorlineError(f"The year is {year}. Give all four digits of the first game's year.")
    if date_column(table) not in table and "month" in table and "day" in table:
        parts = [table.text(field) for field in ("year", "month", "day") if field in table]
        table = table.with_fields(
            date_mdy=pl.concat_str(map(pl.lit, [*parts[-2:], *parts[:-2]]), separator="/")
        )
    column = date_column(table)
    if column not in table:
        return _by_rounds(table, league, year, played)
    sample = table.with_cells(table.cells.head(20)).text(column).drop_nulls()
    yearless = [len(date_parts(cell)) == 2 and "." not in cell[5:6] for cell in sample]
    if (
        sample.len() and sample.str.contains(r"^\s*(0?[1-9]|1\W?[0-2])[0-3]\d(\.0+)?\s*$").all()
    ):  # 1215 is 15 December
        text = table.text(column).str.replace_all(r"\.0+\s*$|\W", "").str.replace(r"\d\d$", "/$0")
        column = "date_mdy"
    elif sum(yearless) > len(yearless) / 2:
        text = table.text(column)
    else:
        return table
    dated = table.with_fields(**{column: text.str.replace(r"(?i)(\s+\d\d?:\d\d.*)?$", f" {LEAP_YEAR}")})
    return table.with_fields(**{column: _with_years(table, dates(dated, "date"), league, year)})


def _stated_years(table: Table, league: League) -> pl.Series:
    field = "season" if "season" in table else "year"
    years = seasons(table.with_fields(season=table.text(field)), league, strict=False)
    return years.set(~years.is_between(FIRST_YEAR, LAST_YEAR - 1), None)


def _with_years(table: Table, days: pl.Series, league: League, year: int | None) -> pl.Series:
    """A day that comes before the first game's in the calendar belongs to the next year."""
    rows = pl.DataFrame({"date": days, "season": _stated_years(table, league)})
    in_order = ((days.cast(pl.Int32).diff() + 183) % 366 - 183).sign().sum() >= 0  # round the year
    first = (_DATE.first() if in_order else _DATE.last()).over("season")
    later = first - pl.duration(days=OPENING_DAYS) > _DATE
    autumn = first.dt.month() > 6
    named = re.search(r"(?<!\d)((?:19|20)\d\d)(\D(?:\d\d){1,2}(?![\d-]))?(?!\d)", table.sheet.label)
    if year:
        start = pl.lit(year)
    elif "year" in table and "season" not in table and rows["season"].count():
        start, later = _SEASON, pl.lit(False)
    elif rows["season"].count():
        start = _SEASON - (autumn & league.named_by_end)
    elif named:
        start = int(named[1]) + (~autumn if named[2] else -(autumn & league.named_by_end).cast(pl.Int64))
        warn(f"{table.sheet.name} has dates without a year, so its name gives that. --year sets another.")
    else:
        raise PriorlineError(
            f"{table.sheet.name} has dates without a year. Give the year of its first game, as in "
            "--year 2024, or put the season in the file's name."
        )
    return rows.select(pl.format("{}-{}", start + later, _DATE.dt.strftime("%m-%d"))).to_series()


def _by_rounds(table: Table, league: League, year: int | None, played: pl.Series | None) -> Table:
    """A week for each round. Numbered rounds go in their order, and named ones follow in the file's."""
    field = next((field for field in ("round", "day") if field in table), "position")
    if field == "position" and ("game_id" in table or "book" in table):
        game = "game_id" if "game_id" in table else pl.struct("home", "away").rle_id()
        table = table.with_fields(first_position=pl.min("position").over(game))
    names = (
        table.text("first_position" if "first_position" in table else field).str.strip_chars().forward_fill()
    )
    table.complain(names.is_null(), [field], "Every game needs a date or a round.")
    order = "the rows" if field == "position" else table.heading(field)
    warn(f"{table.sheet.name} has no dates, so its games get placeholder dates in the order of {order}.")
    now = today(league)
    current = year + league.named_by_end if year else pl.select(league_season(league, pl.lit(now))).item()
    rows = pl.DataFrame({"name": names, "season": _stated_years(table, league).fill_null(current)})
    number = pl.col("name").str.extract(r"^\D{0,8}?(\d{1,7})\D{0,10}$").cast(pl.Int64, strict=False)
    number = pl.when(~pl.col("name").str.contains("(?i)of|last")).then(number)
    first_row = pl.int_range(pl.len()).over("season")
    rows = rows.with_columns(row=first_row).with_columns(
        step=number.fill_null(10**7 + pl.col("row").min().over("season", "name")).rank("dense").over("season")
    )
    step = pl.col("step").cast(pl.Int64)
    spacing = pl.min_horizontal(7, 360 / step.max().over("season"))
    start = pl.date(_SEASON - league.named_by_end, league.new_season_month, 1)
    days = rows.select(start + pl.duration(days=((step - 1) * spacing).cast(pl.Int64))).to_series()
    # A season under way has its last result yesterday, so that the next round is the one to forecast.
    last = days.filter(played).max() if played is not None else None
    if isinstance(last, datetime.date) and (
        last >= now or ((days > last).any() and last.year >= now.year - 1)
    ):
        days += now - last - datetime.timedelta(days=1)
    if (
        not days.is_sorted()
        and pl.DataFrame([days, table.text("home")]).is_duplicated().sum() > len(days) / 2
    ):
        warn(f"{table.sheet.name} goes through its rounds more than once. Seasons need a column.")
    return table.with_fields(date=days, **({} if "season" in table else {"season": rows["season"]}))
