"""What a term of the model is. Each term owns its entries of the state, their priors and their dynamics."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from priorline.arrays import Flags, Floats, Integers
from priorline.strength.history import History
from priorline.strength.priors import Parameter, Target, Values
from priorline.strength.situation import Situation

SIDE_SIGNS = np.array([1.0, -1.0])  # a margin is the home side less the away side


class Effect(NamedTuple):
    """A covariate's constant coefficient, with its prior in typical scores. The mean is for margins."""

    sd: float
    mean: float = 0.0


class Sharing(IntEnum):
    """When a part shares the dense covariance. Each game costs the square of that covariance's size."""

    ALWAYS = auto()
    UP_TO_LARGE_LEAGUES = auto()
    IN_SMALL_LEAGUES = auto()
    NEVER = auto()


class Start(NamedTuple):
    """The prior of a part's entries when they are first seen."""

    mean: Floats | float
    sd: Floats | float


def one(_: History) -> int:
    return 1


def each_team(history: History) -> int:
    return len(history.teams)


class Part(NamedTuple):
    """Entries of the state that move alike.

    A part takes the parameters named after it: `_sd`, and any of `_days`, `_carry`, `_hidden` and `_scoring`.
    """

    size: Callable[[History], int]
    sharing: Mapping[Target, Sharing]  # for each target that it acts on
    # From the parameters fitted without lines. By default an entry starts at 0, with its usual variance.
    start: Callable[[History, Values], Start] | None = None


class Entries(NamedTuple):
    """The weights of some items of one effect or part, in games' margins and in their totals."""

    name: str
    game: Integers
    item: Integers
    margin: Floats
    total: Floats
    presence_variance: Floats | None = None  # p (1 - p), for an item that takes part with chance p
    # For players: each one's team, his share of its usual line-up, and his side (1 if away).
    usual: tuple[Integers, Floats, Integers] | None = None
    doubt: Floats | None = None  # the variance of the margin from not knowing whether his box scores count


@dataclass(frozen=True)
class Term:
    heading: str  # in the explanation of a margin
    entries: Callable[[Situation], Iterable[Entries]]
    effects: Mapping[str, Effect] = field(default_factory=dict)
    parts: Mapping[str, Part] = field(default_factory=dict)
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    fixed: Values = field(default_factory=dict)  # parameters that are not fitted
    applies: Callable[[History], bool] = lambda _: True
    league_effects: Callable[[History], Mapping[str, Effect]] = (
        lambda _: {}
    )  # those that a league's data names

    def effects_in(self, history: History) -> dict[str, Effect]:
        return {**self.effects, **self.league_effects(history)}


def of_games(name: str, margin: Floats, total: Floats) -> Entries:
    """The entries of a single item, from its weight in each game."""
    game = np.flatnonzero((margin != 0) | (total != 0))
    return Entries(name, game, np.zeros_like(game), margin[game], total[game])


def of_covariate(name: str, by_side: Floats) -> Entries:
    """An effect whose covariate has a column for each side."""
    home, away = by_side.T
    return of_games(name, home - away, home + away)


def of_teams(name: str, situation: Situation, by_side: Floats | Flags | float = 1.0) -> Entries:
    """A part with an item for each team, and a weight for each side."""
    weights: Floats = np.where(situation.present, by_side, 0.0).ravel()
    sides = np.flatnonzero(weights)
    team = situation.fixtures.team.ravel()[sides]
    return Entries(name, sides // 2, team, weights[sides] * SIDE_SIGNS[sides % 2], weights[sides])
