"""Which day it is for a league."""

import datetime
from zoneinfo import ZoneInfo

from priorline.core.league import League

# The American leagues and services date their games in this zone, wherever they are played.
EASTERN = ZoneInfo("America/New_York")


def eastern_day(moment: datetime.datetime) -> datetime.date:
    return moment.astimezone(EASTERN).date()


def league_day(league: League, moment: datetime.datetime) -> datetime.date:
    """The date that the league gives a game which starts at this moment."""
    return moment.astimezone(league.zone).date()


def today(league: League) -> datetime.date:
    return datetime.datetime.now(league.zone).date()
