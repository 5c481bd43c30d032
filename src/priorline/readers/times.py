"""Times of day and their zones, and the local date of a game."""

import datetime
import re
from collections.abc import Collection
from zoneinfo import ZoneInfo, available_timezones

import polars as pl

from priorline.core.clock import EASTERN
from priorline.core.league import League
from priorline.core.schema import TIME
from priorline.errors import warn
from priorline.readers.dates import ADVICE, CLOCK, SPREADSHEET_EPOCH, date_column, dates
from priorline.readers.tables import Table
from priorline.readers.vocabulary import VOCABULARY, by_spelling

HOUR = 3600
_TIME = re.compile(
    r"(?i)(\d{1,2})(?::(\d\d)(?::(\d\d)(?:[.,]\d+)?)?)? ?(?:([ap])\.?(?:m\.?)?(?![a-z]))?"
    r" ?\(?([a-z][a-z_/]*)? ?(?:([+-])(\d\d?):?(\d\d)?)?\)?(?: \(\d\d:\d\d\))?"
)
_UNIX_TIME = r"^\d{10}(\d{3})?$"  # in seconds or milliseconds
_SERIAL_WITH_TIME = r"^\s*(\d{5}[.,]\d*[1-9]\d*)\s*$"  # a spreadsheet's count of days
_ZONES = by_spelling(VOCABULARY["zones"])
# Seconds after midnight, and the zone if one is stated: a name, or seconds east of Greenwich.
_CLOCK_FIELDS = pl.Struct({"seconds": pl.Int64, "zone": pl.String})
_SECONDS, _ZONE = pl.col("seconds"), pl.col("zone")

Days = Collection[datetime.date]


def clock(text: str) -> dict[str, int | str | None]:
    """A time of day such as 19:30, 7:30p, 7:30 PM ET or 19:30-04:00."""
    found = _TIME.fullmatch(text)
    hour, minute, second = (int(found[part] or 0) for part in (1, 2, 3)) if found else (0, 0, 0)
    if not found or hour > 23 or minute > 59 or second > 59:
        raise ValueError("Write a time, as in 19:30, 7:30 PM ET or 2025-10-09 19:30-04:00.")
    half, name, sign, hours, minutes = found.groups()[3:]
    zone = name and _ZONES.get(name.lower(), name)
    if sign and int(hours) < 24:
        offset = int(f"{sign}1") * (int(hours) * HOUR + int(minutes or 0) % 60 * 60)
        zone = str(offset or "UTC")
    elif sign or (name and name.lower() not in _ZONES and name not in available_timezones()):
        raise ValueError("That time zone is unknown. Write ET, UTC, an offset or a name such as Europe/Oslo.")
    hour = hour % 12 + 12 * (half.lower() == "p") if half else hour
    return {"seconds": hour * HOUR + minute * 60 + second, "zone": zone}


def _stamps(table: Table, field: str, likely: Days, *, strict: bool) -> pl.DataFrame:
    """The day, seconds and zone of each cell, as far as it gives them."""
    column = date_column(table, field)
    cells = table.cells[column] if column in table else table.text(column)
    if not isinstance(cells.dtype, pl.Datetime | pl.Date):
        cells = table.text(column)
        if cells.count() and cells.str.contains(_UNIX_TIME).all():
            cells = pl.from_epoch(cells.str.head(10).cast(pl.Int64), "s").dt.replace_time_zone("UTC")
        elif cells.str.contains(_SERIAL_WITH_TIME).any():
            cells = _serials_written_out(cells)
    table, clocks = table.with_fields(**{column: cells}), table.nothing(field, _CLOCK_FIELDS)
    if isinstance(cells.dtype, pl.Datetime):
        seconds = cells.dt.time().cast(pl.Int64) // 10**9
        clocks = pl.select(
            pl.struct(seconds=seconds, zone=pl.lit(cells.dtype.time_zone, pl.String))
        ).to_series()
    elif cells.dtype == pl.String and cells.str.contains(r":|\d ?[aApP]").any():
        distinct = cells.unique()
        times = cells.replace_strict(distinct, distinct.str.extract(CLOCK))
        clocks = table.with_fields(**{column: times}).parse(column, clock, _CLOCK_FIELDS, strict=strict)
        # A spreadsheet keeps a bare time on a day in 1899.
        written = distinct.str.replace(CLOCK, "").str.replace(r"^1899-12-3\d$", "").replace("", None)
        table = table.with_fields(**{column: cells.replace_strict(distinct, written)})
    stamps = clocks.struct.unnest().with_columns(day=dates(table, field, likely=likely, strict=strict))
    words = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", table.heading(column)).lower())
    named = next((_ZONES[word] for word in words if word in _ZONES), table.layout.zone)
    return stamps.with_columns(_ZONE.fill_null(pl.lit(named, pl.String)))


def _serials_written_out(cells: pl.Series) -> pl.Series:
    """45302.7708333 is 2024-01-11 18:30:00. Other cells stay as they are."""
    days = pl.lit(cells).str.extract(_SERIAL_WITH_TIME).str.replace(",", ".").cast(pl.Float64)
    moment = SPREADSHEET_EPOCH + pl.duration(seconds=(days * 24 * HOUR).round().cast(pl.Int64))
    return pl.select(pl.coalesce(moment.dt.to_string("%F %T"), cells).alias(cells.name)).to_series()


def _instants(stamps: pl.DataFrame) -> pl.Series:
    """The stamps in UTC. One with no zone is in the computer's."""
    local = pl.col("day").cast(pl.Datetime("us")) + pl.duration(seconds=_SECONDS)
    written = stamps.select("zone", local=local)
    instants = []
    distinct = written.filter(_ZONE.ne_missing("UTC")).drop_nulls("local").unique()
    for zone, moment in distinct.iter_rows():
        offset = zone and zone.lstrip("-").isdigit() and datetime.timezone(datetime.timedelta(0, int(zone)))
        moment = moment.replace(tzinfo=offset or (zone and ZoneInfo(zone)))
        instants.append(moment.astimezone(datetime.UTC).replace(tzinfo=None))
    converted = distinct.with_columns(instant=pl.Series(instants, dtype=pl.Datetime("us")))
    joined = written.join(
        converted, on=["zone", "local"], how="left", nulls_equal=True, maintain_order="left"
    )
    return joined["instant"].fill_null(joined["local"]).dt.replace_time_zone("UTC")


def moments(table: Table, field: str, *, likely: Days = (), strict: bool = True) -> pl.Series:
    """Instants in UTC. A date alone is its midnight."""
    if field not in table:
        return table.nothing(field, TIME)
    stamps = _stamps(table, field, likely, strict=strict)
    undated = stamps["day"].is_null() & stamps["seconds"].is_not_null()
    table.complain(undated, [field], "Write a date and time, as in 2025-10-09 19:30-04:00.", strict=strict)
    return _instants(stamps.with_columns(_SECONDS.fill_null(0))).alias(field)


def game_times(table: Table, league: League, *, likely: Days = (), by_start: bool = False) -> pl.DataFrame:
    """Each game's local `date` and `start_time`. With `by_start`, a dated start overrules the date."""
    stamps, column = _stamps(table, "date", likely, strict=True), date_column(table)
    table.complain(stamps["day"].is_null(), [column], f"Every game needs a date. {ADVICE}")
    is_start = table.columns.get("start_time", -1) == table.columns.get(column)
    if stamps["seconds"].count() and not is_start and not stamps["seconds"].max():
        stamps = stamps.with_columns(_SECONDS * None)  # midnight throughout is a plain date
    # A time in the date's cell counts as the start only if its zone is known.
    stamps = stamps.with_columns(timed=_ZONE.is_not_null() | is_start)
    start = table.nothing("start_time", TIME)
    if "start_time" in table and not is_start and table.cells["start_time"].count():
        starts = _stamps(table, "start_time", likely, strict=False)
        start = _instants(starts)
        overrules = starts["seconds"].is_not_null() & (starts["day"].is_null() | by_start)
        stamps = stamps.select(
            pl.when(overrules).then(pl.coalesce(starts[name], name)).otherwise(name).alias(name)
            for name in ("day", "seconds", "zone")
        ).with_columns(timed=stamps["timed"] | overrules)
    if not stamps["seconds"].count():
        return pl.DataFrame({"date": stamps["day"], "start_time": start})
    zone, at_night = league.time_zone, _american_evenings(stamps["seconds"].drop_nulls() / HOUR)
    if zone and at_night and stamps["zone"].has_nulls():
        warn(f"{table.sheet.name} has games in the small hours, so its times are taken as UTC.")
        stamps = stamps.with_columns(_ZONE.fill_null("UTC"), timed=True)
    instants, days = _instants(stamps), stamps["day"]
    if zone := zone or (EASTERN.key if at_night else None):
        # An offset east of Greenwich is the writer's, where a western one may be the venue's.
        foreign = _ZONE.str.contains(r"^(UTC|\d+)$" if league.time_zone else "^UTC$")
        local = pl.when(foreign).then(instants.dt.convert_time_zone(zone).dt.date())
        days = stamps.select(pl.coalesce(local, "day")).to_series()
    return stamps.select(date=days, start_time=pl.coalesce(start, pl.when("timed").then(instants)))


def _american_evenings(hours: pl.Series) -> bool:
    """Whether these hours of the day are what games in the Americas show in UTC."""
    night, morning = (hours.is_between(*span, closed="none").sum() for span in ((0, 5), (6, 13)))
    on_24_hours = ((hours < 1) | (hours >= 13)).any()
    return bool(on_24_hours and night > len(hours) / 20 and morning <= len(hours) / 20)
