"""From a team as someone writes it to a team of the games table."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from typing import TypeAlias

import polars as pl

from priorline.core.league import League
from priorline.core.names import fold, name_key
from priorline.errors import PriorlineError

Aliases: TypeAlias = Mapping[str, str] | None  # from another spelling to a team's name

_JOINERS = re.compile(r"(?<!\d)[ ._'\u2019-]|[ ._'\u2019-](?!\d)")  # 1-11 is not 11-1
_KANA = re.compile("[\u3040-\u30ff]")  # whose marks make other letters, not accents


def alias_of(name: str, aliases: Aliases) -> str:
    """The user's name for this spelling, or else the spelling itself."""
    return next((team for other, team in (aliases or {}).items() if team_key(other) == team_key(name)), name)


def team_finder(teams: Iterable[str], league: League) -> Callable[[str], str | None]:
    """From a spelling to one of `teams`, or to any team of a league that has a fixed set of them."""
    if league.teams:
        return league.team_code
    teams = sorted(teams)
    keys = {team_key(league.team_code(team) or team): team for team in teams}
    keys |= {team_key(team): team for team in teams}
    uses = Counter(map(_short_key, teams))
    short = {_short_key(team): team for team in teams if uses[_short_key(team)] == 1}
    return lambda text: (
        keys.get(team_key(text))
        or keys.get(team_key(league.team_code(text) or text))
        or short.get(_short_key(text))
    )


def _short_key(name: str) -> tuple[str, str]:
    """The same for Arsenal FC and Arsenal, but not for Rovers 2, or A+ and A."""
    return name_key(name), "".join(sign for sign in team_key(name) if not sign.isalpha())


def team_competitions(games: pl.DataFrame, season: int) -> pl.DataFrame:
    """The `competition` of each `team` of the season. It is empty if they are all in one."""
    games = games.filter(pl.col("season") == season)
    sides = pl.concat(games.select("competition", team=side) for side in ("home", "away")).drop_nulls()
    teams = sides.unique("team", keep="first", maintain_order=True).select("team", "competition")
    return teams if teams["competition"].n_unique() > 1 else teams.clear()


def resolve_team(text: str, teams: Iterable[str], league: League) -> str:
    """The one of `teams` that the text names. An unknown team is an error that offers the nearest."""
    teams = set(teams)
    team = team_finder(teams, league)(text) or league.team_code(text)
    if text in teams:
        return text
    if team in teams:
        return team
    if team:
        raise PriorlineError(f"The {league.team_name(team)} play in none of these games.")
    raise PriorlineError(unknown_team(text, teams, league))


def unknown_team(text: str, teams: Iterable[str], league: League) -> str:
    """A message that offers the names nearest to the text."""
    if not text.strip():
        return "A team is missing."
    teams = sorted(set(teams))
    spellings = league.spellings or {fold(team): team for team in teams}
    spellings = {spelling: team for spelling, team in spellings.items() if team in teams}
    wanted = fold(text[:100])
    containing = [spelling for spelling in spellings if len(wanted) > 2 and wanted in spelling]
    close = (
        containing or get_close_matches(wanted, spellings) or get_close_matches(wanted, spellings, cutoff=0)
    )
    nearest = list(dict.fromkeys(spellings[spelling] for spelling in close))[:3]
    names = [f"{league.team_name(team)} ({team})" if league.teams else team for team in nearest]
    return f"Unknown team {text!r:.60}. The nearest names are: {', '.join(names)}."


def team_key(name: str) -> str:
    """Names that differ only in case, accents, spaces, points or hyphens are one team. A+ and A are two."""
    joined = _JOINERS.sub("", " ".join(name.split()))
    if joined.isascii():
        return joined.lower()
    return "".join(
        letter if not letter.isalpha() or _KANA.match(letter) else fold(letter)
        for letter in unicodedata.normalize("NFC", joined)
    )
