"""What a model answers."""

from typing import Protocol, Self

import polars as pl

from priorline.core.snapshot import Snapshot
from priorline.scores.table import ScoreTable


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
    def snapshot(self) -> Snapshot: ...

    def ratings(self, level: float = 0.9) -> pl.DataFrame:
        """team, rating, sd, low, high and p_beat_average, for the current season's teams."""

    def ratings_a_week_ago(self) -> pl.DataFrame:
        """team and rating, as they stood seven days earlier."""

    def centres(self, fixtures: pl.DataFrame) -> pl.DataFrame:
        """`predict` without the columns that need each game's distribution of scores, which is quicker."""

    def score_table(self, season: int) -> ScoreTable:
        """The table that a season's forecasts tilt. `scores.columns.distribution_of` does so."""

    def predict(self, fixtures: pl.DataFrame) -> pl.DataFrame:
        """Forecasts for rows of the games table from `snapshot.day` on. Extra columns and order are kept."""

    def walk_forward(self, first: int, last: int) -> pl.DataFrame:
        """The forecast of each played game of these seasons, as it stood on the morning of the game."""

    def at_lines(self, forecasts: pl.DataFrame) -> pl.DataFrame:
        """The same forecasts, with their chances worked out again for the lines now on their rows."""

    def with_prior(self, *, weight: float = 1.0, league_average: bool = False) -> Self:
        """The same model with preseason beliefs worth `weight` times as much, or centred on the average."""
