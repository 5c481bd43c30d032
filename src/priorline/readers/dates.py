"""Dates and times, as people type them. An order of day and month is never guessed."""

import datetime
import re
from zoneinfo import ZoneInfo

import polars as pl

from priorline.core.league import fold
from priorline.readers.tables import Table

FIRST_YEAR, LAST_YEAR = 1800, 2200
_CLOCK = r"(\d{1,2})(?::(\d\d)(?::(\d\d)(?:\.\d+)?)?|([ap])) ?([ap])?\.?(?:m\.?)?"
_TIME = r"(?:t|,? (?:at )?)\d{1,2}:\d\d.*$"
_WEEKDAY = r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)
_ADVICE = "Write it as year-month-day, like 2025-10-09."
# A North American game that starts before this hour in UTC belongs to the day before.
_NIGHT_ENDS = 8
_ZONES = {
    "UTC": "utc|gmt",
    "America/New_York": "e[sd]?t",
    "America/Chicago": "c[sd]?t",
    "America/Denver": "m[sd]?t",
    "America/Los_Angeles": "p[sd]?t",
    "Europe/London": "bst",
    "Europe/Paris": "ces?t",
    "Australia/Sydney": "ae[sd]t",
}


def day(text: str, order: str) -> datetime.date:
    """The date in the text. `order`, such as "dmy", applies where the text itself does not show it."""
    text = re.sub(rf"{_TIME}|{_WEEKDAY}|(?<=\d)(?:st|nd|rd|th)\b|\bof\b", "", text.lower())
    if serial := re.fullmatch(r"(\d{5})(?:[.,]\d+)?", text):
        return _SPREADSHEET_EPOCH + datetime.timedelta(days=int(serial[1]))
    parts = re.findall(r"\d+|[a-z]+", re.sub(r"^(\d{4})(\d\d)(\d\d)(\.0)?$", r"\1 \2 \3", text))
    try:
        first, second, _ = parts
        if first.isalpha():
            order = "mdy"
        elif len(first) == 4:
            order = "ymd"
        elif second.isalpha():
            order = "dmy"
        part = dict(zip(order, parts, strict=True))
        month = _MONTHS.index(part["m"][:3]) + 1 if part["m"].isalpha() else int(part["m"])
        year = int(part["y"])
        if len(part["y"]) == 2:
            year += 2000 if 2000 + year <= datetime.date.today().year + 10 else 1900
        if FIRST_YEAR <= year <= LAST_YEAR:
            return datetime.date(year, month, int(part["d"]))
    except (ValueError, OverflowError):
        pass
    raise ValueError(f"That is no date, or not in the order of the other dates. {_ADVICE}")


def dates(table: Table, field: str, *, alongside: str = "", strict: bool = True) -> pl.Series:
    """The field's dates. Those of the field `alongside` help to show the order of day and month."""
    stated = next((order for order in ("dmy", "mdy") if f"{field}_{order}" in table), None)
    column = f"{field}_{stated}" if stated else field
    cells = table.text(column)
    plain = cells.str.to_date("%Y-%m-%d", strict=False, cache=False)
    if not (sane := plain.is_between(datetime.date(FIRST_YEAR, 1, 1), datetime.date(LAST_YEAR, 1, 1))).all():
        plain = plain.set(~sane, None)
    if plain.null_count() == cells.null_count():
        return plain.alias(field)
    texts = pl.concat([cells.filter(plain.is_null()), table.text(alongside)]).unique().drop_nulls()
    order = _order(table, column, texts.to_list(), stated)
    days = table.parse(column, lambda text: day(text, order), pl.Date, plain=plain, strict=strict).alias(
        field
    )
    # A spreadsheet set to the other order converts the days up to 12, wrongly, and leaves the rest as text.
    converted = cells.str.contains(r"^\d{4}-")
    if (
        converted.sum() > 2
        and cells.str.contains(r"^\d\d?\W\d").any()
        and (converted == (days.dt.day() <= 12)).all()
    ):
        table.complain(converted, [column], f"A spreadsheet seems to have swapped day and month. {_ADVICE}")
    return days


def _order(table: Table, field: str, texts: list[str], stated: str | None) -> str:
    """The order that reads the most dates. Two that do equally well, and differ, are an error."""
    readings = {order: _readable(texts, order) for order in ("dmy", "mdy", "ymd")}
    best, other = sorted(("dmy", "mdy"), key=lambda order: (-len(readings[order]), order != stated))
    rival = readings[other] if len(readings[other]) == len(readings[best]) and not stated else {}
    # Two-digit years can also come first. That is likely only if it brings the dates closer together.
    if len(readings["ymd"]) >= len(readings[best]) > 0 and _span(readings["ymd"]) < _span(readings[best]):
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


def _readable(texts: list[str], order: str) -> dict[str, datetime.date]:
    readings = {}
    for text in texts:
        try:
            readings[text] = day(text.strip(), order)
        except ValueError:
            continue
    return readings


def _span(readings: dict[str, datetime.date]) -> datetime.timedelta:
    return max(readings.values()) - min(readings.values())


def game_days(table: Table, *, north_american: bool) -> pl.Series:
    """The local date of each game. A North American night game stamped in UTC shows the next day."""
    days = dates(table, "date")
    table.complain(days.is_null(), ["date"], f"Every game needs a date. {_ADVICE}")
    cells = table.text("date")
    if north_american and (cells.str.len_bytes() > len("2025-10-09 00:00")).any():
        hour = cells.str.extract(r"[T ](\d\d):[\d:.]+ ?(?:Z|UTC|\+00:?(?:00)?)$").cast(pl.Int64, strict=False)
        # Midnight throughout is a plain date, unless the heading says that it is the start.
        is_start = fold(table.headings.get("date", "")) in ("commencetime", "starttime", "kickoff")
        if is_start or not cells.str.contains("[T ]00:00").all():
            return (days.cast(pl.Int32) - (hour < _NIGHT_ENDS).fill_null(False)).cast(pl.Date)
    return days


def clock(text: str) -> datetime.time:
    """The time of day at the end of the text, as in 19:30, 7:30p or 7:30 PM."""
    if found := re.search(rf"(?:^|[ t]){_CLOCK}$", text.lower()):
        hour, half = int(found[1]), found[4] or found[5]
        hour = hour % 12 + 12 * (half == "p") if half else hour
        if hour < 24 and int(found[2] or 0) < 60 and int(found[3] or 0) < 60:
            return datetime.time(hour, int(found[2] or 0), int(found[3] or 0))
    raise ValueError("Write a time, as in 19:30, or 2025-10-09 19:30-04:00.")


def moments(table: Table, field: str, days: pl.Series | None = None, *, strict: bool = True) -> pl.Series:
    """Instants in UTC. A bare time falls on `days`, and one without an offset is in the layout's zone."""
    instant = pl.Datetime("us", "UTC")
    if field not in table:
        return table.nothing(field, instant)

    def read(text: str) -> datetime.datetime:
        zone = table.layout.zone
        for name, spellings in _ZONES.items():
            if stated := re.search(rf"(?i) ?\(?(?<![a-z])({spellings})\)?$", text):
                text, zone = text[: stated.start()], ZoneInfo(name)
        try:
            moment = datetime.datetime.fromisoformat(text)
        except ValueError:
            moment = datetime.datetime.combine(_plain_day(text), clock(text))
        if not FIRST_YEAR <= moment.year <= LAST_YEAR:
            raise ValueError(_ADVICE)
        return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(datetime.UTC)

    if days is not None:
        # A spreadsheet keeps a bare time on a day in 1899.
        cell = pl.col(field).str.strip_chars().str.replace(r"^1899-12-3\d ", "")
        bare = cell.str.contains(r"^\d\d?(:| ?[apAP])")
        dated = pl.when(bare).then(pl.lit(days).cast(pl.String) + " " + cell).otherwise(cell)
        table = table.with_cells(table.cells.with_columns(dated.alias(field)))
    return table.parse(field, read, instant, strict=strict)


def _plain_day(text: str) -> datetime.date:
    """The date in the text, if it can be read in only one way."""
    text = re.sub(r" \d{1,2} ?[ap]\.?m?\.?$", "", text.lower())
    readings = {date for order in ("dmy", "mdy") for date in _readable([text], order).values()}
    if len(readings) != 1:
        raise ValueError("Write a date and time, as in 2025-10-09 19:30-04:00.")
    return readings.pop()
