"""Files about games that are already known: past lines, odds on offer and other people's forecasts."""

import polars as pl

from priorline.core.league import fold, league_of
from priorline.core.quotes import QUOTES
from priorline.core.schema import GAME_KEY, MARKETS, OPENING_MARKETS, conform
from priorline.core.teams import unknown_team
from priorline.errors import PriorlineError
from priorline.readers.dates import game_days, moments
from priorline.readers.faults import PLACE, Row, refuse, skip
from priorline.readers.layouts import FORECASTS, LINE_LAYOUTS, QUOTE_LAYOUTS
from priorline.readers.lines import read_lines
from priorline.readers.names import SIDES, appearances, teams_among
from priorline.readers.sheets import Source
from priorline.readers.tables import Table, read_tables
from priorline.readers.validate import without_reversed_lines
from priorline.readers.values import bounded, counts, tidy

_GAME = "{away} at {home} on {date}"


def join_lines(games: pl.DataFrame, source: Source) -> pl.DataFrame:
    """The games with the file's lines, which replace their own wherever the file has one."""
    tables = read_tables(source, LINE_LAYOUTS)
    lines = pl.concat(_quotes(games, table, strict=False) for table in tables).drop("start_time")
    # Of several rows for a game, the last that was seen before it started is the nearest to the close.
    lines = lines.join(games.select(*GAME_KEY, "start_time"), on=GAME_KEY, maintain_order="left")
    lines = lines.remove(pl.col("seen_at") > pl.col("start_time")).sort("seen_at", maintain_order=True)
    for market in (*MARKETS, *OPENING_MARKETS):  # a line and its prices stand or fall together
        quoted = lines.filter(pl.any_horizontal(pl.col(market).is_not_null())).unique(GAME_KEY, keep="last")
        if quoted.height:
            games = games.update(quoted.select(*GAME_KEY, *market), on=GAME_KEY, include_nulls=True)
    games = without_reversed_lines(games)
    return games


def read_quotes(games: pl.DataFrame, source: Source) -> pl.DataFrame:
    """The prices on offer. A bad price, or a game that is not on the schedule, is named and left out."""
    tables = read_tables(source, QUOTE_LAYOUTS)
    for table in tables:
        table.warn_of_unused()
    quotes = pl.concat(_quotes(games, table, strict=True) for table in tables)
    books = quotes["book"].unique(maintain_order=True).drop_nulls()
    first_spelling = {fold(book) or book: book for book in books.reverse()}
    spellings = {book: first_spelling[fold(book) or book] for book in books}
    return quotes.with_columns(pl.col("book").replace(spellings)).sort(GAME_KEY, maintain_order=True)


def _quotes(games: pl.DataFrame, table: Table, *, strict: bool) -> pl.DataFrame:
    lines = read_lines(table, league_of(games), strict=False)
    if not lines:
        raise PriorlineError(
            f"{table.sheet.name} has no column of prices or lines. Name them home_moneyline, away_moneyline, "
            "home_spread, total_line and so on."
        )
    columns = [table.parse("book", tidy, pl.String), moments(table, "seen_at", strict=strict), *lines]
    columns += [bounded(table, rate, 0, 0.5, "a rate such as 0.02 or 2%") for rate in ("fee", "commission")]
    columns.append(moments(table, "start_time", game_days(table, north_american=False), strict=False))
    rows = _matched(games, table, columns, strict=strict)
    return conform(rows.with_columns(place=pl.format("{} {}", *PLACE)), QUOTES)


def read_forecasts(games: pl.DataFrame, source: Source) -> pl.DataFrame:
    """GAME_KEY, and a column of home win chances for each forecaster in the files."""
    parts = [
        _matched(games, table, _chances(table))
        for table in read_tables(source, [FORECASTS], keep_unused=True)
    ]
    forecasts = pl.concat(parts, how="diagonal")
    names = forecasts.drop(*PLACE, *GAME_KEY).columns
    differs = pl.any_horizontal(
        pl.col(name) != pl.col(name).drop_nulls().first().over(GAME_KEY) for name in names
    )
    refuse(forecasts, differs, "an earlier row has another forecast for this game. Keep one.")
    return forecasts.group_by(GAME_KEY).agg(pl.col(names).drop_nulls().first()).sort(GAME_KEY)


def _chances(table: Table) -> list[pl.Series]:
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


def _matched(
    games: pl.DataFrame, table: Table, columns: list[pl.Series], *, strict: bool = False
) -> pl.DataFrame:
    """The columns beside the key of each row's game. Unless `strict`, rows of other dates go unnamed."""
    league, teams = league_of(games), appearances(games)
    rows = table.cells.select(
        *PLACE,
        *(teams_among(table.cells[side], teams, league) for side in SIDES),
        game_days(table, north_american=league.time_zone is not None),
        counts(table, "game_number", 9999).clip(lower_bound=1),
        *columns,
        spelled=pl.struct(SIDES),
    )
    day = GAME_KEY[:3]
    listed = games.filter(pl.col("date").is_in(rows["date"].unique().implode()))
    schedule = listed.group_by(day).agg(numbers_listed="game_number")
    rows = rows.join(schedule, on=day, how="left", maintain_order="left")
    numbers_listed = pl.col("numbers_listed")
    only_game = pl.when(numbers_listed.list.len() == 1).then(numbers_listed.list.first())
    rows = rows.with_columns(pl.col("game_number").fill_null(only_game))
    missing = ~numbers_listed.list.contains(pl.col("game_number")).fill_null(False)

    def message(row: Row) -> str:
        for side in SIDES:
            if row[side] is None:
                return unknown_team(row["spelled"][side] or "", teams, league)
        return _not_scheduled(row, games)

    if rows.select(missing.all()).item():
        refuse(rows, missing, lambda row: f"{message(row)} No row of this file matches a game.")
    if not strict:
        rows = rows.filter(pl.col("date").is_between(games["date"][0], games["date"][-1]))
    return skip(rows, missing, message).drop("spelled", "numbers_listed")


def _not_scheduled(row: Row, games: pl.DataFrame) -> str:
    game = _GAME.format_map(row)
    if row["numbers_listed"] and row["game_number"] is None:
        return f"{game} is a doubleheader. Add a game_number column."
    pair = [row["home"], row["away"]]
    meetings = games.filter(pl.col("home").is_in(pair), pl.col("away").is_in(pair))
    if meetings.is_empty():
        return f"{game} is not on the schedule, where these teams do not meet."
    nearest = meetings.sort((pl.col("date") - row["date"]).abs()).row(0, named=True)
    number = f", game {row['game_number']}," if row["numbers_listed"] else ""
    return f"{game}{number} is not on the schedule. The nearest is {_GAME.format_map(nearest)}."
