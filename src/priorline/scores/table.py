"""A league's table of final scores: how likely each is between two even teams."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from priorline.arrays import Floats, Integers

# A grid reaches this many standard deviations past its games' means. Totals have a long upper tail.
MARGIN_REACH, TOTAL_REACH_DOWN, TOTAL_REACH_UP = 6, 6, 8
MIN_TOTAL = 0.9  # in sds of the margin, whose mean size is 0.8 of one
LOW_SCORING_SD = 6.0  # of margins: above that of baseball, and below that of football
WIDEST_SD = 30  # in grid steps; where scores scatter more, a step is several points


class Ending(IntEnum):
    REGULATION = 0
    OVERTIME = 1
    SHOOTOUT = 2


class Grid(NamedTuple):
    """Margins and totals, each `step` apart. The margins are symmetric about 0."""

    margins: Integers
    totals: Integers
    step: int

    @property
    def home(self) -> Integers:
        """The home side's score, by margin and total. It has a meaning only where `possible`."""
        return (self.totals + self.margins[:, None]) // 2

    @property
    def away(self) -> Integers:
        return (self.totals - self.margins[:, None]) // 2

    @property
    def possible(self) -> np.ndarray:
        loser_twice = self.totals - np.abs(self.margins[:, None])
        possible: np.ndarray = (loser_twice >= 0) & (loser_twice % 2 == 0)
        return possible


@dataclass(frozen=True)
class ScoreTable:
    """Two quasi-Poisson scores with the league's scatter, reweighted at its key numbers.

    A weight says how much likelier a margin, a total, one side's score or one final score is than that smooth
    curve says. The weights hold the 3 and 7 of football, empty nets and the unplayed bottom of the ninth.
    """

    mean_total: float
    margin_sd: float
    total_sd: float
    margin_weights: Mapping[int, float] = field(default_factory=dict)
    total_weights: Mapping[int, float] = field(default_factory=dict)
    side_weights: Mapping[int, float] = field(default_factory=dict)
    final_weights: Mapping[tuple[int, int], float] = field(default_factory=dict)
    # By the size of the margin, the share of games that were settled in overtime, and in a shootout.
    overtime_shares: Mapping[int, float] = field(default_factory=dict)
    shootout_shares: Mapping[int, float] = field(default_factory=dict)
    # What the win itself says of a side's edge, in sds of the margin. Better teams win the close games too.
    win_premium: float = 0.0
    scored: bool = True  # otherwise only winners are known, and a game ends 1-0, 0-1 or 0-0

    @property
    def is_low_scoring(self) -> bool:
        """Whether games turn on a few goals or runs. A spread is then a handicap, and seldom an even bet."""
        return self.margin_sd < LOW_SCORING_SD

    def grid(self, margin: Floats, total: Floats) -> Grid:
        """A grid that holds games with about these mean margins and totals."""
        if not self.scored:
            return Grid(np.arange(-1, 2), np.arange(2), 1)
        step = math.ceil(max(self.margin_sd, self.total_sd) / WIDEST_SD) | 1
        reach = math.ceil((np.abs(margin).max(initial=0) + MARGIN_REACH * self.margin_sd) / step) + 1
        low = total.min(initial=self.mean_total) - TOTAL_REACH_DOWN * self.total_sd
        high = total.max(initial=self.mean_total) + TOTAL_REACH_UP * self.total_sd
        totals = np.arange(max(math.floor(low / step), 0), math.ceil(high / step) + 2)
        return Grid(step * np.arange(-reach, reach + 1), step * totals, step)

    def chances(self, grid: Grid) -> Floats:
        """The chance of each margin and total of a hosted game."""
        if not self.scored:
            return np.where(grid.possible, 1 / 3, 0.0)
        home, away = grid.home.clip(0), grid.away.clip(0)
        scores = np.arange(home.max() // grid.step + 1) * grid.step
        # Independent counts scatter alike in margin and total. A normal factor narrows the one that must.
        variance = max(self.margin_sd, self.total_sd) ** 2
        dispersion = variance / self.mean_total
        side = scores / dispersion * math.log(self.mean_total / 2 / dispersion)
        side += np.log(looked_up(self.side_weights, scores, 1)) - gammaln(scores / dispersion + 1)
        logs = side[home // grid.step] + side[away // grid.step]
        logs -= (self.margin_sd**-2 - 1 / variance) * grid.margins[:, None] ** 2 / 2
        logs -= (self.total_sd**-2 - 1 / variance) * (grid.totals - self.mean_total) ** 2 / 2
        chances: Floats = np.exp(np.where(grid.possible, logs, -np.inf) - logs[grid.possible].max())
        chances *= looked_up(self.margin_weights, grid.margins, 1)[:, None]
        chances *= looked_up(self.total_weights, grid.totals, 1)
        for (home_score, away_score), weight in self.final_weights.items():
            row, column = home_score - away_score - grid.margins[0], home_score + away_score - grid.totals[0]
            if grid.step == 1 and 0 <= row < len(grid.margins) and 0 <= column < len(grid.totals):
                chances[row, column] *= weight
        chances /= chances.sum()
        return chances

    def evidence_of_edge(self, margins: Integers) -> Floats:
        """What each margin says of a side's edge: the statistic by which margins are tilted."""
        statistic: Floats = margins + self.win_premium * self.margin_sd * np.sign(margins)
        return statistic

    def possible_total(self, total: Floats, margin: Floats) -> Floats:
        """No total is below the size of its margin, so a mean total has a floor."""
        floor: Floats = np.hypot(margin, MIN_TOTAL * self.margin_sd)
        return np.maximum(total, floor)

    def endings(self, margins: Integers, *, playoff: bool) -> Floats:
        """The share of each `Ending`, as three rows. A playoff game has overtime until someone wins."""
        overtime = looked_up(self.overtime_shares, np.abs(margins), 0)
        shootout = looked_up(self.shootout_shares, np.abs(margins), 0)
        if playoff:
            overtime, shootout = overtime + shootout, 0 * shootout
        return np.stack([np.maximum(1 - overtime - shootout, 0), overtime, shootout])


WINNERS_ONLY = ScoreTable(mean_total=1, margin_sd=1, total_sd=1, scored=False)


def looked_up(values: Mapping[int, float], numbers: Integers, default: float) -> Floats:
    return np.array([values.get(number, default) for number in numbers.tolist()], np.float64)
