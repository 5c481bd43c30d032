"""Fair odds for forecasts, and their blend with each game's own lines."""

import polars as pl

from priorline.market.slate import Slate
from priorline.odds.prices import fair_price
from priorline.scores.forecaster import Forecaster


def with_fair_odds(
    forecasts: pl.DataFrame, forecaster: Forecaster, model: str, slate: Slate | None = None
) -> pl.DataFrame:
    """Add the model's fair American prices, and the home side's chance by the market and by the blend.

    Where a moneyline returns the stake on a tie, the tie has no price. With no `slate` of the same
    games, the market is the lines on their rows.
    """
    tie_is_push = forecaster.snapshot.league.tie_is_push
    at_risk = 1 - pl.col("p_tie") * tie_is_push
    slate = slate or Slate.of(forecasts, forecaster, model)
    priced = pl.Series(slate.priced)
    return forecasts.with_columns(
        fair_home=fair_price(pl.col("p_home") / at_risk),
        fair_away=fair_price(pl.col("p_away") / at_risk),
        fair_draw=pl.when(not tie_is_push).then(fair_price(pl.col("p_tie"))),
        p_market=pl.when(priced).then(pl.Series(slate.market_centre.win)),
        p_blend=pl.when(priced).then(pl.Series(slate.centre.win)),
    )
