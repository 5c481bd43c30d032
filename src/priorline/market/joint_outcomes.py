"""The ways in which singles and parlays that share games can end together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from priorline.arrays import Floats
from priorline.core.bets import Selection
from priorline.market.kelly import Gamble
from priorline.market.parlays import parlay_payout
from priorline.market.payoffs import grades
from priorline.scores.distribution import ScoreDistribution

MAX_LINKED = 10  # selections across the games that parlays tie together; each can triple the outcomes
GRADE_COUNT = 5  # a loss, half a loss, a push, half a win and a win


class Wager(NamedTuple):
    """Selections on a batch's games, each with its own decimal price. A single has one."""

    legs: Sequence[tuple[int, Selection]]
    decimals: Floats
    teaser: bool = False


def linked_wagers(wagers: Sequence[Wager]) -> list[list[int]]:
    """The wagers' indices in groups that share no game. A parlay that would link too much is left out."""
    group_of: dict[int, list[int]] = {}
    for index, wager in sorted(enumerate(wagers), key=lambda each: len(each[1].legs) > 1):
        joined = sorted({index, *(other for game, _ in wager.legs for other in group_of.get(game, ()))})
        legs = {leg for other in joined for leg in wagers[other].legs}
        games = {game for game, _ in legs}
        if len(games) == 1 or len(legs) <= MAX_LINKED:
            group_of |= dict.fromkeys(games, joined)
    return list({group[0]: group for group in group_of.values()}.values())


def gamble_of(wagers: Sequence[Wager], scores: ScoreDistribution) -> Gamble:
    """Legs on one game are graded by the same score. Different games are independent."""
    legs = sorted(dict.fromkeys(leg for wager in wagers for leg in wager.legs), key=lambda leg: leg[0])
    graded, chances = np.empty((1, 0)), np.ones(1)
    for game in dict.fromkeys(game for game, _ in legs):
        own, own_chances = _outcomes([selection for on, selection in legs if on == game], scores, game)
        graded = np.hstack([graded.repeat(len(own), axis=0), np.tile(own, (len(chances), 1))])
        chances = np.outer(chances, own_chances).ravel()
    paid = [
        parlay_payout(graded[:, list(map(legs.index, wager.legs))], wager.decimals, teaser=wager.teaser)
        for wager in wagers
    ]
    payouts, outcome = np.unique(paid, axis=1, return_inverse=True)
    return Gamble(np.bincount(outcome, chances) / chances.sum(), payouts - 1)


def _outcomes(selections: Sequence[Selection], scores: ScoreDistribution, game: int) -> tuple[Floats, Floats]:
    """A row of the selections' grades for each distinct way that the game can settle them, and its chance."""
    home, away, ending, chance = scores.final_scores(game)
    graded = np.array([grades(selection, home, away, ending) for selection in selections])
    outcome = np.zeros(len(chance), np.int64)
    for grade in graded:
        _, example, outcome = np.unique(
            GRADE_COUNT * outcome + (2 * grade).astype(int), return_index=True, return_inverse=True
        )
    return graded[:, example].T, np.bincount(outcome, chance).astype(np.float64)
