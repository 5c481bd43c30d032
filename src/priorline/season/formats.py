"""How a league ranks its teams and plays its playoffs, read from its format.toml."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import polars as pl

from priorline.core.league import League
from priorline.core.races import Goal, Race
from priorline.errors import PriorlineError, warn
from priorline.season.bracket import Advantage, Bracket, Round
from priorline.season.steps import Step, step_named

Divisions = dict[str, dict[str, list[str]]]  # the teams, by conference and division
OUTSIDERS = "(outsiders)"  # the conference of opponents from lower divisions, who are in no table


class Restart(IntEnum):
    """What follows when a step separates some of three or more tied teams."""

    EACH_PLACE = auto()  # the leaders start over, and so do all the others for the next place
    LEVEL_TEAMS = auto()  # the order stands, and teams still level start over
    NEVER = auto()  # the order stands, and teams still level go on to the next step


class Points(NamedTuple):
    win: int = 2
    draw: int = 1
    overtime_loss: int = 0


class Zone(NamedTuple):
    """A run of places with a name, such as relegation."""

    name: str
    first: int
    last: int

    @property
    def column(self) -> str:
        return "_".join("".join(letter if letter.isalnum() else " " for letter in self.name.lower()).split())


@dataclass(frozen=True)
class SeasonFormat:
    divisions: Divisions
    tiebreaks: dict[str, list[Step]]  # for ties in a "division" or "conference", of "two" or "more", or "all"
    restart: Restart = Restart.NEVER
    seeds: int = 0  # playoff places in each conference
    division_berths: int = 0  # how many of each division are seeded ahead of the wild cards
    by_points: bool = False  # teams rank by points, and not by their share of the points available
    points: Points = field(default_factory=Points)
    conference_games_only: bool = False  # other games do not count toward a team's place
    draws_count: bool = True
    tiebreak_games: bool = False  # a tie for a division title or the last berth is played off
    last_safe_place: int = 0  # with `tiebreak_games`, so is a tie for this place
    head_to_head_games: int = 0  # a head-to-head step waits until each two tied teams have met this often
    conference_playoff_days: int = 0  # how long a conference's own tournament can last after its season
    late_games: int = 0  # games for each team that are scheduled only during the season
    magic_numbers: bool = False  # whether the league's followers count them
    deductions: Mapping[str, int] = field(default_factory=dict)  # points taken from teams
    zones: Sequence[Zone] = ()
    play_in: Sequence[Sequence[int]] = ()  # single games between pairs of slots
    rounds: Sequence[Round] = ()
    hosted_rounds: int = 0  # of a tournament whose field a committee picks: the rounds at the better seed
    hosting_seeds: int | None = None

    @cached_property
    def labels(self) -> pl.DataFrame:
        """team, conference and division. Arrays of teams are in this order."""
        rows = [
            (team, conference or None, division if len(divisions) > 1 else None)
            for conference, divisions in self.divisions.items()
            for division, teams in divisions.items()
            for team in teams
        ]
        return pl.DataFrame(rows, dict.fromkeys(("team", "conference", "division"), pl.String), orient="row")

    @cached_property
    def teams(self) -> list[str]:
        return self.labels["team"].to_list()

    @cached_property
    def members(self) -> list[str]:
        """The teams that have a place in some table. They come before any outsiders."""
        return self.teams[: len(self.teams) - self.conference_sizes.get(OUTSIDERS, 0)]

    @cached_property
    def race(self) -> Race:
        conferences = self.labels["conference"].fill_null("")
        return Race.of(conferences.to_list(), self.labels["division"].fill_null(conferences).to_list())

    @cached_property
    def conference_sizes(self) -> dict[str, int]:
        return {name: sum(map(len, divisions.values())) for name, divisions in self.divisions.items()}

    @cached_property
    def bracket(self) -> Bracket:
        """The playoffs. Only for a format with `rounds`."""
        firsts = list(accumulate(self.conference_sizes.values(), initial=0))[:-1]
        return Bracket((Round("Play-in", self.play_in, "H"), *self.rounds), tuple(firsts))

    @property
    def has_divisions(self) -> bool:
        return any(len(divisions) > 1 for divisions in self.divisions.values())

    @property
    def has_conferences(self) -> bool:
        return "" not in self.divisions

    @property
    def has_first_place(self) -> bool:
        """College games that name no conferences give records, but no race."""
        return self.has_conferences or not self.conference_games_only

    @property
    def places(self) -> int:
        """How many places the largest table has."""
        return max((size for name, size in self.conference_sizes.items() if name != OUTSIDERS), default=1)

    @property
    def entrants(self) -> int:
        """How many teams of each conference reach the playoffs or the play-in."""
        return max([self.seeds, *map(max, self.play_in)])

    @property
    def sure_seeds(self) -> int:
        """How many teams of each conference reach the playoffs with no play-in."""
        return min([self.seeds, *(min(pair) - 1 for pair in self.play_in)])

    def top_seeds(self, seeds: int) -> Goal:
        """To be seeded this well, where that takes in every division's berths."""
        divisions = len(next(iter(self.divisions.values())))
        return Goal.top(seeds, divisions=divisions, division_berths=self.division_berths)

    def steps(self, contest: str, size: str) -> list[Step]:
        """The steps for a tie in a "division" or "conference", of "two" teams or "more"."""
        return next(self.tiebreaks[key] for key in (contest, size, "all") if key in self.tiebreaks)


def league_format(
    league: League, season: int, games: pl.DataFrame, guests: Collection[str] = ()
) -> SeasonFormat:
    """The format of a season. Where it lists no divisions, its regular-season `games` give the teams.

    `guests` are from lower divisions, in college games that name no conferences.
    """
    document = league.format_document
    if not document:
        steps = [Step.TOTAL_MARGIN, Step.TOTAL_SCORED, Step.HEAD_TO_HEAD]
        return SeasonFormat(_one_table(games), {"all": steps}, by_points=True, points=Points(win=3, draw=1))
    oldest = min(map(int, document["eras"]))
    reason = document.get("not_covered", {}).get(str(season))
    if reason or season < oldest:
        raise PriorlineError(
            f"The {league.name} format of {season} is not covered: "
            f"{reason or f'the rules go back only to {oldest}'}. Choose another season."
        )
    if season > (confirmed := document["confirmed_to"]):
        warn(f"The {league.name} format of {season} is not confirmed, so that of {confirmed} is used.")
    return _parsed(league.era_rules(season), games, guests)


def _parsed(era: dict[str, Any], games: pl.DataFrame, guests: Collection[str]) -> SeasonFormat:
    listed = {
        conference: {division: teams.split() for division, teams in divisions.items()}
        for conference, divisions in era.get("divisions", {}).items()
    }
    if era.get("conference_games_only"):
        listed = _conferences(games, guests)
        era = era | ({"tiebreaks": {"all": ["wins"]}} if "" in listed else {})
    typed: dict[str, Any] = {
        "divisions": listed or _one_table(games),
        "tiebreaks": {key: list(map(step_named, steps)) for key, steps in era["tiebreaks"].items()},
        "restart": Restart[era.get("restart", "never").upper().replace(" ", "_")],
        "points": Points(**era.get("points", {})),
        "zones": [Zone(name, *places) for name, places in era.get("zones", {}).items() if places],
        "rounds": [
            Round(
                name,
                rules.get("pairs", []),
                rules["sites"],
                Advantage[rules.get("advantage", "seed").upper()],
                rules.get("reseed", False),
            )
            for name, rules in era.get("rounds", {}).items()
        ],
    }
    return SeasonFormat(**(era | typed))


def _one_table(games: pl.DataFrame) -> Divisions:
    return {"": {"": pl.concat([games["home"], games["away"]]).unique().sort().to_list()}}


def _conferences(games: pl.DataFrame, guests: Collection[str]) -> Divisions:
    """The conferences that the games name. If they name none, there is one table."""
    sides = pl.concat(
        games.select(team=side, conference=f"{side}_conference", level=f"{side}_level")
        for side in ("home", "away")
    )
    top_level = pl.col("conference").filter(pl.col("level").fill_null(1) == 1).drop_nulls()
    teams = sides.group_by("team").agg(top_level.last()).sort("conference", "team", nulls_last=True)
    if teams["conference"].is_null().all():
        is_guest = pl.col("team").is_in(list(guests))
        teams = teams.with_columns(conference=pl.when(~is_guest).then(pl.lit(""))).sort(is_guest, "team")
    members = teams.fill_null(OUTSIDERS).group_by("conference", maintain_order=True).agg("team")
    return {conference: {conference: names} for conference, names in members.rows()}
