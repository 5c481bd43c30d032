"""What a model is given, and what it answers."""

import datetime
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Protocol, Self

import polars as pl

from priorline.games.schema import PLAYED, Views
from priorline.leagues import League

Inputs = Literal["scores", "all"]


@dataclass(frozen=True)
class Knowledge:
    """All that was known on the morning of `day`. Games from that day on have no result."""

    games: pl.DataFrame
    league: League | None
    day: datetime.date
    views: Views = field(default_factory=Views)
    inputs: Inputs = "all"

    def before(self, day: datetime.date) -> Self:
        """What was known on the morning of an earlier day."""
        results = pl.col("home_score", "away_score", "overtime")
        games = self.games.with_columns(pl.when(pl.col("date") < day).then(results))
        views = replace(self.views, adjustments=self.views.adjustments.filter(pl.col("start") <= day))
        return replace(self, games=games, day=day, views=views)

    @cached_property
    def results(self) -> pl.DataFrame:
        return self.games.filter(PLAYED)

    @cached_property
    def season(self) -> int:
        """The season under way, or between seasons the next one on the schedule."""
        coming = self.games.filter(pl.col("date") >= self.day)
        if coming.is_empty():
            return int(self.games["season"][-1])
        # Playoff games may not be on the schedule yet, so a far-off next game does not end a season at once.
        latest = self.results.tail(1).filter(pl.col("date") >= self.day - datetime.timedelta(days=21))
        paused = latest.height and coming["date"][0] > self.day + datetime.timedelta(days=30)
        return int((latest if paused else coming)["season"][0])

    @cached_property
    def teams(self) -> list[str]:
        """The teams of the current season, in alphabetical order."""
        current = self.games.filter(season=self.season)
        return pl.concat([current["home"], current["away"]]).unique().sort().to_list()

    def team_name(self, team: str) -> str:
        return self.league.team_name(team) if self.league else team


class Forecaster(Protocol):
    """A model of a league. Forecasts are rows of the games table with these columns added.

    p_home, p_away, p_tie   chances that sum to 1; they never use the game's own line
    margin                  expected home score minus away score
    margin_sd               standard deviation of the real margin about that
    edge_sd                 posterior standard deviation of the log-odds of a home win

    A model with full distributions also adds `total` and, at the lines on each row (null without one),
    p_cover and p_spread_push for `home_spread`, and p_over and p_total_push for `total_line`.
    """

    @property
    def knowledge(self) -> Knowledge: ...

    def ratings(self, level: float = 0.9) -> pl.DataFrame:
        """team, rating, sd, low, high and p_beat_average, for the current season's teams."""

    def predict(self, fixtures: pl.DataFrame) -> pl.DataFrame:
        """Forecasts for rows of the games table from `knowledge.day` on. Extra columns and order are kept."""

    def walk_forward(self, first: int, last: int) -> pl.DataFrame:
        """The forecast of each played game of these seasons, as it stood on the morning of the game."""

    def at_lines(self, forecasts: pl.DataFrame) -> pl.DataFrame:
        """The same forecasts, with their chances worked out again for the lines now on their rows."""

    def with_prior(self, *, weight: float = 1.0, league_average: bool = False) -> Self:
        """The same model with preseason beliefs worth `weight` times as much, or centred on the average."""
