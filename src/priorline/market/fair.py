"""Fair odds for forecasts, and their blend with each game's own moneyline."""

import polars as pl

from priorline.core.schema import GAME_KEY
from priorline.market.blend import BLEND_ODDS
from priorline.market.offers import chance, offers_of
from priorline.market.weights import with_weights
from priorline.odds.prices import american_from_chance
from priorline.scores.forecaster import Forecaster


def with_fair_odds(forecasts: pl.DataFrame, forecaster: Forecaster, model: str) -> pl.DataFrame:
    """Add the model's fair American prices, and the home side's chance by the market and by the blend.

    The four leagues' moneylines return the stake on a tie. Elsewhere a draw is an outcome of its own.
    """
    p_home, p_away, p_tie = pl.col("p_home"), pl.col("p_away"), pl.col("p_tie")
    at_risk = 1 - p_tie if forecaster.snapshot.league.tie_is_push else pl.lit(1.0)
    moneylines = offers_of(forecasts).filter(pl.col("market").str.starts_with("moneyline"))
    decided = 1 - pl.col("market_middle")
    chances = with_weights(moneylines, forecaster, model, "close").select(
        *GAME_KEY, p_market=decided * chance(pl.col("market_odds")), p_blend=decided * chance(BLEND_ODDS)
    )
    return forecasts.with_columns(
        fair_home=american_from_chance(p_home / at_risk),
        fair_away=american_from_chance(p_away / at_risk),
        fair_draw=pl.when((at_risk == 1) & (p_tie > 0)).then(american_from_chance(p_tie)),
    ).join(chances.unique(GAME_KEY), on=GAME_KEY, how="left", maintain_order="left")
