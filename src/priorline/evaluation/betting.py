"""Replaying the betting decisions over past seasons, and what they would have paid."""

from typing import Literal, TypeAlias

import numpy as np
import polars as pl

from priorline.core.schema import GAME_KEY
from priorline.evaluation.periods import with_part
from priorline.market.blend import Moment, past_offers
from priorline.market.decide import with_other_priors
from priorline.market.freshness import with_stale_results
from priorline.market.offers import THREE_WAY, side_chance
from priorline.market.settle import CLV, DECIMAL, RESULT, RETURN
from priorline.market.weights import with_weights
from priorline.scores.forecaster import Forecaster

Grouping: TypeAlias = Literal["season", "part", "market"]

RESAMPLES = 2000

SUMMARY = pl.Schema(
    {
        "games": pl.Int64(),
        "bets": pl.Int64(),
        **dict.fromkeys(
            ("share_bet", "claimed_ev", "roi", "roi_low", "roi_high", "clv", "clv_se", "growth", "drawdown"),
            pl.Float64(),
        ),
    }
)


def replayed_offers(forecaster: Forecaster, model: str, first: int, last: int, at: Moment) -> pl.DataFrame:
    """The offers of these seasons, ready to decide on, each with its `part` of the season."""
    offers = with_other_priors(forecaster, lambda variant: past_offers(variant, first, last, at))
    offers = with_stale_results(with_weights(offers, forecaster, model, at), forecaster.snapshot)
    parts = with_part(forecaster.snapshot.games).select(*GAME_KEY, "part")
    return offers.join(parts, on=GAME_KEY, maintain_order="left")


def settled(sides: pl.DataFrame, bankroll: float) -> pl.DataFrame:
    """The bets among the sides, with their results and the `bankroll` at the end of each one's day."""
    draw = pl.when(THREE_WAY).then("closing_middle").otherwise(0.0)
    bets = (
        sides.filter(verdict="bet")
        .with_columns(result=RESULT, p_close=side_chance(pl.col("closing_odds"), draw))
        .with_columns(unit_return=RETURN, clv=CLV)
    )
    path = _path(bets).select(
        "date", morning=bankroll * pl.col("wealth").shift(fill_value=1), bankroll=bankroll * pl.col("wealth")
    )
    stake = pl.col("share") * pl.col("morning")
    return bets.join(path, on="date", maintain_order="left").with_columns(
        stake=stake, profit=stake * pl.col("unit_return")
    )


def summarise(bets: pl.DataFrame, offers: pl.DataFrame, by: Grouping, seed: int) -> pl.DataFrame:
    """A row for each group, and the total last. Returns count every bet alike; growth follows the stakes."""
    groups = [
        (str(label), bets.filter(pl.col(by) == label), offers.filter(pl.col(by) == label))
        for label in offers[by].unique().sort()
    ]
    rows = [
        {by: label, **_summary(their_bets, their_offers.n_unique(GAME_KEY), seed)}
        for label, their_bets, their_offers in [*groups, ("all", bets, offers)]
    ]
    return pl.DataFrame(rows, {by: pl.String(), **SUMMARY})


def _summary(bets: pl.DataFrame, games: int, seed: int) -> dict[str, float]:
    counts = {"games": games, "bets": bets.height}
    if bets.is_empty():
        return {**counts}
    means = bets.select(
        claimed_ev=pl.col("ev").mean(),
        roi=pl.col("unit_return").mean(),
        clv=pl.col("clv").mean(),
        clv_se=pl.col("clv").std() / pl.col("clv").count().sqrt(),
    )
    wealth = pl.col("wealth")
    path = _path(bets).select(
        growth=wealth.last() - 1, drawdown=(1 - wealth / wealth.cum_max().clip(1)).max()
    )
    low, high = return_interval(bets, seed)
    return {
        **counts,
        **means.row(0, named=True),
        **path.row(0, named=True),
        "share_bet": bets.n_unique(GAME_KEY) / games,
        "roi_low": low,
        "roi_high": high,
    }


def _path(bets: pl.DataFrame) -> pl.DataFrame:
    """Wealth after each day, from a start of 1."""
    days = bets.group_by("date").agg(gain=(pl.col("share") * pl.col("unit_return")).sum()).sort("date")
    return days.select("date", wealth=(1 + pl.col("gain")).cum_prod())


def return_interval(bets: pl.DataFrame, seed: int) -> tuple[float, float]:
    """A 95% interval for the mean `unit_return`, by the Bayesian bootstrap over games.

    A plain bootstrap of three lost bets would be sure that every bet loses. So the lower end is found with
    one more loss, and the upper with one more win. At a single price this is the Clopper-Pearson interval.
    """
    games = bets.group_by(GAME_KEY, maintain_order=True).agg(pl.col("unit_return").sum(), pl.len())
    outcomes = games.select("unit_return", "len").to_numpy()
    random = np.random.default_rng(seed)
    totals, counts = np.array(
        [random.standard_exponential(len(outcomes)) @ outcomes for _ in range(RESAMPLES)]
    ).T
    extra = random.standard_exponential(RESAMPLES)
    win = bets.select(DECIMAL.mean()).item() - 1
    low = np.quantile((totals - extra) / (counts + extra), 0.025)
    high = np.quantile((totals + win * extra) / (counts + extra), 0.975)
    return float(low), float(high)
