"""Published files that hold one season each: fetching them, and tying their rows to the stored games."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

import polars as pl

from priorline.core.league import League
from priorline.core.players import SIDE
from priorline.errors import PriorlineError
from priorline.readers.unpacking import UNREADABLE, scan_parquet
from priorline.sources.http import MAX_BYTES, Client, SourceError
from priorline.sources.players.feed import PlayerRequest, Reply, StoredLeague
from priorline.sources.replies import LONGEST_NAME
from priorline.store.players import PastRows

MAX_ROWS = 200_000  # a hockey season, the longest, has about 56,000
LARGEST_COUNT = 1_000  # no measure of one player's game comes near this


class Season(NamedTuple):
    league: League
    year: int
    sides: pl.DataFrame  # a row for each team in each of its games


def each_season(
    stored: StoredLeague, subject: str, fetch: Callable[[Season, Client], Reply]
) -> list[PlayerRequest]:
    return [
        PlayerRequest(subject, str(year), partial(fetch, season_of(stored, year)), last_game)
        for year, last_game in stored.seasons()
    ]


def season_of(stored: StoredLeague, year: int) -> Season:
    return Season(stored.league, year, stored.sides.filter(season=year))


def read_file(client: Client, stem: str, needed: Iterable[str], optional: Iterable[str] = ()) -> pl.DataFrame:
    """These columns as text, from the Parquet file or else the CSV beside it."""
    body, name = client.file(f"{stem}.parquet", f"{stem}.csv"), f"the file {stem.rpartition('/')[2]}"
    wanted = pl.selectors.by_name(*needed, *optional, require_all=False)
    try:
        table = (
            scan_parquet(name, body, most_rows=MAX_ROWS, most_bytes=MAX_BYTES)
            if body.startswith(b"PAR1")
            else pl.scan_csv(body, infer_schema=False, null_values=["NA", ""])
        )
        rows = table.select(wanted.cast(pl.String)).head(MAX_ROWS + 1).collect()
    except (*UNREADABLE, OSError):
        raise SourceError(f"{name} is not a table") from None
    except PriorlineError:
        raise SourceError(f"{name} unpacks to more than the limit") from None
    if rows.height > MAX_ROWS:
        raise SourceError(f"{name} has more than the limit of {MAX_ROWS:,} rows")
    if missing := [column for column in needed if column not in rows]:
        raise SourceError(f"{name} has changed, and has no column {missing[0]!r}")
    return rows.with_columns(
        pl.lit(None, pl.String).alias(column) for column in optional if column not in rows
    )


def number(text: pl.Expr) -> pl.Expr:
    value = text.cast(pl.Float64, strict=False)
    return pl.when(value.abs() <= LARGEST_COUNT).then(value)


def numbers(columns: Mapping[str, str]) -> dict[str, pl.Expr]:
    return {measure: number(pl.col(column)) for measure, column in columns.items()}


def flag(column: str) -> pl.Expr:
    return pl.col(column).str.to_lowercase().is_in(["true", "1"])


def day(column: str) -> pl.Expr:
    return pl.col(column).str.head(len("2000-01-01")).str.to_date("%F", strict=False)


def plain_text(column: str) -> pl.Expr:
    """Without control characters, which would reach a terminal."""
    return pl.col(column).str.replace_all(r"\p{C}", "").str.strip_chars().str.head(LONGEST_NAME)


def issued_id(issuer: str, column: str) -> pl.Expr:
    """A whole number is the same id with or without the ".0" that a file of floats gives it."""
    return f"{issuer}:" + plain_text(column).str.strip_suffix(".0")


def team_code(league: League, column: str) -> pl.Expr:
    """Null for a team that is no franchise, such as all-stars."""
    return pl.col(column).str.to_lowercase().replace_strict(league.codes, default=None)


def appearances(season: Season, rows: pl.DataFrame) -> Reply:
    """The rows that belong to the season's games. A team that has none is a fault."""
    file = f"the file of season {season.year}"
    rows = (
        rows.with_columns(game_number=pl.lit(1, pl.Int64))
        .filter(pl.col("player") != "")
        .join(season.sides, on=SIDE, how="semi")
        .unique([*SIDE, "player_id", "player"], maintain_order=True)
    )
    if rows.is_empty():
        raise SourceError(f"{file} has nobody who played in that season's games")
    if unread := [column.name for column in rows if column.dtype.is_float() and not column.count()]:
        raise SourceError(f"{file} has no numbers for {unread[0]}")
    played = season.sides.filter("played", pl.col("date") < rows["date"].max())
    missing = ", ".join(sorted(set(played["team"]) - set(rows["team"])))
    history = PastRows("appearances", rows)
    return Reply(history=history, faults=[f"{file} has no players of {missing}"] if missing else [])
