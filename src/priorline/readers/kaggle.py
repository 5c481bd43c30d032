"""Kaggle's college basketball results, whose teams and dates are numbers in two look-up tables."""

import datetime
from collections.abc import Sequence

import polars as pl

from priorline.errors import warn
from priorline.readers.dates import FIRST_YEAR, LAST_YEAR, dates
from priorline.readers.layouts import KAGGLE_RESULTS, KAGGLE_SEASONS, KAGGLE_TEAMS, Layout
from priorline.readers.tables import Table, read_tables
from priorline.readers.values import bounded, counts

SELECTION_SUNDAY = 132  # the last day before the national tournament


def with_lookups(tables: Sequence[Table]) -> list[Table]:
    """The tables of games, with any look-up tables applied to them."""
    games = [table for table in tables if table.layout not in (KAGGLE_TEAMS, KAGGLE_SEASONS)]
    return [_spelled_out(table, tables) if table.layout is KAGGLE_RESULTS else table for table in games]


def _lookup(results: Table, tables: Sequence[Table], layout: Layout, name: str) -> Table | None:
    """The look-up table that was passed with the results, or else lies beside them, as WTeams.csv does."""
    given = next((table for table in tables if table.layout is layout), None)
    if given or not (path := results.sheet.path):
        return given
    women = (counts(results, "first", 9999) >= 3000).any()
    beside = path.expanduser().with_name(f"{'W' if women else 'M'}{name}.csv")
    return read_tables(beside, [layout])[0] if beside.is_file() else None


def _spelled_out(results: Table, tables: Sequence[Table]) -> Table:
    season = bounded(results, "season", FIRST_YEAR + 1, LAST_YEAR - 1, "a year").cast(pl.Int64)
    if seasons := _lookup(results, tables, KAGGLE_SEASONS, "Seasons"):
        starts = dict(zip(counts(seasons, "season", LAST_YEAR), dates(seasons, "date"), strict=True))
    else:
        warn(f"{results.sheet.name} has no Seasons table with it, so its dates may be a few days out.")
        starts = {year: datetime.date(year - 1, 11, 1) for year in season.unique().drop_nulls()}
    day_zero = season.replace_strict(starts, default=None, return_dtype=pl.Date)
    results.complain(day_zero.is_null(), ["season"], "The Seasons table does not have it.")
    day = counts(results, "day", 366)
    date = (day_zero.cast(pl.Int32) + day).cast(pl.Date)
    cells = results.cells.with_columns(
        date=date.cast(pl.String), playoff=(day > SELECTION_SUNDAY).cast(pl.String)
    )
    if teams := _lookup(results, tables, KAGGLE_TEAMS, "Teams"):
        names = dict(teams.cells.select("id", "name").drop_nulls().iter_rows())
        cells = cells.with_columns(pl.col("first", "second").replace(names))
    return results.with_cells(cells)
