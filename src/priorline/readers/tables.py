"""The one reading path: from a source and its possible layouts to our fields, with the place of each row."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import polars as pl

from priorline.core.league import fold
from priorline.errors import PriorlineError, warn
from priorline.readers.faults import PLACE, Message, Row, refuse, report, skip
from priorline.readers.layouts import Layout
from priorline.readers.sheets import Sheet, Source, read_sheets

_RENAMED = re.compile(r"_duplicated_\d+$|^Unnamed: \d+$")  # by Polars and pandas
TEAM_FIELDS = ("home", "away", "first", "second", "team")
BLANKS = frozenset(
    ("", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "?", "na", "n/a", "#n/a", "nan", "null", "none", "tbd")
)


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    layout: Layout
    cells: pl.DataFrame  # PLACE, then the fields that the file has, as text, in the file's order
    headings: Mapping[str, str]  # the file's own heading for each field
    unused: Sequence[str]  # headings that are no field

    def __contains__(self, field: str) -> bool:
        return field in self.cells.columns

    def warn_of_unused(self) -> None:
        """In a small, typed file, a column that is no field is most likely a misspelt one."""
        if self.cells.is_empty():
            warn(f"{self.sheet.name} has no rows.")
        elif self.unused and not self.layout.marks:
            warn(f"{self.sheet.name}: these columns are not used: {', '.join(self.unused)}.")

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
        """The field's values. `read` sees each distinct text once, and raises ValueError with advice.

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
        elif plain is None and all(cell == value for cell, value in values.items()):
            return cells.cast(dtype)
        known = pl.Series(list(values), dtype=pl.String)
        parsed = cells.replace_strict(known, pl.Series(list(values.values()), dtype=dtype), default=None)
        return parsed.cast(dtype) if plain is None else plain.fill_null(parsed)

    def complain(
        self, wrong: pl.Series, fields: Sequence[str], reason: Message, *, strict: bool = True
    ) -> None:
        """Refuse the wrong cells, or warn that they are emptied, under the file's own headings."""

        def message(row: Row) -> str:
            quoted = (
                f"{self.headings.get(field, field)} is {row.get(field) or ''!r:.60}" for field in fields
            )
            return f"{' and '.join(quoted)}. {reason if isinstance(reason, str) else reason(row)}"

        if strict:
            refuse(self.cells, wrong, message)
        else:
            report(self.cells, wrong, message, "Left empty")


def read_fields(source: Source, headings: Mapping[str, str], *, needs: str, advice: str) -> list[Table]:
    """Each sheet of the source, with the fields that it has. `headings` lists each field's, folded."""
    return read_tables(source, [Layout(needs, headings, advice=advice)])


def read_tables(
    source: Source,
    layouts: Sequence[Layout],
    columns: Mapping[str, str] | None = None,
    *,
    keep_unused: bool = False,
) -> list[Table]:
    """Each sheet of the source in the first layout that fits it. `columns` maps fields to headings."""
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
        mapped = {field for field, key in chosen.items() if key in keys}
        found = {
            layout: _locate(layout, keys, chosen)
            for layout in layouts
            if keys.keys() >= set(layout.marks.split()) and (layout.marks or mapped <= layout.headings.keys())
        }
        if layout := next((layout for layout, fields in found.items() if _fits(sheet, layout, fields)), None):
            tables.append(_table(sheet, layout, found[layout], keep_unused))
        else:
            misfits.append((sheet, _misfit(sheet, found, mappable=columns is not None)))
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
        name = fold(_RENAMED.sub("", heading).replace("<", "below"))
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


def _misfit(sheet: Sheet, found: Mapping[Layout, Mapping[str, int]], *, mappable: bool) -> str:
    layout = next((layout for layout in found if not layout.marks), None)
    if layout is None:
        return f"The columns chosen for {sheet.name} do not go together. {_columns_of(sheet)}"
    lacking = _lacks(layout, found[layout])
    remedy = (
        f"{layout.advice}, or name yours, as in --columns {lacking[0]}=HEADING" if mappable else layout.advice
    )
    return f"{sheet.name} has no column for {', '.join(lacking)}. {_columns_of(sheet)} {remedy}."


def _columns_of(sheet: Sheet) -> str:
    return f"Its columns are: {', '.join(heading[:30] for heading in sheet.header[:20])}."


def _table(sheet: Sheet, layout: Layout, fields: dict[str, int], keep_unused: bool) -> Table:
    unused = _unused(sheet, fields)
    used = {fold(sheet.header[number - 1]) for number in fields.values()}
    twice = [heading for heading in unused if fold(heading) in used]
    if twice and sheet.headed and not layout.marks:
        raise PriorlineError(f"{sheet.name} has two columns named {twice[0]!r}. Rename or remove one.")
    if keep_unused:
        # Polars reads *, ^ and $ in a column's name as a pattern.
        named = {heading.strip("*^$"): number for heading, number in unused.items()}
        unused = {name: number for name, number in named.items() if name not in ("", *PLACE, *fields)}
        fields |= unused
    fields = dict(sorted(fields.items(), key=lambda field: field[1]))
    headings = {
        field: sheet.header[number - 1].strip() or field for field, number in fields.items() if sheet.headed
    }
    return Table(sheet, layout, _rows(sheet, fields), headings, list(unused))


def _rows(sheet: Sheet, fields: Mapping[str, int]) -> pl.DataFrame:
    """The fields of every row but empty ones, repeats of the header, and notes or totals."""
    cells = sheet.columns(fields)
    names = [field for field in fields if field in TEAM_FIELDS] or [next(iter(fields))]
    repeated = [pl.col(name).eq_missing(sheet.header[fields[name] - 1]) for name in names]
    if sheet.headed and cells.select(pl.all_horizontal(repeated).any()).item():
        cells = cells.remove(repeated)
    if any((cells[name].str.strip_chars().fill_null("") == "").any() for name in names):
        filled = {field: pl.col(field).str.strip_chars().fill_null("") != "" for field in fields}
        count = pl.sum_horizontal(filled.values())
        stray = (count == 1) | ~pl.any_horizontal(filled[name] for name in names)
        cells = skip(cells.filter(count > 0), stray, "the row does not name its teams.")
    return cells
