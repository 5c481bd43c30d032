"""Verdicts on books' prices for parlays and teasers."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy.special import ndtr, ndtri

from priorline.core.bets import Selection
from priorline.core.schema import GAME_KEY
from priorline.market.book_offers import net_price
from priorline.market.decide import MAX_DISPERSION, MAX_EV, MAX_GAP_IN_DOUBT
from priorline.market.joint_outcomes import Wager
from priorline.market.parlays import Parlay, leg_prices
from priorline.market.pricing import Pick, Pricer
from priorline.market.rules import Rules
from priorline.market.slate import Slate
from priorline.market.value import TABLE_ERROR
from priorline.odds.prices import decimal_from_american

VALUES = pl.Schema(
    {
        **dict.fromkeys(("p", "p_push", "p_model", "ev", "fair_price", "worst_price"), pl.Float64()),
        **dict.fromkeys(("bet", "verdict", "suspicion"), pl.String()),
    }
)


class ListedParlay(NamedTuple):
    bet: str
    legs: Sequence[tuple[tuple[Any, ...], Selection]]  # each with its game's key
    teaser: bool


def decide_parlays(
    offers: pl.DataFrame,
    parlays: Mapping[str, ListedParlay],
    slate: Slate,
    rules: Rules,
    placed: pl.DataFrame,
) -> tuple[pl.DataFrame, list[Wager]]:
    """Each parlay at its best price, with its verdict, and as a wager. The offers' `market` is the ticket."""
    best = offers.with_columns(listed_price="high_price", price=net_price("high_price"), ticket="market")
    best = best.sort("price", descending=True).unique("ticket", keep="first", maintain_order=True)
    numbers = {key: game for game, key in enumerate(slate.forecasts.select(GAME_KEY).iter_rows())}
    pricer, flagged = Pricer(slate), _flagged_games(slate, placed)
    rows, wagers = [], []
    for ticket, price in best.select("ticket", "price").iter_rows():
        bet, legs, teaser = parlays[ticket]
        picks = sorted((Pick(numbers[key], selection) for key, selection in legs), key=lambda pick: pick.game)
        row = pricer.parlay(picks, price, rules, placed, teaser=teaser)
        flags = {name for name, games in flagged.items() if any(pick.game in games for pick in picks)}
        too_good = row["ev"] > (1 + MAX_EV) ** len(picks) - 1
        suspicion = (
            "too good"
            if too_good
            else "dispersion"
            if "dispersion" in flags and row["ev"] >= rules.min_ev
            else None
        )
        verdicts = {
            "stale": "stale" in flags,
            "one-sided": not all(map(pricer.has_market, picks)),
            "suspect": suspicion,
            "thin": row["ev"] < rules.min_ev or "fair_price" not in row,
            "fragile": ndtr(ndtri(row["p"]) - TABLE_ERROR) * (1 + row["ev"]) <= row["p"],
            "doubtful": "doubtful" in flags,
            "held": "held" in flags,
            "bet": True,
        }
        verdict = next(name for name, applies in verdicts.items() if applies)
        known = {"p_model": row["p_model"]} if verdict == "one-sided" else row
        rows.append(known | {"bet": bet, "verdict": verdict, "suspicion": suspicion})
        wagers.append(_wager(picks, slate, decimal_from_american(price), teaser))
    sides = best.hstack(pl.DataFrame(rows, VALUES))
    return sides.with_columns(
        market=pl.lit("parlay"), league=pl.lit(slate.forecasts["league"].first(), pl.String)
    ), wagers


def _flagged_games(slate: Slate, placed: pl.DataFrame) -> dict[str, set[int]]:
    """The games on which a single would get no stake, by the reason."""
    games = slate.forecasts.with_row_index("game")
    markets = slate.markets.join(games.select("game", "in_doubt"), on="game")
    flagged = {
        "stale": games.filter("stale"),
        "dispersion": markets.filter(pl.col("dispersion") > MAX_DISPERSION),
        "doubtful": markets.filter("in_doubt", pl.col("gap").abs() > MAX_GAP_IN_DOUBT),
        "held": games.join(placed, on=["league", *GAME_KEY], how="semi", nulls_equal=True),
    }
    return {name: set(rows["game"]) for name, rows in flagged.items()}


def _wager(picks: Sequence[Pick], slate: Slate, decimal: float, teaser: bool) -> Wager:
    legs = [([selection], slate.blend.final_scores(game)) for game, selection in picks]
    fair = [Parlay.of([leg], teaser=teaser).fair_legs[0] for leg in legs]
    return Wager(picks, leg_prices(decimal, np.array(fair)), teaser)
