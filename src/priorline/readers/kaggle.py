"""Kaggle's college basketball results, whose teams and dates are numbers in two look-up tables."""

import datetime
from collections.abc import Sequence

import polars as pl

from priorline.errors import warn
from priorline.readers.dates import FIRST_YEAR, LAST_YEAR, dates
from priorline.readers.layouts import GAME_LAYOUTS
from priorline.readers.tables import Table, read_tables
from priorline.readers.values import bounded, counts

SELECTION_SUNDAY = 132  # the last day before the national tournament


def with_lookups(tables: Sequence[Table]) -> list[Table]:
    """The tables of games, with any look-up tables applied to them."""
    games = [table for table in tables if not table.layout.lookup]
    return [_spelled_out(table, tables) if "day_number" in table else table for table in games]


def _lookup(results: Table, tables: Sequence[Table], field: str, name: str) -> Table | None:
    """The look-up table that was passed with the results, or else lies beside them, as WTeams.csv does."""
    given = next((table for table in tables if table.layout.lookup and field in table), None)
    if given or not (path := results.sheet.path):
        return given
    women = (counts(results, "home", 9999) >= 3000).any()
    beside = path.expanduser().with_name(f"{'W' if women else 'M'}{name}.csv")
    return read_tables(beside, GAME_LAYOUTS)[0] if beside.is_file() else None


def _spelled_out(results: Table, tables: Sequence[Table]) -> Table:
    season = bounded(results, "season", FIRST_YEAR + 1, LAST_YEAR - 1, "a year").cast(pl.Int64)
    if seasons := _lookup(results, tables, "day_zero", "Seasons"):
        days = dates(seasons.with_fields(date_mdy=pl.col("day_zero")), "date")
        starts = dict(zip(counts(seasons, "season", LAST_YEAR), days, strict=True))
    else:
        warn(f"{results.sheet.name} has no Seasons table with it, so its dates may be a few days out.")
        starts = {year: datetime.date(year - 1, 11, 1) for year in season.unique().drop_nulls()}
    day_zero = season.replace_strict(starts, default=None, return_dtype=pl.Date)
    results.complain(day_zero.is_null(), ["season"], "The Seasons table does not have it.")
    day = counts(results, "day_number", 366)
    date = (day_zero.cast(pl.Int32) + day).cast(pl.Date)
    cells = results.cells.with_columns(date=date, playoff=day > SELECTION_SUNDAY)
    if teams := _lookup(results, tables, "id", "Teams"):
        names = dict(pl.DataFrame([teams.text("id"), teams.text("name")]).drop_nulls().iter_rows())
        cells = cells.with_columns(pl.col("home", "away").replace(names))
    return results.with_cells(cells)
