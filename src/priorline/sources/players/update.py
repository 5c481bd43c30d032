"""Bringing one league's players up to date: today's news first, and then past games from the latest back."""

import datetime
import math
import textwrap
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

import polars as pl

from priorline.core.league import League
from priorline.progress import with_progress
from priorline.sources import clock
from priorline.sources.clock import DAY, SETTLES_AFTER
from priorline.sources.http import AT_ONCE, Client, SourceError
from priorline.sources.players import espn_goalies, espn_injuries, mlb, nflverse, sportsdataverse
from priorline.sources.players.current import UPDATE, feed_settings
from priorline.sources.players.feed import Feed, PlayerRequest, Reply, StoredLeague
from priorline.store.players import Attempt, Coverage, PlayerStore

# By their names in feeds.toml.
FEEDS: dict[str, Feed] = {
    "espn_injuries": espn_injuries.injury_list,
    "espn_goalies": espn_goalies.probable_goalies,
    "basketball_box_scores": sportsdataverse.basketball_box_scores,
    "hockey_box_scores": sportsdataverse.hockey_box_scores,
    "nflverse_injuries": nflverse.injury_reports,
    "nflverse_snap_counts": nflverse.snap_counts,
    "nflverse_passing": nflverse.passing,
    "mlb_batting_orders": mlb.batting_orders,
}

COMMAND_SECONDS = 4  # a command starts no request after this, and leaves the rest to the next
RECENT = 14 * DAY  # the files of recent games are asked for each hour until they settle, and others each day
HOUR = datetime.timedelta(hours=1)
UNFINISHED = datetime.datetime.min.replace(tzinfo=datetime.UTC)  # as an update's time, makes the next one due
PROBLEM_LENGTH = 200


def update_players(store: PlayerStore, games: pl.DataFrame, *, thorough: bool) -> int:
    """Fetch what is due, and say how many requests are left. Only a `thorough` update has no time limit.

    Each reply is stored as it comes, so a stopped update loses nothing.
    """
    league, began = store.league, clock.now()
    stored = StoredLeague(league, games, store.standing_lists(), clock.today())
    feeds = feed_settings(league).items()
    requests = [request for name, settings in feeds for request in FEEDS[name](stored, **settings)]
    requests.sort(key=lambda request: request.last_game or datetime.date.max, reverse=True)
    coverage, attempts = store.coverage(), {} if thorough else store.attempts()
    unsettled = [request for request in requests if not _is_settled(request, coverage.get(request.name))]
    due = [request for request in unsettled if _is_due(request, attempts.get(request.name), coverage)]
    left = len(due)
    for request, reply in _fetched(due, league, seconds=math.inf if thorough else COMMAND_SECONDS):
        if reply.history:
            store.save_history(request.name, reply.history, clock.now())
        store.save_lists(reply.lists)
        store.save_attempt(request.name, Attempt(clock.now(), reply.faults[0] if reply.faults else ""))
        left -= 1
    store.save_attempt(UPDATE, Attempt(UNFINISHED if left else began, _summary(unsettled, store.attempts())))
    return left


def _is_settled(request: PlayerRequest, stored: Coverage | None) -> bool:
    """Whether the stored table has its last game, and was fetched too long after that to change."""
    if not (stored and request.last_game):
        return False
    return (
        stored.last_game >= request.last_game and stored.fetched_at.date() > request.last_game + SETTLES_AFTER
    )


def _is_due(request: PlayerRequest, attempt: Attempt | None, coverage: dict[str, Coverage]) -> bool:
    if request.last_game is None or attempt is None or not (attempt.problem or request.name in coverage):
        return True
    wait = HOUR if request.name not in coverage or request.last_game >= clock.today() - RECENT else DAY
    return not clock.now() - wait < attempt.at <= clock.now()


def _fetched(
    requests: Sequence[PlayerRequest], league: League, seconds: float
) -> Iterator[tuple[PlayerRequest, Reply]]:
    """The replies as they come. A request that failed gives one that holds only its fault."""
    deadline = time.monotonic() + seconds

    def fetch(request: PlayerRequest) -> Reply | None:
        if request.last_game and time.monotonic() > deadline:
            return None
        try:
            return request.fetch(client)
        except SourceError as error:
            return Reply(faults=[str(error)])

    with Client() as client:
        pool = ThreadPoolExecutor(AT_ONCE)
        try:
            asked = {pool.submit(fetch, request): request for request in requests}
            for future in with_progress(as_completed(asked), league.heading("players"), len(asked)):
                if reply := future.result():
                    yield asked[future], reply
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def _summary(requests: Sequence[PlayerRequest], attempts: dict[str, Attempt]) -> str:
    """The first problem with each subject. Subjects that share a problem are named together."""
    first: dict[str, str] = {}
    for request in requests:
        if (attempt := attempts.get(request.name)) and attempt.problem:
            first.setdefault(request.subject, textwrap.shorten(attempt.problem, PROBLEM_LENGTH))
    return "; ".join(
        f"{', '.join(subject for subject in first if first[subject] == problem)} ({problem})"
        for problem in dict.fromkeys(first.values())
    )
