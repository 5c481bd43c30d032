"""From a team as a user writes it to the team in the games table."""

from collections.abc import Iterable
from difflib import get_close_matches

from priorline.errors import PriorlineError
from priorline.leagues.league import League, fold


def resolve_team(text: str, teams: Iterable[str], league: League | None) -> str:
    """The one of `teams` that the text names. An unknown team is an error that offers the nearest."""
    teams = set(teams)
    team = league.team_code(text) if league else {fold(team): team for team in teams}.get(fold(text))
    if text in teams:
        return text
    if team in teams:
        return team
    if league and team:
        raise PriorlineError(f"The {league.team_name(team)} play in none of these games.")
    raise PriorlineError(unknown_team(text, teams, league))


def unknown_team(text: str, teams: Iterable[str], league: League | None) -> str:
    """A message that offers the names nearest to the text."""
    teams = sorted(set(teams))
    spellings = league.spellings if league else {fold(team): team for team in teams}
    spellings = {spelling: team for spelling, team in spellings.items() if team in teams}
    wanted = fold(text)
    containing = [spelling for spelling in spellings if len(wanted) > 2 and wanted in spelling]
    close = (
        containing or get_close_matches(wanted, spellings) or get_close_matches(wanted, spellings, cutoff=0)
    )
    nearest = list(dict.fromkeys(spellings[spelling] for spelling in close))[:3]
    names = [f"{league.team_name(team)} ({team})" if league else team for team in nearest]
    return f"Unknown team {text!r}. The nearest names are: {', '.join(names)}."
