"""A search for results of the open games with which a team reaches a goal, or misses it.

It decides one game at a time. Bounds on the final records close most branches early, and the league's own
ranking code settles the ties that are left. A tiebreak that scores could still change is a lot, which a proof
must survive however it falls.
"""

from collections.abc import Callable, Sequence
from itertools import combinations, permutations

import numpy as np

from priorline.arrays import Flags, Floats, Integers
from priorline.core.races import Goal
from priorline.season.open_games import STRENGTHS, Allowed, OpenGames, bits_of, places_of
from priorline.season.ranking import rank_runs
from priorline.season.steps import Stat, Step
from priorline.season.table import Records

MAX_STEPS = 3000  # of one search; the last week of every NFL season since 2002 needs fewer
RANKING_STEPS = 5  # take about as long as one call of the ranking code
MAX_DRAWING_LOTS = 6  # teams whose every order is tried


class SearchTooLongError(Exception):
    pass


class Search:
    """Depth-first search for results with which it is `wanted`, or not, that the team reaches its goal.

    Where lots or unlisted games would decide, the answer counts as `in_doubt`.
    """

    def __init__(
        self, games: OpenGames, team: int, goal: Goal, allowed: Allowed, *, wanted: bool, in_doubt: bool
    ) -> None:
        self.games, self.team, self.goal, self.wanted, self.in_doubt = games, team, goal, wanted, in_doubt
        self.allowed = list(allowed)
        self.rivals = games.format.race.rivals(team, goal)
        # More points never hurt a team, so its own games need only its best results, or its worst.
        for game, side, _ in games.games_of[team]:
            points = (games.most if wanted else games.fewest)[allowed[game], side]
            self.allowed[game] &= bits_of(games.points[:, side] == points)
        self.low, self.high = games.point_bounds(self.allowed)

    def run(self, most_steps: int = MAX_STEPS) -> Allowed | None:
        self.steps_left = most_steps
        return self.allowed if self._by_records() else None

    def _by_records(self) -> bool:
        games, team = self.games, self.team
        verdict = games.by_bounds(team, self.goal, self.low, self.high)
        if verdict is not None:
            return verdict == self.wanted
        worst, best = self.low / games.available, self.high / games.available
        close = np.flatnonzero(self.rivals & (best >= worst[team]) & (worst <= best[team]))
        # First the rivals with the least room to finish on the wanted side, so that a dead end shows early.
        level = close[np.argsort(-worst[close] if self.wanted else best[close], kind="stable")].tolist()
        for splits in games.splits:
            for rival in (*level, team):
                choices = [
                    (opponent in level, game, side)
                    for game, side, opponent in games.games_of[rival]
                    if len(splits[self.allowed[game]]) > 1
                ]
                if choices:
                    _, game, side = min(choices)
                    parts = splits[self.allowed[game]]
                    return self._branch(
                        game, parts[:: 1 if (side == 1) == self.wanted else -1], self._by_records
                    )
        if games.unlisted[[team, *level]].any():
            return self.in_doubt == self.wanted
        return self._by_tiebreaks([team, *level])

    def _branch(self, game: int, parts: Sequence[int], search: Callable[[], bool]) -> bool:
        """Whether the search succeeds with one of these sets of results of the game, which then stays."""
        whole = self.allowed[game]
        for part in parts:
            self.steps_left -= 1
            if self.steps_left < 0:
                raise SearchTooLongError
            self._allow(game, part)
            if search():
                return True
        self._allow(game, whole)
        return False

    def _allow(self, game: int, results: int) -> None:
        games, before = self.games, self.allowed[game]
        for side in (0, 1):
            team = games.sides[game, side]
            self.low[team] += games.fewest[results, side] - games.fewest[before, side]
            self.high[team] += games.most[results, side] - games.most[before, side]
        self.allowed[game] = results

    def _by_tiebreaks(self, level: list[int]) -> bool:
        """The level teams' results are all decided. Try each order in which they could draw lots."""
        placings = self._ranked(level, np.arange(len(level))[None])
        if not placings["drew_lots"][0, level].any():
            return bool(self.games.is_reached(self.goal, placings[0, self.team])) == self.wanted
        if len(level) > MAX_DRAWING_LOTS:
            return self.in_doubt == self.wanted
        orders = np.array(list(permutations(range(len(level)))))
        placings = self._ranked(level, orders)
        drawing = placings["drew_lots"][:, level].any(axis=0)
        reached = self.games.is_reached(self.goal, placings[:, self.team])
        teams = np.array(level)[drawing].tolist() if self.games.uses_strengths else []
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
        self.steps_left -= RANKING_STEPS + len(orders) // 10
        return rank_runs(self.games.table, results[:, None].repeat(len(orders), axis=1), lots).placings

    def _lead_weights(self, step: Step, team: int, rival: int) -> Integers:
        """Weights on every team's final points, whose sum has the sign of the team's lead at the step."""
        table, counts = self.games.table, []
        for own in table.teams[[team, rival]]:
            played = table.games[own["first_game"] : own["games_end"]]
            counted = (table.stats[played["stats"], Stat.WINS] > 0) | (step == Step.STRENGTH_OF_SCHEDULE)
            counts.append(np.bincount(played["opponent"][counted], minlength=len(table.teams)))
        own_games, rival_games = (max(count @ table.teams["counted_games"], 1) for count in counts)
        weights: Integers = counts[0] * rival_games - counts[1] * own_games
        return weights

    def _by_strengths(
        self, leads: dict[tuple[int, int], list[Integers]], lots: Integers, reached: Flags
    ) -> bool:
        """Drop the orders of lots that the strength steps rule out, and decide games until the rest agree."""
        games, undecided = self.games, []
        is_allowed = np.array(self.allowed, np.int64)[:, None] >> np.arange(len(games.points)) & 1 == 1
        for (one, other), steps in leads.items():
            for weights in steps:
                gains = weights[games.sides] @ games.points.T
                least = np.where(is_allowed, gains, np.inf).min(axis=1)
                most = np.where(is_allowed, gains, -np.inf).max(axis=1)
                lead = weights @ games.table.teams["points"]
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
