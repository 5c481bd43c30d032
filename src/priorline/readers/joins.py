"""Files about games that are already known: past lines, odds on offer and other people's forecasts."""

import datetime
import re
from collections.abc import Collection, Sequence

import polars as pl

from priorline.core.league import league_of
from priorline.core.names import one_spelling
from priorline.core.schema import GAME_KEY, LINES, MARKETS, OPENING_MARKETS, PLAYED, QUOTES, conform
from priorline.core.teams import Aliases, unknown_team
from priorline.errors import PriorlineError, warn
from priorline.readers.checks import with_signed_spreads, without_reversed_lines
from priorline.readers.dates import date_column
from priorline.readers.faults import PLACE, FileRow, refuse, skip
from priorline.readers.layouts import ODDS_LAYOUTS, QUOTE_LAYOUTS, Layout
from priorline.readers.lines import read_lines
from priorline.readers.names import SIDES, appearances, teams_among
from priorline.readers.shapes import game_rows, turned
from priorline.readers.sheets import Source
from priorline.readers.tables import Table, read_tables
from priorline.readers.times import game_times, moments
from priorline.readers.undated import with_full_dates
from priorline.readers.values import bounded, charges, game_numbers, tidy
from priorline.readers.vocabulary import VOCABULARY

_GAME = "{away} at {home} on {date}"
_LINE_FIELDS = (*LINES, "away_spread")
RUN_UP_DAYS = 15  # before a game, in which its prices are likely to be seen
FORECAST_LAYOUTS = [Layout(sides=SIDES)]


def join_lines(games: pl.DataFrame, source: Source, aliases: Aliases = None) -> pl.DataFrame:
    """The games with the file's lines, which replace their own wherever the file has one."""
    tables = read_tables(source, ODDS_LAYOUTS, wanted=_holds_prices)
    lines = pl.concat(_quotes(games, table, aliases, strict=False) for table in tables).drop("start_time")
    # Of several rows for a game, the last that was seen before it started is the nearest to the close.
    lines = lines.join(games.select(*GAME_KEY, "start_time"), on=GAME_KEY, maintain_order="left")
    lines = lines.remove(pl.col("seen_at") > pl.col("start_time")).sort("seen_at", maintain_order=True)
    for market in (*MARKETS, *OPENING_MARKETS):  # a line and its prices stand or fall together
        quoted = lines.filter(pl.any_horizontal(pl.col(market).is_not_null())).unique(GAME_KEY, keep="last")
        if quoted.height:
            games = games.update(quoted.select(*GAME_KEY, *market), on=GAME_KEY, include_nulls=True)
    return without_reversed_lines(games)


def read_quotes(games: pl.DataFrame, source: Source, aliases: Aliases = None) -> pl.DataFrame:
    """The prices on offer. A bad price, or a game that is not on the schedule, is named and left out."""
    tables = [
        book for table in read_tables(source, QUOTE_LAYOUTS, wanted=_holds_prices) for book in _by_book(table)
    ]
    for table in tables:
        if "price" not in table and ("book" in table) == ("book" in table.columns):  # else a program wrote it
            table.warn_of_unused()
    quotes = pl.concat(_quotes(games, table, aliases, strict=True) for table in tables)
    return one_spelling(quotes).sort(GAME_KEY, maintain_order=True)


def _holds_prices(_: Layout, fields: Collection[str]) -> bool:
    return any(field in fields for field in (*_LINE_FIELDS, "spread", "spread_or_total", "price"))


def _by_book(table: Table) -> list[Table]:
    """A table for each book, where headings such as fanduel_home_ml give each its own columns."""
    if _holds_prices(table.layout, table.columns) or "book" in table:
        return [table]
    books: dict[str, dict[str, int]] = {}
    for heading, column in table.unused.items():
        words = re.findall("[a-z0-9]+", re.sub("(?<=[a-z])(?=Home|Away)", " ", heading[:60]).lower())
        cuts = [(words[:end], words[end:]) for end in range(1, len(words))]
        for book, rest in (*cuts, *(cut[::-1] for cut in reversed(cuts))):
            fields = [
                each.field for each in table.layout.meanings("".join(rest)) if each.field in _LINE_FIELDS
            ]
            if fields and not re.search(VOCABULARY["values"]["no_book"], " ".join(book)):
                books.setdefault(" ".join(book), {}).setdefault(fields[0], column)
                break
    if books:
        warn(f"{table.sheet.name} has columns for each of these books: {', '.join(books)}.")
    return [table.with_more(fields).with_fields(book=pl.lit(book)) for book, fields in books.items()] or [
        table
    ]


def _quotes(games: pl.DataFrame, table: Table, aliases: Aliases, *, strict: bool) -> pl.DataFrame:
    table = game_rows(table, league_of(games))
    if not (lines := read_lines(table, league_of(games))):
        raise PriorlineError(
            f"{table.sheet.name} has no column of prices or lines. Name them home_moneyline, away_moneyline, "
            "home_spread, total_line and so on."
        )
    columns = [table.parse("book", tidy, pl.String), *with_signed_spreads(pl.DataFrame(lines), table)]
    columns += charges(table)
    rows = matched(games, table, columns, aliases, strict=strict)
    if table.layout.by_team:  # each side's row has half of the prices
        offer = [name for name in (*GAME_KEY, "book", "seen_at", "home_spread", "total_line") if name in rows]
        rows = rows.group_by(offer, maintain_order=True).agg(pl.all().drop_nulls().first())
    return conform(rows.with_columns(place=pl.format("{} {}", *PLACE)), QUOTES)


def read_forecasts(games: pl.DataFrame, source: Source, aliases: Aliases = None) -> pl.DataFrame:
    """GAME_KEY, and a column of home win chances for each forecaster in the files."""
    tables = [table.with_unused() for table in read_tables(source, FORECAST_LAYOUTS)]
    parts = [
        matched(games, table, chance_columns(table), aliases).drop("start_time", "seen_at")
        for table in tables
    ]
    return one_for_each_game(pl.concat(parts, how="diagonal"))


def one_for_each_game(forecasts: pl.DataFrame) -> pl.DataFrame:
    """Rows about one game are merged, and must agree."""
    names = forecasts.drop(*PLACE, *GAME_KEY).columns
    differs = pl.any_horizontal(
        pl.col(name) != pl.col(name).drop_nulls().first().over(GAME_KEY) for name in names
    )
    refuse(forecasts, differs, "an earlier row has another forecast for this game. Keep one.")
    return forecasts.group_by(GAME_KEY).agg(pl.col(names).drop_nulls().first()).sort(GAME_KEY)


def chance_columns(table: Table) -> list[pl.Series]:
    """The columns that hold chances. In priorline's own output, that is p_home alone."""

    def holds_chances(name: str) -> bool:
        typical = table.text(name).str.contains(r"^\s*(0?[.,]\d*[1-9]|[\d.,]+[eE]-\d)|%\s*$").sum()
        return typical > table.text(name).count() / 2

    names = ["p_home"] if "p_home" in table else [name for name in table.unused if holds_chances(name)]
    if not names:
        raise PriorlineError(
            f"{table.sheet.name} has no column of home win chances. Write them as 0.62 or 62%."
        )
    return [bounded(table, name, 0, 1, "the home side's chance") for name in names]


def _is_dated(table: Table) -> bool:
    """A lone timestamp says when the prices were seen, not when the game is."""
    column = date_column(table)
    return column in table and table.columns.get(column) != table.columns.get("seen_at", -1)


def _times(games: pl.DataFrame, table: Table, *, strict: bool) -> pl.DataFrame:
    """Each row's date, start_time and seen_at. The schedule helps to show the order of day and month."""
    league, days = league_of(games), set(games["date"].unique())
    if _is_dated(table):
        times = game_times(with_full_dates(table, league, None), league, likely=days, by_start=True)
    else:
        times = pl.DataFrame([table.nothing("date", pl.Date), moments(table, "start_time", strict=False)])
    run_up = {
        day - datetime.timedelta(back)
        for day in times["date"].unique().drop_nulls()
        for back in range(RUN_UP_DAYS)
    }
    seen_at = moments(table, "seen_at", likely=run_up, strict=strict)
    # Beside a dated start, a date that changes from row to row of a game is when the prices were seen.
    if "seen_at" not in table and "date" in table and times["start_time"].count():
        snapshots = table.cells.select(pl.col("date").n_unique().over(*SIDES, pl.lit(times["start_time"])))
        if "start_time" in table and (snapshots["date"] > 1).any():
            seen_at = moments(table, "date", likely=days)
    return times.with_columns(seen_at=seen_at)


def _placed(rows: pl.DataFrame, games: pl.DataFrame, table: Table) -> pl.DataFrame:
    """The rows with the schedule's home side where the file names no host, and its date where it has none."""
    # "A vs B" is written either way round.
    hosted = pl.lit(table.layout.hosted) if "away_first" not in table else pl.lit(table.cells["away_first"])
    rows = rows.with_columns(hosted=hosted)
    pair = pl.concat_list(SIDES).list.sort().alias("pair")
    if not _is_dated(table):
        warn(f"{table.sheet.name} has no dates, so each row is taken to be about its teams' next game.")
        coming = games.filter(~PLAYED, pl.col("date").ge(pl.col("date").filter(PLAYED).max()).fill_null(True))
        nearest = coming.select(pair, "date").unique("pair", keep="first")
        rows = (
            rows.drop("date").with_columns(pair).join(nearest, on="pair", how="left", maintain_order="left")
        )
    day = pl.struct("date", *SIDES)
    listed = games.filter(pl.col("date").is_in(rows["date"].unique().implode()))
    unlisted = ~rows.select(day).to_series().is_in(listed.select(day).to_series().implode())
    if unlisted.any():
        mirrors = listed.select("date", "neutral", home="away", away="home").unique(["date", *SIDES])
        neutral = rows.select("date", *SIDES).join(
            mirrors, on=["date", *SIDES], how="left", maintain_order="left"
        )
        rows = turned(
            rows, pl.lit(unlisted & neutral["neutral"].is_not_null() & (neutral["neutral"] | ~rows["hosted"]))
        )
    return rows.drop("hosted", "pair", strict=False)


def matched(
    games: pl.DataFrame, table: Table, columns: Sequence[pl.Series], aliases: Aliases, *, strict: bool = False
) -> pl.DataFrame:
    """The columns beside the key of each row's game. Unless `strict`, rows of other dates go unnamed."""
    league, teams = league_of(games), appearances(games)
    rows = table.cells.select(
        *PLACE,
        *(teams_among(table.cells[side], teams, league, aliases) for side in SIDES),
        *_times(games, table, strict=strict),
        game_numbers(table),
        *columns,
        spelled=pl.struct(SIDES),
    )
    if "book" in rows:  # prices say whose they are, so they can change sides
        rows = _placed(rows, games, table)
    day = GAME_KEY[:3]
    listed = games.filter(pl.col("date").is_in(rows["date"].unique().implode()))
    schedule = listed.group_by(day).agg(numbers_listed="game_number")
    rows = rows.join(schedule, on=day, how="left", maintain_order="left")
    number, numbers_listed = pl.col("game_number"), pl.col("numbers_listed")
    only_game = pl.when(numbers_listed.list.len() == 1).then(numbers_listed.list.first())
    rows = rows.with_columns(
        pl.coalesce(pl.when(number > 2).then(only_game), number, only_game).alias("game_number")
    )
    missing = ~numbers_listed.list.contains(pl.col("game_number")).fill_null(False)

    def message(row: FileRow) -> str:
        for side in SIDES:
            if row[side] is None:
                return unknown_team(row["spelled"][side] or "", teams, league)
        return _not_scheduled(row, games)

    if rows.height and rows.select(missing.all()).item():
        refuse(rows, missing, lambda row: f"{message(row)} No row of this file matches a game.")
    if not strict:
        rows = rows.filter(pl.col("date").is_between(games["date"][0], games["date"][-1]))
    return skip(rows, missing, message).drop("spelled", "numbers_listed")


def _not_scheduled(row: FileRow, games: pl.DataFrame) -> str:
    game = _GAME.format_map(row) if row["date"] else f"A next game of {row['away']} at {row['home']}"
    if row["numbers_listed"] and row["game_number"] is None:
        return f"{game} is a doubleheader. Add a game_number column."
    pair = [row["home"], row["away"]]
    meetings = games.filter(pl.col("home").is_in(pair), pl.col("away").is_in(pair))
    if not row["date"]:
        return f"{game} is not on the schedule."
    if meetings.is_empty():
        return f"{game} is not on the schedule, where these teams do not meet."
    nearest = meetings.sort((pl.col("date") - row["date"]).abs()).row(0, named=True)
    number = f", game {row['game_number']}," if row["numbers_listed"] else ""
    return f"{game}{number} is not on the schedule. The nearest is {_GAME.format_map(nearest)}."
