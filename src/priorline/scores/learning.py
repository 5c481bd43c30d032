"""Learning a league's table of scores from its games, by iterative proportional fitting with shrinkage."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from priorline.arrays import Flags, Floats, Integers
from priorline.scores.table import Ending, Grid, ScoreTable, looked_up
from priorline.scores.tilting import Target, Tilted, tilt

ROUNDS = 3
MARGIN_BINS, TOTAL_BINS = 16, 6  # games with like forecasts are tilted as one
TREND_BANDWIDTH = 0.3  # in standard deviations
TREND_PRIOR_GAMES = 10.0  # at a weight of 1, added to each stretch of numbers
PREMIUM_RANGE, PREMIUM_NUDGE = (0.0, 1.0), 0.1
PREMIUM_PRIOR_PRECISION = 0.1  # about what a few dozen games tell
SMALLEST_CHANGE = 0.005  # a weight nearer to 1 than this, or a share nearer to 0, is dropped


class PastGames(NamedTuple):
    """Final scores, with the margin, total and results that were forecast for each."""

    home: Integers
    away: Integers
    ending: Integers
    margin: Floats
    total: Floats
    lead: Floats  # the chance of a home win, less that of a loss
    can_tie: Flags
    weight: Floats


def learn_table(smooth: ScoreTable, games: PastGames) -> ScoreTable:
    """The table with the key numbers and endings that these games show, as far as they are more than luck."""
    # On this scale a weighted count has the variance of a Poisson count.
    games = games._replace(weight=games.weight * games.weight.sum() / (games.weight @ games.weight))
    table = _with_endings(smooth, games)
    typical = _typical_games(games)
    grid = table.grid(typical.margin, typical.total)
    if grid.step > 1:
        return table
    observed = _observed(grid, games)
    updates = [_with_margin_weights, _with_total_weights, _with_side_weights]
    # Goals and runs are near enough to counts, which need no premium. Their final scores recur often.
    if table.is_low_scoring:
        updates.append(_with_final_weights)
    for _ in range(ROUNDS):
        if not table.is_low_scoring:
            table = _with_premium(table, typical)
        for update in updates:
            expected = _expected(table, typical)
            table = update(table, grid, observed, expected * observed.sum() / expected.sum())
    return table


class TypicalGames(NamedTuple):
    margin: Floats
    total: Floats
    lead: Floats
    can_tie: Flags
    weight: Floats


def _typical_games(games: PastGames) -> TypicalGames:
    def bin_of(values: Floats, bins: int) -> Integers:
        return np.searchsorted(np.quantile(values, np.arange(1, bins) / bins), values)

    keys = (bin_of(games.margin, MARGIN_BINS) * TOTAL_BINS + bin_of(games.total, TOTAL_BINS)) * 2
    keys, group = np.unique(keys + games.can_tie, return_inverse=True)
    weight = np.bincount(group, games.weight)
    forecasts = (games.margin, games.total, games.lead)
    margin, total, lead = (np.bincount(group, games.weight * values) / weight for values in forecasts)
    return TypicalGames(margin, total, lead, keys % 2 == 1, weight.astype(np.float64))


def _observed(grid: Grid, games: PastGames) -> Floats:
    edges = [np.append(values, values[-1] + 1) - 0.5 for values in (grid.margins, grid.totals)]
    counts: Floats = np.histogram2d(
        games.home - games.away, games.home + games.away, edges, weights=games.weight
    )[0]
    return counts


def _tilted(table: ScoreTable, games: TypicalGames) -> Tilted:
    margin = Target.mean(games.margin)
    total = Target.mean(games.total)
    hosted = np.ones(len(games.lead), bool)
    return tilt(table, margin, total, hosted=hosted, can_tie=games.can_tie)


def _expected(table: ScoreTable, games: TypicalGames) -> Floats:
    tilted = _tilted(table, games)
    expected: Floats = tilted.table * ((tilted.margin_factors.T * games.weight) @ tilted.total_factors)
    return expected


def _with_premium(table: ScoreTable, games: TypicalGames) -> ScoreTable:
    """A Gauss-Newton step towards the premium at which win chances follow margins as forecast."""

    def lead(premium: float) -> Floats:
        tilted = _tilted(replace(table, win_premium=premium), games)
        misses = tilted.margin_pmf @ np.sign(tilted.grid.margins) - games.lead
        centred: Floats = misses - np.average(misses, weights=games.weight)
        return centred

    misses = lead(table.win_premium)
    slope = (lead(table.win_premium + PREMIUM_NUDGE) - misses) / PREMIUM_NUDGE
    step = -(games.weight @ (slope * misses)) / (games.weight @ slope**2 + PREMIUM_PRIOR_PRECISION)
    return replace(table, win_premium=float(np.clip(table.win_premium + step, *PREMIUM_RANGE)))


def _with_margin_weights(table: ScoreTable, grid: Grid, observed: Floats, expected: Floats) -> ScoreTable:
    """First what holds for either side's win by a margin, and then what sets the home side apart."""
    seen = observed.sum(axis=1)
    smooth = expected.sum(axis=1) / looked_up(table.margin_weights, grid.margins, 1)
    weights = _trend(seen, smooth, table.margin_sd)
    weights *= _key_weights(seen + seen[::-1], weights * smooth + (weights * smooth)[::-1])
    weights *= _key_weights(seen, weights * smooth)
    return replace(table, margin_weights=_changes(grid.margins.tolist(), weights, 1))


def _with_total_weights(table: ScoreTable, grid: Grid, observed: Floats, expected: Floats) -> ScoreTable:
    seen, smooth = observed.sum(axis=0), expected.sum(axis=0) / looked_up(table.total_weights, grid.totals, 1)
    weights = _trend(seen, smooth, table.total_sd)
    weights *= _key_weights(seen, weights * smooth)
    return replace(table, total_weights=_changes(grid.totals.tolist(), weights, 1))


def _with_side_weights(table: ScoreTable, grid: Grid, observed: Floats, expected: Floats) -> ScoreTable:
    sides = np.concatenate([grid.home[grid.possible], grid.away[grid.possible]])
    seen, smooth = (np.bincount(sides, np.tile(counts[grid.possible], 2)) for counts in (observed, expected))
    scores = np.arange(len(seen))
    weights = _key_weights(seen.astype(float), smooth / looked_up(table.side_weights, scores, 1))
    return replace(table, side_weights=_changes(scores.tolist(), weights, 1))


def _with_final_weights(table: ScoreTable, grid: Grid, observed: Floats, expected: Floats) -> ScoreTable:
    finals = list(zip(grid.home[grid.possible].tolist(), grid.away[grid.possible].tolist(), strict=True))
    smooth = expected[grid.possible] / [table.final_weights.get(final, 1) for final in finals]
    return replace(table, final_weights=_changes(finals, _key_weights(observed[grid.possible], smooth), 1))


def _with_endings(table: ScoreTable, games: PastGames) -> ScoreTable:
    sizes, size = np.unique(np.abs(games.home - games.away), return_inverse=True)
    overtime, shootout = (
        np.bincount(size, games.weight * (games.ending == ending)) / (np.bincount(size, games.weight) + 1)
        for ending in (Ending.OVERTIME, Ending.SHOOTOUT)
    )
    return replace(
        table,
        overtime_shares=_changes(sizes.tolist(), overtime, 0),
        shootout_shares=_changes(sizes.tolist(), shootout, 0),
    )


def _trend(seen: Floats, expected: Floats, sd: float) -> Floats:
    """The ratio of seen to expected counts, smoothed over neighbouring numbers."""
    places = np.arange(len(seen))
    kernel = np.exp(-(((places - places[:, None]) / max(TREND_BANDWIDTH * sd, 1)) ** 2) / 2)
    trend: Floats = (kernel @ seen + TREND_PRIOR_GAMES) / (kernel @ expected + TREND_PRIOR_GAMES)
    return trend


def _key_weights(seen: Floats, expected: Floats) -> Floats:
    """Posterior means of each count's ratio, under a gamma prior fitted by the method of moments."""
    variance = ((seen - expected) ** 2 - expected).sum() / (expected**2).sum()
    if not variance > 0:
        return np.ones(len(seen))
    weights: Floats = (seen + 1 / variance) / (expected + 1 / variance)
    return weights


def _changes(keys: list[Any], values: Floats, usual: float) -> dict[Any, float]:
    pairs = zip(keys, values.tolist(), strict=True)
    return {key: value for key, value in pairs if abs(value - usual) > SMALLEST_CHANGE}
