"""From what the user names to what a model is given."""

import datetime
from collections.abc import Collection, Iterable
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Literal, TypedDict, Unpack, cast

import polars as pl

from priorline.core.league import LEAGUE_CODES, get_league
from priorline.core.snapshot import InputSet, Snapshot
from priorline.errors import PriorlineError, warn
from priorline.readers.read import Source, join_lines, read_games
from priorline.readers.views import read_views


class LoadOptions(TypedDict, total=False):
    league: str | None
    columns: dict[str, str] | None
    lines: Source | None
    offline: bool


class Options(LoadOptions, total=False):
    """The options that every function of the API shares with the commands."""

    as_of: datetime.date | str | None
    model: Literal["strength", "record"]
    inputs: InputSet
    params: str | Path | pl.DataFrame | None
    refit: bool
    priors: Source | None
    win_totals: Source | None
    adjust: Source | None


def load(source: Source, **options: Unpack[LoadOptions]) -> pl.DataFrame:
    """The validated games table of a league, of one or more files, or of a Polars or pandas frame."""
    check_keywords(options, LoadOptions.__annotations__)
    if code := stored_league(source):
        from priorline.sources.current import current_games

        games = current_games(get_league(code), offline=options.get("offline", False))
    else:
        games = read_games(source, league=options.get("league"), columns=options.get("columns"))
    lines = options.get("lines")
    return games if lines is None else join_lines(games, lines)


def check_keywords(given: Iterable[str], known: Collection[str]) -> None:
    """Python accepts any keyword for `**options`, so a misspelt one would be ignored."""
    for name in given:
        if name not in known:
            nearest = get_close_matches(name, known, n=1)
            remedy = f"Did you mean {nearest[0]!r}?" if nearest else f"The options are: {', '.join(known)}."
            raise PriorlineError(f"There is no option {name!r}. {remedy}")


def stored_league(source: Source) -> str | None:
    """The league's code, if the source names a league in the store and not a file."""
    return source.lower() if isinstance(source, str) and source.lower() in LEAGUE_CODES else None


def gather(source: Source, options: Options) -> Snapshot:
    """Load the games and the user's views, and hide whatever `as_of` says was not yet known."""
    if options.keys() - Options.__annotations__.keys():
        from priorline.season.schedule import TableOptions  # these come along with standings and simulations

        check_keywords(options, Options.__annotations__ | TableOptions.__annotations__)
    games = load(
        source,
        league=options.get("league"),
        columns=options.get("columns"),
        lines=options.get("lines"),
        offline=options.get("offline", False),
    )
    inputs = options.get("inputs", "all")
    if inputs not in ("scores", "all"):
        raise PriorlineError(f"inputs is {inputs!r}. Use 'scores' or 'all'.")
    as_of, latest = options.get("as_of"), Snapshot.latest(games, inputs)
    day = None if as_of is None else as_day(as_of)
    files = {name: options.get(name) for name in ("priors", "win_totals", "adjust")}
    if any(file is not None for file in files.values()):
        season = (latest if day is None else latest.before(day)).season
        latest = replace(latest, views=read_views(games, season=season, **cast(dict[str, Source], files)))
    if day is None:
        return latest
    for team, start in latest.views.adjustments.filter(pl.col("start") > day).select("team", "start").rows():
        warn(f"News of {team} from {start} is left out: it was not known on {day}. Start it by then.")
    return latest.before(day)


def as_day(day: datetime.date | str) -> datetime.date:
    try:
        return datetime.datetime.fromisoformat(str(day)).date()
    except ValueError:
        raise PriorlineError(f"{day!r} is not a date. Write it as year-month-day, like 2025-10-09.") from None


def warn_if_stale(snapshot: Snapshot) -> None:
    if snapshot.staleness:
        warn(snapshot.staleness)
