"""From a file or a frame to cells of text under a header."""

import csv
import io
import os
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import charset_normalizer
import polars as pl

from priorline.core.league import LEAGUE_CODES, fold
from priorline.errors import PriorlineError
from priorline.readers import unpacking
from priorline.readers.faults import PLACE, refuse
from priorline.readers.limits import MAX_BYTES, MAX_ROWS, check_limit

HEADER_ROWS = 30  # how far down a header is looked for
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # the first that fits is right
SEPARATORS = ",;\t|"
STRAY_QUOTE = "a quotation mark is unclosed, or stands inside a cell"


@runtime_checkable
class PandasFrame(Protocol):
    index: Any

    def to_csv(self, *arguments: Any, **options: Any) -> Any: ...


Single = str | os.PathLike[str] | bytes | pl.DataFrame | PandasFrame
Source = Single | Sequence[Single]


@dataclass(frozen=True)
class Sheet:
    name: str
    header: Sequence[str]  # the first row, if no row reads as a header
    cells: pl.LazyFrame  # columns "1", "2", ... and, from text, one more that should be empty
    first_line: int
    headed: bool = True
    unit: str = "row"
    path: Path | None = None

    def columns(self, numbers: Mapping[str, int]) -> pl.DataFrame:
        """The place of each row, and the numbered columns under the given names."""
        overflow = pl.selectors.by_name(str(len(self.header) + 1), require_all=False).alias("overflow")
        named = {name: str(number) for name, number in numbers.items()}
        try:
            cells = self.cells.select(overflow, **named).collect()
        except unpacking.UNREADABLE as error:
            raise _unreadable(self.name, STRAY_QUOTE if self.unit == "line" else error) from None
        check_limit(self.name, cells.height, MAX_ROWS, "rows")
        cells = cells.with_row_index("position", self.first_line)
        cells = cells.with_columns(origin=pl.lit(f"{self.name}, {self.unit}"))
        if "overflow" in cells and cells["overflow"].count():
            message = "there are more cells than headings. Quote any cell that holds the separator."
            refuse(cells, pl.col("overflow").str.strip_chars() != "", message)
        return cells.select(*PLACE, *numbers)


def read_sheets(source: Source, vocabulary: Collection[str]) -> Iterator[Sheet]:
    """Every sheet of the source. The header is the row with the most names from `vocabulary`."""
    if isinstance(source, pl.DataFrame):
        check_limit("the frame", source.height, MAX_ROWS, "rows")
        yield _frame_sheet("the frame", source.lazy())
    elif isinstance(source, bytes):
        yield _text_sheet("the data", source, vocabulary)
    elif isinstance(source, str | os.PathLike):
        yield from _file_sheets(Path(source), vocabulary)
    elif isinstance(source, PandasFrame):
        text = source.to_csv(index=any(source.index.names))
        sheet = _text_sheet("the frame", text.encode(), vocabulary)
        yield replace(sheet, first_line=0, unit="row")
    elif isinstance(source, list | tuple) and source:
        for each in source:
            yield from read_sheets(each, vocabulary)
    else:
        raise PriorlineError(f"Cannot read {source!r:.60}. Pass a path, a list of paths or a frame.")


def _file_sheets(path: Path, vocabulary: Collection[str]) -> list[Sheet]:
    try:
        data = unpacking.contents(path.expanduser())
        if data.startswith(b"PAR1"):
            table = unpacking.scan_parquet(str(path), data, most_rows=MAX_ROWS, most_bytes=MAX_BYTES)
            return [_frame_sheet(str(path), table, path)]
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return _workbook_sheets(path, data, vocabulary)
        return [_text_sheet(str(path), data, vocabulary, path)]
    except FileNotFoundError:
        or_league = "" if path.suffix else f", or name one league alone: {', '.join(LEAGUE_CODES)}"
        raise PriorlineError(f"There is no file {path}. Check its name and folder{or_league}.") from None
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, *unpacking.UNREADABLE) as error:
        raise _unreadable(str(path), error) from None


def _unreadable(name: str, error: BaseException | str) -> PriorlineError:
    cause = getattr(error, "strerror", None) or str(error).partition("\n")[0][:100]
    return PriorlineError(f"Cannot read {name}: {cause}. Give a whole CSV, TSV, Excel or Parquet file.")


def _frame_sheet(name: str, frame: pl.LazyFrame, path: Path | None = None) -> Sheet:
    header = frame.collect_schema().names()
    return Sheet(name, header, _numbered(frame), 0, path=path)


def _numbered(frame: pl.LazyFrame) -> pl.LazyFrame:
    width = frame.collect_schema().len()
    return frame.select(pl.nth(index).cast(pl.String).alias(str(index + 1)) for index in range(width))


def _workbook_sheets(path: Path, data: bytes, vocabulary: Collection[str]) -> list[Sheet]:
    import fastexcel

    if data.startswith(b"PK"):
        unpacking.check_workbook(path, data)
    sheets = []
    try:
        workbook = fastexcel.read_excel(data)
        for title in workbook.sheet_names:
            rows = workbook.load_sheet(title, header_row=None, skip_rows=0, dtypes="string").to_polars()
            top = [[cell or "" for cell in row] for row in rows.head(HEADER_ROWS).rows()]
            if top:
                hits, index = _find_header(top, vocabulary)
                start = index + bool(hits)
                name = f"{path}, sheet {title}"
                sheets.append(
                    Sheet(name, top[index], _numbered(rows[start:].lazy()), start + 1, bool(hits), path=path)
                )
    except fastexcel.FastExcelError as error:
        raise _unreadable(str(path), error) from None
    if not sheets:
        raise PriorlineError(f"{path} is empty.")
    return sheets


def _text_sheet(name: str, data: bytes, vocabulary: Collection[str], path: Path | None = None) -> Sheet:
    # With so small a sample to judge by, the best encoding is the first that decodes the whole.
    readings = charset_normalizer.from_bytes(data, steps=1, chunk_size=1, cp_isolation=ENCODINGS)
    text = str(readings.best() or "\0")
    sample = text[:100_000]
    if "\0" in sample:
        raise PriorlineError(f"{name} is not text in a known encoding. Save it as CSV in UTF-8.")
    if not sample.strip():
        raise PriorlineError(f"{name} is empty.")
    if re.match(r"\s*(<[!?a-z]|\[\s*\{|\{)", sample):
        raise PriorlineError(f"{name} holds a web page or JSON, not a table. Save the table as CSV.")
    lines = list(islice(io.StringIO(sample, newline=None), HEADER_ROWS))
    tops = {mark: [next(csv.reader([line], delimiter=mark)) for line in lines] for mark in SEPARATORS}
    found = {mark: _find_header(top, vocabulary) for mark, top in tops.items()}
    separator = max(SEPARATORS, key=lambda mark: (found[mark][0], len(tops[mark][found[mark][1]])))
    hits, index = found[separator]
    header, start = tops[separator][index], index + bool(hits)
    line_end = "\n" if "\n" in sample else "\r"
    check_limit(name, text.count(line_end) - HEADER_ROWS, MAX_ROWS, "rows")
    if '"' in text:
        every_line = pl.Series([text]).str.split(line_end)[0]
        _refuse_stray_quotes(name, every_line[start:], start + 1, separator, len(header))
    cells = pl.scan_csv(
        text.encode(),
        has_header=False,
        separator=separator,
        eol_char=line_end,
        skip_lines=start,
        schema={str(number): pl.String for number in range(1, len(header) + 2)},
        missing_columns="insert",
        extra_columns="ignore",
        truncate_ragged_lines=True,
        raise_if_empty=False,
    )
    return Sheet(name, header, cells, start + 1, bool(hits), "line", path)


def _refuse_stray_quotes(name: str, lines: pl.Series, first_line: int, separator: str, width: int) -> None:
    """A quoted cell may hold line breaks, but one that never ends, or runs over whole rows, is a slip."""
    odd = lines.str.count_matches('"', literal=True) % 2 == 1
    if not odd.any():
        return
    whole_row = pl.col("text").str.count_matches(separator, literal=True) >= width - 1
    opens_cell = pl.col("text").str.contains(rf'(^|[{separator}])"([^"]|"")*$')
    quoted = pl.col("odd").cum_sum() % 2 == 1
    runs_on = (whole_row & whole_row.shift(-1)) | ~opens_cell | quoted.reverse().cum_min().reverse()
    rows = pl.DataFrame({"text": lines, "odd": odd}).with_row_index("position", first_line)
    refuse(
        rows.with_columns(origin=pl.lit(f"{name}, line")),
        pl.col("odd") & quoted & runs_on,
        f"{STRAY_QUOTE}. Remove it, or quote the whole cell and write the mark twice.",
    )


def _find_header(rows: Sequence[Sequence[str]], vocabulary: Collection[str]) -> tuple[int, int]:
    """How many known names the likeliest header has, and its index. Without one: 0 and the first full row."""
    filled = [sum(map(bool, row)) for row in rows]
    best = (0, next(index for index, cells in enumerate(filled) if 2 * cells > max(filled) - 1))
    for index, row in enumerate(rows):
        hits = len({fold(cell[:60]) for cell in row}.intersection(vocabulary))
        if hits > best[0]:
            best = (hits, index)
        if best[0] > 3:
            break
    return best
