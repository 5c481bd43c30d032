"""Sizing a day's bets together, in any number of leagues."""

import datetime
from collections.abc import Sequence

import numpy as np
import polars as pl

from priorline.core.schema import GAME_KEY
from priorline.market.chances import selections_in
from priorline.market.joint_outcomes import Wager, gamble_of, linked_wagers
from priorline.market.kelly import Gamble, kelly_stakes
from priorline.market.rules import Rules
from priorline.market.value import DECIMAL
from priorline.scores.distribution import ScoreDistribution

MAX_BETS = 100  # on one day, best first; under the usual cap, more would each get less than 0.1%
MIN_ROOM = 1e-6  # under a day's cap, as a share of the bankroll


OUTCOMES = pl.Schema(
    {
        "index": pl.get_index_type(),
        "gamble": pl.Int64(),
        "outcome_chances": pl.List(pl.Float64),
        "outcome_returns": pl.List(pl.Float64),
    }
)


def with_outcomes(
    sides: pl.DataFrame, scores: ScoreDistribution, parlays: Sequence[Wager] = ()
) -> pl.DataFrame:
    """Give each bet the chances of the ways that the bets of its `gamble` can end, and its profit in each.

    A row is one selection on its `game`, but the last rows are the `parlays`.
    """
    singles = sides.height - len(parlays)
    sides = sides.with_row_index()
    bets = sides.filter(verdict="bet").filter(_rank_in_day() <= MAX_BETS).sort("ev", descending=True)
    indices = bets["index"].to_list()
    wagers = [
        Wager([(game, selection)], np.array([decimal])) if index < singles else parlays[index - singles]
        for index, game, selection, decimal in zip(
            indices, bets["game"], selections_in(bets), bets.select(DECIMAL).to_series(), strict=True
        )
    ]
    rows = []
    for number, linked in enumerate(linked_wagers(wagers)):
        chances, returns = gamble_of([wagers[each] for each in linked], scores)
        rows += [
            (indices[each], number, chances.tolist(), row)
            for each, row in zip(linked, returns.tolist(), strict=True)
        ]
    outcomes = pl.DataFrame(rows, OUTCOMES, orient="row")
    return sides.join(outcomes, on="index", how="left", maintain_order="left").drop("index")


def staked(sides: pl.DataFrame, rules: Rules, placed: pl.DataFrame) -> pl.DataFrame:
    """Add each bet's `share` of the bankroll. Bets already `placed` use up their share of their day's cap."""
    bets = sides.with_row_index().drop_nulls("outcome_chances").filter(_rank_in_day() <= MAX_BETS)
    # The lines of one side are nearly the same bet, so they share one cap.
    bets = bets.with_columns(group=pl.col("index").min().over("league", *GAME_KEY, "market", "side"))
    games = bets.group_by("league", "date", "gamble", maintain_order=True).agg(
        "index", "group", pl.col("outcome_chances").first(), "outcome_returns"
    )
    shares = np.zeros(sides.height)
    for (date,), day in games.partition_by("date", as_dict=True).items():
        if room := room_on(date, rules, placed):
            outcomes = day.select("outcome_chances", "outcome_returns").iter_rows()
            shares[np.concatenate(day["index"].to_list())] = kelly_stakes(
                [Gamble(np.array(chances), np.array(returns)) for chances, returns in outcomes],
                fraction=rules.kelly,
                bet_cap=rules.bet_cap,
                total_cap=room,
                groups=np.concatenate(day["group"].to_list()),
            )
    covered = (pl.col("verdict") == "bet") & (pl.col("share") == 0)
    return (
        sides.drop("gamble", "outcome_chances", "outcome_returns")
        .with_columns(share=shares, stake=shares * rules.bankroll)
        .with_columns(verdict=pl.when(covered).then(pl.lit("covered")).otherwise("verdict"))
    )


def room_on(date: datetime.date, rules: Rules, placed: pl.DataFrame) -> float:
    """What the bets already placed leave of a day's cap."""
    room = rules.day_cap - float(placed["share"].filter(placed["date"] == date).sum())
    return room if room >= MIN_ROOM else 0.0


def _rank_in_day() -> pl.Expr:
    return pl.col("ev").rank("ordinal", descending=True).over("date")
