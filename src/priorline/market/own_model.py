"""A user's own forecasts, in the place of ours."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from priorline.core.schema import GAME_KEY
from priorline.core.snapshot import Snapshot
from priorline.core.teams import Aliases
from priorline.errors import PriorlineError
from priorline.readers.own_forecasts import read_own_forecasts
from priorline.readers.read import Source
from priorline.scores.columns import centre_in, floats
from priorline.scores.distribution import centre_of
from priorline.scores.forecaster import Forecaster
from priorline.scores.implied import MarketChances, implied_centre
from priorline.scores.table import ScoreTable
from priorline.scores.tilting import Target, tilt

OWN = "own"  # as a model's name; no weights ship for it
MIN_CHANCE = 0.001  # a chance of 0 or 1 has no centre
MIN_AGREEMENT = -0.3  # the correlation with the books' view, below which forecasts are of the wrong side
GAMES_TO_TELL = 20


@dataclass(frozen=True, eq=False)
class OwnModel:
    """Centres each game on the user's chance or else margin, and on the user's total.

    Our model gives the shape of the scores. It also fills in what the user leaves out, which `has_margin` and
    `has_total` then mark, so that it gets no weight.
    """

    ours: Forecaster
    forecasts: pl.DataFrame  # GAME_KEY, p_home, margin and total

    @property
    def snapshot(self) -> Snapshot:
        return self.ours.snapshot

    def score_table(self, season: int) -> ScoreTable:
        return self.ours.score_table(season)

    def centres(self, fixtures: pl.DataFrame) -> pl.DataFrame:
        return self._recentred(self.ours.centres(fixtures))

    def walk_forward(self, first: int, last: int) -> pl.DataFrame:
        seasons = self.ours.walk_forward(first, last).partition_by("season")
        return pl.concat(map(self._recentred, seasons))

    def with_prior(self, *, weight: float = 1.0, league_average: bool = False) -> Self:
        return self

    def _recentred(self, games: pl.DataFrame) -> pl.DataFrame:
        own = games.select(GAME_KEY).join(self.forecasts, on=GAME_KEY, how="left", maintain_order="left")
        table = self.score_table(games["season"][0] if games.height else self.snapshot.season)
        centre, hosted = centre_in(games), ~games["neutral"].to_numpy()
        chance, margin, total = (floats(own, name) for name in ("p_home", "margin", "total"))
        chance = np.clip(chance / (1 - centre.tie), MIN_CHANCE, 1 - MIN_CHANCE)
        has_total = np.isfinite(total) & table.scored
        centre = centre._replace(total=np.where(has_total, total, centre.total))
        if table.scored and (by_margin := np.isnan(chance) & np.isfinite(margin)).any():
            means = (Target.mean(values[by_margin]) for values in (margin, centre.total))
            tilted = centre_of(
                tilt(table, *means, hosted=hosted[by_margin], can_tie=centre.tie[by_margin] > 0)
            )
            chance[by_margin] = tilted.win / (tilted.win + tilted.loss)
        centre = implied_centre(table, MarketChances.of(games.height, p_home=chance), centre, hosted=hosted)
        return games.with_columns(
            p_home=centre.win,
            p_tie=centre.tie,
            p_away=centre.loss,
            margin=centre.margin,
            total=centre.total,
            has_margin=np.isfinite(chance),
            has_total=has_total,
        ).drop("player_news", strict=False)


def own_model(ours: Forecaster, against: Source, aliases: Aliases) -> OwnModel:
    games = ours.snapshot.games.filter(pl.col("season") <= ours.snapshot.season)
    forecasts = read_own_forecasts(games, against, aliases)
    lined = forecasts.join(games, on=GAME_KEY).select(
        own=pl.coalesce(pl.col("p_home") - 0.5, "margin").sign(),
        books=pl.coalesce(pl.col("away_moneyline") - pl.col("home_moneyline"), -pl.col("home_spread")).sign(),
    )
    lined = lined.drop_nulls()
    if lined.height >= GAMES_TO_TELL and lined.select(pl.corr("own", "books")).item() < MIN_AGREEMENT:
        raise PriorlineError(
            "Your forecasts mostly favour the books' underdogs. Give the home side's chance, or its score "
            "less the away side's."
        )
    return OwnModel(ours, forecasts)
