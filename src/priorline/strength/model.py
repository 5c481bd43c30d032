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
from priorline.core.snapshot import Snapshot
from priorline.errors import PriorlineError
from priorline.strength.course import Setting, first_season_read
from priorline.strength.design import Design
from priorline.strength.forecasts import Forecasts, forecasts
from priorline.strength.library import Library
from priorline.strength.observations import winner_only
from priorline.strength.outlook import Outlook
from priorline.strength.parameters import Target
from priorline.strength.posterior import Posterior
from priorline.strength.saved import TARGETS
from priorline.strength.schedule import Fixtures, day_number
from priorline.strength.starters import recent_starters, with_known_names
from priorline.strength.tables import forecast_columns, with_line_chances
from priorline.strength.tracker import Stance, Tracker
from priorline.strength.walk import walk_forward


@dataclass(frozen=True, eq=False)
class StrengthModel:
    snapshot: Snapshot
    library: Library
    stance: Stance = field(default_factory=Stance)
    # Work that a model of another morning can lend: its setting, and a filter that has not passed this day.
    _lent_setting: Setting | None = None
    _lent_tracker: Tracker | None = None

    @classmethod
    def build(
        cls, snapshot: Snapshot, params: str | Path | pl.DataFrame | None = None, *, refit: bool = False
    ) -> Self:
        return cls(snapshot, Library(snapshot, params, refit=refit))

    @cached_property
    def scored(self) -> bool:
        """Whether ratings are in points of some kind. With only winners to go on, they are about log-odds."""
        return bool(self.snapshot.league.usual_scores) or not winner_only(self.snapshot.results).all()

    @property
    def starter_names(self) -> list[str]:
        if not self._setting.schedule.starters:
            raise PriorlineError(
                "No starters are known. They need games that name them, and the inputs 'all'."
            )
        return self._setting.schedule.starters

    def ratings(self, level: float = 0.9) -> pl.DataFrame:
        posterior = self._teams
        rating, covariance = posterior.joint(posterior.weights - posterior.weights.mean(axis=0))
        variance = np.maximum(covariance.diagonal(), 0)
        scale = np.sqrt(self._game_sd(posterior) ** 2 + variance)
        table = _estimates(rating, variance, level).with_columns(p_beat_average=ndtr(rating / scale))
        return table.insert_column(0, pl.Series("team", self.snapshot.teams))

    def starters(self, level: float = 0.9) -> pl.DataFrame:
        """Each recent starter against the average start: starter, team, starts, rating, sd, low, high."""
        names, schedule = np.array(self.starter_names), self._setting.schedule
        starter, team, starts = recent_starters(schedule, day_number(self.snapshot.day))
        season, day = (np.full_like(team, it) for it in (self.snapshot.season, day_number(self.snapshot.day)))
        alone = schedule.alone(team, season, day)
        alone.starter[:, 0] = starter
        posterior = Posterior(self._tracker("margin"), self._design(alone))
        weights = posterior.only("starter", "starter_form", "starter_new", "starter_young")
        rating, covariance = posterior.joint(weights - starts @ weights / starts.sum())
        table = pl.DataFrame(
            {"starter": names[starter], "team": np.array(schedule.teams)[team], "starts": starts}
        )
        return table.hstack(_estimates(rating, covariance.diagonal(), level))

    def predict(self, fixtures: pl.DataFrame) -> pl.DataFrame:
        order, design = self._in_order(fixtures)
        margins, totals = (self._forecasts(design, target) for target in TARGETS)
        columns = forecast_columns(margins, totals, scored=self.scored)
        return self.at_lines(fixtures.with_columns(columns[np.argsort(order)]))

    def explain(self, fixture: pl.DataFrame) -> dict[str, float]:
        """One fixture's expected margin, split by what it comes from."""
        posterior = Posterior(self._tracker("margin"), self._in_order(fixture)[1])
        parts = {heading: float(values[0]) for heading, values in posterior.by_heading().items()}
        parts["home"] += posterior.tracker.regime.noise.home_offset * (not fixture["neutral"][0])
        return parts

    def at_lines(self, forecasts: pl.DataFrame) -> pl.DataFrame:
        def priced(rows: pl.DataFrame) -> pl.DataFrame:
            season = rows["season"][0] if rows.height else self.snapshot.season
            families = {
                target: self.library.before(min(season, self.snapshot.season), target) for target in TARGETS
            }
            return with_line_chances(
                rows, {key: it.key_numbers if it else {} for key, it in families.items()}
            )

        runs = forecasts.with_row_index("_place").partition_by("season") or [
            forecasts.with_row_index("_place")
        ]
        return pl.concat(map(priced, runs)).sort("_place").drop("_place")

    def walk_forward(self, first: int, last: int) -> pl.DataFrame:
        return walk_forward(self.snapshot, self.library, self.stance, first, last, scored=self.scored)

    def with_prior(self, *, weight: float = 1.0, league_average: bool = False) -> Self:
        return replace(self, stance=Stance(weight, league_average), _lent_tracker=None)

    def across(self, days: Iterable[datetime.date]) -> Iterator[Self]:
        """The model as it stood on each of some earlier mornings, in ascending order, in about one pass."""
        settings: dict[int, Setting] = {}
        tracker = None
        for day in days:
            snapshot = self.snapshot.before(day)
            oldest = first_season_read(snapshot.season)
            if oldest not in settings:
                settings[oldest] = Setting.of(
                    self.snapshot.games.filter(pl.col("season") >= oldest), self.snapshot
                )
            model = replace(self, snapshot=snapshot, _lent_setting=settings[oldest], _lent_tracker=tracker)
            tracker = model._tracker("margin")
            yield model

    def on(self, day: datetime.date) -> Self:
        return next(self.across([day]))

    def outlook(self, fixtures: pl.DataFrame) -> Outlook:
        """What a simulation of these fixtures, and of the playoffs after them, needs."""
        today, posterior = self.snapshot.day, self._teams
        # Only today's starters are known well enough. For later days they could be hindsight.
        starters = pl.when(pl.col("date") == today).then(pl.col("home_starter", "away_starter"))
        order, design = self._in_order(fixtures.with_columns(starters))
        edges = self._tracker("margin").fork().play(self._setting.future(design, "margin"))
        days = max(design.fixtures.day.max(initial=0) - day_number(today), 30)
        covariance, drift = posterior.lasting(days)
        state, noise = posterior.tracker.state, posterior.tracker.regime.noise
        home = posterior.tracker.layout.spread({"home": 1, "playoff_home": 1, "drift": 1}) @ state.mean
        key_numbers = posterior.tracker.family.key_numbers
        margins = np.arange(int(min(5 * noise.game_sd, 5000)) + 2 if self.scored else 2)
        weights = [key_numbers.get(margin, 1) + key_numbers.get(-margin, 1) for margin in margins.tolist()]
        chances = np.exp(-((margins / noise.game_sd) ** 2) / 2) * weights * (margins > 0)
        return Outlook(
            teams=self.snapshot.teams,
            fixture_edges=edges.mean[np.argsort(order)],
            ratings=self.ratings()["rating"].to_numpy(writable=True),
            covariance=covariance,
            drift_variance=drift,
            home_advantage=float(home),
            game_sd=self._game_sd(posterior),
            draw_width=noise.draw_width,
            margin_chances=chances / chances.sum(),
        )

    @cached_property
    def _setting(self) -> Setting:
        games = self.snapshot.games.filter(pl.col("season") >= first_season_read(self.snapshot.season))
        return self._lent_setting or Setting.of(games, self.snapshot)

    @cached_property
    def _trackers(self) -> dict[Target, Tracker]:
        return {}

    @cached_property
    def _teams(self) -> Posterior:
        """Each team of the season by itself, with its likely starters."""
        fixtures = self._setting.season_teams(self.snapshot.season, day_number(self.snapshot.day))
        return Posterior(self._tracker("margin"), self._design(fixtures))

    def _tracker(self, target: Target) -> Tracker:
        """The filter after every known result."""
        if target not in self._trackers:
            family, lent = self.library.live(self.snapshot, target), self._lent_tracker
            reusable = lent and lent.family is family and lent.setting is self._setting
            tracker = (
                lent.fork() if lent and reusable else Tracker(self._setting, target, family, self.stance)
            )
            course = self._setting.history(target, family)
            tracker.play(
                course,
                tracker.position,
                int(np.searchsorted(course.rows.day, day_number(self.snapshot.day))),
            )
            self._trackers[target] = tracker
        return self._trackers[target]

    def _design(self, fixtures: Fixtures) -> Design:
        teams = set(self._setting.schedule.teams)
        known_news = sum(team in teams for team in self.snapshot.views.adjustments["team"].to_list())
        return self._setting.design(fixtures, known_news)

    def _in_order(self, games: pl.DataFrame) -> tuple[Integers, Design]:
        schedule = self._setting.schedule
        fixtures = schedule.encode(with_known_names(schedule, games), self.snapshot.day)
        order = np.argsort(fixtures.day, kind="stable")
        return order, self._design(fixtures.take(order))

    def _forecasts(self, design: Design, target: Target) -> Forecasts:
        tracker, course = self._tracker(target).fork(), self._setting.future(design, target)
        return forecasts(tracker, course, tracker.play(course), slice(None))

    @staticmethod
    def _game_sd(posterior: Posterior) -> float:
        """The noise in a result once both strengths are known, even the part that lines do not show."""
        regime = posterior.tracker.regime
        hidden = (posterior.weights**2 @ regime.dynamics.hidden[posterior.columns]).mean()
        return float(np.sqrt(max(regime.noise.win_scale**2 - 2 * hidden, regime.noise.win_scale**2 / 2)))


def _estimates(rating: Floats, variance: Floats, level: float) -> pl.DataFrame:
    sd = np.sqrt(variance)
    reach = ndtri(0.5 + level / 2) * sd
    return pl.DataFrame({"rating": rating, "sd": sd, "low": rating - reach, "high": rating + reach})
