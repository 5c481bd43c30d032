"""How a league ranks its teams and plays its playoffs, read from its format.toml."""

from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any, NamedTuple

from priorline.core.league import League
from priorline.errors import PriorlineError, warn


class Step(IntEnum):
    """What can put one team ahead of another. Data files and output use these names in lower case."""

    NOTHING = 0
    RECORD = auto()
    HEAD_TO_HEAD = auto()
    HEAD_TO_HEAD_SWEEP = auto()
    HEAD_TO_HEAD_POINTS = auto()
    SEASON_SERIES = auto()
    PLACE_IN_DIVISION = auto()
    DIVISION_TITLE = auto()
    DIVISION_RECORD = auto()
    RECORD_IN_SHARED_DIVISION = auto()
    CONFERENCE_RECORD = auto()
    COMMON_GAMES = auto()
    FOUR_OR_MORE_COMMON_GAMES = auto()
    RECORD_AGAINST_PLAYOFF_TEAMS = auto()
    RECORD_AGAINST_OTHER_CONFERENCE_PLAYOFF_TEAMS = auto()
    STRENGTH_OF_VICTORY = auto()
    STRENGTH_OF_SCHEDULE = auto()
    SCORING_RANKS_IN_CONFERENCE = auto()
    SCORING_RANKS_IN_LEAGUE = auto()
    MARGIN_IN_COMMON_GAMES = auto()
    MARGIN_IN_CONFERENCE_GAMES = auto()
    TOTAL_MARGIN = auto()
    TOTAL_SCORED = auto()
    FEWER_GAMES = auto()
    REGULATION_WINS = auto()
    REGULATION_AND_OVERTIME_WINS = auto()
    WINS = auto()
    LATER_HALF_OF_LEAGUE_GAMES = auto()
    EARLIER_LEAGUE_GAMES = auto()
    LOT = auto()


class Restart(IntEnum):
    """What follows when a step separates some of three or more tied teams."""

    EACH_PLACE = auto()  # the leaders start over, and so do all the others for the next place
    LEVEL_TEAMS = auto()  # the order stands, and teams still level start over
    NEVER = auto()  # the order stands, and teams still level go on to the next step


class Advantage(IntEnum):
    """Who has home advantage in a series."""

    SEED = auto()
    RECORD = auto()
    LOT = auto()


class Points(NamedTuple):
    win: int = 2
    draw: int = 1
    overtime_loss: int = 0


class Round(NamedTuple):
    """In each conference the teams in a pair of slots meet, and the winner takes the better slot.

    Slots start as the seeds. A round with no pairs is the final, between the conferences' first slots.
    """

    name: str
    pairs: list[list[int]]
    sites: str  # of each possible game, for the side with the advantage: Home, Away or Neutral
    advantage: Advantage = Advantage.SEED
    reseed: bool = False  # the survivors are first put back in the order of their seeds


@dataclass(frozen=True)
class Format:
    divisions: dict[str, dict[str, list[str]]]  # the teams, by conference and division
    tiebreaks: dict[str, list[Step]]  # for ties in a "division" or "conference", of "two" or "more", or "all"
    restart: Restart
    seeds: int  # playoff places in each conference
    division_berths: int = 0  # how many of each division are seeded ahead of the wild cards
    by_points: bool = False  # teams rank by points, and not by their share of the points available
    points: Points = field(default_factory=Points)
    draws_count: bool = True
    tiebreak_games: bool = False  # a tie for a division title or the last berth is played off
    late_games: int = 0  # games for each team that are scheduled only during the season
    play_in: list[list[int]] = field(default_factory=list)  # single games between pairs of slots
    rounds: list[Round] = field(default_factory=list)

    @property
    def alignment(self) -> list[tuple[str, str, str]]:
        """The conference, division and code of each team. Arrays of teams are in this order."""
        return [
            (conference, division, team)
            for conference, divisions in self.divisions.items()
            for division, teams in divisions.items()
            for team in teams
        ]

    @property
    def teams(self) -> list[str]:
        return [team for _, _, team in self.alignment]

    @property
    def entrants(self) -> int:
        """How many teams of each conference reach the playoffs or the play-in."""
        return max([self.seeds, *map(max, self.play_in)])

    def steps(self, contest: str, size: str) -> list[Step]:
        """The steps for a tie in a "division" or "conference", of "two" teams or "more"."""
        return next(self.tiebreaks[key] for key in (contest, size, "all") if key in self.tiebreaks)


def league_format(league: League, season: int) -> Format:
    document = league.format_document
    oldest = min(map(int, document["eras"]))
    reason = document.get("not_covered", {}).get(str(season))
    if reason or season < oldest:
        raise PriorlineError(
            f"The format of the {league.name}'s {season} season is not covered: "
            f"{reason or f'the rules go back only to {oldest}'}. Choose another season."
        )
    if season > (confirmed := document["confirmed_to"]):
        warn(f"The {league.name}'s format for {season} is not confirmed, so that of {confirmed} is used.")
    return _parsed(league.era_rules(season))


def plain_format(teams: list[str], win_points: int, draw_points: int) -> Format:
    """One table with no playoffs, in which every place counts as a seed."""
    if not 0 <= draw_points < win_points <= 100:
        raise PriorlineError(
            f"Cannot give {win_points} points for a win and {draw_points} for a draw. "
            "A draw earns 0 or more, and a win more than that, up to 100."
        )
    return Format(
        divisions={"": {"": teams}},
        tiebreaks={"all": [Step.TOTAL_MARGIN, Step.TOTAL_SCORED, Step.HEAD_TO_HEAD]},
        restart=Restart.NEVER,
        seeds=len(teams),
        by_points=True,
        points=Points(win_points, draw_points),
    )


def _parsed(era: dict[str, Any]) -> Format:
    def constant(words: str) -> str:
        return words.upper().replace(" ", "_")

    typed: dict[str, Any] = {
        "divisions": {
            conference: {division: teams.split() for division, teams in divisions.items()}
            for conference, divisions in era["divisions"].items()
        },
        "tiebreaks": {
            key: [Step[constant(step)] for step in steps] for key, steps in era["tiebreaks"].items()
        },
        "restart": Restart[constant(era["restart"])],
        "points": Points(**era.get("points", {})),
        "rounds": [
            Round(
                name,
                rules.get("pairs", []),
                rules["sites"],
                Advantage[constant(rules.get("advantage", "seed"))],
                rules.get("reseed", False),
            )
            for name, rules in era["rounds"].items()
        ],
    }
    return Format(**(era | typed))
