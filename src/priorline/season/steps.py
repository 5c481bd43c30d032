"""The steps of tiebreaks, and what each one adds up."""

from enum import IntEnum, IntFlag, auto
from typing import NamedTuple

from priorline.errors import PriorlineError


class Step(IntEnum):
    """What can put one team ahead of another. Data files and output use these names in lower case."""

    NOTHING = 0
    RECORD = auto()
    HEAD_TO_HEAD = auto()
    HEAD_TO_HEAD_SWEEP = auto()
    HEAD_TO_HEAD_POINTS = auto()
    HEAD_TO_HEAD_MARGIN = auto()
    HEAD_TO_HEAD_SCORED = auto()
    HEAD_TO_HEAD_AWAY_SCORED = auto()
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
    RECORD_AGAINST_WINNING_TEAMS = auto()
    STRENGTH_OF_VICTORY = auto()
    STRENGTH_OF_SCHEDULE = auto()
    SCORING_RANKS_IN_CONFERENCE = auto()
    SCORING_RANKS_IN_LEAGUE = auto()
    MARGIN_IN_COMMON_GAMES = auto()
    MARGIN_IN_CONFERENCE_GAMES = auto()
    TOTAL_MARGIN = auto()
    TOTAL_SCORED = auto()
    AWAY_SCORED = auto()
    FEWER_GAMES = auto()
    REGULATION_WINS = auto()
    REGULATION_AND_OVERTIME_WINS = auto()
    WINS = auto()
    AWAY_WINS = auto()
    LATER_HALF_OF_LEAGUE_GAMES = auto()
    EARLIER_LEAGUE_GAMES = auto()
    LOT = auto()

    @property
    def words(self) -> str:
        return self.name.lower().replace("_", " ")


class Stat(IntEnum):
    """What one game adds to a team's account."""

    POINTS = 0
    WINS = auto()
    DRAWS = auto()
    SCORED = auto()
    ALLOWED = auto()
    MARGIN = auto()
    REGULATION_WINS = auto()
    WINS_BEFORE_A_SHOOTOUT = auto()


class Kind(IntFlag):
    """What the schedule alone says about a team's game."""

    COUNTED = auto()  # toward the team's place
    AWAY = auto()
    DIVISION = auto()
    CONFERENCE = auto()
    OTHER_CONFERENCE = auto()
    BALANCED = auto()  # not the first game in a city that hosts more of a pair's meetings than the other
    LATER_HALF = auto()  # of its games in the conference
    EARLIER_HALF = auto()


class Opponents(IntEnum):
    ANY = 0
    TIED = auto()
    NOT_TIED = auto()
    COMMON = auto()  # to all the tied teams
    SHARED_DIVISION = auto()  # in the division of all the tied teams
    PLAYOFF_TEAMS = auto()  # in a postseason place, or level with one
    WINNING_TEAMS = auto()  # at .500 or better


class Sum(NamedTuple):
    """A stat over some of a team's games. An average needs `least_games`, or the step does not apply."""

    stat: Stat = Stat.POINTS
    kind: Kind = Kind.COUNTED
    opponents: Opponents = Opponents.ANY
    least_games: int = 1
    average: bool = True


def _total(stat: Stat, kind: Kind = Kind.COUNTED, opponents: Opponents = Opponents.ANY) -> Sum:
    return Sum(stat, kind, opponents, least_games=int(opponents != Opponents.ANY), average=False)


# The steps that are not here have code of their own, in tiebreaks.py.
SUMS = {
    Step.HEAD_TO_HEAD: Sum(opponents=Opponents.TIED),
    Step.HEAD_TO_HEAD_POINTS: Sum(kind=Kind.BALANCED, opponents=Opponents.TIED),
    Step.HEAD_TO_HEAD_MARGIN: _total(Stat.MARGIN, opponents=Opponents.TIED),
    Step.HEAD_TO_HEAD_SCORED: _total(Stat.SCORED, opponents=Opponents.TIED),
    Step.HEAD_TO_HEAD_AWAY_SCORED: _total(Stat.SCORED, Kind.AWAY, Opponents.TIED),
    Step.DIVISION_RECORD: Sum(kind=Kind.DIVISION),
    Step.RECORD_IN_SHARED_DIVISION: Sum(opponents=Opponents.SHARED_DIVISION),
    Step.CONFERENCE_RECORD: Sum(kind=Kind.CONFERENCE),
    Step.COMMON_GAMES: Sum(opponents=Opponents.COMMON),
    Step.FOUR_OR_MORE_COMMON_GAMES: Sum(opponents=Opponents.COMMON, least_games=4),
    Step.RECORD_AGAINST_PLAYOFF_TEAMS: Sum(kind=Kind.CONFERENCE, opponents=Opponents.PLAYOFF_TEAMS),
    Step.RECORD_AGAINST_OTHER_CONFERENCE_PLAYOFF_TEAMS: Sum(
        kind=Kind.OTHER_CONFERENCE, opponents=Opponents.PLAYOFF_TEAMS
    ),
    Step.RECORD_AGAINST_WINNING_TEAMS: Sum(opponents=Opponents.WINNING_TEAMS),
    Step.MARGIN_IN_COMMON_GAMES: _total(Stat.MARGIN, opponents=Opponents.COMMON),
    Step.MARGIN_IN_CONFERENCE_GAMES: _total(Stat.MARGIN, Kind.CONFERENCE),
    Step.TOTAL_MARGIN: _total(Stat.MARGIN),
    Step.TOTAL_SCORED: _total(Stat.SCORED),
    Step.AWAY_SCORED: _total(Stat.SCORED, Kind.AWAY),
    Step.REGULATION_WINS: _total(Stat.REGULATION_WINS),
    Step.REGULATION_AND_OVERTIME_WINS: _total(Stat.WINS_BEFORE_A_SHOOTOUT),
    Step.WINS: _total(Stat.WINS),
    Step.AWAY_WINS: _total(Stat.WINS, Kind.AWAY),
    Step.LATER_HALF_OF_LEAGUE_GAMES: Sum(Stat.WINS, Kind.LATER_HALF),
    Step.EARLIER_LEAGUE_GAMES: Sum(Stat.WINS, Kind.EARLIER_HALF, Opponents.NOT_TIED, 0, average=False),
}
OTHER_WORDS = {"difference": "margin", "goal": "total", "point": "total", "run": "total", "goals": "scored"}


def step_named(words: str) -> Step:
    """The step of a name such as "head to head", or of a usual one such as "goal difference"."""
    spelling = " ".join(words.lower().replace("-", " ").replace("_", " ").split())
    spelling = " ".join(
        OTHER_WORDS.get(word, word) for word in spelling.replace("goals scored", "goals").split()
    )
    steps = {step.words: step for step in Step if step > Step.RECORD}
    for name in (spelling, f"total {spelling}", spelling.replace(" total", "")):
        if name in steps:
            return steps[name]
    raise PriorlineError(f"There is no tiebreak {words!r:.60}. Choose from: {', '.join(steps)}.")


def needs_only_own_results(step: Step) -> bool:
    """Whether the step is settled once the tied teams' wins and losses are, whatever the scores."""
    if step not in SUMS:
        by_results = (Step.HEAD_TO_HEAD_SWEEP, Step.SEASON_SERIES, Step.FEWER_GAMES)
        return step in (*by_results, Step.PLACE_IN_DIVISION, Step.DIVISION_TITLE)
    stat, _, opponents, *_ = SUMS[step]
    by_others = opponents in (Opponents.PLAYOFF_TEAMS, Opponents.WINNING_TEAMS)
    return stat not in (Stat.SCORED, Stat.MARGIN) and not by_others
