"""Read users' games into the games table."""

import datetime
from collections.abc import Mapping, Sequence

import polars as pl

from priorline.core.clock import today
from priorline.core.league import LEAGUE_CODES, MAJOR_LEAGUES, OTHER, OWN_LEAGUE, League, fold, get_league
from priorline.core.schema import GAMES, PLAYED, conform
from priorline.errors import PriorlineError, warn
from priorline.readers import values
from priorline.readers.dates import game_days, moments
from priorline.readers.faults import report
from priorline.readers.joins import join_lines, read_forecasts, read_quotes
from priorline.readers.kaggle import with_lookups
from priorline.readers.layouts import GAME_LAYOUTS
from priorline.readers.limits import MAX_ROWS
from priorline.readers.lines import read_lines
from priorline.readers.names import appearances, possible_leagues, recognise, with_teams
from priorline.readers.results import counted_games, read_results
from priorline.readers.seasons import with_seasons, with_stages
from priorline.readers.sheets import Source
from priorline.readers.starter_names import STARTERS, with_starter_names
from priorline.readers.tables import Table, read_tables
from priorline.readers.validate import (
    SCORES,
    distinct_games,
    is_valid,
    refuse_half_scores,
    refuse_level_overtime,
    without_reversed_lines,
    without_wild_scores,
)

__all__ = ["Source", "join_lines", "read_forecasts", "read_games", "read_quotes"]


def read_games(
    source: Source, *, league: str | None = None, columns: Mapping[str, str] | None = None
) -> pl.DataFrame:
    """The validated games table of one or more files, of a file's bytes, or of a Polars or pandas frame."""
    league = league and league.lower()
    if league and league not in (*LEAGUE_CODES, OTHER):
        raise PriorlineError(f"Unknown league {league!r}. Use {', '.join(LEAGUE_CODES)} or {OTHER}.")
    if isinstance(source, pl.DataFrame) and not columns and is_valid(source, league):
        return source
    games, known = _listed_games(source, league, columns or {})
    games = distinct_games(_numbered(_unplayed_zeros(games, known)))
    _report_future_results(games)
    games = without_wild_scores(games)
    refuse_level_overtime(games, known)
    games = with_stages(with_seasons(with_starter_names(games), known), known)
    games = without_reversed_lines(games)
    return conform(
        games.with_columns(league=pl.lit(None if known is OWN_LEAGUE else known.code, pl.String)), GAMES
    )


def _listed_games(
    source: Source, named: str | None, columns: Mapping[str, str]
) -> tuple[pl.DataFrame, League]:
    """The games as the files list them, each with its place, and their league."""
    tables = [counted_games(table) for table in with_lookups(read_tables(source, GAME_LAYOUTS, columns))]
    if not tables:
        raise PriorlineError("That is a look-up table, with no games. Pass the file of results too.")
    if sum(table.cells.height for table in tables) > MAX_ROWS:
        raise PriorlineError(f"The files hold more than the limit of {MAX_ROWS:,} games. Use fewer of them.")
    parts = [read_results(table) for table in tables]
    results = pl.concat(parts)
    refuse_half_scores(results)
    names = appearances(results)
    league = _league(named, tables, parts, names)
    details = pl.concat((_details(table, league) for table in tables), how="diagonal")
    games = with_teams(results.hstack(details), names, league)
    if games.is_empty():
        raise PriorlineError(f"{tables[0].sheet.name} has no games. Add a row for each, under the header.")
    return games, league


def _league(
    named: str | None, tables: Sequence[Table], parts: Sequence[pl.DataFrame], names: dict[str, int]
) -> League:
    """The league that the user names, or else the one that the files state or their teams show."""
    if not named:
        codes = set[str]()
        for table, part in zip(tables, parts, strict=True):
            stated = {table.layout.league or "", *map(fold, table.text("league").unique().drop_nulls())}
            codes |= stated.intersection((*(MAJOR_LEAGUES if len(stated) > 2 else LEAGUE_CODES), OTHER))
            if len(parts) > 1 and (shown := recognise(part, appearances(part))):
                codes.add(shown.code)
        if len(codes) > 1:
            raise PriorlineError(
                f"The games are of several leagues ({', '.join(sorted(codes))}). Give one at a time."
            )
        if not codes:
            return _recognised(pl.concat(parts), names)
        named = codes.pop()
    return OWN_LEAGUE if named == OTHER else get_league(named)


def _recognised(results: pl.DataFrame, names: dict[str, int]) -> League:
    league = recognise(results, names)
    if league is None and (possible := possible_leagues(results, names)):
        candidates = " or ".join(each.name for each in possible)
        warn(
            f"Taken as a league of your own, though these could be {candidates} teams. "
            f"Settle it with --league {possible[0].code} or --league {OTHER}."
        )
    return league or OWN_LEAGUE


def _details(table: Table, league: League) -> pl.DataFrame:
    """Everything about each game but its teams and scores."""
    days = game_days(table, north_american=league.time_zone is not None)
    time = "start_time" if "start_time" in table else "time"
    return pl.DataFrame(
        [
            days,
            values.seasons(table, league),
            values.counts(table, "game_number", 9999),
            table.text("stage"),
            table.text("notes"),
            table.parse("overtime", values.overtime, pl.String),
            *(table.parse(field, values.tidy, pl.String) for field in STARTERS if field in table),
            moments(table, time, days, strict=False).alias("start_time"),
            *read_lines(table, league, strict=False),
        ]
    )


def _unplayed_zeros(games: pl.DataFrame, league: League) -> pl.DataFrame:
    """Schedules often show 0-0 for games to come. In the four leagues it is all but never a result."""
    zeros = (pl.col("home_score") == 0) & (pl.col("away_score") == 0)
    if not games.select(zeros.any()).item():
        return games
    to_come = pl.col("date") > today(league)
    if league.ties is not None:
        to_come |= pl.col("date") >= pl.col("date").filter(~zeros).max()
    report(games, zeros & to_come, "{home} against {away} on {date} stands at 0-0.", "Taken as unplayed")
    return games.with_columns(pl.when(~(zeros & to_come)).then(pl.col(SCORES)))


def _report_future_results(games: pl.DataFrame) -> None:
    """One mistyped year would make that game the whole of the latest season."""
    ahead = PLAYED & (pl.col("date") > today(OWN_LEAGUE) + datetime.timedelta(days=1))
    report(games, ahead, "{home} against {away} has a result, but is dated {date}.", "Check the date")


def _numbered(games: pl.DataFrame) -> pl.DataFrame:
    """Each game with its number in the day. Without one, start times tell two games of a file apart."""
    number = pl.col("game_number").clip(lower_bound=1)
    if games["game_number"].has_nulls() and games["start_time"].count():
        day = ("origin", "date", "home", "away")
        if games.select(day).is_duplicated().any():
            number = number.fill_null(pl.col("start_time").rank("dense").over(day).cast(pl.Int64))
    return games.with_columns(number.fill_null(1))
