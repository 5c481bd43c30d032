"""Parameters by one-step-ahead predictive likelihood, with priors, found by Fisher scoring.

Where games have closing lines, the fit also predicts those: a line is far less noisy than a result.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import ndtr, ndtri

from priorline.forecaster import Inputs
from priorline.games.schema import Views
from priorline.leagues import League
from priorline.strength.arrays import Floats
from priorline.strength.chances import fit_key_numbers
from priorline.strength.course import Course, Setting
from priorline.strength.design import EFFECTS
from priorline.strength.forecasts import Forecasts, forecasts
from priorline.strength.observations import scores
from priorline.strength.parameters import PARAMETERS, Diet, Family, Target, Values, prior_centre
from priorline.strength.schedule import Schedule
from priorline.strength.tracker import Edges, Stance, Tracker

# Older games count for less, by a half-life that is the longer of these, and not at all after three of them.
HALF_LIFE_SEASONS, HALF_LIFE_GAMES = 3.0, 2500
LINE_WEIGHT = 30.0  # of the error in predicting a line, beside the log loss of the result
LINE_SPREAD_WEIGHT = 0.05  # of the line's own likelihood, which keeps the posterior's variance honest
FEWEST_LINES = 100
LOG_ODDS_UNIT = 2.0  # with no scores, this unit makes a rating about a log-odds, as in Bradley-Terry

MOST_STEPS = 15
CONVERGED = 0.3  # a gain in log-likelihood
NUDGE = 1e-5


class Loss(NamedTuple):
    """`coordinates` are variance-stabilised forecasts: their Jacobian J gives the Fisher information J'J."""

    value: float
    coordinates: Floats


def starting_family(results: pl.DataFrame, league: League | None, target: Target) -> Family:
    """The priors' centres, on the scale of these games' scores."""
    values = scores(results, target)
    values = values[np.isfinite(values)]
    level = float(np.median(values)) if target == "total" and len(values) else 0.0
    unit = LOG_ODDS_UNIT
    if len(values):
        distance = np.abs(values - level)
        distance = np.minimum(distance, 5 * max(np.quantile(distance, 0.75, method="lower"), 1))
        unit = max(float(np.sqrt(np.mean(distance**2))), 1.0)
    ties = results.select((pl.col("home_score") == pl.col("away_score")).sum()).item()
    # A few games without a tie do not show that there are none, least of all where scores are low.
    too_few = results.height < (30 if len(values) and unit < 4 else 5)
    can_tie = target == "margin" and (league.ties if league else ties > 0 or too_few)
    tie_rate = min((ties + 0.5) / (results.height + (200 if league else 4)), 0.9)
    draws = {"draw_width": float(ndtri(0.5 + tie_rate / 2)) * unit} if can_tie else {}
    return Family(unit, level, {"scores": draws})


def fit_family(
    results: pl.DataFrame, league: League | None, target: Target, inputs: Inputs, start: Family | None = None
) -> Family:
    """Fit each set of parameters that these played games support. A `start` near the answer saves steps."""
    season_games = results.height / results["season"].n_unique()
    half_life = max(HALF_LIFE_SEASONS, HALF_LIFE_GAMES / season_games)
    age = pl.col("season").max() - pl.col("season")
    results = results.filter(age <= 3 * half_life)
    weight = results.select(0.5 ** (age / half_life)).to_series().to_numpy()
    family = prior = starting_family(results.filter(age <= half_life), league, target)
    if target == "total" and np.isnan(scores(results, target)).all():
        return family

    trial = _Trial(
        Setting(Schedule(results, league, starters=False), Views(), lines=False), target, family, weight
    )
    family = trial.fitted("scores", family, prior, start)
    family = replace(family, key_numbers=trial.key_numbers(family))
    if inputs == "scores":
        return family
    setting = Setting(Schedule(results, league, starters=True), Views(), lines=True)
    if setting.schedule.starters:
        unpriced = replace(setting, lines=False)
        family = _Trial(unpriced, target, family, weight).fitted("starters", family, prior, start)
    trial = _Trial(setting, target, family, weight)
    if trial.has_line.sum() >= FEWEST_LINES:
        family = trial.fitted("lines", family, prior, start)
        family = replace(family, effects=trial.effects(family))
    return family


class _Trial:
    """Played games on which parameters are tried."""

    def __init__(self, setting: Setting, target: Target, family: Family, weight: Floats) -> None:
        self.setting, self.target, self.weight, self.unit = setting, target, weight, family.unit
        self.course: Course = setting.history(target, family)
        evidence = self.course.evidence
        self.has_score = np.isfinite(evidence.score)
        self.score = np.clip(np.nan_to_num(evidence.score), -6 * family.unit, 6 * family.unit) + family.level
        by_points = evidence.point_line / (PARAMETERS["win_scale"].usual * family.unit)
        market = np.where(np.isfinite(evidence.moneyline), evidence.moneyline, by_points)
        self.has_line = np.isfinite(market)
        self.market = np.nan_to_num(market)

    def fitted(self, diet: Diet, family: Family, prior: Family, start: Family | None) -> Family:
        """The family with a set for this diet."""
        usual = prior_centre(diet, self.unit)
        centre = usual | dict(prior.sets["scores"])
        names = [name for name in PARAMETERS if self._is_free(name, centre[name], diet)]
        initial = start.values(diet) if start and diet in start.sets else centre

        def position(values: Values) -> Floats:
            return np.array(
                [PARAMETERS[name].unbounded(values[name] or centre[name], self.unit) for name in names]
            )

        def family_at(point: Floats) -> Family:
            values = {
                name: PARAMETERS[name].bounded(at, self.unit) for name, at in zip(names, point, strict=True)
            }
            moved = {name: value for name, value in values.items() if abs(value - usual[name]) > 1e-9}
            return replace(family, sets={**family.sets, diet: moved})

        prior_sd = np.array([PARAMETERS[name].prior_sd for name in names])
        return family_at(
            _minimise(
                lambda point: self.loss(family_at(point)), position(initial), position(centre), prior_sd
            )
        )

    def loss(self, family: Family) -> Loss:
        tracker, edges, forecast = self._play(family)
        terms = [_normal(self.score, forecast.scores.mean, forecast.scores.sd, self.weight * self.has_score)]
        if self.target == "margin":
            terms.append(self._result_loss(forecast))
        if self.has_line.any():
            scale = tracker.value("win_scale", edges.priced)
            if self.target == "total":
                scale = np.full_like(scale, PARAMETERS["win_scale"].usual * self.unit)
            weight = self.weight * self.has_line * edges.priced
            ours = _angle(ndtr(edges.mean / np.sqrt(scale**2 + edges.variance * (self.target == "margin"))))
            miss = np.sqrt(LINE_WEIGHT * weight) * (ours - _angle(ndtr(self.market)))
            terms.append(Loss(float(miss @ miss) / 2, miss))
            shock = tracker.regimes[True].noise
            shock_sd = shock.line_sd * (1 + shock.late_line_noise * self.course.evidence.late)
            sd = np.sqrt(edges.variance + shock_sd**2)
            terms.append(_normal(self.market, edges.mean / scale, sd / scale, LINE_SPREAD_WEIGHT * weight))
        return Loss(sum(term.value for term in terms), np.concatenate([term.coordinates for term in terms]))

    def key_numbers(self, family: Family) -> dict[int, float]:
        if not self.has_score.all():
            return {}
        return fit_key_numbers(self._play(family)[2].scores, self.score.round(), self.weight)

    def effects(self, family: Family) -> dict[str, float]:
        tracker = self._play(family)[0]
        seen = np.bincount(self.course.rows.column, self.has_line.repeat(np.diff(self.course.rows.start)))
        return {
            name: float(tracker.state.mean[column]) for column, name in enumerate(EFFECTS) if seen[column]
        }

    def _play(self, family: Family) -> tuple[Tracker, Edges, Forecasts]:
        tracker = Tracker(self.setting, self.target, family, Stance())
        edges = tracker.play(self.course)
        return tracker, edges, forecasts(tracker, self.course, edges, slice(None))

    def _result_loss(self, forecast: Forecasts) -> Loss:
        loss, tie, win = forecast.results
        outcome = self.course.evidence.outcome
        # A tie that the rules do not allow counts as half a win and half a loss.
        chance = np.where(
            outcome > 0, win, np.where(outcome < 0, loss, np.where(tie > 0, tie, np.sqrt(win * loss)))
        )
        value = -self.weight @ np.log(np.maximum(chance, 1e-12))
        return Loss(float(value), (2 * np.sqrt(self.weight * np.stack([loss, tie, win]))).ravel())

    def _is_free(self, name: str, centre: float, diet: Diet) -> bool:
        """Whether the games can say anything about a parameter."""
        if name == "home_offset":
            return self.target == "margin" and bool(self.has_score.any())
        if name in ("line_sd", "spread_share", "score_share"):
            return diet == "lines"
        if name.startswith("starter"):
            return centre > 0 and bool(self.setting.schedule.starters)
        if name == "win_scale":  # with no scores, it is what fixes the unit
            return self.target == "margin" and bool(self.has_score.any())
        return centre > 0


def _angle(chance: Floats) -> Floats:
    """The arcsine transform, on which half a squared distance is about a Kullback-Leibler divergence."""
    angle: Floats = 2 * np.arcsin(np.sqrt(chance))
    return angle


def _normal(value: Floats, mean: Floats, sd: Floats, weight: Floats) -> Loss:
    distance, log_sd = (value - mean) / sd, np.log(sd)
    coordinates = np.sqrt(weight) * np.stack([distance, log_sd])
    return Loss(float(weight @ (distance**2 / 2 + log_sd)), coordinates.ravel())


def _minimise(loss: Callable[[Floats], Loss], point: Floats, centre: Floats, prior_sd: Floats) -> Floats:
    """The mode of the posterior under a normal prior, by Fisher scoring with step halving."""

    def penalty(point: Floats) -> float:
        return float(np.sum(((point - centre) / prior_sd) ** 2)) / 2

    here = loss(point)
    live = np.arange(len(point))  # parameters that turn out to change nothing are not tried again
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        for _ in range(MOST_STEPS):
            gradient, information = (point - centre) / prior_sd**2, np.diag(prior_sd**-2.0)
            nudged = list(pool.map(loss, point + NUDGE * np.eye(len(point))[live]))
            jacobian = np.stack([there.coordinates - here.coordinates for there in nudged]) / NUDGE
            gradient[live] += [(there.value - here.value) / NUDGE for there in nudged]
            information[np.ix_(live, live)] += jacobian @ jacobian.T
            live = live[jacobian.any(axis=1)]
            step = -np.linalg.solve(information, gradient)
            step /= max(1, np.abs(step).max() / 1.5)
            for share in 0.4 ** np.arange(5):
                there = loss(point + share * step)
                gain = here.value + penalty(point) - there.value - penalty(point + share * step)
                if gain > 0:
                    point, here = point + share * step, there
                    break
            if not gain > CONVERGED or not len(live):
                break
    return point
