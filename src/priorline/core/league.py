"""A league: its facts, its teams, and the folder of data that they come from."""

import datetime
import os
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache, cached_property, reduce
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import polars as pl

from priorline.core.league_facts import check_facts
from priorline.core.names import fold, name_key
from priorline.errors import PriorlineError

FOLDERS = files("priorline.leagues")
OTHER = "other"  # the code of a user's own league
# Those that commands cover when none is named, and that a file's teams alone can show.
MAJOR_LEAGUES = ("nfl", "nba", "nhl", "mlb")


def _league_folders() -> dict[str, Traversable]:
    """Each folder with a league.toml, by its name: those shipped, and those in PRIORLINE_LEAGUES."""
    added = os.environ.get("PRIORLINE_LEAGUES")
    folders = [*FOLDERS.iterdir(), *(Path(added).expanduser().glob("*") if added else ())]
    return {folder.name.lower(): folder for folder in folders if (folder / "league.toml").is_file()}


_FOLDER_OF = _league_folders()
LEAGUE_CODES = (*MAJOR_LEAGUES, *sorted(_FOLDER_OF.keys() - {*MAJOR_LEAGUES, OTHER}))


@dataclass(frozen=True)
class Team:
    city: str
    nickname: str
    codes: Sequence[str] = ()  # former codes, and those of other publishers
    names: Sequence[str] = ()  # former and other full names
    short_names: Sequence[str] = ()
    ids: Mapping[str, Sequence[int]] = field(default_factory=dict)  # by service

    @property
    def name(self) -> str:
        return f"{self.city} {self.nickname}".strip()


@dataclass(frozen=True, eq=False)
class League:
    """The defaults describe a user's own league. A fact that is None or empty is learned from the games."""

    code: str = OTHER
    name: str = ""
    unit: str = "points"  # or "goals" or "runs"
    time_zone: str | None = None  # in which games are dated; None is the computer's
    ties: bool | None = None  # whether a regular-season game can end level
    tie_is_push: bool = False  # whether a moneyline returns the stake on a tie, which has no price of its own
    record: str = "W-L-T"  # how a record is written; OTL is overtime losses
    postseason_in_record: bool = field(default=False, repr=False)  # as in college sports
    slate_days: int = 7  # how many days one round of games spans
    usual_scores: Sequence[float] = field(default=(), repr=False)  # bounds on a side's mean score
    new_season_month: int = field(default=1, repr=False)  # games from this month on are the next season's
    months: Sequence[int] = field(default=(), repr=False)  # the first and last in which games can fall
    named_by_end: bool = field(default=False, repr=False)  # whether 2023-24 is season 2024
    season_lengths: Mapping[str, int] = field(default_factory=dict, repr=False)  # each holds until the next
    teams: Mapping[str, Team] = field(default_factory=dict, repr=False)  # the present franchises, by code
    # Where the teams are not a fixed set: the other spellings of those that are known, by their usual name.
    clubs: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)
    double_round_robin: bool = field(default=False, repr=False)  # each team hosts each other once a season
    numbered_weeks: bool = field(default=False, repr=False)  # its games go by week 1, week 2 and so on
    lower_divisions: bool = field(default=False, repr=False)  # its teams also play guests from below
    home_first: bool = field(default=False, repr=False)  # a game is written "Home v Away", not "Away at Home"
    starter: str | None = None  # "quarterback", "pitcher" or None
    defunct: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)
    # Seasons off the usual calendar: the day that their playoffs began, and their last day.
    interrupted: Mapping[str, Mapping[str, datetime.date]] = field(default_factory=dict, repr=False)
    tiebreakers: Sequence[datetime.date] = field(default=(), repr=False)  # days of an extra regular game
    credit: str = field(default="", repr=False)  # for the publishers of the stored games and prices
    sources: Mapping[str, Any] = field(default_factory=dict, repr=False)  # its services, and its ids at each

    @property
    def zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.time_zone) if self.time_zone else None

    @property
    def draw_is_priced(self) -> bool:
        """Whether a moneyline has three outcomes."""
        return bool(self.ties) and not self.tie_is_push

    def file(self, name: str) -> Traversable | None:
        """A file of the league's folder, if it has one of that name."""
        folder = _FOLDER_OF.get(self.code)
        return folder / name if folder and (folder / name).is_file() else None

    def in_season(self, day: datetime.date) -> bool:
        """Whether games can fall in this day's month."""
        first, last = self.months or (1, 12)
        return (day.month - first) % 12 <= (last - first) % 12

    def season_name(self, season: int) -> str:
        """As its followers write it: "2024", or "2024-25" where that is the custom."""
        if not (self.named_by_end or (self.double_round_robin and self.new_season_month > 1)):
            return str(season)
        first = season - self.named_by_end
        return f"{first}-{(first + 1) % 100:02}"

    def heading(self, subject: str) -> str:
        """As in "NFL ratings", or "Ratings" for a league with no name."""
        return f"{self.name} {subject}" if self.name else subject[:1].upper() + subject[1:]

    @cached_property
    def format_document(self) -> dict[str, Any]:
        """The alignment, tiebreaks and playoffs of each era. Empty for a league that is one plain table."""
        file = self.file("format.toml")
        return tomllib.loads(file.read_text("utf-8")) if file else {}

    def era_rules(self, season: int) -> dict[str, Any]:
        """The format in force that season. Before the first era on record, that of the first."""
        (_, oldest), *later = self.format_document["eras"].items()
        return reduce(_merged, (era for first, era in later if int(first) <= season), dict(oldest))

    def team_name(self, team: str) -> str:
        return self.teams[team].name if team in self.teams else self.defunct.get(team, [team])[0]

    def team_code(self, text: str) -> str | None:
        """The franchise or known club with this code, name, city or nickname, present or former."""
        return self.spellings.get(fold(text)) or (self._club_keys.get(name_key(text)) if self.clubs else None)

    def teams_by_id(self, service: str) -> dict[int, str]:
        return self._teams_by_id.get(service, {})

    def season_length(self, season: int) -> int | None:
        """Regular-season games for each team, if the league fixes that."""
        lengths = list(self.season_lengths.values())
        begun = sum(int(first) <= season for first in self.season_lengths)
        return lengths[max(begun - 1, 0)] if lengths else None

    def season_games(self, season: int, teams: int) -> int | None:
        """How many games a whole regular season of so many teams has, if that is fixed."""
        length = None if str(season) in self.interrupted else self.season_length(season)
        return length and length * teams // 2

    @cached_property
    def _teams_by_id(self) -> dict[str, dict[int, str]]:
        by_service: dict[str, dict[int, str]] = {}
        for code, team in self.teams.items():
            for service, ids in team.ids.items():
                by_service.setdefault(service, {}).update(dict.fromkeys(ids, code))
        return by_service

    @cached_property
    def _club_keys(self) -> dict[str, str]:
        return {name_key(name): club for club, others in self.clubs.items() for name in (club, *others)}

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
        clubs = {fold(name): club for club, others in self.clubs.items() for name in (club, *others)}
        return clubs | coded | unique | self.full_names | self.codes


OWN_LEAGUE = League()
OWN_SOCCER = League(unit="goals", record="W-D-L", home_first=True)
# Top leagues draw a game in four, with 1.4 goals a side. Hockey with ties had one in eight, with about 3.
SOCCER_DRAWS, SOCCER_GOALS, FEWEST_TO_TELL = 1 / 8, 2.5, 10


def league_of(games: pl.DataFrame) -> League:
    """A user's own league is written as soccer is, if its scores are like soccer's."""
    if code := games["league"][0]:
        return get_league(code)
    home, away = pl.col("home_score"), pl.col("away_score")
    is_soccer = (
        (home.count() >= FEWEST_TO_TELL)
        & ((home == away).mean() >= SOCCER_DRAWS)
        & ((home + away).mean() / 2 < SOCCER_GOALS)
    )
    return OWN_SOCCER if games.select(is_soccer).item() else OWN_LEAGUE


def get_league(code: str) -> League:
    if code.lower() not in LEAGUE_CODES:
        raise PriorlineError(f"Unknown league {code!r}. Use one of {', '.join(LEAGUE_CODES)}.")
    return _load(code.lower())


@cache
def _load(code: str) -> League:
    file = _FOLDER_OF[code] / "league.toml"
    try:
        facts = tomllib.loads(file.read_text("utf-8-sig"))
        check_facts(facts)
        if unknown := facts.keys() - {fact.name for fact in fields(League)}:
            raise ValueError(f"no league has a fact called {min(unknown)}")
        teams = {team: Team(**details) for team, details in facts.pop("teams", {}).items()}
        league = League(code=code, teams=teams, **facts)
        _ = league.zone  # which raises if there is no such zone
    except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise PriorlineError(f"Cannot read the league in {file}: {error}.") from None
    return league


def _merged(rules: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return rules | {
        key: _merged(rules.get(key, {}), value) if isinstance(value, dict) else value
        for key, value in changes.items()
    }
