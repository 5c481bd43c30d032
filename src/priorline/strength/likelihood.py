"""What one game says about its edge: a score, a bare result or a line, as a pseudo-observation."""

import math
from typing import NamedTuple

from priorline.arrays import Flags, Floats
from priorline.compiled import inlined

WILDEST_INNOVATION = 6.0  # in game sds; a score beyond it is read as if it were there
# With this power, the damped innovation of a normal score has a mean slope near 1 at any damping.
DAMPING_POWER = 0.3


class Evidence(NamedTuple):
    """One value for each row, NaN where there is none."""

    score: Floats  # the margin, or the total
    excess_scoring: Floats  # the total less what is usual at the venue, damped; 0 where unknown
    outcome: Floats  # 1 for a home win, 0 for a tie, -1 for a loss
    overtime: Flags
    hosted: Flags
    can_tie: Flags
    moneyline: Floats  # the probit of the home side's fair chance
    point_line: Floats  # the score that the spread, or the total line, expects
    late: Floats  # near 1 in the last games of a regular season, and 0 in most
    has_line: Flags


class Noise(NamedTuple):
    """The parameters that weigh evidence, as parameters.py describes them."""

    game_sd: float
    damping: float
    win_share: float
    overtime_share: float
    win_scale: float
    draw_width: float
    home_offset: float
    line_sd: float
    line_trust: float
    line_tail: float
    late_line_noise: float
    spread_share: float
    score_share: float


@inlined
def pseudo_observation(
    evidence: Evidence, noise: Noise, row: int, mean: float, variance: float
) -> tuple[float, float, float]:
    """A value, its noise variance, and the score's innovation over its variance, given the forecast."""
    if math.isnan(evidence.score[row]) and math.isnan(evidence.outcome[row]):
        return mean, math.inf, 0.0
    line = _line(evidence, noise, row)
    priced = not math.isnan(line)
    expected, prior_variance = (line, 0.0) if priced else (mean, variance)
    if math.isnan(evidence.score[row]):
        innovation, noise_variance = _bare_result(evidence, noise, row, expected, prior_variance)
    else:
        innovation, noise_variance = (
            _score_innovation(evidence, noise, row, expected, prior_variance),
            noise.game_sd**2,
        )
    if not priced:
        return mean + innovation, noise_variance, innovation / noise_variance
    line_variance = (noise.line_sd * (1 + noise.late_line_noise * evidence.late[row])) ** 2
    # A line far from the forecast is more likely a one-game shock, such as a rested star.
    line_variance *= 1 + noise.line_tail * (line - mean) ** 2 / (variance + line_variance)
    return line + noise.score_share * innovation, line_variance, innovation / noise_variance


@inlined
def _line(evidence: Evidence, noise: Noise, row: int) -> float:
    by_moneyline = evidence.moneyline[row] * noise.win_scale * noise.line_trust
    by_points = evidence.point_line[row]
    if math.isnan(by_moneyline):
        return float(by_points)
    if math.isnan(by_points):
        return float(by_moneyline)
    return float(by_moneyline + noise.spread_share * (by_points - by_moneyline))


@inlined
def _score_innovation(evidence: Evidence, noise: Noise, row: int, mean: float, variance: float) -> float:
    """The score less its forecast, with blowouts damped and a share given to the win itself.

    Both parts rise with the score, and both are scaled to move about one for one with the true edge.
    """
    counted = noise.overtime_share if evidence.overtime[row] else 1.0
    innovation = evidence.score[row] * counted - mean - noise.home_offset * evidence.hosted[row]
    limit = WILDEST_INNOVATION * noise.game_sd
    innovation = noise.damping * math.asinh(max(-limit, min(limit, innovation)) / noise.damping)
    innovation *= (1 + (noise.game_sd / noise.damping) ** 2) ** DAMPING_POWER
    if math.isnan(evidence.outcome[row]):
        return float(innovation)
    scale = math.sqrt(noise.win_scale**2 + variance)
    upset = evidence.outcome[row] * counted - math.erf(mean / scale / math.sqrt(2))
    return float(innovation + noise.win_share * (upset * scale * math.sqrt(math.pi / 2) - innovation))


@inlined
def _bare_result(
    evidence: Evidence, noise: Noise, row: int, mean: float, variance: float
) -> tuple[float, float]:
    """The innovation and noise variance that match the moments of an ordered probit's posterior."""
    scale = math.sqrt(noise.win_scale**2 + variance)
    outcome = evidence.outcome[row]
    width = noise.draw_width if evidence.can_tie[row] or outcome == 0 else 0.0
    # The result puts a standard normal between two bounds. Mirroring keeps them in the accurate tail.
    side = outcome if outcome != 0 else (-1.0 if mean > 0 else 1.0)
    high = max((width - side * mean) / scale, -8.0)
    low = min((-width - side * mean) / scale, high - 1e-3)
    low, high = (low, high) if outcome == 0 else (min(high, 8.0), 40.0)
    mass = (math.erfc(low / math.sqrt(2)) - math.erfc(high / math.sqrt(2))) * math.sqrt(math.pi / 2)
    at_low, at_high = math.exp(-(low**2) / 2) / mass, math.exp(-(high**2) / 2) / mass
    shift = at_low - at_high
    shrinkage = shift**2 - (low * at_low - high * at_high)
    return float(side * scale * shift / shrinkage), float(scale**2 / shrinkage - variance)
