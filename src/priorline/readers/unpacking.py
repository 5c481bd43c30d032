"""How large a packed file would be in memory, found without unpacking it there."""

import gzip
import io
import re
import zipfile
from pathlib import Path
from typing import Any

import polars as pl

from priorline.errors import PriorlineError
from priorline.readers.limits import MAX_BYTES, MAX_WORKBOOK_CELLS, check_limit

# The numbers of two fields in a Parquet footer.
ROW_GROUPS, UNPACKED_BYTES = 4, 2
UNREADABLE = (pl.exceptions.PolarsError, pl.exceptions.PanicException)  # what Polars raises for a bad file


def contents(path: Path) -> bytes:
    """The file's bytes, unzipped if its name ends in .gz."""
    if path.suffix.lower() == ".gz":
        with gzip.open(path) as packed:
            check_limit(path, packed.seek(MAX_BYTES + 1), MAX_BYTES, "bytes")  # seeking keeps nothing
        return gzip.decompress(path.read_bytes())
    check_limit(path, path.stat().st_size, MAX_BYTES, "bytes")
    with path.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)  # a pipe does not tell its size
    check_limit(path, len(data), MAX_BYTES, "bytes")
    return data


def check_workbook(path: Path, data: bytes) -> None:
    """A sheet is laid out in full in memory, so one far-off cell costs as much as a full rectangle."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise PriorlineError(f"{path} is not an Excel workbook. Unpack it, or save it as .xlsx or CSV.")
        check_limit(path, sum(part.file_size for part in archive.infolist()), MAX_BYTES, "bytes")
        cells = 0
        for part in archive.infolist():
            with archive.open(part) as stream:
                xml = stream.read(part.file_size)
            columns = set(re.findall(rb""" r=["']([A-Z]{1,9})\d""", xml))
            rows = set(re.findall(rb""" r=["'][A-Z]+(\d{1,9})""", xml))
            cells += max(map(_column_number, columns), default=0) * max(map(int, rows), default=0)
        check_limit(path, cells, MAX_WORKBOOK_CELLS, "cells")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def scan_parquet(name: str, data: bytes, *, most_rows: int, most_bytes: int) -> pl.LazyFrame:
    """The table, if it is within the limits both as stored and with each repeated text written out."""
    table = pl.scan_parquet(data)
    check_limit(name, table.select(pl.len()).collect().item(), most_rows, "rows")
    check_limit(name, _unpacked_bytes(data), most_bytes, "bytes")
    texts = pl.selectors.string(include_categorical=True) | pl.selectors.enum() | pl.selectors.binary()
    sizes = table.select(texts.cast(pl.Binary).bin.size().cast(pl.Int64).sum()).collect()
    check_limit(name, sum(size.item() for size in sizes), most_bytes, "bytes")
    return table


def _unpacked_bytes(parquet: bytes) -> int:
    """Polars does not show the sizes in a footer, so this reads it: a struct in Thrift's compact protocol."""
    footer = io.BytesIO(parquet[-8 - int.from_bytes(parquet[-8:-4], "little") : -8])
    try:
        return sum(group[UNPACKED_BYTES] for group in _struct(footer)[ROW_GROUPS])
    except (TypeError, LookupError, RecursionError):
        raise pl.exceptions.ComputeError("its footer is damaged") from None


def _struct(stream: io.BytesIO) -> dict[int, Any]:
    fields, number = {}, 0
    while head := ord(stream.read(1)):
        step, kind = divmod(head, 16)
        number = number + step if step else _varint(stream) // 2
        fields[number] = kind == 1 if kind <= 2 else _value(stream, kind)
    return fields


def _value(stream: io.BytesIO, kind: int) -> Any:
    match kind:
        case 4 | 5 | 6:  # a whole number, whose lowest bit is its sign
            return _varint(stream) // 2
        case 8:  # text
            return stream.read(_varint(stream))
        case 9:  # a list
            length, kind = divmod(ord(stream.read(1)), 16)
            return [_value(stream, kind) for _ in range(_varint(stream) if length == 15 else length)]
        case 12:
            return _struct(stream)
        case _:  # a float, or one byte
            return stream.read(8 if kind == 7 else 1)


def _varint(stream: io.BytesIO) -> int:
    byte = ord(stream.read(1))
    return byte if byte < 128 else byte - 128 + 128 * _varint(stream)
