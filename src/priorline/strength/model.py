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
from priorline.core.players import PlayerData, sides_of
from priorline.core.schema import GAMES, conform
from priorline.core.snapshot import WEEK, Snapshot
from priorline.errors import PriorlineError, warn
from priorline.scores.columns import with_score_columns
from priorline.scores.table import WINNERS_ONLY, ScoreTable
from priorline.strength.design import Design
from priorline.strength.filter_inputs import StateSpace
from priorline.strength.fitting import starting_parameters
from priorline.strength.forecasts import Predictive, centre_columns, predictive
from priorline.strength.history import NOBODY, History, day_number
from priorline.strength.observations import winner_only
from priorline.strength.parameter_source import ParameterSource
from priorline.strength.parameters import FittedParameters
from priorline.strength.players.news import news_ahead, next_sides
from priorline.strength.players.parameter_source import PlayerParameterSource
from priorline.strength.players.worth import absences, at_full_strength, player_table
from priorline.strength.posterior import Posterior
from priorline.strength.priors import TARGETS, Target
from priorline.strength.terms.players import trait_effects
from priorline.strength.terms.starters import recent_starters, with_known_names
from priorline.strength.tracker import PriorVariant, Tracker
from priorline.strength.walk_forward import walk_forward
from priorline.strength.windows import Windows

LONGEST_LAG = 7  # days of games without box scores, beyond which nobody knows who has been playing


@dataclass(frozen=True, eq=False)
class StrengthModel:
    snapshot: Snapshot
    source: ParameterSource
    player_source: PlayerParameterSource
    windows: Windows
    variant: PriorVariant = field(default_factory=PriorVariant)
    _earlier_tracker: Tracker | None = None  # filter state reused from an earlier date

    @classmethod
    def build(
        cls, snapshot: Snapshot, params: str | Path | pl.DataFrame | None = None, *, refit: bool = False
    ) -> Self:
        source = ParameterSource(snapshot, params, refit=refit)
        model = cls(snapshot, source, PlayerParameterSource(snapshot, source, refit=refit), Windows(snapshot))
        if snapshot.sitting or snapshot.playing:
            model.need_players()
        return model

    @cached_property
    def why_without_players(self) -> str | None:
        """Why the model is that of teams alone, if it is."""
        lag, season = self.snapshot.box_score_lag, self.snapshot.season
        if lag is None:
            return "there are no box scores"
        if lag > LONGEST_LAG:
            return f"the last {lag} days of games have no box scores"
        if min(self.player_source.seasons, default=season) >= season:
            return "no earlier season has box scores"
        if not self.player_source.before(season):
            return "the parameters for this season were fitted without box scores"
        return None

    def need_players(self) -> None:
        if self.why_without_players:
            raise PriorlineError(f"Players cannot be rated: {self.why_without_players}. See --players.")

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
        rating, variance = posterior.marginals(self._against_average(posterior))
        scale = np.sqrt(posterior.game_sd**2 + variance)
        table = _estimates(rating, variance, level).with_columns(p_beat_average=ndtr(rating / scale))
        if not self.why_without_players:
            fit = Posterior(self._tracker("margin"), at_full_strength(posterior.design))
            missing = fit.weights @ fit.mean - posterior.weights @ posterior.mean
            table = table.with_columns(full_strength=rating + missing)
        return table.insert_column(0, pl.Series("team", self.snapshot.teams))

    def ratings_a_week_ago(self) -> pl.DataFrame:
        posterior = Posterior(self._filtered("margin")[0], self._teams_alone(self.snapshot.day - WEEK))
        rating = self._against_average(posterior) @ posterior.mean
        return pl.DataFrame({"team": self.snapshot.teams, "rating": rating})

    def starters(self, level: float = 0.9) -> pl.DataFrame:
        """Each recent starter against the average start: starter, team, starts, rating, sd, low, high."""
        names, history = np.array(self.starter_names), self._history
        starter, team, starts = recent_starters(history, day_number(self.snapshot.day))
        season, day = (np.full_like(team, it) for it in (self.snapshot.season, day_number(self.snapshot.day)))
        alone = history.alone(team, season, day)
        alone.starter[:, 0] = starter
        posterior = Posterior(self._tracker("margin"), Design(history, alone))
        weights = posterior.only(
            "starter", "starter_form", "starter_new", "starter_young", *trait_effects(history, starts=True)
        )
        rating, variance = posterior.marginals(weights - starts @ weights / starts.sum())
        table = pl.DataFrame(
            {"starter": names[starter], "team": np.array(history.teams)[team], "starts": starts}
        )
        return table.hstack(_estimates(rating, variance, level))

    def players(self) -> pl.DataFrame:
        """Each team's players before its next game, and those on its reports who have no box score."""
        self.need_players()
        design = self._teams_alone(self.snapshot.day, in_next_game=True)
        starters = self.starters() if self._history.starters else None
        return player_table(Posterior(self._tracker("margin"), design), starters)

    def absences(self, fixtures: pl.DataFrame) -> pl.DataFrame:
        """The absences that matter: `fixture` is a row of these, and the rest is as in `players`."""
        self.need_players()
        order, design = self._in_order(fixtures)
        absent = absences(self._tracker("margin"), design.situation)
        return absent.with_columns(fixture=pl.Series(order).gather(absent["side"] // 2)).drop("side")

    def centres(self, fixtures: pl.DataFrame) -> pl.DataFrame:
        order, design = self._in_order(fixtures)
        margin, total = (self._predictive(design, target) for target in TARGETS)
        columns = centre_columns(margin, total, self.score_table(self.snapshot.season), design)
        return fixtures.with_columns(columns[np.argsort(order)])

    def predict(self, fixtures: pl.DataFrame) -> pl.DataFrame:
        return self.at_lines(self.centres(fixtures))

    def explain(self, fixture: pl.DataFrame) -> dict[str, float]:
        """One fixture's expected margin, split by what it comes from."""
        posterior = Posterior(self._tracker("margin"), self._in_order(fixture)[1])
        parts = {heading: float(values[0]) for heading, values in posterior.by_heading().items()}
        # A team includes its usual players, which leaves their absences to the heading "players".
        usual = Posterior(posterior.tracker, at_full_strength(posterior.design)).by_heading()["players"][0]
        parts["teams"], parts["players"] = parts["teams"] + usual, parts["players"] - usual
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
        return walk_forward(
            self._past,
            self.windows,
            self.source,
            self.player_source,
            self.variant,
            first,
            last,
            scored=self.scored,
        )

    def with_prior(self, *, weight: float = 1.0, league_average: bool = False) -> Self:
        return replace(self, variant=PriorVariant(weight, league_average), _earlier_tracker=None)

    def without_players(self) -> Self:
        if self.why_without_players:
            return self
        return replace(self, snapshot=replace(self._past, players=PlayerData()), _earlier_tracker=None)

    def across(self, days: Iterable[datetime.date]) -> Iterator[Self]:
        """The model as it stood on each of some earlier mornings, in ascending order, in about one pass."""
        tracker = None
        for day in days:
            model = replace(self, snapshot=self._past.before(day), _earlier_tracker=tracker)
            tracker = model._filtered("margin")[0]
            yield model

    @cached_property
    def _past(self) -> Snapshot:
        """Who the user supposes to sit or play today says nothing of earlier days."""
        return replace(self.snapshot, sitting=(), playing=())

    @cached_property
    def team_posterior(self) -> Posterior:
        """Each team of the season by itself, with its likely starters."""
        return Posterior(self._tracker("margin"), self._teams_alone(self.snapshot.day))

    def _against_average(self, teams: Posterior) -> Floats:
        """Each team's weights on the state, less those of the average ranked team."""
        ranked = np.isin(self.snapshot.teams, self.snapshot.ranked_teams)
        weights: Floats = teams.weights - teams.weights[ranked].mean(axis=0)
        return weights

    def _teams_alone(self, day: datetime.date, *, in_next_game: bool = False) -> Design:
        """`in_next_game` gives each team the starter and line-up that are named for that game."""
        history = self._history
        fixtures = history.season_teams(self.snapshot.season, day_number(day))
        if not history.squads:
            return Design(history, fixtures)
        snapshot = self.snapshot if day == self.snapshot.day else self.snapshot.before(day)
        teams = pl.DataFrame({"team": self.snapshot.teams}).with_columns(side=2 * pl.int_range(pl.len()))
        sides = teams.join(next_sides(snapshot).drop("side"), "team", "left", maintain_order="left")
        if in_next_game:
            fixtures.starter[:, 0] = [history.starter_number(it) if it else NOBODY for it in sides["starter"]]
        sides = sides.with_columns(
            pl.col("date").fill_null(day) if in_next_game else pl.lit(day).alias("date"),
            scheduled=in_next_game,
        )
        return Design(
            history, fixtures, news_ahead(snapshot, history, sides, self._parameters("margin").of_players)
        )

    @cached_property
    def _spaces(self) -> dict[Target, StateSpace]:
        snapshot, is_look_back = self.snapshot, self.snapshot is not self.windows.snapshot
        if snapshot.box_score_lag is not None and not is_look_back:
            if self.why_without_players:
                warn(f"Teams are rated without their players: {self.why_without_players}.")
            elif seen := snapshot.stale_injury_list:
                warn(f"The latest injury list is of {seen}, so who plays is judged more from recent games.")
        return self.windows.spaces(snapshot.season, snapshot.views, with_players=not self.why_without_players)

    def _parameters(self, target: Target) -> FittedParameters:
        if self.why_without_players:
            return self.source.live(self.snapshot, target)
        return self.player_source.before(self.snapshot.season)[target]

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
            space, parameters = self._spaces[target], self._parameters(target)
            tracker = self._earlier_tracker
            if not (tracker and tracker.parameters is parameters and tracker.space is space):
                tracker = Tracker(space, parameters, self.variant)
            week_ago = tracker.moved_to(day_number(self.snapshot.day - WEEK))
            self._trackers[target] = week_ago, week_ago.moved_to(day_number(self.snapshot.day))
        return self._trackers[target]

    def _in_order(self, games: pl.DataFrame) -> tuple[Integers, Design]:
        fixtures = self._history.encode(with_known_names(self._history, games), self.snapshot.day)
        order = np.argsort(fixtures.day, kind="stable")
        news = None
        if self._history.squads:
            scheduled = pl.Series("scheduled", fixtures.scheduled[order].repeat(2))
            sides = sides_of(conform(games, GAMES)[order]).with_columns(scheduled)
            news = news_ahead(self.snapshot, self._history, sides, self._parameters("margin").of_players)
        return order, Design(self._history, fixtures.take(order), news)

    def _predictive(self, design: Design, target: Target) -> Predictive:
        tracker, inputs = self._tracker(target).fork(), self._spaces[target].coming(design)
        return predictive(tracker, inputs, tracker.play(inputs), slice(None))


def _estimates(rating: Floats, variance: Floats, level: float) -> pl.DataFrame:
    sd = np.sqrt(variance)
    reach = ndtri(0.5 + level / 2) * sd
    return pl.DataFrame({"rating": rating, "sd": sd, "low": rating - reach, "high": rating + reach})
