"""Read users' games into the games table."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from priorline.core.league import LEAGUE_CODES, OTHER, OWN_LEAGUE, League
from priorline.core.schema import GAMES, PLAYED, conform
from priorline.errors import PriorlineError
from priorline.readers import checks, values
from priorline.readers.competitions import chosen_competition, of_group, with_competitions
from priorline.readers.dates import date_column
from priorline.readers.joins import join_lines, read_forecasts, read_quotes
from priorline.readers.kaggle import with_lookups
from priorline.readers.layouts import GAME_LAYOUTS
from priorline.readers.limits import MAX_ROWS, check_limit
from priorline.readers.lines import read_lines
from priorline.readers.names import (
    SIDES,
    appearances,
    check_aliases,
    find_league,
    warn_of_namesakes,
    with_aliases,
    with_teams,
)
from priorline.readers.repeats import distinct_games
from priorline.readers.results import counted_games, holds_results, listed_games, with_scores
from priorline.readers.seasons import in_season_order, stated_seasons, with_seasons, with_stages
from priorline.readers.shapes import game_rows, turned
from priorline.readers.sheets import Source
from priorline.readers.starter_names import STARTERS, with_starter_names
from priorline.readers.tables import Table, read_tables
from priorline.readers.times import game_times
from priorline.readers.undated import with_full_dates
from priorline.readers.validate import is_valid

__all__ = ["Source", "join_lines", "read_forecasts", "read_games", "read_quotes"]


def read_games(
    source: Source,
    *,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
) -> pl.DataFrame:
    """The validated games table of one or more files, of a file's bytes, or of a Polars or pandas frame."""
    as_it_is = not (columns or competition or aliases)
    if isinstance(source, pl.DataFrame) and as_it_is and is_valid(source, league and league.lower()):
        return source
    try:
        return games_in(game_tables(source, columns), league, competition, aliases, year)
    except PriorlineError as error:
        paths = source if isinstance(source, list | tuple) else [source]
        if paths and all(isinstance(path, str | os.PathLike) and Path(path).is_file() for path in paths):
            error.args = (f"{error} To see how it was read: priorline inspect {' '.join(map(str, paths))}",)
        raise


def game_tables(source: Source, columns: Mapping[str, str] | None) -> list[Table]:
    return read_tables(source, GAME_LAYOUTS, columns or {}, wanted=holds_results)


def games_in(
    tables: Sequence[Table],
    named: str | None,
    competition: str | None,
    aliases: Mapping[str, str] | None,
    year: int | None,
) -> pl.DataFrame:
    """The games table of files whose columns have been found."""
    if named and named.lower() not in (*LEAGUE_CODES, OTHER):
        raise PriorlineError(f"Unknown league {named!r}. Use {', '.join(LEAGUE_CODES)} or {OTHER}.")
    if not (tables := with_lookups(tables)):
        raise PriorlineError("That is a look-up table, with no games. Pass the file of results too.")
    check_limit("The set of files", sum(table.cells.height for table in tables), MAX_ROWS, "rows")
    name = tables[0].sheet.name
    tables, group = chosen_competition(tables, competition)
    tables = [game_rows(table) for table in tables if table.cells.height]
    spellings = {name for table in tables if aliases for name in appearances(table.cells)}
    tables = with_aliases(tables, aliases)
    tables = [with_scores(table) for table in map(counted_games, tables) if table.cells.height]
    if not (tables := [table for table in tables if table.cells.height]):
        raise PriorlineError(f"{name} has no games. Add a row for each, under the header.")
    parts = [listed_games(table) for table in tables]
    names = appearances(pl.concat(parts))
    league = find_league(named and named.lower(), tables, parts, names)
    check_aliases(aliases, spellings, league)
    games = pl.concat(
        (_detailed(table, part, league, year) for table, part in zip(tables, parts, strict=True)),
        how="diagonal",
    )
    games = checks.without_stray_dates(with_teams(games, names, league))
    if games.is_empty():
        raise PriorlineError(f"{name} has no games between known teams.")
    games = checks.checked_results(distinct_games(checks.unplayed_zeros(games, league), league), league)
    warn_of_namesakes(games, names, league)
    games = with_competitions(with_seasons(with_starter_names(games), league), league, quiet=bool(group))
    games = with_stages(in_season_order(of_group(games, group)), league)
    games = checks.without_reversed_lines(games)
    code = None if league is OWN_LEAGUE else league.code
    return conform(games.with_columns(league=pl.lit(code, pl.String)), GAMES)


def _detailed(table: Table, listed: pl.DataFrame, league: League, year: int | None) -> pl.DataFrame:
    """The listed games with all else that the file says of them, and the host first."""
    checks.warn_of_unread_columns(table)
    number = values.game_numbers(table)
    # A count of the season's games, which two teams' logs would disagree on.
    if (number > 2).any() and not table.cells.select(
        *SIDES, table.text(date_column(table))
    ).is_duplicated().any():
        number = number.clear(number.len())
    table = with_full_dates(table, league, year, listed.select(PLAYED).to_series())
    times = game_times(table, league)
    names = (*STARTERS, "home_conference", "away_conference")
    details = [
        *times,
        *read_lines(table, league),
        *(table.parse(field, values.tidy, pl.String) for field in names if field in table),
        *(values.levels(table, f"{side}_level") for side in SIDES if f"{side}_level" in table),
        table.text("notes"),
        table.text(
            "game_id" if table.is_dated or table.layout.by_team or "game_id" in table else "position"
        ).alias("game_id"),
        stated_seasons(table, league, times["date"]),
        number,
    ]
    if "conference_game" in table:
        known = table.parse("conference_game", str, pl.String).is_not_null()
        details.append(values.flags(table, "conference_game").set(~known, None))
    games = listed.hstack(details).with_columns(dated=table.is_dated)
    return turned(checks.with_signed_spreads(games, table), pl.col("turn"))
