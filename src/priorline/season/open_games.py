"""The rest of a regular season as results that are still possible, with no chances."""

from collections.abc import Iterable
from functools import cache, cached_property
from itertools import takewhile

import numpy as np

from priorline.arrays import Flags, Integers
from priorline.core.races import Goal, could_finish_ahead, must_finish_ahead
from priorline.scores.table import Ending
from priorline.season.schedule import Schedule
from priorline.season.steps import Stat, Step, needs_only_own_results
from priorline.season.table import Records, build_table, counts_in_table, stats_of, step_records, team_indices

# The results that each open game may still have, as bits in the order of `OpenGames.results`.
Allowed = list[int]

STRENGTHS = [Step.STRENGTH_OF_VICTORY, Step.STRENGTH_OF_SCHEDULE]


def possible_results(schedule: Schedule) -> Integers:
    """A final score and ending for each result that the standings tell apart, the home side's best first."""
    endings = list(Ending) if schedule.format.points.overtime_loss else [Ending.REGULATION]
    draw = [(0, 0, Ending.REGULATION)] if schedule.can_tie else []
    return np.array(
        [(1, 0, end) for end in endings] + draw + [(0, 1, end) for end in endings[::-1]], np.int64
    )


def bits_of(flags: Iterable[bool]) -> int:
    return sum(1 << place for place, flag in enumerate(flags) if flag)


@cache
def places_of(bits: int) -> list[int]:
    return [place for place in range(bits.bit_length()) if bits >> place & 1]


class OpenGames:
    """The games left, the results that each may have, and the bounds that these put on the final records."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule, self.format = schedule, schedule.format
        fixtures = schedule.announced
        self.fixtures = fixtures.filter(counts_in_table(self.format, fixtures))
        self.results = possible_results(schedule)
        self.sides = team_indices(self.fixtures, self.format.teams)
        self.points = (
            stats_of(self.results, self.format.points)[:, Stat.POINTS].reshape(-1, 2).astype(np.int64)
        )
        self.table = build_table(self.format, schedule.played, self.fixtures, self.results)
        if self.fixtures.height or self.format.conference_games_only:
            self.table = self.table._replace(steps=step_records(self._sure_steps))

        signs = np.sign(self.results[:, 0] - self.results[:, 1])
        self.any_result = bits_of([True] * len(signs))
        forced = self.fixtures["forced"].to_list() if "forced" in fixtures else [None] * len(self.sides)
        self.allowed = [self.any_result if sign is None else bits_of(signs == sign) for sign in forced]
        # By the bits of some results and by side: the fewest and the most points that they give.
        earned = [self.points[places_of(bits) or [0]] for bits in range(self.any_result + 1)]
        self.fewest = np.array([points.min(axis=0) for points in earned])
        self.most = np.array([points.max(axis=0) for points in earned])
        # Games that the data lack could yet be played, with any result.
        self.unlisted = np.array(
            [schedule.unlisted[team] * (not schedule.playoffs_begun) for team in self.format.teams]
        )
        games = self.table.teams["counted_games"] + self.unlisted
        self.available = 1 if self.format.by_points else np.maximum(self.format.points.win * games, 1)
        self.low, self.high = self.point_bounds(self.allowed)
        self.reaches = cache(self._reaches)

    def point_bounds(self, allowed: Allowed) -> tuple[Integers, Integers]:
        """The fewest and the most points that each team can end with."""
        low, high = (
            self.table.teams["points"]
            + np.bincount(self.sides.ravel(), points[allowed].ravel(), len(self.unlisted)).astype(np.int64)
            for points in (self.fewest, self.most)
        )
        return low, high + self.format.points.win * self.unlisted

    def by_bounds(self, team: int, goal: Goal, low: Integers, high: Integers) -> bool | None:
        """Whether the team reaches the goal, if that holds however its ties are broken."""
        worst, best = low / self.available, high / self.available
        if self.reaches(team, goal, could_finish_ahead(best, worst[team]).tobytes()):
            return True
        return None if self.reaches(team, goal, must_finish_ahead(worst, best[team]).tobytes()) else False

    def is_reached(self, goal: Goal, placings: Records) -> Flags:
        """Whether ranked teams reached the goal."""
        divisions = len(next(iter(self.format.divisions.values())))
        places = goal.other_places + goal.division_places * divisions if goal.other_places else 0
        reached: Flags = (placings["division_rank"] <= goal.division_places) | (
            placings["conference_rank"] <= places
        )
        return reached

    @cached_property
    def games_of(self) -> list[list[tuple[int, int, int]]]:
        """Each team's open games: the game, the team's side in it, and the opponent."""
        games: list[list[tuple[int, int, int]]] = [[] for _ in self.format.teams]
        for game, (home, away) in enumerate(self.sides.tolist()):
            games[home].append((game, 0, away))
            games[away].append((game, 1, home))
        return games

    @cached_property
    def splits(self) -> tuple[list[list[int]], list[list[int]]]:
        """By the bits of some results: their parts that give the same points, and then each one alone."""
        alike = dict.fromkeys(bits_of((self.points == points).all(axis=1)) for points in self.points)
        every = range(self.any_result + 1)
        return (
            [[bits & part for part in alike if bits & part] for bits in every],
            [[1 << place for place in places_of(bits)] for bits in every],
        )

    @cached_property
    def uses_strengths(self) -> bool:
        """Whether the first steps that lots stand in for are the strengths of victory and of schedule."""
        lists = self.format.tiebreaks.values()
        follow = all(
            [step for step in steps if not needs_only_own_results(step)][:2] == STRENGTHS for steps in lists
        )
        return follow and bool(self.fixtures.height) and not self.unlisted.any()

    def _reaches(self, team: int, goal: Goal, ahead: bytes) -> bool:
        return bool(self.format.race.reaches(team, goal, np.frombuffer(ahead, np.bool_)))

    def _sure_steps(self, contest: str, size: str) -> list[Step]:
        # A tiebreak game can undo any other tie, and each college conference has steps of its own.
        is_unsure = self.format.tiebreak_games or self.format.conference_games_only
        steps = [] if is_unsure else self.format.steps(contest, size)
        return list(takewhile(needs_only_own_results, steps))
