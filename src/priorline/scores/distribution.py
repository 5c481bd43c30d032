"""The distribution of final scores that forecasts, prices, stakes and simulations all read."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from priorline.arrays import Flags, Floats, Integers
from priorline.scores.table import ScoreTable
from priorline.scores.tilting import Target, Tilted, sides_of_line, tilt

NEGLIGIBLE = 1e-13  # a final score with a smaller chance is not listed


class Centre(NamedTuple):
    """What sets one game apart from its league: the chance of each result, and the mean margin and total."""

    loss: Floats
    tie: Floats
    win: Floats
    margin: Floats
    total: Floats

    @property
    def results(self) -> Floats:
        return np.stack([self.loss, self.tie, self.win])

    def take(self, games: Integers | Flags | slice) -> "Centre":
        return Centre._make(values[games] for values in self)


class Split(NamedTuple):
    """Each game's chances of finishing below, at and above a line."""

    below: Floats
    at: Floats
    above: Floats


class FinalScores(NamedTuple):
    """The ways that one game can end. The chance of an event is `p[event].sum()`."""

    home: Integers
    away: Integers
    ending: Integers  # an `Ending`
    p: Floats


class ScoreDraws(NamedTuple):
    """Equally likely final scores, by game, by result (loss, tie, win) and from the closest to the widest."""

    home: Integers
    away: Integers
    ending: Integers


@dataclass(frozen=True)
class ScoreDistribution:
    """The chance of each final score of some games, and of how each ends."""

    table: ScoreTable
    tilted: Tilted
    hosted: Flags
    playoff: Flags

    @classmethod
    def centred(
        cls,
        table: ScoreTable,
        centre: Centre,
        *,
        hosted: Flags,
        playoff: Flags,
        margin_sd: Floats | None = None,
    ) -> Self:
        """The league's table, tilted to each game's centre. `margin_sd` widens it where teams are unknown."""
        tilted = tilt(
            table,
            Target.mean(centre.margin),
            Target.mean(centre.total),
            hosted=hosted,
            can_tie=centre.tie > 0,
            results=centre.results,
            margin_sd=margin_sd,
        )
        return cls(table, tilted, hosted, playoff)

    def __len__(self) -> int:
        return len(self.hosted)

    def take(self, games: Integers | Flags | slice) -> Self:
        """The distributions of some of the games, which may repeat."""
        grid, table, *by_game = self.tilted
        tilted = Tilted(grid, table, *(values[games] for values in by_game))
        return replace(self, tilted=tilted, hosted=self.hosted[games], playoff=self.playoff[games])

    @property
    def margins(self) -> Integers:
        return self.tilted.grid.margins

    @property
    def totals(self) -> Integers:
        return self.tilted.grid.totals

    @property
    def margin_pmf(self) -> Floats:
        """By game, the chance of each of `margins`."""
        return self.tilted.margin_pmf

    @property
    def total_pmf(self) -> Floats:
        """By game, the chance of each of `totals`."""
        return self.tilted.total_pmf

    @property
    def centre(self) -> Centre:
        return centre_of(self.tilted)

    @property
    def margin_sd(self) -> Floats:
        return _sd(self.margin_pmf, self.margins)

    @property
    def total_sd(self) -> Floats:
        return _sd(self.total_pmf, self.totals)

    def split_margin(self, line: Floats) -> Split:
        """The home side covers a spread s if its margin is above -s. A game with no line gets NaN."""
        return self._split(self.margin_pmf, self.margins, line)

    def split_total(self, line: Floats) -> Split:
        return self._split(self.total_pmf, self.totals, line)

    def final_scores(self, game: int) -> FinalScores:
        """One game's outcomes. A score that can come about in several ways has a row for each."""
        grid, table, margin_factors, total_factors, *_ = self.tilted
        table = table if self.hosted[game] else (table + table[::-1]) / 2
        joint = margin_factors[game, :, None] * table * total_factors[game]
        row, column = np.nonzero(joint > NEGLIGIBLE)
        chances = self.table.endings(grid.margins, playoff=self.playoff[game])[:, row] * joint[row, column]
        ending, cell = np.nonzero(chances)
        margin, total = grid.margins[row[cell]], grid.totals[column[cell]]
        return FinalScores((total + margin) // 2, (total - margin) // 2, ending, chances[ending, cell])

    def draws(self, size: int) -> ScoreDraws:
        """`size` evenly spaced quantiles of each result's final scores. An impossible result has zeros."""
        draws = np.zeros((len(ScoreDraws._fields), len(self), 3, size), np.int64)
        for game in range(len(self)):
            home, away, ending, chance = self.final_scores(game)
            order = np.lexsort((home, -ending, np.abs(home - away)))
            for result in range(3):
                own = order[np.sign(home - away)[order] == result - 1]
                if len(own):
                    up_to = chance[own].cumsum()
                    drawn = own[np.searchsorted(up_to, (np.arange(size) + 0.5) / size * up_to[-1])]
                    draws[:, game, result] = home[drawn], away[drawn], ending[drawn]
        return ScoreDraws._make(draws)

    def _split(self, pmf: Floats, values: Integers, line: Floats) -> Split:
        lined = np.isfinite(line)
        below, above = sides_of_line(values, self.tilted.grid.step, line[lined])
        chances = np.full((3, len(line)), np.nan)
        for side, shares in enumerate((below, 1 - below - above, above)):
            chances[side, lined] = np.einsum("gv,gv->g", pmf[lined], shares.round(12))
        return Split._make(chances)


def centre_of(tilted: Tilted) -> Centre:
    margins, totals, _ = tilted.grid
    loss, tie, win = (tilted.margin_pmf[:, np.sign(margins) == sign].sum(axis=1) for sign in (-1, 0, 1))
    return Centre(loss, tie, win, tilted.margin_pmf @ margins, tilted.total_pmf @ totals)


def _sd(pmf: Floats, values: Integers) -> Floats:
    shifted = values - values.mean()
    sd: Floats = np.sqrt(np.maximum(pmf @ shifted**2 - (pmf @ shifted) ** 2, 0))
    return sd
