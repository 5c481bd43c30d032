"""Bringing one league's store up to date: what to ask of whom, and in what order."""

import datetime
import math
from collections.abc import Sequence

from priorline.core.clock import eastern_day
from priorline.sources import clock, espn, espn_closing, kalshi, odds_api
from priorline.sources.clock import DAY, SETTLES_AFTER
from priorline.sources.fetcher import Fetcher, UpdateOutcome
from priorline.sources.gaps import LATE_RESULTS, season_gaps
from priorline.sources.http import Client
from priorline.sources.replies import Request
from priorline.sources.services import scoreboards, season_source
from priorline.store.games import HOLES, PRICED, RESULTS_CURRENT, UPDATED, WHOLE, GameStore
from priorline.store.matching import MatchedGame, matched_games
from priorline.store.members import team_names
from priorline.store.records import Listing

OFF_SEASON_AFTER = 21 * DAY
SCHEDULE_NEEDED = 14 * DAY  # the games further ahead can wait
UNDATED_WITHIN = 2  # days either side of its listed date on which a fixture with no time may be played


def update(
    store: GameStore,
    *,
    thorough: bool,
    regions: Sequence[str] | None = None,
    line_days: int | None = None,
    seconds: float = math.inf,
) -> UpdateOutcome:
    """Fetch what can have changed, and what matters most first. With `regions`, every book's prices too.

    The past gets `seconds`, and what is left of it is put off until a later update. Each reply is
    stored as it comes, so a stopped update loses nothing.
    """
    with Client() as client:
        fetcher = Fetcher(store, client, thorough, seconds)
        _fetch_seasons(fetcher)
        _fetch_recent_days(fetcher)
        if regions is not None:
            _fetch_many_books(fetcher, regions)
        _fetch_past(fetcher, line_days)
    return fetcher.finish(UPDATED) if regions is None else fetcher.finish(UPDATED, PRICED)


def catch_up(store: GameStore, *, seconds: float) -> UpdateOutcome:
    """Go on with what an update put off."""
    with Client() as client:
        fetcher = Fetcher(store, client, thorough=False, seconds=seconds)
        _fetch_past(fetcher)
    return fetcher.finish()


def _fetch_past(fetcher: Fetcher, line_days: int | None = None) -> None:
    for season in _open_seasons(fetcher.store):
        _fill_gaps(fetcher, season)
    usual_days = fetcher.store.league.sources.get("line_days", 0)
    _fetch_closing_lines(fetcher, usual_days if line_days is None else line_days)


def _open_seasons(store: GameStore) -> list[int]:
    return [year for year in clock.kept_seasons(store.league) if not store.marked(f"{WHOLE} {year}")]


def _season_request(store: GameStore, season: int) -> Request:
    request = season_source(store.league).season(store.league, season)
    has_begun = clock.is_under_way(store.league, season)
    return request._replace(expects_games=has_begun, may_be_missing=not has_begun)


def _fetch_seasons(fetcher: Fetcher) -> None:
    """From the league's own source. Where that fails, the present season comes from a scoreboard."""
    store, current = fetcher.store, clock.kept_seasons(fetcher.store.league)[0]
    requests = [_season_request(store, season) for season in _open_seasons(store)]
    fetcher.ask(requests, f"{store.league.name} seasons")
    has_answer = fetcher.has_answer(_season_request(store, current))
    if has_answer or _stand_in(fetcher, current, until=clock.today() + SCHEDULE_NEEDED):
        store.save(marks={RESULTS_CURRENT: clock.now()})
    games = _games(store, *clock.season_span(store.league, current))
    if games and max(game.date for game in games) < clock.today() - OFF_SEASON_AFTER:
        fetcher.ask([_season_request(store, current + 1)], optional=True)


def _stand_in(fetcher: Fetcher, season: int, until: datetime.date | None = None) -> bool:
    """Ask the scoreboards about the days that can have changed since the season's own source was read."""
    store = fetcher.store
    first, last = clock.season_span(store.league, season)
    if read_at := fetcher.read_at(_season_request(store, season)):
        first = max(first, eastern_day(read_at) - SETTLES_AFTER)
    days = list(clock.days(first, min(last, until or last)))
    title, has_begun = f"{store.league.name} {season}", clock.is_under_way(store.league, season)
    return any(
        fetcher.ask(scoreboard.covering(store.league, days), title, can_wait=until is None)
        and (store.has_games(season) or not has_begun)
        for scoreboard in scoreboards(store.league)
    )


def _fill_gaps(fetcher: Fetcher, season: int) -> None:
    """A season is taken as whole only when it is over and its games have been counted."""
    store, request = fetcher.store, _season_request(fetcher.store, season)
    if not fetcher.has_answer(request):
        _stand_in(fetcher, season)
    gaps, checked = season_gaps(store, season), True
    if gaps.days and (boards := scoreboards(store.league)):
        requests, title = boards[0].covering(store.league, gaps.days), f"{store.league.name} {season}"
        checked = fetcher.ask(requests, title, can_wait=True, optional=not gaps.has_holes)
        gaps = season_gaps(store, season)
    is_over = clock.season_span(store.league, season)[1] < clock.today() - SETTLES_AFTER
    is_whole = is_over and checked and not gaps.has_holes and fetcher.has_sound_answer(request)
    marks = {f"{WHOLE} {season}": is_whole, f"{HOLES} {season}": gaps.has_holes}
    store.save(marks={mark: clock.now() if holds else None for mark, holds in marks.items()})
    if gaps.has_holes:
        fetcher.unsettle(request)  # its publisher may mend it


def _fetch_recent_days(fetcher: Fetcher) -> None:
    """The latest results, and the prices of the next games."""
    league, today = fetcher.store.league, clock.today()
    near = _games(fetcher.store, today - LATE_RESULTS, today + max(league.slate_days - 1, 2) * DAY)
    unplayed = [game for game in near if not _is_played(game)]
    days = {game.date for game in unplayed}
    if league.slate_days == 1:
        days |= {today - DAY, today}
    if league.double_round_robin:
        undated = {game.date for game in unplayed if game.account.start_time is None}
        days |= {day + shift * DAY for day in undated for shift in range(-UNDATED_WITHIN, UNDATED_WITHIN + 1)}
        days |= {today} if near else set()  # for a fixture that was put off
    newest_first = sorted(days, reverse=True)
    fetcher.ask([request for board in scoreboards(league) for request in board.latest(league, newest_first)])


def _fetch_many_books(fetcher: Fetcher, regions: Sequence[str]) -> None:
    league = fetcher.store.league
    if odds_api.user_key() and "odds_api" in league.sources:
        fetcher.ask([odds_api.coming_games(league, regions)])
    if "kalshi" in league.sources and (games := _coming_by_name(fetcher.store)):
        fetcher.ask([kalshi.coming_games(league, games)])


def _coming_by_name(store: GameStore) -> list[Listing]:
    """The next week's games, with the teams' names in place of a source's ids."""
    names, today = team_names(store.members()), clock.today()
    accounts = (game.account for game in _games(store, today, today + 7 * DAY) if not _is_played(game))
    return [
        game._replace(home=names.get(game.home, game.home), away=names.get(game.away, game.away))
        for game in accounts
    ]


def _fetch_closing_lines(fetcher: Fetcher, line_days: int) -> None:
    """The newest first, since they matter most."""
    store, league = fetcher.store, fetcher.store.league
    first = store.day_of_play(line_days)
    if first is None or "espn" not in league.sources:
        return

    def played() -> list[MatchedGame]:
        games = filter(_is_played, _games(store, first, clock.today()))
        return sorted(games, key=lambda game: game.date, reverse=True)

    # The prices are filed under ESPN's id of the game, which its scoreboard gives.
    unlinked = [game.date for game in played() if not any(map(_is_espn_result, game.listings))]
    fetcher.ask(espn.latest(league, unlinked), f"{league.name} scoreboards", can_wait=True)
    results = [listing for game in played() for listing in game.listings if _is_espn_result(listing)]
    wanted = [espn_closing.closing_lines(league, result) for result in results]
    half, title = (len(wanted) + 1) // 2, f"{league.name} closing lines"
    fetcher.ask(wanted[:half], title, can_wait=True)
    if not fetcher.outcome.put_off:
        fetcher.ask(wanted[half:], f"Older {title}", can_wait=True)
        fetcher.outcome.put_off = False  # these move today's figures little, so they wait for the next update


def _games(store: GameStore, first: datetime.date, last: datetime.date) -> list[MatchedGame]:
    """A fixture's listings can be months apart, so a round robin is matched over a year on either side."""
    reach = 365 * DAY if store.league.double_round_robin else 0 * DAY
    games = matched_games(store.league, store.listings(first - reach, last + reach))
    return [game for game in games if first <= game.date <= last]


def _is_played(game: MatchedGame) -> bool:
    return game.account.state == "final"


def _is_espn_result(listing: Listing) -> bool:
    return (listing.origin, listing.state) == ("espn", "final")
