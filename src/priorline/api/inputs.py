"""From what the user names to what a model is given."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict, cast

import polars as pl

from priorline.api.players_input import with_players
from priorline.api.results import Result, public
from priorline.core.league import LEAGUE_CODES, get_league, league_of
from priorline.core.reports import Known
from priorline.core.snapshot import InputSet, Snapshot
from priorline.errors import PriorlineError, warn
from priorline.readers.dates import FIRST_YEAR, LAST_YEAR
from priorline.readers.names import appearances, check_aliases
from priorline.readers.read import Source, join_lines, read_games
from priorline.readers.views import read_views

Day: TypeAlias = datetime.date | str
ModelName: TypeAlias = Literal["strength", "record"]
Parameters: TypeAlias = str | Path | pl.DataFrame


class LoadOptions(TypedDict, total=False):
    league: str | None
    columns: Mapping[str, str] | None
    competition: str | None
    aliases: Mapping[str, str] | None
    year: int | None
    lines: Source | None
    offline: bool


class Options(LoadOptions, total=False):
    """The keywords of `fit`."""

    as_of: Day | None
    model: ModelName
    inputs: InputSet
    params: Parameters | None
    refit: bool
    priors: Source | None
    win_totals: Source | None
    adjust: Source | None
    players: Source | None
    out: str | Sequence[str]
    playing: str | Sequence[str]
    known: Known | None
    win_points: int | None
    draw_points: int | None
    round_robin: bool | None
    deductions: Mapping[str, int] | None
    tiebreaks: Sequence[str] | None
    zones: Mapping[str, Sequence[int]] | None
    playoff_teams: int | None
    best_of: int | Sequence[int] | None


@public
def load(
    source: Source,
    *,
    lines: Source | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
    offline: bool = False,
) -> Result:
    """The validated games table of a league, of one or more files, or of a Polars or pandas frame.

    The keywords are those of `fit`.

    >>> priorline.load("nfl")
    """
    if code := stored_league(source):
        from priorline.sources.current import current_games

        if columns or competition or year or (league and league.lower() != code):
            raise PriorlineError(
                f"league, columns, competition and year describe files, and {source} is a stored league."
            )
        games = current_games(get_league(code), offline=offline)
        if aliases:
            check_aliases(aliases, appearances(games), get_league(code))
    else:
        games = read_games(
            source, league=league, columns=columns, competition=competition, aliases=aliases, year=year
        )
    return Result.of(games if lines is None else join_lines(games, lines, aliases), league_of(games))


def stored_league(source: Source) -> str | None:
    """The league's code, if the source names a league in the store and not a file."""
    return source.lower() if isinstance(source, str) and source.lower() in LEAGUE_CODES else None


def gather(source: Source, options: Options) -> Snapshot:
    """Load the games and the user's views, and hide whatever `as_of` says was not yet known."""
    read_options: dict[str, Any] = {
        name: it for name, it in options.items() if name in LoadOptions.__annotations__
    }
    games = pl.DataFrame(load(source, **read_options))
    inputs = options.get("inputs", "all")
    if inputs not in ("scores", "all"):
        raise PriorlineError(f"inputs is {inputs!r}. Use 'scores' or 'all'.")
    as_of, latest = options.get("as_of"), Snapshot.latest(games, inputs)
    day = None if as_of is None else as_day(as_of)
    files = {name: options.get(name) for name in ("priors", "win_totals", "adjust")}
    if any(file is not None for file in files.values()):
        season = (latest if day is None else latest.before(day)).season
        views = read_views(
            games, season=season, aliases=options.get("aliases"), **cast(dict[str, Source], files)
        )
        latest = replace(latest, views=views)
    latest = with_players(latest, options, day, stored=stored_league(source) is not None)
    if day is None:
        return latest
    for team, start in latest.views.adjustments.filter(pl.col("start") > day).select("team", "start").rows():
        warn(f"News of {team} from {start} is left out: it was not known on {day}. Start it by then.")
    return latest.before(day)


def snapshot_of(arguments: Mapping[str, Any]) -> Snapshot:
    """The snapshot that a public function's source and keywords describe."""
    options = {name: value for name, value in arguments.items() if name in Options.__annotations__}
    return gather(arguments["source"], cast(Options, options))


def as_day(day: Day) -> datetime.date:
    try:
        date = datetime.datetime.fromisoformat(str(day)).date()
    except ValueError:
        raise PriorlineError(f"{day!r} is not a date. Write it as year-month-day, like 2025-10-09.") from None
    if not FIRST_YEAR <= date.year <= LAST_YEAR:
        raise PriorlineError(f"{date} is out of range. Give a day in the years {FIRST_YEAR} to {LAST_YEAR}.")
    return date


def warn_if_stale(snapshot: Snapshot) -> None:
    if snapshot.staleness:
        warn(snapshot.staleness)
