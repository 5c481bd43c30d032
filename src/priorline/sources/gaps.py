"""Counting a season's stored games, to find the days on which some may be missing."""

import datetime
import statistics
from collections import Counter
from typing import NamedTuple

from priorline.core.league import League
from priorline.sources import clock
from priorline.sources.clock import DAY
from priorline.sources.naming import ROUND_SPAN
from priorline.store.games import GameStore
from priorline.store.matching import MatchedGame, matched_games
from priorline.store.records import Listing

CANCELLED_SHARE = 0.005  # a whole season can lack this share of its games: the NFL's of 2022 lacks 1 in 272
BUSY_DAY_GAMES = 10  # a weekday that usually has this many games is seldom without any
QUIET_SHARE = 0.5  # in the present season, a day with this share of its usual games is checked too
LATE_RESULTS = 14 * DAY  # a result later than this is missing, and not just slow


class Gaps(NamedTuple):
    days: list[datetime.date]  # past days that another source should be asked about
    has_holes: bool  # whether games are certainly missing


def season_gaps(store: GameStore, season: int) -> Gaps:
    league, yesterday = store.league, clock.today() - DAY
    first, last = clock.season_span(league, season)
    listings = [listing for listing in store.listings(first, last) if listing.season == season]
    games = list(matched_games(league, listings))
    if not any(game.date <= yesterday for game in games):
        return Gaps([], has_holes=False)
    overdue = {game.date for game in games if game.account.state != "final" and game.date < yesterday}
    expected = league.season_games(season, len({listing.home for listing in listings}))
    lacking = (expected or 0) - _listed_games(listings, games)
    if lacking > 0:
        days = set(clock.days(first, min(last, yesterday)))
    elif league.double_round_robin:  # a fixture that was put off can have been played on any later day
        dated = {(game.account.home, game.account.away) for game in games}
        undated = {listing.date for listing in listings if (listing.home, listing.away) not in dated}
        start = min(overdue | undated, default=last + 2 * ROUND_SPAN) - ROUND_SPAN
        days = set(clock.days(max(start, first), min(last, yesterday)))
    else:
        days = overdue
        if not league.season_lengths:
            days |= _quiet_days(games, yesterday, QUIET_SHARE if last > yesterday else 0)
    if last > yesterday:
        lacking -= _late_games(league, season, listings)
    lacking += sum(game.account.state != "final" and game.date < yesterday - LATE_RESULTS for game in games)
    return Gaps(sorted(days), has_holes=expected is not None and lacking > CANCELLED_SHARE * expected)


def _listed_games(listings: list[Listing], games: list[MatchedGame]) -> int:
    """A league's own list keeps one row for a game that is called off. ESPN adds one for its makeup."""
    own = [listing for listing in listings if listing.origin == "league"]
    others = [game.listings[0] for game in games if game.listings[0].origin != "league"]
    return sum(listing.stage == "regular" for listing in (*own, *others))


def _late_games(league: League, season: int, listings: list[Listing]) -> int:
    """Those that are put on the schedule only during the season."""
    each: int = league.era_rules(season).get("late_games", 0) if league.format_document else 0
    return each * len({listing.home for listing in listings}) // 2


def _quiet_days(games: list[MatchedGame], until: datetime.date, share: float) -> set[datetime.date]:
    """The days of a busy weekday that have at most this share of its usual games."""
    counts = Counter(game.date for game in games)
    days = list(clock.days(min(counts), min(max(counts), until)))
    weekdays = [days[start::7] for start in range(min(7, len(days)))]
    usual = [statistics.median(counts[day] for day in same) for same in weekdays]
    return {
        day
        for same, count in zip(weekdays, usual, strict=True)
        for day in same
        if count >= BUSY_DAY_GAMES and counts[day] <= share * count
    }
