"""Which day it is for a league."""

import datetime
from zoneinfo import ZoneInfo

from priorline.core.league import League

# The four leagues date their games in this zone, wherever they are played.
EASTERN = ZoneInfo("America/New_York")


def local_day(moment: datetime.datetime) -> datetime.date:
    return moment.astimezone(EASTERN).date()


def today(league: League) -> datetime.date:
    return datetime.datetime.now(league.zone).date()
