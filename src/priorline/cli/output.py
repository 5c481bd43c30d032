"""Printing a result as a table, Markdown, CSV or JSON."""

import io
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import polars as pl

from priorline.cli.options import Format, for_people

# A spreadsheet runs a cell that starts with one of these, unless it is a number or has a leading apostrophe.
FORMULA_START = r"^[=+\-@\t\r]"
PLAIN_NUMBER = r"^[+-]?\d+(\.\d+)?$"
MARKUP = re.compile(r"[\\`*_\[\]|&~]|<(?!\d)")


class Column(NamedTuple):
    """One column of a printed table. `style` is a format specification, or a function of the value."""

    name: str
    heading: str
    style: str | Callable[[Any], str] = ""


def chance(value: float) -> str:
    """A percentage that never rounds to a certainty."""
    return (
        f"{value:.1%}" if 0.001 <= value <= 0.999 or value in (0, 1) else "<0.1%" if value < 0.5 else ">99.9%"
    )


def show(
    frame: pl.DataFrame,
    format: Format,
    columns: Sequence[Column],
    *,
    title: str = "",
    notes: Iterable[str] = (),
) -> None:
    """Print every column in full as CSV or JSON, or the chosen columns as a table for people."""
    if for_people(format):
        blocks = [title, table(frame, columns, format) if frame.height else "", "\n".join(notes)]
        if format == "markdown":
            blocks[0] = title and f"**{_as_markdown_text(title)}**"
        print("\n\n".join(block for block in blocks if block))
    else:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # data is the same on every console
        print(
            _spreadsheet_safe(frame).write_csv().removesuffix("\n") if format == "csv" else frame.write_json()
        )


def table(frame: pl.DataFrame, columns: Sequence[Column], format: Format = "table") -> str:
    """The columns aligned as text. Those that the frame lacks, or that are empty throughout, are left out."""
    every = (_aligned(frame[column.name], column, format) for column in columns if column.name in frame)
    aligned = [cells for cells in every if any(map(str.strip, cells[2:]))]
    if format == "markdown":
        return "\n".join(f"| {' | '.join(cells)} |" for cells in zip(*aligned, strict=True))
    return "\n".join("  ".join(cells).rstrip() for cells in zip(*aligned, strict=True))


def _aligned(values: pl.Series, column: Column, output: Format) -> list[str]:
    render = column.style if callable(column.style) else lambda value: format(value, str(column.style))
    cells = [column.heading, *("" if value is None else _printable(render(value)) for value in values)]
    rule = "-"
    if output == "markdown":
        cells = [_as_markdown_text(cell).ljust(2) for cell in cells]
        rule = ":" if values.dtype.is_numeric() else "-"
    width = max(map(len, cells))
    cells.insert(1, rule.rjust(width, "-"))
    return [cell.rjust(width) if values.dtype.is_numeric() else cell.ljust(width) for cell in cells]


def _as_markdown_text(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", text)


def _printable(text: str) -> str:
    """Users' text with escapes for the control characters that a terminal would obey, or letters it lacks."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    text = text if text.isprintable() else repr(text)[1:-1]
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _spreadsheet_safe(frame: pl.DataFrame) -> pl.DataFrame:
    text = pl.col(pl.String)
    is_formula = text.str.contains(FORMULA_START) & ~text.str.contains(PLAIN_NUMBER)
    return frame.with_columns(pl.when(is_formula).then("'" + text).otherwise(text).name.keep())
