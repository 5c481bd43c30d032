"""Parameters by one-step-ahead predictive likelihood, with priors that keep a small league sensible."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl
from scipy.special import ndtri

from priorline.arrays import Floats
from priorline.core.league import League
from priorline.core.schema import MARGIN, Views
from priorline.core.snapshot import InputSet
from priorline.errors import warn
from priorline.scores.columns import ENDING
from priorline.scores.learning import PastGames, learn_table
from priorline.scores.table import ScoreTable
from priorline.strength.filter_inputs import StateSpace
from priorline.strength.fisher import NormalPrior, minimise
from priorline.strength.forecasts import Predictive
from priorline.strength.history import History, both_sides
from priorline.strength.objective import Objective
from priorline.strength.observations import scores
from priorline.strength.parameters import LIKELIHOOD, FittedParameters, prior_centre
from priorline.strength.priors import SHIFT, SIGNED, TARGETS, Parameter, ParameterSet, Target, Values

# Older games count for less, by a half-life that is the longer of these, and not at all after three of them.
HALF_LIFE_SEASONS, HALF_LIFE_GAMES = 3.0, 2500
# The scatter of scores changes faster, and is quicker to measure. Key numbers need more games.
WIDTH_HALF_LIFE_SEASONS, WIDTH_HALF_LIFE_GAMES = 2, (400, 1500)  # the fewest games, and the most
TABLE_HALF_LIFE_GAMES = 3000
WIDTH_PRIOR_GAMES = 100
MAX_GAMES = 30_000  # more would add time, and little precision
QUICK_GAMES, QUICK_SEASONS = 12_000, 5  # a fit made on the spot reads whichever of these is more
MIN_LINES = 100
LOG_ODDS_UNIT = 2.0  # with no scores, this unit makes a rating about a log-odds, as in Bradley-Terry
# Gains in log-likelihood that end a fit. From last season's values, one step nearly always does.
TOLERANCE, WARM_TOLERANCE = 0.3, 10.0


def starting_parameters(results: pl.DataFrame, league: League, target: Target) -> FittedParameters:
    """The priors' centres, on the scale of these games' scores."""
    values = scores(results, target)
    values = values[np.isfinite(values)]
    level = float(np.median(values)) if target == "total" and len(values) else 0.0
    unit = LOG_ODDS_UNIT
    if len(values):
        distance = np.abs(values - level)
        distance = np.minimum(distance, 5 * max(np.quantile(distance, 0.75, method="lower"), 1))
        unit = max(float(np.sqrt(np.mean(distance**2))), 1.0)
    if target == "total":
        margin_unit = starting_parameters(results, league, "margin").unit
        table = ScoreTable(max(level, margin_unit), margin_unit, unit)
        return FittedParameters(unit, level, {"scores": {}}, table=table)
    ties = results.select((MARGIN == 0).sum()).item()
    # A few games without a tie do not show that there are none, least of all where scores are low.
    # Games that are played to a fixed score, as in sets, have none.
    winning_scores = results.select(pl.max_horizontal("home_score", "away_score").n_unique()).item()
    too_few = results.height < (30 if unit < 4 and winning_scores > 1 else 5)
    can_tie = ties > 0 or too_few if league.ties is None else league.ties
    tie_rate = min((ties + 0.5) / (results.height + (200 if league.tie_is_push else 4)), 0.9)
    draws = {"draw_width": float(ndtri(0.5 + tie_rate / 2)) * unit} if can_tie else {}
    return FittedParameters(unit, level, {"scores": draws})


class Fitting:
    """The parameters that some results support. Each target's are worked out when first asked for."""

    def __init__(
        self,
        results: pl.DataFrame,
        league: League,
        inputs: InputSet,
        last_season: Mapping[Target, FittedParameters] | None = None,
        *,
        thorough: bool = False,
    ) -> None:
        """`last_season` is where the fit starts. A `thorough` one, to be saved, serves any inputs."""
        self._league, self._inputs, self._last_season = league, inputs, last_season
        self._thorough = thorough
        half_life = max(HALF_LIFE_SEASONS, HALF_LIFE_GAMES * results["season"].n_unique() / results.height)
        age, date = pl.col("season").max() - pl.col("season"), pl.col("date")
        self._results = results.filter(
            age <= 3 * half_life,
            (age < QUICK_SEASONS) | (date >= date.tail(QUICK_GAMES).first()) | thorough,
            date >= date.tail(MAX_GAMES).first(),
        )
        self._recent = self._results.filter(age <= half_life)
        self._weight = self._results.select(0.5 ** (age / half_life)).to_series().to_numpy()
        recent_games = WIDTH_HALF_LIFE_SEASONS * results.height / results["season"].n_unique()
        self._width_half_life = float(np.clip(recent_games, *WIDTH_HALF_LIFE_GAMES))

    def __getitem__(self, target: Target) -> FittedParameters:
        return self._margin[0] if target == "margin" else self._total

    @property
    def by_target(self) -> dict[Target, FittedParameters]:
        return {target: self[target] for target in TARGETS}

    @cached_property
    def _margin(self) -> tuple[FittedParameters, Objective, Predictive]:
        parameters = prior = starting_parameters(self._recent, self._league, "margin")
        for kind, spaces in self._spaces.items():
            objective = self._margin_objective(spaces["margin"], prior)
            if self._is_supported(kind, objective):
                parameters = self._with_set(kind, objective, parameters, prior)
                richest = objective
        forecasts = richest.play(parameters)[2]
        width = _width(richest, forecasts, _recency(richest, self._width_half_life))
        return replace(parameters, width=width), richest, forecasts

    @cached_property
    def _total(self) -> FittedParameters:
        parameters = prior = starting_parameters(self._recent, self._league, "total")
        if np.isnan(scores(self._results, "total")).all():
            return parameters
        for kind, spaces in self._spaces.items():
            # A line is read through the table of scores so far.
            objective = Objective(spaces["total"], parameters, self._weight)
            if self._is_supported(kind, objective):
                parameters = self._with_set(kind, objective, parameters, prior)
                if kind != "scores" or "starters" not in self._spaces:
                    parameters = replace(parameters, table=self._table(objective, parameters))
        return parameters

    @cached_property
    def _spaces(self) -> dict[ParameterSet, dict[Target, StateSpace]]:
        def spaces(*, starters: bool, lines: bool) -> dict[Target, StateSpace]:
            history = History(self._results, self._league, Views(), starters=starters, lines=lines)
            return StateSpace.both(history)

        by_kind: dict[ParameterSet, dict[Target, StateSpace]] = {}
        has_starters = self._inputs == "all" and both_sides(self._results, "_starter").count() > 0
        if self._thorough or not has_starters:
            by_kind["scores"] = spaces(starters=False, lines=False)
        if has_starters:
            by_kind["starters"] = spaces(starters=True, lines=False)
        if self._inputs == "all":
            by_kind["lines"] = spaces(starters=True, lines=True)
        return by_kind

    def _margin_objective(self, space: StateSpace, prior: FittedParameters) -> Objective:
        return Objective(space, prior, self._weight)

    @staticmethod
    def _is_supported(kind: ParameterSet, objective: Objective) -> bool:
        return kind != "lines" or objective.has_line.sum() >= MIN_LINES

    def _with_set(
        self, kind: ParameterSet, objective: Objective, parameters: FittedParameters, prior: FittedParameters
    ) -> FittedParameters:
        """The parameters with a fitted set of this kind, of the values that left the priors' centres."""
        unit, usual = parameters.unit, prior_centre(kind, parameters.unit)
        centre = usual | dict(prior.sets["scores"])
        free = _free_parameters(kind, objective, centre)

        def point_of(values: Values) -> Floats:
            return np.array([it.unbounded(values[name] or centre[name], unit) for name, it in free.items()])

        def parameters_at(point: Floats) -> FittedParameters:
            values = {name: free[name].bounded(at, unit) for name, at in zip(free, point, strict=True)}
            moved = {name: value for name, value in values.items() if abs(value - usual[name]) > 1e-9}
            return replace(parameters, sets={**parameters.sets, kind: moved})

        earlier = self._last_season and self._last_season[objective.target]
        start, tolerance = (
            (earlier.values(kind), WARM_TOLERANCE)
            if earlier and kind in earlier.sets
            else (centre, TOLERANCE)
        )
        belief = NormalPrior(point_of(centre), np.array([it.prior_sd for it in free.values()]))
        mode = minimise(
            lambda point: objective.loss(parameters_at(point)), belief, point_of(start), tolerance
        )
        if not mode.converged:
            warn(
                f"The fit of {objective.target}s to the games up to {self._results['date'][-1]} did not "
                "converge, so its forecasts may be off. Look for wrong scores or lines among them."
            )
        fitted = parameters_at(mode.point)
        return _with_effects(objective, fitted) if kind == "lines" else fitted

    def _table(self, objective: Objective, parameters: FittedParameters) -> ScoreTable:
        (_, margin_objective, margins), totals = self._margin, objective.play(parameters)[2]

        def smooth_table(half_life_games: float) -> ScoreTable:
            weight = _recency(objective, half_life_games)
            return ScoreTable(
                mean_total=max(float(np.average(objective.score, weights=weight)), 1.0),
                margin_sd=_scatter(margin_objective, margins, weight),
                total_sd=_scatter(objective, totals, weight),
            )

        smooth, latest = smooth_table(TABLE_HALF_LIFE_GAMES), smooth_table(self._width_half_life)
        home, away, ending = self._results.select("home_score", "away_score", ENDING).to_numpy().T
        games = PastGames(
            home,
            away,
            ending,
            margin=margins.mean,
            total=smooth.possible_total(totals.mean, margins.mean),
            lead=margins.results.win - margins.results.loss,
            can_tie=margins.results.tie > 0,
            weight=_recency(objective, TABLE_HALF_LIFE_GAMES),
        )
        table = learn_table(smooth, PastGames._make(values[games.weight > 0] for values in games))
        return replace(
            table,
            mean_total=latest.mean_total,
            margin_sd=latest.margin_sd,
            total_sd=latest.total_sd * _narrowing(objective, totals),
        )


def _free_parameters(kind: ParameterSet, objective: Objective, centre: Values) -> dict[str, Parameter]:
    """Those that the games can say anything about."""
    parameters = dict(LIKELIHOOD)
    for term in objective.space.layout.terms:
        parameters |= term.parameters
    if not objective.has_score.any():  # then win_scale is what fixes the unit
        del parameters["home_offset"], parameters["win_scale"]
    elif kind == "lines" and not objective.has_moneyline.any():  # a spread is an expected margin already
        del parameters["home_offset"]
    return {
        name: it
        for name, it in parameters.items()
        if it.target in (None, objective.target)
        and (kind == "lines" or not it.needs_lines)
        and (centre[name] > 0 or it.domain in (SHIFT, SIGNED))
    }


def _with_effects(objective: Objective, parameters: FittedParameters) -> FittedParameters:
    """Keep what lines showed of the covariates, for use where there are few lines."""
    mean, rows = objective.play(parameters)[0].state.mean, objective.inputs.rows
    seen = np.bincount(rows.column, objective.has_line.repeat(np.diff(rows.start)))
    effects = {name: float(mean[at]) for at, name in enumerate(objective.space.layout.effects) if seen[at]}
    return replace(parameters, effects=effects)


def _width(objective: Objective, forecasts: Predictive, weight: Floats) -> float:
    """The scatter of scores, as a share of what was forecast."""
    squares = ((objective.score - forecasts.mean) / forecasts.sd) ** 2
    return float(np.sqrt((weight @ squares + WIDTH_PRIOR_GAMES) / (weight.sum() + WIDTH_PRIOR_GAMES)))


def _scatter(objective: Objective, forecasts: Predictive, weight: Floats) -> float:
    return _width(objective, forecasts, weight) * float(np.sqrt(np.average(forecasts.sd**2, weights=weight)))


def _narrowing(objective: Objective, forecasts: Predictive) -> float:
    """The scatter of totals about their closing lines, as a share of that about the model's forecasts.

    Bets are priced from the table centred on the market, whose lead over the model is largest in totals.
    """
    weight, evidence = _recency(objective, TABLE_HALF_LIFE_GAMES), objective.inputs.evidence
    error = objective.score - forecasts.mean
    line_error = np.where(
        np.isfinite(evidence.score + evidence.point_line), evidence.score - evidence.point_line, error
    )
    prior = WIDTH_PRIOR_GAMES * np.mean(forecasts.sd**2)
    return min(float(np.sqrt((weight @ line_error**2 + prior) / (weight @ error**2 + prior))), 1.0)


def _recency(objective: Objective, half_life_games: float) -> Floats:
    """A weight for each game that has a score."""
    day = objective.inputs.rows.day
    later_games = len(day) - np.searchsorted(day, day, side="right")
    weight: Floats = 0.5 ** (later_games / half_life_games) * objective.has_score
    return weight
