"""Packed files, within the limits of size: gzip, Parquet, workbooks and JSON."""

import gzip
import io
import json
import string
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import polars as pl

from priorline.errors import PriorlineError
from priorline.readers.limits import MAX_BYTES, MAX_CELLS, check_limit

UNREADABLE = (pl.exceptions.PolarsError, pl.exceptions.PanicException)  # what Polars raises for a bad file
ELEMENTS_MEASURED = 5_000  # of a worksheet, whose first element states its extent
# The lists in JSON that hold a row each. The headings from the last three say which they came from.
_ROW_LISTS = ("data", "results", "rounds", "events", "games", "matches", "bookmakers", "markets", "outcomes")


def contents(path: Path) -> bytes:
    """The file's bytes, unzipped if its name ends in .gz."""
    check_limit(path, path.stat().st_size, MAX_BYTES, "bytes")
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)  # neither a pipe nor gzip tells its size
    check_limit(path, len(data), MAX_BYTES, "bytes")
    return data


def check_workbook(path: Path, data: bytes) -> None:
    """A sheet is laid out in full in memory, so one far-off cell costs as much as a full rectangle."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise PriorlineError(f"{path} is not an Excel workbook. Unpack it, or save it as .xlsx or CSV.")
        check_limit(path, sum(part.file_size for part in archive.infolist()), MAX_BYTES, "bytes")
        cells = 0
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as part:
                    tags = [tag for _, tag in islice(ElementTree.iterparse(part), ELEMENTS_MEASURED)]
                corners = [tag.get("ref" if tag.tag.endswith("}dimension") else "r", "") for tag in tags]
                rows, columns = zip(*map(_cell_position, corners), strict=True)
                cells += max(rows) * max(columns)
        check_limit(path, cells, MAX_CELLS, "cells")


def _cell_position(reference: str) -> tuple[int, int]:
    """The row and column of a cell such as C7, or of the far corner of A1:C7."""
    cell = reference.rpartition(":")[2]
    letters = cell.rstrip(string.digits)
    column = sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
    return (int(cell[len(letters) :] or 0), column) if letters else (0, 0)


def scan_parquet(name: str, data: bytes, *, most_rows: int, most_bytes: int) -> pl.LazyFrame:
    """The table, if it is within the limits with each repeated text written out."""
    table = pl.scan_parquet(data)
    check_limit(name, table.select(pl.len()).collect().item(), most_rows, "rows")
    texts = pl.selectors.string(include_categorical=True) | pl.selectors.enum() | pl.selectors.binary()
    sizes = table.select(texts.cast(pl.Binary).bin.size().cast(pl.Int64).sum()).collect(engine="streaming")
    check_limit(name, sum(size.item() for size in sizes), most_bytes, "bytes")
    return table


def json_table(name: str, text: str) -> pl.DataFrame:
    """A row for each innermost record, with the values of the records that hold it."""
    rows, headings = [], dict[str, None]()
    for row in _rows(json.loads(text), "", {}):
        rows.append(row)
        headings |= dict.fromkeys(row)
        check_limit(name, len(rows) * len(headings), MAX_CELLS, "cells")
    return pl.DataFrame(pl.Series(key, [row.get(key) for row in rows], pl.String) for key in headings)


def _rows(node: Any, prefix: str, outer: dict[str, str]) -> Iterator[dict[str, str]]:
    for record in node if isinstance(node, list) else [node]:
        if not isinstance(record, dict):
            continue
        inner = next((key for key in _ROW_LISTS if isinstance(record.get(key), list | dict)), None)
        row = outer | dict(_cells({key: value for key, value in record.items() if key != inner}, prefix))
        if inner:
            yield from _rows(record[inner], f"{inner} " if inner in _ROW_LISTS[-3:] else "", row)
        else:
            yield row


def _cells(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key} ")
        elif value is not None:  # a list such as [2, 1] is a score
            yield prefix + key, "-".join(map(str, value)) if isinstance(value, list) else str(value)
