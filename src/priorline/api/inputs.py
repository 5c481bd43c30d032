"""From what the user names to what a model is given."""

import datetime
from collections.abc import Collection, Iterable
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Literal, TypedDict, Unpack, cast

import polars as pl

from priorline.errors import PriorlineError, warn
from priorline.forecaster import Inputs, Knowledge
from priorline.games.hindsight import without_unsettled_playoffs
from priorline.games.names import league_of
from priorline.games.read import Source, join_lines, read_games
from priorline.games.schema import PLAYED
from priorline.games.views import read_views
from priorline.leagues import LEAGUE_CODES, calendar, get_league

LONGEST_OFF_SEASON_DAYS = 270


class LoadOptions(TypedDict, total=False):
    league: str | None
    columns: dict[str, str] | None
    lines: Source | None
    offline: bool


class Options(LoadOptions, total=False):
    """The options that every function of the API shares with the commands."""

    as_of: datetime.date | str | None
    model: Literal["strength", "record"]
    inputs: Inputs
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


def gather(source: Source, options: Options) -> Knowledge:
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
    as_of = options.get("as_of")
    day = None if as_of is None else as_day(as_of)

    def as_it_stood(knowledge: Knowledge) -> Knowledge:
        return knowledge if day is None else knowledge.before(day)

    knowledge = Knowledge(games, league_of(games), _current_day(games), inputs=inputs)
    if day is not None:
        knowledge = replace(knowledge, games=without_unsettled_playoffs(games, day))
    files = {name: options.get(name) for name in ("priors", "win_totals", "adjust")}
    if any(file is not None for file in files.values()):
        views = read_views(games, season=as_it_stood(knowledge).season, **cast(dict[str, Source], files))
        knowledge = replace(knowledge, views=views)
    return as_it_stood(knowledge)


def as_day(day: datetime.date | str) -> datetime.date:
    try:
        return datetime.datetime.fromisoformat(str(day)).date()
    except ValueError:
        raise PriorlineError(f"{day!r} is not a date. Write it as year-month-day, like 2025-10-09.") from None


def _current_day(games: pl.DataFrame) -> datetime.date:
    """Today while games remain to be played. A finished history stands at the day after its last game."""
    played, today = games.filter(PLAYED)["date"], calendar.today(league_of(games))
    if played.is_empty():
        return today
    morning_after: datetime.date = played[-1] + datetime.timedelta(days=1)
    unplayed = games.filter(~PLAYED, pl.col("date") >= played[-1])["date"]
    if unplayed.is_empty() or played[-1] > today:
        return morning_after
    return today if today in unplayed else max(today, morning_after)


def warn_if_stale(knowledge: Knowledge) -> None:
    if notice := staleness(knowledge):
        warn(notice)


def staleness(knowledge: Knowledge) -> str | None:
    """How old the results are, if games that should have been played have none."""
    if knowledge.results.is_empty():
        return f"No results before {knowledge.day}: every team stands at its prior."
    latest = knowledge.results["date"][-1]
    days = (knowledge.day - latest).days
    age = f"The latest result is from {latest}, {days} days before {knowledge.day}."
    if missing := knowledge.games["date"].is_between(latest, knowledge.day, closed="none").sum():
        return f"{age} {missing} games scheduled since then have no result, so nothing here reflects them."
    return age if days > LONGEST_OFF_SEASON_DAYS else None
