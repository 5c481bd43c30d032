"""Errors and warnings that name the file and line of a row."""

from collections.abc import Callable
from typing import Any

import polars as pl

from priorline.errors import PriorlineError, warn

PLACE = ("origin", "position")  # as in "games.csv, line" and 12
ROWS_NAMED = 5  # in one warning

FileRow = dict[str, Any]
Message = str | Callable[[FileRow], str]  # a string is formatted with the row


def place(row: FileRow) -> str:
    return f"{row['origin']} {row['position']}"


def refuse(rows: pl.DataFrame, wrong: pl.Expr | pl.Series, message: Message) -> None:
    """Stop at the first row that is wrong."""
    if faults := _faults(rows, wrong, message, 1):
        raise PriorlineError(faults)


def report(rows: pl.DataFrame, wrong: pl.Expr | pl.Series, message: Message, outcome: str) -> None:
    """Warn of the rows that are wrong, and say what was done about them."""
    if faults := _faults(rows, wrong, message, ROWS_NAMED):
        warn(f"{outcome}: {faults}")


def skip(rows: pl.DataFrame, wrong: pl.Expr, message: Message, outcome: str = "Skipped") -> pl.DataFrame:
    flags = rows.select(wrong.fill_null(False)).to_series()
    report(rows, flags, message, outcome)
    return rows.filter(~flags) if flags.any() else rows


def _faults(rows: pl.DataFrame, wrong: pl.Expr | pl.Series, message: Message, most: int) -> str:
    flags = wrong if isinstance(wrong, pl.Series) else rows.select(wrong).to_series()
    if not flags.any():
        return ""
    found = rows.filter(flags)
    describe = message.format_map if isinstance(message, str) else message
    named = [f"{place(row)}: {describe(row)}" for row in found.head(most).iter_rows(named=True)]
    more = found.height - len(named)
    return "\n  ".join(named) + (f" ({more:,} more like it.)" if more else "")
