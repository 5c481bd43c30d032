"""How a file was read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from priorline.api.inputs import stored_league
from priorline.api.results import Result, public
from priorline.core.league import OWN_LEAGUE, league_of
from priorline.core.schema import GAMES, PLAYED
from priorline.errors import PriorlineError
from priorline.readers.read import Source, game_tables, games_in
from priorline.readers.tables import Table

COLUMNS = pl.Schema(dict.fromkeys(("file", "shape", "heading", "read_as", "example"), pl.String()))


@dataclass(frozen=True)
class Inspection:
    """What `inspect` found.

    >>> priorline.inspect(priorline.load("nfl")).seasons
    """

    columns: Result
    """A row for each column of each sheet: file, shape, heading, read_as (null if ignored) and an example."""
    games: Result
    """The games as understood. It is empty after an error."""
    error: str | None = None
    """Why the games cannot be read."""
    notices: tuple[str, ...] = ()
    """What was skipped, assumed or left out."""

    @property
    def seasons(self) -> Result:
        """The first and last day of each season and competition, and how many teams and games it has."""
        seasons = self.games.group_by("season", "competition", maintain_order=True).agg(
            first=pl.min("date"),
            last=pl.max("date"),
            teams=pl.col("home").append(pl.col("away")).n_unique(),
            games=pl.len(),
            played=PLAYED.sum(),
            playoff=(pl.col("stage") == "playoff").sum(),
            neutral=pl.sum("neutral"),
        )
        return Result.of(seasons, self.games.league)


@public
def inspect(
    source: Source,
    *,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
) -> Inspection:
    """How files or frames are read: their shape, what each column became, and the games.

    Once the columns are found, a fault in the rows is not raised, but kept as `error`. The keywords are those
    of `fit`.

    >>> priorline.inspect(priorline.load("nfl")).columns
    """
    if stored_league(source):
        raise PriorlineError(f"{source} is a stored league. Give a file to inspect.")
    tables = game_tables(source, columns)
    described = pl.DataFrame([row for table in tables for row in _columns(table)], COLUMNS, orient="row")
    try:
        games = games_in(tables, league, competition, aliases, year)
    except PriorlineError as error:
        return Inspection(Result.of(described), Result.of(GAMES.to_frame(), OWN_LEAGUE), str(error))
    return Inspection(Result.of(described), Result.of(games, league_of(games)))


def _columns(table: Table) -> Sequence[tuple[str | None, ...]]:
    sheet, rows = table.sheet, []
    for column, heading in enumerate(sheet.header):
        fields = [_field_name(table, field) for field, at in table.columns.items() if at == column]
        name = (heading.strip() if sheet.headed else "") or f"column {column + 1}"
        example = next(iter(sheet.sample(column)), None)
        if fields or example or heading.strip():
            rows.append((sheet.name, table.layout.name, name, fields[0] if fields else None, example))
    return rows


def _field_name(table: Table, field: str) -> str:
    """The field as the file's shape has it: `home_score` is the winner's, where the winner comes first."""
    side, _, rest = field.partition("_")
    if side not in ("home", "away") or not table.layout.sides or table.layout.first_is_home:
        return field
    word = table.layout.sides[side == "away"] or "team"
    return f"{word}_{rest}".rstrip("_")
