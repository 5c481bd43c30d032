"""Proof that a team must, or cannot, reach a goal, by a search for results that would show otherwise.

The search decides one open game at a time. Bounds on the final records close most branches early, and the
league's own ranking code settles the ties that are left. A tiebreak that scores could still change is a lot,
which a proof must survive however it falls.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from itertools import combinations, permutations, takewhile

import numpy as np

from priorline.arrays import Flags, Floats, Integers
from priorline.core.races import Goal, could_finish_ahead, must_finish_ahead
from priorline.scores.table import Ending
from priorline.season.ranking import rank_results, rank_runs
from priorline.season.schedule import Schedule
from priorline.season.steps import Stat, Step, needs_only_own_results
from priorline.season.table import Records, build_table, counts_in_table, stats_of, step_records, team_indices

# The results that each open game may still have, as bits in the order of `Prover.results`.
Allowed = list[int]

MOST_OPEN_GAMES = 160  # with more left, bounds alone are used
MOST_STEPS = 3000  # of one search; the last week of every NFL season since 2002 needs fewer
MOST_DRAWING_LOTS = 6  # teams whose every order is tried
EXAMPLES = 300  # made-up ends of the season, which disprove most claims with no search
STRENGTHS = [Step.STRENGTH_OF_VICTORY, Step.STRENGTH_OF_SCHEDULE]


class SearchTooLongError(Exception):
    pass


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


class Prover:
    """What is certain about the end of a regular season."""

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
        if self.fixtures.height:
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
        self.certainty = cache(self._certainty)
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

    def counterexample(self, team: int, goal: Goal, claim: bool, allowed: Allowed) -> Allowed | None:
        """Results among those allowed that leave the claim, that the goal is reached or missed, unproved."""
        return _Search(self, team, goal, allowed, wanted=not claim, in_doubt=not claim).run()

    def example(self, team: int, goal: Goal, claim: bool, allowed: Allowed) -> Allowed | None:
        """Results among those allowed that prove the claim."""
        return _Search(self, team, goal, allowed, wanted=claim, in_doubt=not claim).run()

    @property
    def can_search(self) -> bool:
        return len(self.sides) <= MOST_OPEN_GAMES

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

    def _certainty(self, team: int, goal: Goal) -> bool | None:
        """True if the team must reach the goal, False if it cannot, and None if neither is proved."""
        if self.schedule.may_go_on:
            return None
        if self.schedule.playoffs_begun:
            return bool(self.is_reached(goal, self._examples[0, team]))
        verdict = self.by_bounds(team, goal, self.low, self.high)
        if verdict is not None or not self.can_search:
            return verdict
        reached = self.is_reached(goal, self._examples[:, team])
        claim = bool(reached[0])
        try:
            holds = (reached == claim).all() and self.counterexample(team, goal, claim, self.allowed) is None
        except SearchTooLongError:
            return None
        return claim if holds else None

    def _reaches(self, team: int, goal: Goal, ahead: bytes) -> bool:
        return bool(self.format.race.reaches(team, goal, np.frombuffer(ahead, np.bool_)))

    def _sure_steps(self, contest: str, size: str) -> list[Step]:
        # A tiebreak game adds to its teams' records, and so can undo any other tie.
        steps = [] if self.format.tiebreak_games else self.format.steps(contest, size)
        return list(takewhile(needs_only_own_results, steps))

    @cached_property
    def _examples(self) -> Records:
        """Placings in seasons where each game goes to the stronger side, by strengths drawn at random."""
        if self.schedule.playoffs_begun:
            return rank_results(self.format, self.schedule.played)[1].placings
        strengths = np.random.default_rng(0).random((EXAMPLES if len(self.sides) else 1, len(self.unlisted)))
        home_wins = np.greater(*strengths.T[self.sides.T])
        ends = np.array([(places_of(bits)[0], places_of(bits)[-1]) for bits in self.allowed], np.uint16)
        best, worst = ends.reshape(-1, 2, 1).transpose(1, 0, 2)
        return rank_runs(self.table, np.where(home_wins, best, worst), strengths).placings


class _Search:
    """Depth-first search for results with which it is `wanted`, or not, that the team reaches its goal.

    Where lots or unlisted games would decide, the answer counts as `in_doubt`.
    """

    def __init__(
        self, prover: Prover, team: int, goal: Goal, allowed: Allowed, *, wanted: bool, in_doubt: bool
    ) -> None:
        self.prover, self.team, self.goal, self.wanted, self.in_doubt = prover, team, goal, wanted, in_doubt
        self.allowed, self.steps = list(allowed), 0
        self.rivals = prover.format.race.rivals(team, goal)
        # More points never hurt a team, so its own games need only its best results, or its worst.
        for game, side, _ in prover.games_of[team]:
            points = (prover.most if wanted else prover.fewest)[allowed[game], side]
            self.allowed[game] &= bits_of(prover.points[:, side] == points)
        self.low, self.high = prover.point_bounds(self.allowed)

    def run(self) -> Allowed | None:
        return self.allowed if self._by_records() else None

    def _by_records(self) -> bool:
        prover, team = self.prover, self.team
        verdict = prover.by_bounds(team, self.goal, self.low, self.high)
        if verdict is not None:
            return verdict == self.wanted
        worst, best = self.low / prover.available, self.high / prover.available
        close = np.flatnonzero(self.rivals & (best >= worst[team]) & (worst <= best[team]))
        # First the rivals that are nearest to finishing on the wanted side of the team.
        level = close[np.argsort(best[close] if self.wanted else -worst[close], kind="stable")].tolist()
        for splits in prover.splits:
            for rival in (*level, team):
                games = [
                    (opponent in level, game, side)
                    for game, side, opponent in prover.games_of[rival]
                    if len(splits[self.allowed[game]]) > 1
                ]
                if games:
                    _, game, side = min(games)
                    parts = splits[self.allowed[game]]
                    return self._branch(
                        game, parts[:: 1 if (side == 1) == self.wanted else -1], self._by_records
                    )
        if prover.unlisted[[team, *level]].any():
            return self.in_doubt == self.wanted
        return self._by_tiebreaks([team, *level])

    def _branch(self, game: int, parts: Sequence[int], search: Callable[[], bool]) -> bool:
        """Whether the search succeeds with one of these sets of results of the game, which then stays."""
        whole = self.allowed[game]
        for part in parts:
            self.steps += 1
            if self.steps > MOST_STEPS:
                raise SearchTooLongError
            self._allow(game, part)
            if search():
                return True
        self._allow(game, whole)
        return False

    def _allow(self, game: int, results: int) -> None:
        prover, before = self.prover, self.allowed[game]
        for side in (0, 1):
            team = prover.sides[game, side]
            self.low[team] += prover.fewest[results, side] - prover.fewest[before, side]
            self.high[team] += prover.most[results, side] - prover.most[before, side]
        self.allowed[game] = results

    def _by_tiebreaks(self, level: list[int]) -> bool:
        """The level teams' results are all decided. Try each order in which they could draw lots."""
        placings = self._ranked(level, np.arange(len(level))[None])
        if not placings["drew_lots"][0, level].any():
            return bool(self.prover.is_reached(self.goal, placings[0, self.team])) == self.wanted
        if len(level) > MOST_DRAWING_LOTS:
            return self.in_doubt == self.wanted
        orders = np.array(list(permutations(range(len(level)))))
        placings = self._ranked(level, orders)
        drawing = placings["drew_lots"][:, level].any(axis=0)
        reached = self.prover.is_reached(self.goal, placings[:, self.team])
        teams = np.array(level)[drawing].tolist() if self.prover.uses_strengths else []
        # Strength of schedule comes next for certain only if no third team could have dropped out.
        steps = STRENGTHS if len(teams) == 2 else STRENGTHS[:1]
        leads = {
            (one, other): [self._lead_weights(step, teams[one], teams[other]) for step in steps]
            for one, other in combinations(range(len(teams)), 2)
        }
        return self._by_strengths(leads, orders[:, drawing], reached)

    def _ranked(self, level: list[int], orders: Integers) -> Records:
        lots: Floats = np.tile(-1.0 - np.arange(len(self.low)), (len(orders), 1))
        lots[:, level] = orders
        results = np.array([places_of(bits)[0] for bits in self.allowed], np.uint16)
        self.steps += len(orders) // 10
        return rank_runs(self.prover.table, results[:, None].repeat(len(orders), axis=1), lots).placings

    def _lead_weights(self, step: Step, team: int, rival: int) -> Integers:
        """Weights on every team's final points, whose sum has the sign of the team's lead at the step."""
        table, counts = self.prover.table, []
        for own in table.teams[[team, rival]]:
            games = table.games[own["first_game"] : own["games_end"]]
            counted = (table.stats[games["stats"], Stat.WINS] > 0) | (step == Step.STRENGTH_OF_SCHEDULE)
            counts.append(np.bincount(games["opponent"][counted], minlength=len(table.teams)))
        own_games, rival_games = (max(count @ table.teams["counted_games"], 1) for count in counts)
        weights: Integers = counts[0] * rival_games - counts[1] * own_games
        return weights

    def _by_strengths(
        self, leads: dict[tuple[int, int], list[Integers]], lots: Integers, reached: Flags
    ) -> bool:
        """Drop the orders of lots that the strength steps rule out, and decide games until the rest agree."""
        prover, undecided = self.prover, []
        is_allowed = np.array(self.allowed)[:, None] >> np.arange(len(prover.points)) & 1 == 1
        for (one, other), steps in leads.items():
            for weights in steps:
                gains = weights[prover.sides] @ prover.points.T
                least = np.where(is_allowed, gains, np.inf).min(axis=1)
                most = np.where(is_allowed, gains, -np.inf).max(axis=1)
                lead = weights @ prover.table.teams["points"]
                if lead + least.sum() > 0 or lead + most.sum() < 0:
                    possible = (lots[:, one] > lots[:, other]) == (lead + least.sum() > 0)
                    lots, reached = lots[possible], reached[possible]
                    break
                if (most > least).any():
                    game = int(np.argmax(most - least))
                    undecided.append((game, gains[game]))
                    break
        if reached.all() or not reached.any():
            return bool(reached[0]) == self.wanted
        if not undecided:
            return self.in_doubt == self.wanted
        game, gains = undecided[0]
        results = sorted(places_of(self.allowed[game]), key=gains.__getitem__, reverse=self.wanted)
        parts = [1 << result for result in results]
        return self._branch(game, parts, lambda: self._by_strengths(leads, lots, reached))
