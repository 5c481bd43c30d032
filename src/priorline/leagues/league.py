"""A league and its teams."""

import datetime
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files

from priorline.errors import PriorlineError

LEAGUE_CODES = ("nfl", "nba", "nhl", "mlb")


def fold(text: str) -> str:
    """The text without case, accents, spaces or punctuation, for comparing names."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


@dataclass(frozen=True)
class Team:
    city: str
    nickname: str
    codes: Sequence[str] = ()  # former codes, and those of other publishers
    names: Sequence[str] = ()  # former and other full names
    short_names: Sequence[str] = ()

    @property
    def name(self) -> str:
        return f"{self.city} {self.nickname}".strip()


@dataclass(frozen=True, eq=False)
class League:
    code: str
    name: str
    unit: str  # "points", "goals" or "runs"
    ties: bool  # whether a regular-season game can end level
    slate_days: int  # how many days one round of games spans
    usual_scores: Sequence[float] = field(repr=False)  # bounds on a side's mean score
    new_season_month: int = field(repr=False)  # games from this month on belong to the next season
    named_by_end: bool = field(repr=False)  # whether 2023-24 is season 2024
    season_lengths: Mapping[str, int] = field(repr=False)  # each holds until the next
    teams: Mapping[str, Team] = field(repr=False)  # the present franchises, by code
    starter: str | None = None  # "quarterback", "pitcher" or None
    defunct: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)
    # Seasons off the usual calendar: the day that their playoffs began, and their last day.
    interrupted: Mapping[str, Mapping[str, datetime.date]] = field(default_factory=dict, repr=False)
    tiebreakers: Sequence[datetime.date] = field(default=(), repr=False)  # days of an extra regular game

    def team_name(self, team: str) -> str:
        return self.teams[team].name if team in self.teams else self.defunct.get(team, [team])[0]

    def team_code(self, text: str) -> str | None:
        """The franchise with this code, name, city or nickname, present or former."""
        return self.spellings.get(fold(text))

    def season_length(self, season: int) -> int:
        """Regular-season games for each team."""
        lengths = list(self.season_lengths.values())
        begun = sum(int(first) <= season for first in self.season_lengths)
        return lengths[max(begun - 1, 0)]

    @cached_property
    def full_names(self) -> dict[str, str]:
        """Each folded name of city and nickname, with its franchise."""
        names = {code: (team.name, *team.names) for code, team in self.teams.items()} | dict(self.defunct)
        return {fold(name): code for code in names for name in names[code] if " " in name}

    @cached_property
    def codes(self) -> dict[str, str]:
        """Each folded code, with its franchise."""
        return {fold(other): code for code, team in self.teams.items() for other in (code, *team.codes)}

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Every folded spelling that means one franchise. A city with two teams means neither."""
        short = [
            (fold(name), code)
            for code, team in self.teams.items()
            for name in (team.city, team.nickname, *team.short_names)
        ]
        uses = Counter(name for name, _ in short)
        unique = {name: code for name, code in short if name and uses[name] == 1}
        coded = {
            other + fold(self.teams[code].nickname): code for other, code in self.codes.items()
        }  # KC Chiefs
        return coded | unique | self.full_names | self.codes


def get_league(code: str) -> League:
    if code.lower() not in LEAGUE_CODES:
        raise PriorlineError(f"Unknown league {code!r}. Use one of {', '.join(LEAGUE_CODES)}.")
    return _load(code.lower())


@cache
def _load(code: str) -> League:
    facts = tomllib.loads((files("priorline.leagues") / "teams" / f"{code}.toml").read_text("utf-8"))
    teams = {team: Team(**details) for team, details in facts.pop("teams").items()}
    return League(code=code, teams=teams, **facts)
