"""Teams, aliases, formats and fitted defaults, as data files."""

from priorline.leagues.league import LEAGUE_CODES, League, get_league

__all__ = ["LEAGUE_CODES", "League", "get_league"]
