"""From a team as someone writes it to a team of the games table."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from priorline.core.league import League, fold
from priorline.errors import PriorlineError

_JOINERS = re.compile(r"(?<!\d)[ ._'\u2019-]|[ ._'\u2019-](?!\d)")  # 1-11 is not 11-1
_KANA = re.compile("[\u3040-\u30ff]")  # whose marks make other letters, not accents


def resolve_team(text: str, teams: Iterable[str], league: League) -> str:
    """The one of `teams` that the text names. An unknown team is an error that offers the nearest."""
    teams = set(teams)
    team = league.team_code(text) or {team_key(team): team for team in teams}.get(team_key(text))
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
    return "".join(
        letter if not letter.isalpha() or _KANA.match(letter) else fold(letter)
        for letter in unicodedata.normalize("NFC", joined)
    )
