"""Replaying the betting decisions over past seasons, and what they would have paid."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import polars as pl

from priorline.core.schema import GAME_KEY
from priorline.evaluation.periods import with_part
from priorline.market.book_offers import HAS_PRICE
from priorline.market.chances import selections_in
from priorline.market.closing import closing_values
from priorline.market.decide import NONE_PLACED, decide, decide_naively, other_priors, with_circumstances
from priorline.market.payoffs import grades_of, payout
from priorline.market.rules import Rules
from priorline.market.settling import RESULTS
from priorline.market.slate import Slate
from priorline.market.staking import staked, with_outcomes
from priorline.market.value import DECIMAL, valued_sides
from priorline.market.weights import Weights

Grouping: TypeAlias = Literal["season", "part", "market", "book"]
PriceTime: TypeAlias = Literal["open", "close"]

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


class Replay(NamedTuple):
    bets: dict[str, pl.DataFrame]  # by rule, each with its share of the bankroll and its game's result
    offered: pl.DataFrame  # the games, markets and books that had prices


def replayed(
    weights: Weights, offers: pl.DataFrame, rules: Rules, can_bet: pl.Expr, naive: float | None
) -> Replay:
    """The bets on these offers in the weights' seasons, each decided on the morning of its game."""
    forecaster, snapshot = weights.forecaster, weights.forecaster.snapshot
    parts = with_part(snapshot.games).select(*GAME_KEY, "part")
    forecasts = forecaster.walk_forward(weights.first, weights.last)
    forecasts = forecasts.join(offers, on=GAME_KEY, how="semi", maintain_order="left")
    forecasts = with_circumstances(forecasts, snapshot).join(parts, on=GAME_KEY, maintain_order="left")
    slates = [
        Slate.of(games, forecaster, weights.model, offers, weights)
        for games in forecasts.partition_by("season") or [forecasts]
    ]
    leans_on_model = any((slate.markets["weight"] > 0).any() for slate in slates)
    variants = [
        variant.walk_forward(weights.first, weights.last)
        for variant in other_priors(forecaster)
        if leans_on_model
    ]
    bets: dict[str, list[pl.DataFrame]] = {}
    for slate in slates:
        keys = slate.forecasts.select(GAME_KEY)
        own_variants = [keys.join(variant, on=GAME_KEY, maintain_order="left") for variant in variants]
        sides = valued_sides(slate, own_variants).filter(can_bet)
        decided = {} if naive is None else {"naive": (decide_naively(sides, naive), slate.model)}
        for rule, (chosen, scores) in (decided | {"blend": (decide(sides, rules), slate.blend)}).items():
            placed = staked(with_outcomes(chosen.filter(verdict="bet"), scores), rules, NONE_PLACED)
            placed = placed.filter(verdict="bet")
            bets.setdefault(rule, []).append(_with_the_close(placed, slate))
    offered = offers.filter(HAS_PRICE, can_bet).select(*GAME_KEY, "market", "book")
    return Replay(
        {rule: pl.concat(seasons) for rule, seasons in bets.items()},
        offered.join(forecasts.select(*GAME_KEY, "season", "part"), on=GAME_KEY),
    )


def _with_the_close(bets: pl.DataFrame, slate: Slate) -> pl.DataFrame:
    games, can_tie = slate.forecasts, bool((slate.forecasts["p_tie"] > 0).any())
    selections = list(zip(bets["game"], selections_in(bets), strict=True))
    closes = closing_values(selections, games, lambda _: slate.model.table, can_tie) if selections else []
    p_close = pl.Series([chance for _, chance in closes], dtype=pl.Float64)
    results = games.select("part", "home_score", "away_score", "overtime")[bets["game"]]
    return bets.hstack(results).with_columns(clv=p_close * DECIMAL - 1)


def settled(bets: pl.DataFrame, bankroll: float) -> pl.DataFrame:
    """The bets with their results, and the `bankroll` at the end of each one's day."""
    grades = grades_of(bets)
    bets = bets.with_columns(
        result=grades.replace_strict(
            list(map(float, RESULTS)), list(RESULTS.values()), return_dtype=pl.String
        ),
        unit_return=payout(grades.to_numpy(), bets.select(DECIMAL).to_series().to_numpy()) - 1,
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
        for label in offers[by].drop_nulls().unique().sort()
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
