"""Games as sparse rows over the state."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from priorline.arrays import Floats, Integers
from priorline.strength.circumstances import circumstances
from priorline.strength.filter import Rows
from priorline.strength.parameters import Target
from priorline.strength.schedule import NOBODY, Fixtures, Schedule
from priorline.strength.starters import by_side, lineups, starter_covariates

# In a small league all of the teams' strength shares a covariance. In a large one only its slow part does,
# and not in a fit's many passes. Beyond that, teams are independent.
SMALL_LEAGUE, LARGE_LEAGUE = 64, 500


class Effect(NamedTuple):
    """A covariate's coefficient: its heading in an explanation, and its prior in typical scores."""

    heading: str
    sd: float
    mean: float = 0.0


EFFECTS = {
    "home": Effect("home", 0.1, 0.1),
    "playoff_home": Effect("home", 0.05),
    "rest": Effect("rest", 0.03),
    "back_to_back": Effect("rest", 0.05),
    "third_in_four_days": Effect("rest", 0.03),
    "overtime_yesterday": Effect("rest", 0.05),
    "won_last_playoff_game": Effect("stakes", 0.05),
    "won_last_meeting": Effect("stakes", 0.03),
    "locked_at_the_end": Effect("stakes", 0.15),
    "locked": Effect("stakes", 0.1),
    "eliminated": Effect("stakes", 0.05),
    "starter_debut": Effect("starters", 0.05),
    "starter_new": Effect("starters", 0.08),
    "starter_young": Effect("starters", 0.05),
    "starter_changed": Effect("starters", 0.05),
    "starter_idle": Effect("starters", 0.05),
}

# The other parts of the state, in order, with their headings in an explanation.
PARTS = {
    "drift": "home",
    "slow": "teams",
    "form": "teams",
    "venue": "home",
    "stretch": "stakes",
    "playoff": "stakes",
    "starter": "starters",
    "starter_form": "starters",
    "news": "adjustments",
}


@dataclass(frozen=True)
class Layout:
    """Where each effect and part lies in the state."""

    teams: int
    starters: int
    news: int

    @cached_property
    def sizes(self) -> dict[str, int]:
        starters = self.starters + 1  # the last is anyone new
        special = {"drift": 1, "starter": starters, "starter_form": starters, "news": self.news}
        return dict.fromkeys(EFFECTS, 1) | {part: special.get(part, self.teams) for part in PARTS}

    @cached_property
    def slices(self) -> dict[str, slice]:
        bounds = pairwise(accumulate(self.sizes.values(), initial=0))
        return {name: slice(*bound) for name, bound in zip(self.sizes, bounds, strict=True)}

    def dense(self, target: Target, *, fitting: bool) -> int:
        """How many of the first entries share a covariance. Each game costs the square of this."""
        if target == "margin" and self.teams <= SMALL_LEAGUE:
            return int(self.slices["form"].stop)
        linked = target == "margin" and self.teams <= LARGE_LEAGUE and not fitting
        return int(self.slices["slow" if linked else "drift"].stop)

    def spread(self, values: Mapping[str, float], default: float = 0.0) -> Floats:
        """An array over the state, from one value for each effect or part."""
        result = np.full(self.slices["news"].stop, float(default))
        for name, value in values.items():
            result[self.slices[name]] = value
        return result


class Entries(NamedTuple):
    name: str
    game: Integers
    item: Integers
    weight: Floats


class Design:
    """The rows of some fixtures. A margin is the home side less the away side, and a total is their sum.

    `news` has the columns team (its number), start and end (day numbers).
    """

    def __init__(self, schedule: Schedule, fixtures: Fixtures, news: pl.DataFrame) -> None:
        self.fixtures, self._news = fixtures, news
        self.layout = Layout(len(schedule.teams), len(schedule.starters), news.height)
        self._rows: dict[Target, Rows] = {}
        self._lineups = lineups(schedule, fixtures)
        sides, self.late = circumstances(schedule, fixtures)
        self._covariates = sides | starter_covariates(schedule, fixtures, self._lineups)

    @cached_property
    def starter_doubt(self) -> Floats:
        """How many starters' worth of variance comes from not knowing who starts."""
        chance = self._lineups.chance
        doubt: Floats = by_side(self.fixtures, self._lineups, chance * (1 - chance)).sum(axis=1)
        return doubt

    def rows(self, target: Target) -> Rows:
        if target not in self._rows:
            self._rows[target] = self._sorted(list(self._entries(target)))
        return self._rows[target]

    def _sorted(self, blocks: list[Entries]) -> Rows:
        game = np.concatenate([block.game for block in blocks])
        column = np.concatenate([block.item + self.layout.slices[block.name].start for block in blocks])
        weight = np.concatenate([block.weight for block in blocks])
        order = np.argsort(game, kind="stable")
        start = np.concatenate([[0], np.cumsum(np.bincount(game, minlength=len(self.fixtures.day)))])
        return Rows(self.fixtures.day.copy(), start, column[order], weight[order])

    def _entries(self, target: Target) -> Iterator[Entries]:
        fixtures, lineups = self.fixtures, self._lineups
        side_signs = np.array([1.0, -1.0 if target == "margin" else 1.0])
        signs = side_signs * (fixtures.team != NOBODY)
        home = fixtures.hosted.astype(float) if target == "margin" else np.ones(len(signs))
        shared = {"home": home, "playoff_home": home * fixtures.playoff, "drift": home}
        shared |= {name: np.einsum("gs,gs->g", values, signs) for name, values in self._covariates.items()}
        for name, weights in shared.items():
            game = np.flatnonzero(weights)
            yield Entries(name, game, np.zeros_like(game), weights[game])
        for name, weights in {
            "slow": signs,
            "form": signs,
            "venue": np.outer(fixtures.hosted, [1.0, 0.0]),
            "stretch": signs * self.late,
            "playoff": signs * fixtures.playoff[:, None],
        }.items():
            sides = np.flatnonzero(weights)
            yield Entries(name, sides // 2, fixtures.team.ravel()[sides], weights.ravel()[sides])
        for name in ("starter", "starter_form"):
            yield Entries(name, lineups.game, lineups.starter, lineups.chance * side_signs[lineups.side])
        news = zip(*(self._news[name].to_list() for name in ("team", "start", "end")), strict=True)
        for item, (team, start, end) in enumerate(news):
            current = (start <= fixtures.day) & (fixtures.day <= end) & (target == "margin")
            game, side = np.nonzero((fixtures.team == team) & current[:, None])
            yield Entries("news", game, np.full_like(game, item), side_signs[side])
