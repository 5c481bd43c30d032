"""A Kalman filter over sparse rows, a day at a time.

Each entry of the state is an Ornstein-Uhlenbeck process, brought up to date only when a row touches it. The
first entries share a dense covariance. The rest are independent, and updated by assumed-density filtering.

All of a day's games are forecast from the morning's state, and their evidence is made Gaussian about those
same forecasts. The updates then commute, so the order of games within a day changes nothing.

Lines pin down a team with its usual line-up far better than any one player. So it is that sum, and not the
team alone, whose error is taken as independent of each player's (Friedland's two-stage filter). A game then
tells of a player by how his share differs from the usual, and what he gains his team gives back.
"""

import math
from typing import NamedTuple

import numpy as np

from priorline.arrays import Floats, Integers
from priorline.compiled import compiled, inlined
from priorline.strength.likelihood import Evidence, Noise, pseudo_observation

NEVER = np.iinfo(np.int64).min
NO_ANCHOR = -1
VECTOR = 16  # the covariance's rows are padded to a multiple of this, so that their loops have no remainder


class FilterState(NamedTuple):
    mean: Floats
    variance: Floats  # of the independent entries
    covariance: Floats  # of the dense entries, with columns of zeros after them
    updated: Integers  # the day to which each entry has been brought, or NEVER


class Dynamics(NamedTuple):
    """How each entry of the state moves."""

    decay: Floats  # the rate per day at which it returns to 0
    variance: Floats  # its stationary variance
    first_variance: Floats  # its variance when first seen
    carry: Floats  # the share that survives a change of season
    hidden: Floats  # the variance that betting lines cannot remove, as the market does not know it either
    scoring: Floats  # positive if high totals speak well of it, and negative if ill
    turnover: Floats  # the share of a player's variance that an unusual share of play adds to his team's


class Rows(NamedTuple):
    """A sparse matrix, by rows in order of day. Row r has the entries from start[r] to start[r + 1].

    A row's dense entries come first.
    """

    day: Integers
    start: Integers
    column: Integers
    weight: Floats
    contrast: Floats  # the weight less the usual one, which only a player has
    anchor: Integers  # the column of a player's team


class Moments(NamedTuple):
    mean: Floats
    variance: Floats


def initial_state(mean: Floats, dense: int) -> FilterState:
    covariance = np.zeros((dense, dense + -dense % VECTOR))
    return FilterState(mean, np.zeros(len(mean)), covariance, np.full(len(mean), NEVER))


def no_rows(day: Integers) -> Rows:
    """Rows without entries."""
    none = np.zeros(0, np.int64)
    return Rows(day, np.zeros(len(day) + 1, np.int64), none, np.zeros(0), np.zeros(0), none)


def placed(rows: Rows, places: Integers, day: Integers) -> Rows:
    """The rows at these places, in ascending order, among rows without entries."""
    return rows._replace(day=day, start=rows.start[np.searchsorted(places, np.arange(len(day) + 1))])


def copy_state(state: FilterState) -> FilterState:
    return FilterState(
        state.mean.copy(), state.variance.copy(), state.covariance.copy(), state.updated.copy()
    )


def rescale(state: FilterState, factor: Floats, added_variance: Floats) -> None:
    """Multiply each entry's error by a factor and add independent noise, leaving the means alone."""
    dense = len(state.covariance)
    state.variance[:] = state.variance * factor**2 + added_variance
    state.covariance[:, :dense] *= np.outer(factor[:dense], factor[:dense])
    state.covariance[np.diag_indices(dense)] += added_variance[:dense]


@compiled
def filter_rows(
    state: FilterState,
    dynamics: Dynamics,
    rows: Rows,
    expected: Rows,
    evidence: Evidence,
    noise: Noise,
    first: int,
    stop: int,
) -> Moments:
    """Forecast the rows from `first` to `stop`, and update the state with each day's evidence.

    A game that has entries in `expected` is forecast from those: the line-ups as they were known before it.
    """
    forecasts = Moments(np.empty(stop - first), np.empty(stop - first))
    offset = rows.start[first]
    morning = Moments(np.empty(rows.start[stop] - offset), np.empty(rows.start[stop] - offset))
    answers, moves = Moments(np.empty(stop - first), np.empty(stop - first)), np.zeros(len(morning.mean))
    scaled_innovations = np.zeros(stop - first)
    gains, slot = np.zeros((4, state.covariance.shape[1])), 0
    day_start = first
    while day_start < stop:
        day_stop = day_start
        while day_stop < stop and rows.day[day_stop] == rows.day[day_start]:
            day_stop += 1
        for entry in range(rows.start[day_start], rows.start[day_stop]):
            column = rows.column[entry]
            _advance(state, dynamics, column, rows.day[day_start])
            morning.mean[entry - offset] = state.mean[column]
            morning.variance[entry - offset] = state.variance[column]
        for row in range(day_start, day_stop):
            forecasts.mean[row - first], forecasts.variance[row - first] = _project(state, rows, row)
            mean, variance = forecasts.mean[row - first], forecasts.variance[row - first]
            if expected.start[row] < expected.start[row + 1]:
                for entry in range(expected.start[row], expected.start[row + 1]):
                    _advance(state, dynamics, expected.column[entry], rows.day[day_start])
                mean, variance = _project(state, expected, row)
            answers.mean[row - first], answers.variance[row - first] = mean, variance
        for row in range(day_start, day_stop):
            mean, variance = forecasts.mean[row - first], forecasts.variance[row - first]
            value, noise_variance, scaled_innovations[row - first] = pseudo_observation(
                evidence, noise, row, mean, variance
            )
            if math.isfinite(noise_variance):
                _update_scalars(
                    state, rows, row, morning, moves, offset, value - mean, variance + noise_variance
                )
                for entry in range(rows.start[row], rows.start[row + 1]):
                    if rows.column[entry] >= len(state.covariance):
                        value -= rows.weight[entry] * morning.mean[entry - offset]
                        noise_variance += rows.contrast[entry] ** 2 * morning.variance[entry - offset]
                _update_dense(state, rows, row, gains, slot, value, noise_variance)
                slot += 1
            if slot == len(gains) or (slot > 0 and row == day_stop - 1):
                _downdate(state, gains)
                slot = 0
        for row in range(day_start, day_stop):
            excess = evidence.excess_scoring[row] / noise.game_sd**2
            for entry in range(rows.start[row], rows.start[row + 1]):
                column, weight = rows.column[entry], rows.weight[entry]
                # The market, too, learns from a score, in proportion to what it does not know.
                state.mean[column] += dynamics.hidden[column] * weight * scaled_innovations[row - first]
                # A starter plays only in attack or only in defence, so the total tells of him too.
                prior_variance = dynamics.hidden[column] + morning.variance[entry - offset]
                state.mean[column] += dynamics.scoring[column] * prior_variance * abs(weight) * excess
                anchor = rows.anchor[entry]
                if anchor != NO_ANCHOR and moves[entry - offset] != 0:
                    contrast = rows.contrast[entry]
                    state.mean[anchor] -= abs(weight - contrast) * moves[entry - offset]
                    unsettled = dynamics.turnover[column] * contrast**2 * state.variance[column]
                    state.covariance[anchor, anchor] += unsettled
        day_start = day_stop
    return answers


@inlined
def _advance(state: FilterState, dynamics: Dynamics, column: int, day: int) -> None:
    """Bring one entry up to a day."""
    dense = len(state.covariance)
    kept, added = 1.0, 0.0
    if state.updated[column] == NEVER:
        kept, added = 0.0, dynamics.first_variance[column]
    elif state.updated[column] < day and dynamics.decay[column] > 0:
        kept = math.exp(-dynamics.decay[column] * (day - state.updated[column]))
        added = (1 - kept**2) * dynamics.variance[column]
        state.mean[column] *= kept
    state.updated[column] = day
    if column >= dense:
        state.variance[column] = state.variance[column] * kept**2 + added
    elif kept < 1:
        for other in range(state.covariance.shape[1]):
            state.covariance[column, other] *= kept
        for other in range(dense):
            state.covariance[other, column] *= kept
        state.covariance[column, column] += added


@inlined
def _project(state: FilterState, rows: Rows, row: int) -> tuple[float, float]:
    """The mean and variance of one row's weighted sum of the state."""
    dense = len(state.covariance)
    mean = variance = 0.0
    for entry in range(rows.start[row], rows.start[row + 1]):
        column, weight = rows.column[entry], rows.weight[entry]
        mean += weight * state.mean[column]
        if column >= dense:
            variance += rows.contrast[entry] ** 2 * state.variance[column]
            continue
        variance += weight**2 * state.covariance[column, column]
        for other in range(rows.start[row], entry):
            variance += 2 * weight * rows.weight[other] * state.covariance[column, rows.column[other]]
    return mean, variance


@inlined
def _update_scalars(
    state: FilterState,
    rows: Rows,
    row: int,
    morning: Moments,
    moves: Floats,
    offset: int,
    innovation: float,
    innovation_variance: float,
) -> None:
    """Update each independent entry of a row, with all the others held at their morning's distribution."""
    for entry in range(rows.start[row], rows.start[row + 1]):
        column, weight = rows.column[entry], rows.contrast[entry]
        if column >= len(state.covariance):
            moved = weight * (state.mean[column] - morning.mean[entry - offset])
            learned = weight**2 * (morning.variance[entry - offset] - state.variance[column])
            gain = weight * state.variance[column] / (innovation_variance - learned)
            moves[entry - offset] = gain * (innovation - moved)
            state.mean[column] += moves[entry - offset]
            state.variance[column] *= 1 - gain * weight


@inlined
def _update_dense(
    state: FilterState, rows: Rows, row: int, gains: Floats, slot: int, value: float, noise_variance: float
) -> None:
    """Condition the dense entries on a noisy observation of their part of a row.

    The covariance is `state.covariance` less the outer products of the earlier gains. This fills `slot`.
    """
    dense, padded = state.covariance.shape
    for entry in range(rows.start[row], rows.start[row + 1]):
        column, weight = rows.column[entry], rows.weight[entry]
        if column < dense:
            value -= weight * state.mean[column]
            for other in range(padded):
                gains[slot, other] += weight * state.covariance[column, other]
    for earlier in range(slot):
        overlap = _along_row(gains, earlier, rows, row, dense)
        for other in range(padded):
            gains[slot, other] -= overlap * gains[earlier, other]
    scale = 1 / math.sqrt(noise_variance + _along_row(gains, slot, rows, row, dense))
    for column in range(dense):
        gains[slot, column] *= scale
        state.mean[column] += gains[slot, column] * scale * value


@inlined
def _along_row(gains: Floats, slot: int, rows: Rows, row: int, dense: int) -> float:
    total = 0.0
    for entry in range(rows.start[row], rows.start[row + 1]):
        if rows.column[entry] >= dense:
            break
        total += rows.weight[entry] * gains[slot, rows.column[entry]]
    return total


@inlined
def _downdate(state: FilterState, gains: Floats) -> None:
    """Rank-4 downdate of the covariance. One sweep of it, which is costly, serves four games."""
    first, second, third, fourth = gains[0], gains[1], gains[2], gains[3]
    for column in range(len(state.covariance)):
        a, b, c, d, line = (
            first[column],
            second[column],
            third[column],
            fourth[column],
            state.covariance[column],
        )
        for other in range(len(first)):
            line[other] = (
                line[other] - a * first[other] - b * second[other] - c * third[other] - d * fourth[other]
            )
    gains[:] = 0
