"""What betting asks of a model."""

from typing import Protocol, Self

import polars as pl

from priorline.core.snapshot import Snapshot
from priorline.scores.table import ScoreTable


class ForecastSource(Protocol):
    """The part of a `Forecaster` that a user's own forecasts can also supply."""

    @property
    def snapshot(self) -> Snapshot: ...

    def centres(self, fixtures: pl.DataFrame) -> pl.DataFrame: ...

    def score_table(self, season: int) -> ScoreTable: ...

    def walk_forward(self, first: int, last: int) -> pl.DataFrame: ...

    def with_prior(self, *, weight: float = 1.0, league_average: bool = False) -> Self: ...
