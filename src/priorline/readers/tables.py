"""The one reading path: from a source and its possible layouts to our fields, with the place of each row."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import polars as pl

from priorline.core.names import fold
from priorline.errors import PriorlineError, warn
from priorline.readers.faults import PLACE, FileRow, Message, refuse, report, skip
from priorline.readers.layouts import Layout, column_keys, locate
from priorline.readers.sheets import Sheet, Source, read_sheets
from priorline.readers.vocabulary import meanings

TEAM_FIELDS = ("home", "away", "matchup", "team", "player")
BLANKS = frozenset(
    ("", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "?", "na", "n/a", "#n/a", "nan", "null", "none", "tbd")
)
DataType = pl.DataType | type[pl.DataType]


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    layout: Layout
    cells: pl.DataFrame  # PLACE, then the fields that the file has, in the file's order and a frame's types
    columns: Mapping[str, int]  # the sheet's column for each field
    left_out: Collection[str] = ()  # the fields that the user wants ignored

    def __contains__(self, field: str) -> bool:
        return field in self.cells.columns

    @property
    def is_dated(self) -> bool:
        """Whether the file gives each game's own day, and not only its round or its tournament's first."""
        fields = [field for field in self.columns if field.startswith(("date", "month", "day_"))]
        return bool(fields) and "tourney" not in self.heading(fields[0])

    def heading(self, field: str) -> str:
        """The file's own name for the field."""
        known = self.sheet.headed and field in self.columns
        return (self.sheet.header[self.columns[field]].strip() if known else "") or field

    def with_more(self, columns: Mapping[str, int]) -> "Table":
        """The table with these columns of the sheet as fields too."""
        cells = self.cells.join(self.sheet.columns(columns), on=PLACE, how="left", maintain_order="left")
        return replace(self, cells=cells, columns={**self.columns, **columns})

    def with_unused(self) -> "Table":
        """The table with its unused columns too, under their own headings."""
        more = self.with_more({name: column for name, column in self.unused.items() if name not in self})
        return self.with_cells(more.cells)

    @property
    def unused(self) -> dict[str, int]:
        """The headings that are no field, with their columns."""
        headings = enumerate(
            heading.strip().lstrip("*^") for heading in self.sheet.header
        )  # patterns, to Polars
        return {name: column for column, name in headings if name and column not in self.columns.values()}

    def warn_of_unused(self) -> None:
        """In a small, typed file, a column that is no field is most likely a misspelt one."""
        if self.cells.is_empty():
            warn(f"{self.sheet.name} has no rows.")
        elif self.unused and not self.layout.marks:
            warn(f"{self.sheet.name}: these columns are not used: {', '.join(self.unused)}.")

    def with_cells(self, cells: pl.DataFrame) -> "Table":
        return replace(self, cells=cells)

    def with_fields(self, **fields: pl.Expr | pl.Series) -> "Table":
        return self.with_cells(self.cells.with_columns(**fields))

    def text(self, field: str) -> pl.Series:
        if field not in self:
            return self.nothing(field, pl.String)
        cells = self.cells[field]
        if cells.dtype.is_float():
            return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
        try:
            return cells.cast(pl.String)
        except pl.exceptions.PolarsError:
            name = f"{self.sheet.name}: {self.heading(field)}"
            raise PriorlineError(f"{name} holds {cells.dtype}. Give text, numbers or dates.") from None

    def nothing(self, field: str, dtype: DataType) -> pl.Series:
        return _no_values(dtype).clear(self.cells.height).alias(field)

    def parse(
        self,
        field: str,
        read: Callable[[str], object],
        dtype: DataType,
        *,
        plain: pl.Series | None = None,
        strict: bool = True,
    ) -> pl.Series:
        """The field's values. `read` sees each distinct text once, and raises ValueError with advice.

        `plain` holds the values that a faster way has already read. Unless `strict`, bad cells are emptied.
        """
        if field not in self or self.cells[field].null_count() == self.cells.height:
            return self.nothing(field, dtype)
        if plain is not None and plain.null_count() == self.cells[field].null_count():
            return plain
        cells = self.text(field)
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
        index = cells.cast(pl.Enum(list(values)), strict=False).to_physical()
        parsed = pl.Series(field, [*values.values(), None], dtype).gather(index)
        return parsed if plain is None else plain.fill_null(parsed)

    def complain(
        self, wrong: pl.Series, fields: Sequence[str], reason: Message, *, strict: bool = True
    ) -> None:
        """Refuse the wrong cells, or warn that they are emptied, under the file's own headings."""
        if not wrong.any():
            return

        def message(row: FileRow) -> str:
            quoted = (f"{self.heading(field)} is {row[field] or ''!r:.60}" for field in fields)
            return f"{' and '.join(quoted)}. {reason if isinstance(reason, str) else reason(row)}"

        rows = self.cells.with_columns(self.text(field) for field in fields)
        if strict:
            refuse(rows, wrong, message)
        else:
            report(rows, wrong, message, "Left empty")


@cache
def _no_values(dtype: DataType) -> pl.Series:
    return pl.Series(dtype=dtype)


def read_fields(source: Source, headings: Mapping[str, str], *, needs: str, advice: str) -> list[Table]:
    """Each sheet of the source, with the fields that it has. `headings` lists each field's, folded."""
    return read_tables(source, [Layout(needs, headings, advice)])


def read_tables(
    source: Source,
    layouts: Sequence[Layout],
    columns: Mapping[str, str] | None = None,
    *,
    wanted: Callable[[Layout, Collection[str]], bool] = lambda *_: True,
) -> list[Table]:
    """Each sheet in the first layout that fits it and finds what is `wanted`, or else the first that fits.

    `columns` maps our headings to the file's.
    """

    own = {name for layout in layouts for name in layout.own}
    pairs = {layout.sides for layout in layouts if layout.sides}

    def is_ours(name: str) -> bool:
        return name in own or any(meanings(name, sides) for sides in pairs)

    chosen = {fold(ours): fold(theirs) for ours, theirs in (columns or {}).items()}
    if unknown := [ours for ours in columns or {} if not is_ours(fold(ours)[:60])]:
        raise PriorlineError(
            f"{unknown[0]!r} is not one of priorline's columns, such as date, home, away, home_score and "
            "away_score. Put priorline's name first, as in home=Host."
        )
    sheets = list(read_sheets(source, lambda name: name in chosen.values() or is_ours(name)))
    for ours, theirs in (columns or {}).items():
        if fold(theirs) != "none" and not any(fold(theirs) in column_keys(sheet) for sheet in sheets):
            turned = " Put priorline's name first." * (fold(ours) in column_keys(sheets[0]))
            raise PriorlineError(
                f"{sheets[0].name} has no column {fold(theirs)!r} for {ours}.{turned} {_listed(sheets[0])}"
            )
    tables, misfits = [], []
    for sheet in sheets:
        found = _fitting(sheet, layouts, chosen, wanted)
        if isinstance(found, tuple):
            left_out = [ours for ours, theirs in chosen.items() if theirs == "none"]
            tables.append(Table(sheet, found[0], _rows(sheet, *found), found[1], left_out))
        else:
            option = f", or name yours, as in --columns {found[0]}=HEADING" * (columns is not None)
            lacking = f"{sheet.name} has no column for {', '.join(found)}"
            misfits.append((sheet, f"{lacking}. {_listed(sheet)} {layouts[0].advice}{option}."))
    for sheet, message in misfits:
        if not any(sheet.path and table.sheet.path == sheet.path for table in tables):
            raise PriorlineError(message)
        warn(f"Skipped a sheet: {message}")
    return tables


def _fitting(
    sheet: Sheet,
    layouts: Sequence[Layout],
    chosen: Mapping[str, str],
    wanted: Callable[[Layout, Collection[str]], bool],
) -> tuple[Layout, dict[str, int]] | list[str]:
    """The layout and the column of each field, or the fields that the nearest layout lacks."""
    keys = column_keys(sheet)
    named = {keys.index(key) for key in chosen.values() if key in keys}
    fitting, lacking = [], list[str]()
    hosts = [keys.index(chosen[side]) for side in ("home", "away") if chosen.get(side) in keys]
    others = {ours: key for ours, key in chosen.items() if ours not in ("home", "away")}
    for sides in (("first", "second"), ("second", "first")) if len(hosts) == 2 else ():
        layout = Layout(
            name="a row for each game, with the home team that you named", sides=sides, first_is_home=True
        )
        fields = locate(sheet, keys, layout, others)  # so that score1 follows team1
        if [fields.get("home"), fields.get("away")] == hosts and wanted(layout, fields):
            return layout, fields
    for layout in layouts:
        if layout.is_marked_in(keys):
            fields = locate(sheet, keys, layout, chosen)
            lacks = layout.lacks(fields)
            if not lacks and named <= {*fields.values()}:
                if wanted(layout, fields):
                    return layout, fields
                fitting.append((layout, fields))
            elif lacks and not layout.marks and (not lacking or lacks == ["date"]):
                lacking = lacks
    return fitting[0] if fitting else lacking or ["home", "away"]


def _listed(sheet: Sheet) -> str:
    return f"Its columns are: {', '.join(heading[:30] for heading in sheet.header[:20])}."


def _rows(sheet: Sheet, layout: Layout, fields: Mapping[str, int]) -> pl.DataFrame:
    """The fields of every row but empty ones, repeats of the header, and notes or totals."""
    if sheet.headed and not layout.marks and not layout.by_team:
        used = {fold(sheet.header[column]) for column in fields.values()} - {""}
        for column, heading in enumerate(sheet.header):
            if column not in fields.values() and fold(heading) in used:
                raise PriorlineError(f"{sheet.name} has two columns named {heading!r}. Rename or remove one.")
    table = Table(sheet, layout, sheet.columns(fields), fields)
    teams = [field for field in fields if field in TEAM_FIELDS]
    names = teams or [field for field in fields if field in re.split("[ |]", layout.needs)] or list(fields)
    cells = table.cells.with_columns(table.text(name) for name in names)
    distinct = {name: set(cells[name].unique()) for name in names}
    if sheet.headed and all(sheet.header[fields[name]] in distinct[name] for name in names):
        cells = cells.remove(pl.col(name).eq_missing(sheet.header[fields[name]]) for name in names)
    if not all(cell and cell.strip() for name in names for cell in distinct[name]):
        table = table.with_cells(cells)
        filled = pl.DataFrame(table.text(field).str.strip_chars().fill_null("") != "" for field in fields)
        count = filled.select(
            list({column: field for field, column in fields.items()}.values())
        ).sum_horizontal()
        stray = (count == 1) & (len(fields) > 1) | (filled.select(names).sum_horizontal() == 0)
        reason = "the row does not name its teams." if teams else "the row is a note or a total."
        cells = skip(cells.filter(count > 0), pl.lit(stray.filter(count > 0)), reason)
    return cells
