"""Some games with their prices: the one place where the market and the model are blended."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from priorline.arrays import Flags, Floats
from priorline.market.blend import GAP, deviations_of, has_view
from priorline.market.chances import from_probit
from priorline.market.consensus import MAIN_MARKET, consensus_of
from priorline.market.forecast_source import ForecastSource
from priorline.market.history import on_games, own_offers
from priorline.market.weights import Weights
from priorline.scores.columns import centre_in, distribution_of
from priorline.scores.distribution import Centre, ScoreDistribution
from priorline.scores.implied import MarketChances, implied_centre


@dataclass(frozen=True, eq=False)
class Slate:
    """Games of one season, with their scores as the `model`, the `market` and their `blend` see them.

    `offers` and `markets` are those of a `Consensus`. The markets also have their weights and `blend_probit`.
    """

    forecasts: pl.DataFrame
    model: ScoreDistribution
    offers: pl.DataFrame
    markets: pl.DataFrame

    @classmethod
    def of(
        cls,
        forecasts: pl.DataFrame,
        forecaster: ForecastSource,
        model: str,
        offers: pl.DataFrame | None = None,
        weights: Weights | None = None,
    ) -> Self:
        """`model` names the forecaster. Without `offers`, the prices are the lines on the forecasts' rows."""
        weights = weights or Weights.for_games(forecasts, forecaster, model)
        season = forecasts["season"][0] if forecasts.height else forecaster.snapshot.season
        scores = distribution_of(forecasts, forecaster.score_table(season))
        if offers is None:  # a game may be on several rows, each with its own lines
            offers = own_offers(forecasts.with_columns(game_number=pl.int_range(pl.len())))
            offers = offers.with_columns(game=pl.col("game_number").cast(pl.get_index_type()))
        else:
            offers = on_games(offers, forecasts)
        consensus = consensus_of(offers, scores)
        markets = weights.of(consensus.markets, forecasts)

        leads = markets.select(*MAIN_MARKET, "earliness", "leads").explode("leads").unnest("leads")
        shifts = (
            leads.join(deviations_of(consensus), on=[*MAIN_MARKET, "book"])
            .group_by(MAIN_MARKET)
            .agg(shift=(pl.col("earliness") * pl.col("lead") * pl.col("deviation")).sum())
        )
        market_probit, gap = pl.col("market_probit") + pl.col("shift").fill_null(0), GAP * has_view(forecasts)
        markets = markets.join(shifts, on=MAIN_MARKET, how="left", maintain_order="left").with_columns(
            gap=gap, market_probit=market_probit, blend_probit=market_probit + pl.col("weight") * gap
        )
        return cls(forecasts, scores, consensus.offers, markets.drop("leads", "shift"))

    @cached_property
    def priced(self) -> Flags:
        """Whether each game has a price on its winner or its margin."""
        on_margin = self.markets.filter(pl.col("main_market") != "total")
        return np.isin(np.arange(self.forecasts.height), on_margin["game"].to_numpy())

    @cached_property
    def centre(self) -> Centre:
        """The blend's. Where a game has no price on its margin or its total, the model's stands."""
        return self._implied("blend_probit")

    @cached_property
    def market_centre(self) -> Centre:
        return self._implied("market_probit")

    @cached_property
    def blend(self) -> ScoreDistribution:
        return distribution_of(self.forecasts, self.model.table, self.centre)

    @cached_property
    def market(self) -> ScoreDistribution:
        return distribution_of(self.forecasts, self.model.table, self.market_centre)

    def _implied(self, name: str) -> Centre:
        markets = self.markets.with_columns(p_high=from_probit(pl.col(name)))

        def column(market: str, name: str) -> Floats:
            rows, values = markets.filter(main_market=market), np.full(self.forecasts.height, np.nan)
            values[rows["game"].to_numpy()] = rows[name].to_numpy()
            return values

        chances = MarketChances(
            p_home=column("moneyline", "p_high"),
            p_tie=column("moneyline", "p_draw"),
            home_spread=column("spread", "line"),
            p_cover=column("spread", "p_high"),
            total_line=column("total", "line"),
            p_over=column("total", "p_high"),
        )
        return implied_centre(self.model.table, chances, centre_in(self.forecasts), hosted=self.model.hosted)
