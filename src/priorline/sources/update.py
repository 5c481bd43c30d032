"""Bringing one league's store up to date: what to ask of whom, and in what order."""

import datetime
from collections.abc import Callable

import requests

from priorline.core.clock import local_day
from priorline.core.league import League
from priorline.progress import with_progress
from priorline.sources import clock, espn, espn_closing, mlb, nflverse, nhl, odds_api, sportsdataverse
from priorline.sources.clock import DAY, SETTLES_AFTER
from priorline.sources.fetcher import Fetcher, Outcome
from priorline.sources.http import Client
from priorline.sources.reading import Request
from priorline.store.games import PRICED, RESULTS_CURRENT, UPDATED, GameStore
from priorline.store.merge import Game, numbered_games
from priorline.store.records import Listing

# Days of regular-season play whose closing lines are fetched game by game. The NFL's come with its games.
LINE_DAYS = {"nfl": 0, "nba": 14, "nhl": 14, "mlb": 30}

SEASON_SOURCES: dict[str, Callable[[League, int], Request]] = {
    "nfl": nflverse.season,
    "nba": sportsdataverse.season,
    "nhl": nhl.season,
    "mlb": mlb.season,
}
FALLBACKS = {code: [espn.months] for code in SEASON_SOURCES} | {"nhl": [nhl.weeks, espn.months]}

LATE_RESULTS = 14 * DAY  # how long the scoreboard is asked for a result that is missing
OFF_SEASON_AFTER = 21 * DAY
SCHEDULE_OUT_AFTER = 60 * DAY  # this far into a season's span, a list of no games is a fault
PACE_SECONDS = 0.1  # between the many requests that closing lines take


def update(
    store: GameStore, league: League, *, thorough: bool, many_books: bool, line_days: int | None = None
) -> Outcome:
    """Fetch what can have changed. Each reply is stored as it comes, so a stopped update loses nothing."""
    with requests.Session() as session:
        fetcher = Fetcher(store, Client(session), thorough)
        _fetch_seasons(fetcher, league)
        _fetch_recent_days(fetcher, league)
        if many_books and odds_api.user_key():
            fetcher.ask(odds_api.coming_games(league))
        _fetch_closing_lines(fetcher, league, LINE_DAYS[league.code] if line_days is None else line_days)
    return fetcher.finish(UPDATED, PRICED) if many_books else fetcher.finish(UPDATED)


def _fetch_seasons(fetcher: Fetcher, league: League) -> None:
    current, *past = clock.kept_seasons(league)
    for season in with_progress([current, *past], f"{league.name} seasons"):
        if _fetch_season(fetcher, league, season) and season == current:
            fetcher.store.save(marks={RESULTS_CURRENT: clock.now()})
    games = _games(fetcher.store, *clock.season_span(league, current))
    if games and max(game[0].date for game in games) < clock.today() - OFF_SEASON_AFTER:
        fetcher.ask(SEASON_SOURCES[league.code](league, current + 1), optional=True)


def _fetch_season(fetcher: Fetcher, league: League, season: int) -> bool:
    """From the league's own source, or else the part that can have changed since from a fallback."""
    request = SEASON_SOURCES[league.code](league, season)
    if fetcher.ask(request, expect_games=clock.today() - SCHEDULE_OUT_AFTER > request.first):
        return True
    read_at = fetcher.read_at(request)
    settled_to = local_day(read_at) - SETTLES_AFTER if read_at else datetime.date.min
    return any(
        fetcher.ask_all([part for part in fallback(league, season) if part.last >= settled_to])
        for fallback in FALLBACKS[league.code]
    )


def _fetch_recent_days(fetcher: Fetcher, league: League) -> None:
    """The latest results, and the prices of the next games."""
    today = clock.today()
    near = _games(fetcher.store, today - LATE_RESULTS, today + max(league.slate_days - 1, 2) * DAY)
    days = {game[0].date for game in near if not _is_played(game)}
    if league.slate_days == 1:
        days |= {today - DAY, today}
    if league.code == "nhl":
        fetcher.ask(nhl.week(league, today))
    fetcher.ask_all([espn.day(league, day) for day in sorted(days, reverse=True)])


def _fetch_closing_lines(fetcher: Fetcher, league: League, line_days: int) -> None:
    """The newest first, since they matter most."""
    first = fetcher.store.day_of_play(line_days)
    if first is None:
        return

    def played() -> list[Game]:
        games = filter(_is_played, _games(fetcher.store, first, clock.today()))
        return sorted(games, key=lambda game: game[0].date, reverse=True)

    # The prices are filed under ESPN's id of the game, which its scoreboard gives.
    unlinked = dict.fromkeys(game[0].date for game in played() if not any(map(_is_espn_result, game)))
    fetcher.ask_all([espn.day(league, day) for day in unlinked], f"{league.name} scoreboards", PACE_SECONDS)
    results = [listing for game in played() for listing in game if _is_espn_result(listing)]
    wanted = [espn_closing.closing_lines(league, result) for result in results]
    fetcher.ask_all(wanted, f"{league.name} closing lines", PACE_SECONDS)


def _games(store: GameStore, first: datetime.date, last: datetime.date) -> list[Game]:
    return [game for _, game in numbered_games(store.listings(first, last))]


def _is_played(game: Game) -> bool:
    return any(listing.state == "final" for listing in game)


def _is_espn_result(listing: Listing) -> bool:
    return (listing.origin, listing.state) == ("espn", "final")
