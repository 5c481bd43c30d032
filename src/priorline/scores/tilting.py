"""Exponential tilting of a table of scores, until each game meets its targets.

A game's chance of margin m and total t is  table[m, t] exp(a f(m)) exp(b t) c[sign m],  where f is m plus
a premium for the win. The tilts a and b come from Newton's method, a step of each in turn. The factors c
rescale losses, ties and wins to given chances.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from priorline.arrays import Flags, Floats, Integers
from priorline.scores.table import Grid, ScoreTable

MAX_STEPS = 40
TOLERANCE = 1e-6  # of a step, in standard deviations
TINY = 1e-200
# With the results' chances fixed, a target can be out of reach. The tilt then stops this many standard
# deviations from where a normal curve would have it.
MAX_STRAIN = 1.0
WIDENING_REACH = 9.0  # half a squared distance in standard deviations, past which widening levels off


class Target(NamedTuple):
    """For each game, the chance of finishing above a value, pushes apart. With no chance it is the mean."""

    value: Floats
    chance: Floats

    @classmethod
    def mean(cls, value: Floats) -> "Target":
        return cls(value, np.full_like(value, np.nan))

    def normal_mean(self, sd: float) -> Floats:
        """The mean of a normal curve that meets the target."""
        mean: Floats = self.value + sd * np.nan_to_num(ndtri(self.chance))
        return mean

    def excess(self, values: Integers, step: int) -> Floats:
        """By game and value, a quantity whose mean is 0 once the target is met."""
        distance: Floats = values - self.value[:, None]
        if np.isnan(self.chance).all():
            return distance
        below, above = sides_of_line(values, step, self.value)
        chance = self.chance[:, None]
        return np.where(np.isnan(chance), distance, (1 - chance) * above - chance * below)


class Tilted(NamedTuple):
    """Game g has the chance margin_factors[g, m] table[m, t] total_factors[g, t], mirrored if not hosted."""

    grid: Grid
    table: Floats
    margin_factors: Floats
    total_factors: Floats
    margin_pmf: Floats
    total_pmf: Floats


def sides_of_line(values: Integers, step: int, line: Floats) -> tuple[Floats, Floats]:
    """By game, the shares of each value that lie below and above its line.

    On a coarse grid a value stands for the `step` whole numbers around it, but 0 is always itself.
    """
    width = np.where(values == 0, 1, step)
    below = (np.ceil(line)[:, None] - (values - width // 2)) / width
    above = ((values + width // 2) - np.floor(line)[:, None]) / width
    return below.clip(0, 1), above.clip(0, 1)


def tilt(
    table: ScoreTable,
    margin: Target,
    total: Target,
    *,
    hosted: Flags,
    can_tie: Flags,
    results: Floats | None = None,
    margin_sd: Floats | None = None,
) -> Tilted:
    """`results` has rows for loss, tie and win. `margin_sd` makes a game wider or narrower than the table."""
    margin_mean, total_mean = margin.normal_mean(table.margin_sd), total.normal_mean(table.total_sd)
    grid = table.grid(margin_mean, total_mean)
    chances, margins, totals = table.chances(grid), grid.margins, grid.totals
    signs = (np.sign(margins)[:, None] == [-1, 0, 1]) * 1.0
    shape = np.where(margins == 0, can_tie[:, None], 1.0)
    variance = table.margin_sd**2 if margin_sd is None else margin_sd**2
    if margin_sd is not None:
        distance = ((margins - margin_mean[:, None]) / table.margin_sd) ** 2 / 2
        widening = (1 - table.margin_sd**2 / variance) * WIDENING_REACH
        shape *= np.exp(-np.reshape(widening, (-1, 1)) * np.expm1(-distance / WIDENING_REACH))

    margin_excess, total_excess = margin.excess(margins, grid.step), total.excess(totals, grid.step)
    statistic = table.evidence_of_edge(margins)
    statistic_sd = (chances.sum(axis=1) @ (statistic * margins)) / table.margin_sd
    margin_tilt = first_guess = margin_mean * table.margin_sd / (variance * statistic_sd)
    total_tilt = np.log(np.maximum(total_mean / table.mean_total, 0.1)) * table.mean_total / table.total_sd**2
    strain = np.inf if results is None else MAX_STRAIN / statistic_sd
    margin_bands = np.ones((len(margins), 1)) if results is None else signs
    for _ in range(MAX_STEPS):
        total_factors = _exponential(total_tilt, totals)
        margin_factors = shape * _exponential(margin_tilt, statistic)
        margin_pmf = margin_factors * mirrored(total_factors @ chances.T, hosted)
        masses = np.maximum(margin_pmf @ margin_bands, TINY)
        rescaling = ((1 if results is None else results.T) / masses) @ margin_bands.T
        margin_factors *= rescaling
        margin_pmf *= rescaling
        total_pmf = total_factors * (mirrored(margin_factors, hosted) @ chances)

        margin_step = _newton_step(margin_pmf, statistic, margin_excess, margin_bands, statistic_sd)
        margin_step = (margin_tilt + margin_step - first_guess).clip(-strain, strain) - (
            margin_tilt - first_guess
        )
        total_step = _newton_step(total_pmf, totals, total_excess, np.ones((len(totals), 1)), table.total_sd)
        moves = np.abs([margin_step * table.margin_sd, total_step * table.total_sd])
        if not moves.max(initial=0) > TOLERANCE or not table.scored:
            break
        margin_tilt, total_tilt = margin_tilt + margin_step, total_tilt + total_step
    return Tilted(grid, chances, margin_factors, total_factors, margin_pmf, total_pmf)


def mirrored(by_margin: Floats, hosted: Flags) -> Floats:
    """At a neutral site, the mean of the values for a margin and for its negative."""
    if hosted.all():
        return by_margin
    return np.where(hosted[:, None], by_margin, (by_margin + by_margin[:, ::-1]) / 2)


def _exponential(tilts: Floats, values: Floats | Integers) -> Floats:
    """exp(tilt * value), scaled to at most 1."""
    largest = np.maximum(tilts * values[0], tilts * values[-1])
    factors: Floats = np.exp(tilts[:, None] * values - largest[:, None])
    return factors


def _newton_step(pmf: Floats, values: Floats | Integers, excess: Floats, bands: Floats, sd: float) -> Floats:
    """The slope of the mean excess is its covariance with the value, within bands whose chances are fixed."""
    weighted, moments = pmf * excess, bands * values[:, None]
    band_means = (pmf @ moments) / np.maximum(pmf @ bands, TINY)
    by_band = weighted @ bands
    slope = (weighted @ moments - by_band * band_means).sum(axis=1)
    step: Floats = (-by_band.sum(axis=1) / np.maximum(slope, 1e-12)).clip(-1 / sd, 1 / sd)
    return step
