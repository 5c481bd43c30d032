"""The strength model, as a forecaster."""

import datetime
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
from scipy.special import ndtr, ndtri

from priorline.arrays import Floats, Integers
from priorline.core.snapshot import WEEK, Snapshot
from priorline.errors import PriorlineError
from priorline.scores.columns import with_score_columns
from priorline.scores.table import WINNERS_ONLY, ScoreTable
from priorline.strength.design import Design
from priorline.strength.filter_inputs import StateSpace, first_season_read
from priorline.strength.fitting import starting_parameters
from priorline.strength.forecasts import Predictive, centre_columns, predictive
from priorline.strength.history import History, day_number
from priorline.strength.observations import winner_only
from priorline.strength.parameter_source import ParameterSource
from priorline.strength.posterior import Posterior
from priorline.strength.priors import TARGETS, Target
from priorline.strength.terms.starters import recent_starters, with_known_names
from priorline.strength.tracker import PriorVariant, Tracker
from priorline.strength.walk_forward import walk_forward


@dataclass(frozen=True, eq=False)
class StrengthModel:
    snapshot: Snapshot
    source: ParameterSource
    variant: PriorVariant = field(default_factory=PriorVariant)
    # Filter state reused from an earlier date, and the rows that it was filtered over.
    _shared_spaces: dict[Target, StateSpace] | None = None
    _earlier_tracker: Tracker | None = None

    @classmethod
    def build(
        cls, snapshot: Snapshot, params: str | Path | pl.DataFrame | None = None, *, refit: bool = False
    ) -> Self:
        return cls(snapshot, ParameterSource(snapshot, params, refit=refit))

    @cached_property
    def scored(self) -> bool:
        """Whether ratings are in points of some kind. With only winners to go on, they are about log-odds."""
        return bool(self.snapshot.league.usual_scores) or not winner_only(self.snapshot.results).all()

    @property
    def starter_names(self) -> list[str]:
        if not self._history.starters:
            raise PriorlineError(
                "No starters are known. They need games that name them, and the inputs 'all'."
            )
        return self._history.starters

    def ratings(self, level: float = 0.9) -> pl.DataFrame:
        posterior = self.team_posterior
        rating, covariance = posterior.joint(posterior.weights - posterior.weights.mean(axis=0))
        variance = np.maximum(covariance.diagonal(), 0)
        scale = np.sqrt(posterior.game_sd**2 + variance)
        table = _estimates(rating, variance, level).with_columns(p_beat_average=ndtr(rating / scale))
        return table.insert_column(0, pl.Series("team", self.snapshot.teams))

    def ratings_a_week_ago(self) -> pl.DataFrame:
        teams = self._history.season_teams(self.snapshot.season, day_number(self.snapshot.day - WEEK))
        posterior = Posterior(self._filtered("margin")[0], Design(self._history, teams))
        rating = (posterior.weights - posterior.weights.mean(axis=0)) @ posterior.mean
        return pl.DataFrame({"team": self.snapshot.teams, "rating": rating})

    def starters(self, level: float = 0.9) -> pl.DataFrame:
        """Each recent starter against the average start: starter, team, starts, rating, sd, low, high."""
        names, history = np.array(self.starter_names), self._history
        starter, team, starts = recent_starters(history, day_number(self.snapshot.day))
        season, day = (np.full_like(team, it) for it in (self.snapshot.season, day_number(self.snapshot.day)))
        alone = history.alone(team, season, day)
        alone.starter[:, 0] = starter
        posterior = Posterior(self._tracker("margin"), Design(history, alone))
        weights = posterior.only("starter", "starter_form", "starter_new", "starter_young")
        rating, covariance = posterior.joint(weights - starts @ weights / starts.sum())
        table = pl.DataFrame(
            {"starter": names[starter], "team": np.array(history.teams)[team], "starts": starts}
        )
        return table.hstack(_estimates(rating, covariance.diagonal(), level))

    def centres(self, fixtures: pl.DataFrame) -> pl.DataFrame:
        order, design = self._in_order(fixtures)
        margin, total = (self._predictive(design, target) for target in TARGETS)
        columns = centre_columns(margin, total, self.score_table(self.snapshot.season))
        return fixtures.with_columns(columns[np.argsort(order)])

    def predict(self, fixtures: pl.DataFrame) -> pl.DataFrame:
        return self.at_lines(self.centres(fixtures))

    def explain(self, fixture: pl.DataFrame) -> dict[str, float]:
        """One fixture's expected margin, split by what it comes from."""
        posterior = Posterior(self._tracker("margin"), self._in_order(fixture)[1])
        parts = {heading: float(values[0]) for heading, values in posterior.by_heading().items()}
        parts["home"] += posterior.tracker.regime.noise.home_offset * (not fixture["neutral"][0])
        return parts

    def score_table(self, season: int) -> ScoreTable:
        snapshot = self.snapshot
        if not self.scored:
            return WINNERS_ONLY
        if season >= snapshot.season:
            return self.source.live(snapshot, "total").table
        fitted = self.source.before(season, "total")
        return (
            fitted or starting_parameters(snapshot.results.filter(season=season), snapshot.league, "total")
        ).table

    def at_lines(self, forecasts: pl.DataFrame) -> pl.DataFrame:
        numbered = forecasts.with_row_index("_place")
        seasons = numbered.partition_by("season", as_dict=True) or {(self.snapshot.season,): numbered}
        parts = (with_score_columns(rows, self.score_table(season)) for (season,), rows in seasons.items())
        return pl.concat(parts).sort("_place").drop("_place")

    def walk_forward(self, first: int, last: int) -> pl.DataFrame:
        return walk_forward(self.snapshot, self.source, self.variant, first, last, scored=self.scored)

    def with_prior(self, *, weight: float = 1.0, league_average: bool = False) -> Self:
        return replace(self, variant=PriorVariant(weight, league_average), _earlier_tracker=None)

    def across(self, days: Iterable[datetime.date]) -> Iterator[Self]:
        """The model as it stood on each of some earlier mornings, in ascending order, in about one pass."""
        spaces: dict[tuple[int, int], dict[Target, StateSpace]] = {}
        tracker = None
        for day in days:
            snapshot = self.snapshot.before(day)
            key = first_season_read(snapshot.season), snapshot.views.adjustments.height
            if key not in spaces:
                spaces[key] = _spaces_of(self.snapshot.games, snapshot)
            model = replace(self, snapshot=snapshot, _shared_spaces=spaces[key], _earlier_tracker=tracker)
            tracker = model._filtered("margin")[0]
            yield model

    @cached_property
    def team_posterior(self) -> Posterior:
        """Each team of the season by itself, with its likely starters."""
        fixtures = self._history.season_teams(self.snapshot.season, day_number(self.snapshot.day))
        return Posterior(self._tracker("margin"), Design(self._history, fixtures))

    @cached_property
    def _spaces(self) -> dict[Target, StateSpace]:
        return self._shared_spaces or _spaces_of(self.snapshot.games, self.snapshot)

    @property
    def _history(self) -> History:
        return self._spaces["margin"].history

    @cached_property
    def _trackers(self) -> dict[Target, tuple[Tracker, Tracker]]:
        return {}

    def _tracker(self, target: Target) -> Tracker:
        """The filter after every known result."""
        return self._filtered(target)[1]

    def _filtered(self, target: Target) -> tuple[Tracker, Tracker]:
        """The filter as it stood a week ago, and today."""
        if target not in self._trackers:
            space, parameters = self._spaces[target], self.source.live(self.snapshot, target)
            tracker = self._earlier_tracker
            if not (tracker and tracker.parameters is parameters and tracker.space is space):
                tracker = Tracker(space, parameters, self.variant)
            inputs, day = space.played(parameters), self.snapshot.day
            week_ago = tracker.moved_to(inputs, day_number(day - WEEK))
            self._trackers[target] = week_ago, week_ago.moved_to(inputs, day_number(day))
        return self._trackers[target]

    def _in_order(self, games: pl.DataFrame) -> tuple[Integers, Design]:
        fixtures = self._history.encode(with_known_names(self._history, games), self.snapshot.day)
        order = np.argsort(fixtures.day, kind="stable")
        return order, Design(self._history, fixtures.take(order))

    def _predictive(self, design: Design, target: Target) -> Predictive:
        tracker, inputs = self._tracker(target).fork(), self._spaces[target].coming(design)
        return predictive(tracker, inputs, tracker.play(inputs), slice(None))


def _spaces_of(games: pl.DataFrame, snapshot: Snapshot) -> dict[Target, StateSpace]:
    read = games.filter(pl.col("season") >= first_season_read(snapshot.season))
    return StateSpace.both(History.of(read, snapshot))


def _estimates(rating: Floats, variance: Floats, level: float) -> pl.DataFrame:
    sd = np.sqrt(variance)
    reach = ndtri(0.5 + level / 2) * sd
    return pl.DataFrame({"rating": rating, "sd": sd, "low": rating - reach, "high": rating + reach})
