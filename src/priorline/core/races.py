"""What a team must finish ahead of, to win a division, a seed or a playoff place.

Standings prove their marks with this, and the strength model tells from it what a team has to play for.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from priorline.arrays import Flags, Floats, Integers


class Goal(NamedTuple):
    """To be among the first `division_places` of a division, or the best `other_places` of the rest."""

    division_places: int
    other_places: int

    @classmethod
    def top(cls, places: int, *, divisions: int = 0, division_berths: int = 0) -> Self:
        """To be in a conference's first `places`, of which each of its divisions is owed some."""
        return cls(division_berths, places - divisions * division_berths)


DIVISION_TITLE = Goal(1, 0)
FIRST_SEED = Goal(0, 1)


class Race(NamedTuple):
    """Who competes with whom."""

    conference: Integers  # of each team
    division: Integers

    @classmethod
    def of(cls, conferences: Sequence[str], divisions: Sequence[str]) -> Self:
        return cls(*(np.unique(names, return_inverse=True)[1] for names in (conferences, divisions)))

    def rivals(self, team: int | Integers, goal: Goal) -> Flags:
        """The teams whose records bear on the goal, along the last axis."""
        group = self.conference if goal.other_places else self.division
        own = np.asarray(team)[..., None]
        rivals: Flags = (group == group[own]) & (np.arange(len(group)) != own)
        return rivals

    def reaches(self, team: int | Integers, goal: Goal, ahead: Flags) -> Flags:
        """Whether the team reaches the goal if just these teams finish ahead of it.

        With `could_finish_ahead` a yes is certain, and with `must_finish_ahead` a no is.
        """
        members = np.eye(self.division.max() + 1)[self.division]
        by_division = (ahead & self.rivals(team, goal)) @ members
        in_own_division = (by_division * members[team]).sum(axis=-1)
        wild_cards = np.maximum(by_division - goal.division_places, 0).sum(axis=-1)
        reached: Flags = (in_own_division < goal.division_places) | (wild_cards < goal.other_places)
        return reached


def could_finish_ahead(best: Floats, own_worst: Floats | float) -> Flags:
    """The teams whose best final record would at least tie a team's worst."""
    return best >= np.asarray(own_worst)[..., None]


def must_finish_ahead(worst: Floats, own_best: Floats | float) -> Flags:
    """The teams whose worst final record would beat a team's best."""
    return worst > np.asarray(own_best)[..., None]
