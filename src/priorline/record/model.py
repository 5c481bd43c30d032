"""The record model as a forecaster."""

import datetime
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from scipy.special import ndtri

from priorline.core.news import check_news
from priorline.core.schema import PLAYED, REGULAR
from priorline.core.snapshot import WEEK, Snapshot
from priorline.record.beta import Beta
from priorline.record.game import Conditions, game_chances, log_odds
from priorline.record.news import after_news, with_ends
from priorline.record.parameters import (
    TALLY,
    TYPICAL,
    RecordParameters,
    fit_record_parameters,
    shipped_parameters,
    tallies,
)
from priorline.record.results import TEAM_SEASON, by_team, records_before, running_records, season_records
from priorline.record.team_priors import team_priors, varied
from priorline.scores.table import WINNERS_ONLY, ScoreTable

AVERAGE_TEAM = Beta.of(0.5, 1e12)


@dataclass(frozen=True, eq=False)
class RecordModel:
    """Win rates from wins and losses alone. A rating is a win share."""

    snapshot: Snapshot
    refit: bool = False  # fit on the earlier seasons at hand, even where fitted parameters ship
    prior_weight: float = 1.0
    league_average: bool = False
    parameters: dict[int, RecordParameters] = field(default_factory=dict)  # by season; filled as needed

    def ratings(self, level: float = 0.9) -> pl.DataFrame:
        return self._ratings_on(self.snapshot.day, level)

    def _ratings_on(self, day: datetime.date, level: float) -> pl.DataFrame:
        snapshot = self.snapshot
        mornings = pl.DataFrame({"team": snapshot.teams}).with_columns(
            season=pl.lit(snapshot.season, pl.Int64), date=day
        )
        rows = self.with_priors(records_before(self.running, mornings))
        belief = self.posterior(rows)
        low, high = belief.interval(level)
        neither = np.zeros(rows.height)
        against_average = game_chances(belief, AVERAGE_TEAM, neither, neither, self._conditions(rows))
        return rows.select(
            "team",
            rating=belief.mean,
            sd=np.sqrt(belief.variance),
            low=low,
            high=high,
            p_beat_average=against_average["p_home"],
            prior_mean="prior_mean",
            prior_games="prior_games",
        ).sort("rating", descending=True, maintain_order=True)

    def ratings_a_week_ago(self) -> pl.DataFrame:
        return self._ratings_on(self.snapshot.day - WEEK, 0.5).select("team", "rating")

    def predict(self, fixtures: pl.DataFrame) -> pl.DataFrame:
        belief = self.posterior(self.with_priors(records_before(self.running, by_team(fixtures))))
        home, away = (Beta(*side) for side in np.split(np.array(belief), 2, axis=1))
        league = self.snapshot.league
        hosted, ties_allowed = (
            fixtures.select(~pl.col("neutral"), REGULAR & (league.ties is not False)).to_numpy().T
        )
        return fixtures.with_columns(
            **game_chances(home, away, hosted, ties_allowed, self._conditions(fixtures))
        )

    centres = predict

    def score_table(self, season: int) -> ScoreTable:
        return WINNERS_ONLY

    def walk_forward(self, first: int, last: int) -> pl.DataFrame:
        # A forecast reads only the games before its own date, so past and future games take the same path.
        return self.predict(self.snapshot.results.filter(pl.col("season").is_between(first, last)))

    def at_lines(self, forecasts: pl.DataFrame) -> pl.DataFrame:
        """Wins and losses say nothing of spreads or totals."""
        return forecasts

    def with_prior(self, *, weight: float = 1.0, league_average: bool = False) -> Self:
        return replace(self, prior_weight=weight, league_average=league_average)

    @cached_property
    def running(self) -> pl.DataFrame:
        return running_records(self.snapshot.games)

    def for_season(self, season: int) -> Self:
        """The same model, holding only the games that one season's estimates need."""
        games = self.snapshot.games.filter(pl.col("season").is_between(season - 1, season))
        parameters = {season: self.parameters_for(season)}
        return replace(self, snapshot=replace(self.snapshot, games=games), parameters=parameters)

    def parameters_for(self, season: int) -> RecordParameters:
        """The parameters of a season, fitted on earlier ones."""
        if season not in self.parameters:
            league = self.snapshot.league
            shipped = None if self.refit else shipped_parameters(league, season)
            self.parameters[season] = shipped or fit_record_parameters(self.snapshot.games, season)
        return self.parameters[season]

    def with_priors(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Rows that have a season and a team, with the team's prior."""
        teams = rows.select(TEAM_SEASON).unique()
        parameters = {season: self.parameters_for(season) for season in teams["season"].unique()}
        priors = team_priors(teams, self.snapshot, season_records(self.running), parameters)
        priors = varied(priors, self.prior_weight, self.league_average)
        return rows.join(priors, on=TEAM_SEASON, how="left", maintain_order="left")

    def posterior(self, rows: pl.DataFrame) -> Beta:
        """The belief in each row's win rate, from its prior, games and wins, and the news of its date."""
        prior = Beta.of(rows["prior_mean"].to_numpy(), rows["prior_games"].to_numpy())
        adjustments = self.snapshot.views.adjustments
        if adjustments.is_empty():
            return prior.after(rows["wins"].to_numpy(), rows["games"].to_numpy())
        margin_rms = self._conditions(rows).margin_rms
        if rows.height:
            check_news(adjustments["points"].to_numpy(), margin_rms.max(), self.snapshot.league)
        rows = rows.with_columns(share_per_point=1 / (np.sqrt(2 * np.pi) * margin_rms))
        return after_news(prior, rows, self.running, with_ends(adjustments, self.snapshot.games))

    def _conditions(self, rows: pl.DataFrame) -> Conditions:
        """The league on the morning of each row: its earlier seasons, and its own season so far."""
        tally, prior_games = np.empty((rows.height, len(TALLY))), np.empty(rows.height)
        for (season,), own in rows.select("season", "date").with_row_index().group_by("season"):
            played = self.snapshot.games.filter(REGULAR, PLAYED, season=season)
            parameters = self.parameters_for(season)
            totals = np.vstack([parameters.tally, tallies(played)]).cumsum(axis=0)
            tally[own["index"]] = totals[played["date"].search_sorted(own["date"], side="left")]
            prior_games[own["index"]] = parameters.prior_games
        games, ties, hosted, home_wins, home_margins, squared_margins = tally.T
        margin_rms = np.sqrt(squared_margins / games)
        # The typical games in every tally have a home advantage too, in whatever unit the league counts.
        home_margins += TYPICAL.hosted * ndtri(TYPICAL.home_wins / TYPICAL.hosted) * margin_rms
        _, talent_variance = log_odds(Beta.of(0.5, prior_games))
        return Conditions(
            home_wins / hosted, home_margins / hosted, ties / games, margin_rms, talent_variance
        )
