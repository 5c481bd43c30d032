"""The one reading path: from a source and its possible layouts to our fields, with the place of each row."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import polars as pl

from priorline.errors import PriorlineError, warn
from priorline.games.layouts import Layout
from priorline.games.limits import MAX_ROWS
from priorline.games.sheets import Sheet, Source, read_sheets, unreadable
from priorline.leagues.league import fold

PLACE = ("origin", "position")  # as in "games.csv, line" and 12
BLANKS = frozenset(
    ("", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "?", "na", "n/a", "#n/a", "nan", "null", "none", "tbd")
)
ROWS_NAMED = 5  # in one warning

Row = dict[str, Any]
Message = str | Callable[[Row], str]  # a string is formatted with the row


def place(row: Row) -> str:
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


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    layout: Layout
    cells: pl.DataFrame  # PLACE, then the fields that the file has, as text, in the file's order
    headings: Mapping[str, str]  # the file's own heading for each field
    unused: Sequence[str]  # headings that are no field

    def __contains__(self, field: str) -> bool:
        return field in self.cells.columns

    def with_cells(self, cells: pl.DataFrame) -> "Table":
        return replace(self, cells=cells)

    def text(self, field: str) -> pl.Series:
        return self.cells[field] if field in self else self.nothing(field, pl.String)

    def nothing(self, field: str, dtype: pl.DataType | type[pl.DataType]) -> pl.Series:
        return pl.Series(field, dtype=dtype).clear(self.cells.height)

    def parse(
        self,
        field: str,
        read: Callable[[str], object],
        dtype: pl.DataType | type[pl.DataType],
        *,
        plain: pl.Series | None = None,
        strict: bool = True,
    ) -> pl.Series:
        """The field's values. `read` sees each distinct text once, and raises ValueError with what it expects.

        `plain` holds the values that a faster way has already read. Unless `strict`, bad cells are emptied.
        """
        if field not in self:
            return self.nothing(field, dtype)
        cells = self.cells[field]
        if plain is not None and plain.null_count() == cells.null_count():
            return plain
        values: dict[str, object] = {}
        faults: dict[str, str] = {}
        for cell in (cells if plain is None else cells.filter(plain.is_null())).unique().drop_nulls():
            text = " ".join(cell.split())
            try:
                values[cell] = None if text.lower() in BLANKS else read(text)
            except ValueError as error:
                faults[cell] = str(error)
        if faults:
            self.complain(cells.is_in(list(faults)), [field], lambda row: faults[row[field]], strict=strict)
        known = pl.Series(list(values), dtype=pl.String)
        parsed = cells.replace_strict(known, pl.Series(list(values.values()), dtype=dtype), default=None)
        return parsed.cast(dtype) if plain is None else plain.fill_null(parsed)

    def complain(
        self, wrong: pl.Series, fields: Sequence[str], reason: Message, *, strict: bool = True
    ) -> None:
        """Refuse the wrong cells, or warn that they are emptied, quoting them under the file's own headings."""

        def message(row: Row) -> str:
            quoted = (
                f"{self.headings.get(field, field)} is {row.get(field) or ''!r:.60}" for field in fields
            )
            return f"{' and '.join(quoted)}. {reason if isinstance(reason, str) else reason(row)}"

        if strict:
            refuse(self.cells, wrong, message)
        else:
            report(self.cells, wrong, message, "Left empty")


def read_tables(
    source: Source,
    layouts: Sequence[Layout],
    columns: Mapping[str, str] | None = None,
    *,
    keep_unused: bool = False,
) -> list[Table]:
    """Each sheet of the source in the first layout that fits it. `columns` maps our fields to its headings."""
    chosen = _chosen_headings(columns or {}, layouts)
    vocabulary = _vocabulary(tuple(layouts)) | {key for key in chosen.values() if not key.isdigit()}
    sheets = list(read_sheets(source, vocabulary))
    for field, key in chosen.items():
        if key != "none" and not any(key in _keys(sheet) for sheet in sheets):
            raise PriorlineError(
                f"{sheets[0].name} has no column {key!r} for {field}. {_columns_of(sheets[0])}"
            )
    tables, misfits = [], []
    for sheet in sheets:
        keys = _keys(sheet)
        found = {
            layout: _locate(layout, keys, chosen)
            for layout in layouts
            if keys.keys() >= set(layout.marks.split())
        }
        if layout := next((layout for layout, fields in found.items() if _fits(sheet, layout, fields)), None):
            tables.append(_table(sheet, layout, found[layout], keep_unused))
        else:
            misfits.append((sheet, _misfit(sheet, found)))
    for sheet, message in misfits:
        if not any(sheet.path and table.sheet.path == sheet.path for table in tables):
            raise PriorlineError(message)
        warn(f"Skipped a sheet: {message}")
    return tables


def _chosen_headings(columns: Mapping[str, str], layouts: Sequence[Layout]) -> dict[str, str]:
    for field in columns:
        if not any(field in layout.headings for layout in layouts):
            raise PriorlineError(
                f"{field!r} is not one of priorline's columns, such as date, home, away, home_score and "
                "away_score. Put priorline's name first, as in home=Host."
            )
    return {field: fold(heading) for field, heading in columns.items()}


@cache
def _vocabulary(layouts: tuple[Layout, ...]) -> set[str]:
    names = {name for layout in layouts for name in " ".join(layout.headings.values()).split()}
    return {name for name in names if not name.isdigit()}


def _keys(sheet: Sheet) -> dict[str, int]:
    """Each name by which a layout may ask for a column, with the column's number."""
    if not sheet.headed:
        return {str(number): number for number in range(1, len(sheet.header) + 1)}
    keys, uses, previous = dict[str, int](), Counter[str](), ""
    for number, heading in enumerate(sheet.header, 1):
        name = fold(re.sub(r"_duplicated_\d+$|^Unnamed: \d+$", "", heading))  # as Polars and pandas rename
        key = f"{name}{uses[name] or ''}" if name else f"{previous}>"
        keys |= {key: number, f"{previous}>{key}": number}
        uses[name] += 1
        previous = key
    return keys


def _locate(layout: Layout, keys: Mapping[str, int], chosen: Mapping[str, str]) -> dict[str, int]:
    """The number of the column that holds each field."""
    chosen = {field: key for field, key in chosen.items() if field in layout.headings}
    fields = {field: keys[key] for field, key in chosen.items() if key in keys}
    taken = set(fields.values())
    for field, names in layout.headings.items():
        numbers = (keys[name] for name in names.split() if name in keys and keys[name] not in taken)
        if field not in fields and chosen.get(field) != "none" and (number := next(numbers, None)):
            fields[field] = number
    return fields


def _lacks(layout: Layout, fields: Mapping[str, int]) -> list[str]:
    present = {re.sub("_(dmy|mdy)$", "", field) for field in fields}
    return [field for field in layout.needs.split() if field not in present]


def _unused(sheet: Sheet, fields: Mapping[str, int]) -> dict[str, int]:
    numbered = enumerate(map(str.strip, sheet.header), 1)
    return {heading: number for number, heading in numbered if heading and number not in fields.values()}


def _fits(sheet: Sheet, layout: Layout, fields: Mapping[str, int]) -> bool:
    return not _lacks(layout, fields) and not (layout.whole and _unused(sheet, fields))


def _misfit(sheet: Sheet, found: Mapping[Layout, Mapping[str, int]]) -> str:
    lacking = _lacks(*next((layout, fields) for layout, fields in found.items() if not layout.marks))
    remedy = f", or name yours, as in --columns {lacking[0]}=HEADING" if len(found) > 4 else ""
    return (
        f"{sheet.name} has no column for {', '.join(lacking)}. {_columns_of(sheet)} Use these names{remedy}."
    )


def _columns_of(sheet: Sheet) -> str:
    return f"Its columns are: {', '.join(heading[:30] for heading in sheet.header[:20])}."


def _table(sheet: Sheet, layout: Layout, fields: dict[str, int], keep_unused: bool) -> Table:
    unused = _unused(sheet, fields)
    folded = [fold(heading) for heading in sheet.header]
    for heading in unused:
        if (
            sheet.headed
            and not layout.marks
            and any(folded[number - 1] == fold(heading) for number in fields.values())
        ):
            raise PriorlineError(f"{sheet.name} has two columns named {heading!r}. Rename or remove one.")
    if keep_unused:
        fields |= {heading: number for heading, number in unused.items() if heading not in (*PLACE, *fields)}
    fields = dict(sorted(fields.items(), key=lambda field: field[1]))
    headings = {
        field: sheet.header[number - 1].strip() or field for field, number in fields.items() if sheet.headed
    }
    return Table(sheet, layout, _rows(sheet, fields), headings, list(unused))


def _rows(sheet: Sheet, fields: Mapping[str, int]) -> pl.DataFrame:
    """The fields of every row but the empty ones, comments and repeats of the header."""
    overflow = pl.selectors.by_name(str(len(sheet.header) + 1), require_all=False).alias("overflow")
    try:
        cells = sheet.cells.select(
            overflow, **{field: str(number) for field, number in fields.items()}
        ).collect()
    except pl.exceptions.PolarsError as error:
        if sheet.unit == "line":
            raise PriorlineError(
                f"{sheet.name} has a quotation mark that is unclosed or inside a cell. Mend it."
            ) from None
        raise unreadable(sheet.name, error) from None
    if cells.height > MAX_ROWS:
        raise PriorlineError(
            f"{sheet.name} holds more than the limit of {MAX_ROWS:,} rows. Use a part of it."
        )
    cells = cells.with_row_index("position", sheet.first_line).with_columns(
        origin=pl.lit(f"{sheet.name}, {sheet.unit}")
    )
    filled = pl.sum_horizontal(pl.col(field).is_not_null() for field in fields)
    first, second, *_ = fields
    blank = pl.col(first).is_null() | (pl.col(first).str.strip_chars() == "")
    if cells.select(blank.any()).item():
        cells = cells.filter(pl.any_horizontal(pl.col(field).str.strip_chars() != "" for field in fields))
    if sheet.headed:
        cells = cells.remove(
            *(pl.col(field).eq_missing(sheet.header[fields[field] - 1]) for field in (first, second))
        )
    if len(fields) > 2:
        cells = skip(cells, (filled == 1) & ~blank, lambda row: f"the row holds only {row[first]!r:.60}.")
    if "overflow" in cells:
        message = (
            "there are more cells than headings. Put quotation marks round a cell that holds the separator."
        )
        refuse(cells, pl.col("overflow").str.strip_chars() != "", message)
    return cells.select(*PLACE, *fields)
