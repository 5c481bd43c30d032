"""Dates, as people type them. An order of day and month is never guessed."""

import datetime
import re
from collections.abc import Collection

import polars as pl

from priorline.core.names import fold
from priorline.readers.tables import Table
from priorline.readers.vocabulary import VOCABULARY, by_spelling

FIRST_YEAR, LAST_YEAR = 1800, 2200
ADVICE = "Write it as year-month-day, like 2025-10-09."
CLOCK = r"(?i)(?:^|[\st])(\d{1,2}(?::\d\d| ?[ap]\.?m?\b).*)$"  # the time of day that ends a cell
_ASIDES = r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|at|de)\b|\(.*?\)"
_USUAL_FORMS = {"dmy": "%d/%m/%Y", "mdy": "%m/%d/%Y", "ymd": "%Y%m%d"}
_MONTHS = by_spelling(VOCABULARY["months"])
SPREADSHEET_EPOCH = datetime.datetime(1899, 12, 30)

Readings = dict[str, datetime.date]


def date_parts(text: str) -> list[str]:
    """The day, month and year in their written order, without any weekday or time."""
    text = re.sub(_ASIDES, "", re.sub(CLOCK, "", text.lower()))
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)(\.0)?$", r"\1 \2 \3", text)
    return re.findall(r"[0-9]+|[a-z\u00e0-\u00ff]+", text)


def day(text: str, order: str) -> datetime.date:
    """The date in the text. `order`, such as "dmy", applies where the text itself does not show it."""
    if serial := re.fullmatch(r"(\d{5})(?:[.,]\d+)?", text):
        return SPREADSHEET_EPOCH.date() + datetime.timedelta(days=int(serial[1]))
    try:
        first, second, _ = parts = date_parts(text)
        if first.isalpha():
            order = "mdy"
        elif len(first) == 4:
            order = "ymd"
        elif second.isalpha():
            order = "dmy"
        part = dict(zip(order, parts, strict=True))
        name = fold(part["m"])
        month, year = int(_MONTHS.get(name[:4]) or _MONTHS.get(name[:3]) or name), int(part["y"])
        if len(part["y"]) == 2:
            year += 2000 if 2000 + year <= datetime.date.today().year + 10 else 1900
        if FIRST_YEAR <= year <= LAST_YEAR:
            return datetime.date(year, month, int(part["d"]))
    except (ValueError, OverflowError):
        pass
    raise ValueError(f"That is no date, or not in the order of the other dates. {ADVICE}")


def date_column(table: Table, field: str = "date") -> str:
    """The field, or its form that states the order of day and month."""
    return next((name for name in (f"{field}_dmy", f"{field}_mdy") if name in table), field)


def dates(
    table: Table,
    field: str,
    *,
    alongside: str = "",
    likely: Collection[datetime.date] = (),
    strict: bool = True,
) -> pl.Series:
    """The field's dates. Those `alongside`, and the `likely` days, help to show if day or month is first."""
    column = date_column(table, field)
    cells = table.cells[column] if column in table else table.text(column)
    if isinstance(cells.dtype, pl.Date | pl.Datetime):
        plain = cells.dt.date()
    else:
        plain = _plain_dates(table.text(column), column[len(field) + 1 :])
    if not (sane := plain.is_between(datetime.date(FIRST_YEAR, 1, 1), datetime.date(LAST_YEAR, 1, 1))).all():
        plain = plain.set(~sane, None)
    if plain.null_count() == cells.null_count():
        return plain.alias(field)
    cells = table.text(column)
    texts = pl.concat([cells.filter(plain.is_null()), table.text(alongside)]).unique().drop_nulls()
    order = _order(table, column, texts.to_list(), column[len(field) + 1 :], likely)
    days = table.parse(column, lambda text: day(text, order), pl.Date, plain=plain, strict=strict)
    # A spreadsheet set to the other order converts the days up to 12, wrongly, and leaves the rest as text.
    converted = plain.is_not_null() | cells.str.contains(r"^\d{4}-")
    if (
        converted.sum() > 2
        and cells.str.contains(r"^\d\d?\W\d").any()
        and (converted == (days.dt.day() <= 12)).all()
    ):
        table.complain(converted, [column], f"A spreadsheet seems to have swapped day and month. {ADVICE}")
    return days.alias(field)


def _plain_dates(cells: pl.Series, stated: str) -> pl.Series:
    """The dates that Polars can read at once: year first, or all in one order of day and month."""
    first = cells.drop_nulls().first()
    if isinstance(first, str) and re.fullmatch(r"\d\d?/\d\d?/\d{4}|\d{8}", first):
        readings = {order: cells.str.to_date(form, strict=False) for order, form in _USUAL_FORMS.items()}
        whole = [order for order, days in readings.items() if days.null_count() == cells.null_count()]
        if len(whole) == 1 or stated in whole:
            return readings[stated if stated in whole else whole[0]]
    return cells.str.to_date("%Y-%m-%d", strict=False, cache=False)


def _order(table: Table, field: str, texts: list[str], stated: str, likely: Collection[datetime.date]) -> str:
    """The order that reads the most dates. Two that do equally well, and differ, are an error."""
    texts = [text for text in texts if re.search(r"(^|\s)\d\d?\W+\d\d?\W+\d", text)]
    readings = {order: _readable(texts, order) for order in ("dmy", "mdy", "ymd")}
    merit = {
        order: (len(days), order == stated, sum(day in likely for day in days.values()))
        for order, days in readings.items()
    }
    best, other = sorted(("dmy", "mdy"), key=merit.__getitem__, reverse=True)
    rival = readings[other] if merit[other] == merit[best] else {}
    # Two-digit years can also come first. That is likely only if it brings the dates closer together.
    if merit["ymd"] >= merit[best] and readings[best] and _span(readings["ymd"]) < _span(readings[best]):
        rival = readings["ymd"]
    unclear = [text for text, date in rival.items() if readings[best].get(text, date) != date]
    heading = ", or head the column date_dmy or date_mdy (for games, --columns date_dmy=HEADING does that)"
    option = heading if field == "date" else ""
    table.complain(
        table.text(field).is_in(unclear),
        [field],
        lambda row: (
            f"That is ambiguous: it could be {readings[best][row[field]]:%d %B %Y} or "
            f"{rival[row[field]]:%d %B %Y}, as the order of day and month is not clear. "
            f"Write dates as year-month-day, like 2025-10-09{option}."
        ),
    )
    return best


def _readable(texts: list[str], order: str) -> Readings:
    readings = {}
    for text in texts:
        try:
            readings[text] = day(text.strip(), order)
        except ValueError:
            continue
    return readings


def _span(readings: Readings) -> datetime.timedelta:
    return max(readings.values()) - min(readings.values())
