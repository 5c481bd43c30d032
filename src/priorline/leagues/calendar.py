"""Which day it is for a league."""

import datetime
from zoneinfo import ZoneInfo

from priorline.leagues.league import League

# The four leagues date their games in this zone, wherever they are played.
EASTERN = ZoneInfo("America/New_York")


def local_day(moment: datetime.datetime) -> datetime.date:
    return moment.astimezone(EASTERN).date()


def today(league: League | None) -> datetime.date:
    """The date in the league's own zone, or the computer's for a league that priorline does not know."""
    return datetime.datetime.now(EASTERN if league else None).date()
