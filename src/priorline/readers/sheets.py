"""From a file or a frame to cells under a header."""

import csv
import io
import math
import os
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import charset_normalizer
import polars as pl

from priorline.core.names import fold
from priorline.errors import PriorlineError
from priorline.readers import unpacking
from priorline.readers.faults import PLACE, refuse
from priorline.readers.limits import MAX_BYTES, MAX_ROWS, check_limit

HEADER_ROWS = 30  # how far down a header is looked for
SAMPLE_ROWS = 200  # that show what a column holds
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SEPARATORS = ",;\t|"
STRAY_QUOTE = "a quotation mark is unclosed, or stands inside a cell"
_DAMAGED = (OSError, EOFError, SyntaxError, NotImplementedError, zlib.error, zipfile.BadZipFile)


@runtime_checkable
class PandasFrame(Protocol):
    index: Any

    def reset_index(self, *arguments: Any, **options: Any) -> Any: ...


Single = str | os.PathLike[str] | bytes | pl.DataFrame | PandasFrame
Source = Single | Sequence[Single]
IsHeading = Callable[[str], bool]  # of a folded cell


@dataclass(frozen=True)
class Sheet:
    name: str
    header: Sequence[str]  # the first row, if no row reads as a header
    cells: pl.LazyFrame  # columns "0", "1", ... and, from text, one more that should be empty
    first_line: int = 0
    headed: bool = True
    unit: str = "row"
    path: Path | None = None
    title: str = ""  # of a worksheet

    @property
    def label(self) -> str:
        """What the user called it: the worksheet's title and the file's name."""
        return f"{self.title} {self.path.name if self.path else ''}"

    def columns(self, numbers: Mapping[str, int]) -> pl.DataFrame:
        """The place of each row, and the numbered columns under the given names."""
        overflow = pl.selectors.by_name(str(len(self.header)), require_all=False).alias("overflow")
        named = {name: str(number) for name, number in numbers.items()}
        cells = self._collected(self.cells.select(overflow, **named))
        check_limit(self.name, cells.height, MAX_ROWS, "rows")
        cells = cells.with_row_index("position", self.first_line)
        cells = cells.with_columns(origin=pl.lit(f"{self.name}, {self.unit}"))
        if "overflow" in cells and cells["overflow"].count():
            message = "there are more cells than headings. Quote any cell that holds the separator."
            refuse(cells, pl.col("overflow").str.strip_chars() != "", message)
        return cells.select(*PLACE, *numbers)

    def sample(self, column: int, most: int = SAMPLE_ROWS) -> list[str]:
        """The column's first cells that are filled."""
        cells = (str(cell).strip() for cell in self._sample[str(column)].drop_nulls().head(most))
        return [cell for cell in cells if cell not in ("", "NA")]

    def share(self, column: int, pattern: str) -> float:
        """How many of the column's first cells have the pattern."""
        later = self.cells.select(str(column)).drop_nulls().head(SAMPLE_ROWS)  # old games may have no lines
        cells = Counter(self.sample(column) or map(str, self._collected(later).to_series()))
        fits = sum(count for cell, count in cells.items() if re.search(pattern, cell[:200].lower()))
        return fits / max(cells.total(), 1)

    @cached_property
    def _sample(self) -> pl.DataFrame:
        return self._collected(self.cells.head(SAMPLE_ROWS))

    def _collected(self, cells: pl.LazyFrame) -> pl.DataFrame:
        try:
            return cells.collect()
        except unpacking.UNREADABLE as error:
            raise _unreadable(self.name, STRAY_QUOTE if self.unit == "line" else error) from None


def read_sheets(source: Source, is_heading: IsHeading) -> Iterator[Sheet]:
    """Every sheet of the source. The header is the row with the most known headings."""
    if isinstance(source, pl.DataFrame):
        yield _frame_sheet("the frame", source.lazy())
    elif isinstance(source, bytes):
        yield _text_sheet("the data", source, is_heading)
    elif isinstance(source, str | os.PathLike):
        yield from _file_sheets(Path(source), is_heading)
    elif isinstance(source, PandasFrame):
        frame = source.reset_index(drop=not any(source.index.names), allow_duplicates=True)
        columns = (
            _from_pandas(column).alias(str(number)) for number, (_, column) in enumerate(frame.items())
        )
        header = [str(name[-1] if isinstance(name, tuple) else name) for name in frame.columns]
        yield Sheet("the frame", header, pl.DataFrame(columns).lazy())
    elif isinstance(source, list | tuple) and source:
        for each in source:
            yield from read_sheets(each, is_heading)
    else:
        raise PriorlineError(f"Cannot read {source!r:.60}. Pass a path, a list of paths or a frame.")


def _from_pandas(column: Any) -> pl.Series:
    """Polars' own conversion needs pyarrow, and refuses a column of mixed types."""
    if zone := getattr(column.dtype, "tz", None):
        instants = pl.Series(column.dt.tz_convert(None).to_numpy("datetime64[us]")).dt.replace_time_zone(
            "UTC"
        )
        return instants.dt.convert_time_zone(getattr(zone, "key", None) or getattr(zone, "zone", "UTC"))
    values = column.to_numpy()
    if values.dtype.kind in "biufM":
        return pl.Series(
            values.astype("datetime64[us]") if values.dtype.kind == "M" else values, nan_to_null=True
        )
    return pl.Series(column.astype("string").to_numpy(object, na_value=None).tolist(), dtype=pl.String)


def _file_sheets(path: Path, is_heading: IsHeading) -> list[Sheet]:
    try:
        data = unpacking.contents(path.expanduser())
        if data.startswith(b"PAR1"):
            table = unpacking.scan_parquet(str(path), data, most_rows=MAX_ROWS, most_bytes=MAX_BYTES)
            return [_frame_sheet(str(path), table, path)]
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return _workbook_sheets(path, data, is_heading)
        return [_text_sheet(str(path), data, is_heading, path)]
    except FileNotFoundError:
        or_league = "" if path.suffix else ", or name one league alone, such as nfl"
        raise PriorlineError(f"There is no file {path}. Check its name and folder{or_league}.") from None
    except (*_DAMAGED, *unpacking.UNREADABLE) as error:
        raise _unreadable(str(path), error) from None


def _unreadable(name: str, error: BaseException | str) -> PriorlineError:
    cause = getattr(error, "strerror", None) or str(error).partition("\n")[0][:100]
    return PriorlineError(f"Cannot read {name}: {cause}. Give a whole CSV, TSV, Excel, Parquet or JSON file.")


def _frame_sheet(name: str, frame: pl.LazyFrame, path: Path | None = None) -> Sheet:
    return Sheet(name, frame.collect_schema().names(), _numbered(frame), path=path)


def _numbered(frame: pl.LazyFrame) -> pl.LazyFrame:
    return frame.select(pl.nth(index).alias(str(index)) for index in range(frame.collect_schema().len()))


def _workbook_sheets(path: Path, data: bytes, is_heading: IsHeading) -> list[Sheet]:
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
                hits, index = _find_header(top, is_heading)
                name, start = f"{path}, sheet {title}", index + bool(hits)
                cells = _numbered(rows[start:].lazy())
                sheets.append(Sheet(name, top[index], cells, start + 1, bool(hits), path=path, title=title))
    except fastexcel.FastExcelError as error:
        raise _unreadable(str(path), error) from None
    if not sheets:
        raise PriorlineError(f"{path} is empty.")
    return sheets


def _text_sheet(name: str, data: bytes, is_heading: IsHeading, path: Path | None = None) -> Sheet:
    # With so small a sample to judge by, the best encoding is the first that decodes the whole.
    text = str(
        charset_normalizer.from_bytes(
            data, 1, 1, math.inf, cp_isolation=ENCODINGS, preemptive_behaviour=False
        ).best()
        or "\0"
    )
    sample = text[:100_000]
    if "\0" in sample:
        raise PriorlineError(f"{name} is not text in a known encoding. Save it as CSV in UTF-8.")
    if not sample.strip():
        raise PriorlineError(f"{name} is empty.")
    if re.match(r"\s*<[!?a-z]", sample):
        raise PriorlineError(f"{name} holds a web page, not a table. Save the table as CSV.")
    if re.match(r"\s*(\[\s*[{\]]|\{)", sample):
        try:
            return _frame_sheet(name, unpacking.json_table(name, text).lazy(), path)
        except (ValueError, RecursionError) as error:
            raise _unreadable(name, error) from None
    lines = list(islice(io.StringIO(sample, newline=None), HEADER_ROWS))
    marks = [mark for mark in SEPARATORS if any(mark in line for line in lines)] or [","]
    tops = {mark: [next(csv.reader([line], delimiter=mark)) for line in lines] for mark in marks}
    found = {mark: _find_header(top, is_heading) for mark, top in tops.items()}
    separator = max(marks, key=lambda mark: (found[mark][0], len(tops[mark][found[mark][1]])))
    hits, index = found[separator]
    header, start = tops[separator][index], index + bool(hits)
    line_end = "\n" if "\n" in sample else "\r"
    if len(text) > MAX_ROWS:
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
        schema={str(number): pl.String for number in range(len(header) + 1)},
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


def _find_header(rows: Sequence[Sequence[str]], is_heading: IsHeading) -> tuple[int, int]:
    """How many known names the likeliest header has, and its index. Without one: 0 and the first full row."""
    filled = [sum(map(bool, row)) for row in rows]
    best = (0, next(index for index, cells in enumerate(filled) if 2 * cells > max(filled) - 1))
    for index, row in enumerate(rows):
        hits = sum(map(is_heading, {fold(cell[:60]) for cell in row if not cell.isdigit()} - {""}))
        if hits > max(best[0], len(row) // 50):  # a wide row of data has a few by chance
            best = (hits, index)
        if best[0] > 3:
            break
    return best
