"""The time, and where it falls in a league's calendar."""

import datetime
from collections.abc import Iterator

from priorline.core.clock import eastern_day
from priorline.core.league import League

DAY = datetime.timedelta(days=1)
SETTLES_AFTER = 2 * DAY  # what is read this long after a game is taken never to change
OPENS_WITHIN = 31 * DAY  # of the start of the first month that has games
PAST_SEASONS = 8  # unless the league says otherwise


def now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


def today() -> datetime.date:
    return eastern_day(now())


def season_span(league: League, season: int) -> tuple[datetime.date, datetime.date]:
    """The first and last day on which a game of this season can fall."""
    first = datetime.date(season - league.named_by_end, league.new_season_month, 1)
    last = league.interrupted.get(str(season), {}).get("end", first.replace(year=first.year + 1) - DAY)
    return first, last


def season_on(league: League, day: datetime.date) -> int:
    return day.year + league.named_by_end - (day.month < league.new_season_month)


def is_under_way(league: League, season: int) -> bool:
    """Whether the season has surely begun, so that a source which lacks it is at fault."""
    first, _ = season_span(league, season)
    month = league.months[0] if league.months else first.month
    return today() > first.replace(year=first.year + (month < first.month), month=month) + OPENS_WITHIN


def kept_seasons(league: League) -> range:
    """The seasons that a store should hold, from the present one back."""
    current = season_on(league, today())
    return range(current, current - league.sources.get("past_seasons", PAST_SEASONS) - 1, -1)


def days(first: datetime.date, last: datetime.date) -> Iterator[datetime.date]:
    return (first + offset * DAY for offset in range((last - first).days + 1))
