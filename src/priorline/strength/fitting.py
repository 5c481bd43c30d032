"""Parameters by one-step-ahead predictive likelihood, with priors that keep a small league sensible."""

from dataclasses import replace

import numpy as np
import polars as pl
from scipy.special import ndtri

from priorline.arrays import Floats
from priorline.core.league import League
from priorline.core.schema import Views
from priorline.core.snapshot import InputSet
from priorline.strength.chances import fit_key_numbers
from priorline.strength.course import Setting
from priorline.strength.design import EFFECTS
from priorline.strength.fisher import NormalPrior, minimise
from priorline.strength.objective import Objective
from priorline.strength.observations import scores
from priorline.strength.parameters import PARAMETERS, Diet, Family, Target, Values, prior_centre
from priorline.strength.schedule import Schedule

# Older games count for less, by a half-life that is the longer of these, and not at all after three of them.
HALF_LIFE_SEASONS, HALF_LIFE_GAMES = 3.0, 2500
SHAPE_HALF_LIFE_GAMES = 1500  # the scatter of scores changes faster, and is quicker to measure
MOST_GAMES = 30_000  # more would add time, and little precision
FEWEST_LINES = 100
LOG_ODDS_UNIT = 2.0  # with no scores, this unit makes a rating about a log-odds, as in Bradley-Terry
MOST_STEPS, WARM_STEPS = 15, 1


def starting_family(results: pl.DataFrame, league: League, target: Target) -> Family:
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
    can_tie = target == "margin" and (ties > 0 or too_few if league.ties is None else league.ties)
    tie_rate = min((ties + 0.5) / (results.height + (200 if league.tie_is_push else 4)), 0.9)
    draws = {"draw_width": float(ndtri(0.5 + tie_rate / 2)) * unit} if can_tie else {}
    return Family(unit, level, {"scores": draws})


def fit_family(
    results: pl.DataFrame, league: League, target: Target, inputs: InputSet, start: Family | None = None
) -> Family:
    """Fit each set of parameters that these games support. From last season's `start`, one step does."""
    half_life = max(HALF_LIFE_SEASONS, HALF_LIFE_GAMES * results["season"].n_unique() / results.height)
    age = pl.col("season").max() - pl.col("season")
    results = results.filter(age <= 3 * half_life, pl.col("date") >= pl.col("date").tail(MOST_GAMES).first())
    weight = results.select(0.5 ** (age / half_life)).to_series().to_numpy()
    family = prior = starting_family(results.filter(age <= half_life), league, target)
    if target == "total" and np.isnan(scores(results, target)).all():
        return family

    def objective(schedule: Schedule, *, lines: bool) -> Objective:
        return Objective(Setting(schedule, Views(), lines, fitting=True), target, prior, weight)

    by_scores = objective(Schedule(results, league, starters=False), lines=False)
    family = _with_set("scores", by_scores, family, prior, start)
    if inputs == "all":
        schedule = Schedule(results, league, starters=True)
        if schedule.starters:
            family = _with_set("starters", objective(schedule, lines=False), family, prior, start)
        by_lines = objective(schedule, lines=True)
        if by_lines.has_line.sum() >= FEWEST_LINES:
            family = _with_effects(by_lines, _with_set("lines", by_lines, family, prior, start))
    return _with_shape(by_scores, family)


def _with_set(
    diet: Diet, objective: Objective, family: Family, prior: Family, start: Family | None
) -> Family:
    """The family with a fitted set for this diet. It holds only the values that left the priors' centres."""
    usual = prior_centre(diet, family.unit)
    centre = usual | dict(prior.sets["scores"])
    free = {name: it for name, it in PARAMETERS.items() if _is_free(name, centre[name], diet, objective)}

    def point_of(values: Values) -> Floats:
        return np.array(
            [it.unbounded(values[name] or centre[name], family.unit) for name, it in free.items()]
        )

    def family_at(point: Floats) -> Family:
        values = {name: free[name].bounded(at, family.unit) for name, at in zip(free, point, strict=True)}
        moved = {name: value for name, value in values.items() if abs(value - usual[name]) > 1e-9}
        return replace(family, sets={**family.sets, diet: moved})

    belief = NormalPrior(point_of(centre), np.array([it.prior_sd for it in free.values()]))
    initial, steps = (
        (start.values(diet), WARM_STEPS) if start and diet in start.sets else (centre, MOST_STEPS)
    )
    return family_at(
        minimise(lambda point: objective.loss(family_at(point)), belief, point_of(initial), steps)
    )


def _is_free(name: str, centre: float, diet: Diet, objective: Objective) -> bool:
    """Whether the games can say anything about a parameter."""
    if name in ("home_offset", "win_scale"):  # with no scores, win_scale is what fixes the unit
        return objective.target == "margin" and bool(objective.has_score.any())
    if name in ("win_share", "overtime_share", "spread_share", "line_trust") and objective.target == "total":
        return False
    if name in ("line_sd", "line_trust", "spread_share", "score_share", "stretch_days"):
        return diet == "lines"
    if name.startswith("starter"):
        if name == "starter_scoring" and objective.target == "total":
            return False
        lasting = name in ("starter_sd", "starter_days", "starter_scoring")
        return bool(objective.setting.schedule.starters) and (lasting or diet == "lines")
    return centre > 0


def _with_effects(objective: Objective, family: Family) -> Family:
    """Keep what lines showed of the covariates, for use where there are few lines."""
    mean, rows = objective.play(family)[0].state.mean, objective.course.rows
    seen = np.bincount(rows.column, objective.has_line.repeat(np.diff(rows.start)))
    return replace(family, effects={name: float(mean[at]) for at, name in enumerate(EFFECTS) if seen[at]})


def _with_shape(objective: Objective, family: Family) -> Family:
    """Fit the width and the key numbers of the scores' distribution to the latest games."""
    if objective.has_score.mean() < 0.9:
        return family
    predicted, day = objective.play(family)[2].scores, objective.course.rows.day
    weight = 0.5 ** ((len(day) - np.searchsorted(day, day, side="right")) / SHAPE_HALF_LIFE_GAMES)
    weight *= objective.has_score
    squares = ((objective.score - predicted.mean) / predicted.sd) ** 2
    width = float(np.sqrt((weight @ squares + 100) / (weight.sum() + 100)))
    key_numbers = fit_key_numbers(
        predicted._replace(sd=width * predicted.sd), objective.score.round(), weight
    )
    return replace(family, width=width, key_numbers=key_numbers)
