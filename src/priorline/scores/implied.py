"""The centre of a game that a market's prices imply."""

from typing import NamedTuple

import numpy as np

from priorline.arrays import Flags, Floats
from priorline.scores.distribution import Centre, ScoreDistribution, centre_of
from priorline.scores.table import ScoreTable
from priorline.scores.tilting import Target, tilt

# A spread nearer to 0 than this, in standard deviations, asks almost the same question as the moneyline.
DISTINCT_SPREAD = 0.2
LADDER = np.linspace(-2.5, 2.5, 21)  # mean totals, in standard deviations from the league's


class MarketChances(NamedTuple):
    """Chances with the book's margin removed and pushes apart. NaN where a game lacks the market."""

    p_home: Floats  # of a home win, among games that have a winner
    p_tie: Floats  # from a three-way price
    home_spread: Floats
    p_cover: Floats
    total_line: Floats
    p_over: Floats

    @classmethod
    def of(cls, games: int, **known: Floats | float) -> "MarketChances":
        return cls._make(np.zeros(games) + known.get(name, np.nan) for name in cls._fields)


def implied_centre(table: ScoreTable, market: MarketChances, otherwise: Centre, *, hosted: Flags) -> Centre:
    """The centres at which the table gives the market's chances.

    `otherwise`, usually the model's centre, says whether a game can be tied, and fills in the margin or the
    total of a game that has no price on it.
    """
    has_moneyline, has_tie = np.isfinite(market.p_home), np.isfinite(market.p_home + market.p_tie)
    has_spread = np.isfinite(market.home_spread + market.p_cover)
    has_total = np.isfinite(market.total_line + market.p_over)
    if not table.scored:
        tie = np.where(has_tie, market.p_tie, otherwise.tie)
        win = np.where(has_moneyline, (1 - tie) * market.p_home, otherwise.win)
        return Centre(1 - tie - win, tie, win, 2 * win + tie - 1, 1 - tie)

    margin = Target(
        np.select([has_spread, has_moneyline], [-market.home_spread, 0], otherwise.margin),
        np.where(has_spread, market.p_cover, market.p_home),
    )
    total = Target(
        np.where(has_total, market.total_line, otherwise.total), np.where(has_total, market.p_over, np.nan)
    )
    can_tie = has_tie | (otherwise.tie > 0)
    centre = centre_of(tilt(table, margin, total, hosted=hosted, can_tie=can_tie))

    # One tilt meets one price. A game with more has its results fixed by the moneyline, and is tilted again.
    tie = np.where(has_tie, market.p_tie, centre.tie)
    results = np.stack([(1 - tie) * (1 - market.p_home), tie, (1 - tie) * market.p_home])
    results = np.where(has_moneyline, results, otherwise.results)
    distinct = has_spread & (np.abs(margin.value) >= DISTINCT_SPREAD * table.margin_sd)
    again = np.where(has_moneyline, has_spread | has_tie, ~has_spread)
    margin = Target(
        np.where(distinct, margin.value, centre.margin), np.where(distinct, margin.chance, np.nan)
    )
    tilted = tilt(
        table,
        Target._make(values[again] for values in margin),
        Target._make(values[again] for values in total),
        hosted=hosted[again],
        can_tie=can_tie[again],
        results=results[:, again],
    )
    for values, better in zip(centre, centre_of(tilted), strict=True):
        values[again] = better
    return centre


def implied_totals(table: ScoreTable, line: Floats, p_over: Floats, *, can_tie: bool) -> Floats:
    """The mean totals of even games with these chances of the over. It suits long histories.

    A line is a median, and lies below the mean. Each distinct line is read against one ladder of games.
    """
    means = np.full(len(line), np.nan)
    lined = np.isfinite(line + p_over)
    if not lined.any() or not table.scored:
        return means
    rungs = np.unique(np.maximum(table.mean_total + table.total_sd * LADDER, table.mean_total / 2))
    hosted = np.ones(len(rungs), bool)
    tilted = tilt(table, Target.mean(0 * rungs), Target.mean(rungs), hosted=hosted, can_tie=hosted & can_tie)
    ladder = ScoreDistribution(table, tilted, hosted, ~hosted)
    for value in np.unique(line[lined]):
        under, _, over = ladder.split_total(np.full(len(rungs), value))
        games = lined & (line == value)
        means[games] = np.interp(p_over[games], over / (over + under), rungs)
    # Past the ladder's ends, a line stands for itself.
    return np.where((means == rungs[0]) | (means == rungs[-1]), line, means)
