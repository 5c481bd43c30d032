"""How far to move from the market towards the model, learned from what past disagreements were worth.

The blend's log-odds are the market's plus `weight` times the gap to the model's. The weight is the slope of a
logistic regression on the gap, with the market as its offset. Its target is the result for closing prices.
For earlier prices it is the closing chance, which says the same on average with far less noise.
"""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import polars as pl

from priorline.arrays import Floats
from priorline.market.offers import MARKET_KEY, OPENERS, chance, offers_of
from priorline.market.settle import past_line
from priorline.scores.forecaster import Forecaster

Moment: TypeAlias = Literal["open", "close"]

PRIOR_SD = 0.1  # of the weight, about zero: the market is right until shown otherwise
HALF_LIFE = 3  # seasons; markets learn, so old evidence fades
MEMORY = 10  # seasons
MIN_GAMES = 250


class Weight(NamedTuple):
    games: int
    weight: float
    weight_sd: float
    typical_gap: float  # the root mean square of past gaps


WEIGHT = pl.Schema(
    {"games": pl.Int64(), "weight": pl.Float64(), "weight_sd": pl.Float64(), "typical_gap": pl.Float64()}
)
BLEND_ODDS = pl.col("market_odds") + pl.col("weight").fill_null(0) * pl.col("gap")


def fit_weight(market: Floats, gap: Floats, target: Floats, age: Floats) -> Weight:
    """The weight's posterior, from the market's chances, the gaps, the targets and their ages in seasons.

    The fit is one Newton step from zero, which is nearly exact for such small shifts. The target's noise is
    measured, and older games count as noisier.
    """
    worth = 0.5 ** (age / HALF_LIFE)
    shift = gap * market * (1 - market)
    information = worth @ (gap * shift)
    slope = worth @ (gap * (target - market)) / information
    variance = worth @ (gap * (target - market - slope * shift)) ** 2 / information**2
    trust = PRIOR_SD**2 / (PRIOR_SD**2 + variance)
    return Weight(
        games=len(gap),
        weight=float(np.clip(trust * slope, 0, 1)),
        weight_sd=float(np.sqrt(trust * variance)),
        typical_gap=float(np.sqrt(np.average(gap**2, weights=worth))),
    )


def weight_for(season: int, evidence: pl.DataFrame) -> Weight | None:
    """The weight that rows of season, market_odds, gap and target support, or None if they are too few."""
    recent = evidence.select(
        chance(pl.col("market_odds")), "gap", "target", age=(season - pl.col("season")).cast(pl.Float64)
    ).filter(pl.col("age") <= MEMORY, pl.col("gap") != 0, pl.col("target").is_not_null())
    return fit_weight(*recent.to_numpy().T) if recent.height >= MIN_GAMES else None


def weights_by_season(past: pl.DataFrame, seasons: list[int]) -> pl.DataFrame:
    """Each market's weight for each of these seasons, learned only from the `past_offers` of earlier ones."""
    rows = [
        (market, season, *weight)
        for (market,), evidence in past.group_by("market", maintain_order=True)
        for season in seasons
        if (weight := weight_for(season, evidence.filter(pl.col("season") < season)))
    ]
    return pl.DataFrame(rows, {"market": pl.String(), "season": pl.Int64(), **WEIGHT}, orient="row")


def past_offers(forecaster: Forecaster, first: int, last: int, at: Moment) -> pl.DataFrame:
    """These seasons' offers, with the `closing_odds` at the same line, and the `target` to learn from."""
    forecasts = forecaster.walk_forward(first, last)
    closing = offers_of(forecasts)
    if at == "close":
        beat = past_line(pl.lit(1))
        return closing.with_columns(
            closing_odds="market_odds",
            closing_middle="market_middle",
            target=pl.when(beat != 0).then(beat > 0).cast(pl.Float64),
        )
    openers = forecasts.with_columns(OPENERS)
    at_close = closing.select(*MARKET_KEY, closing_gap="gap", closing_middle="market_middle")
    return (
        offers_of(forecaster.at_lines(openers))
        .join(at_close, on=MARKET_KEY, how="left", maintain_order="left")
        .with_columns(closing_odds=pl.col("model_odds") - pl.col("closing_gap"))
        .with_columns(target=chance(pl.col("closing_odds")))
    )
