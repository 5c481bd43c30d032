"""The chances of singles and parlays on a slate, and what they are worth at a price."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from priorline.core.bets import Selection
from priorline.core.schema import GAME_KEY
from priorline.errors import PriorlineError
from priorline.market.book_offers import OFFERS, ON_MARGIN, SELECTION
from priorline.market.decide import with_held
from priorline.market.kelly import Gamble, kelly_stakes
from priorline.market.parlays import Parlay
from priorline.market.payoffs import chances, is_covered
from priorline.market.rules import Rules
from priorline.market.slate import Slate
from priorline.market.staking import room_on, staked, with_outcomes
from priorline.market.value import AT_RISK
from priorline.odds.prices import HOPELESS, american_from_decimal, decimal_from_american, fair_price


class Pick(NamedTuple):
    """A selection on one game of a slate."""

    game: int
    selection: Selection


def with_values(bets: pl.DataFrame, min_ev: float) -> pl.DataFrame:
    """From `p`, `p_push` and `price`: the fair price, the value, and the worst price that has `min_ev`."""
    p = pl.col("p")
    return bets.with_columns(
        fair_price=fair_price(p / AT_RISK),
        ev=p * decimal_from_american(pl.col("price")) - AT_RISK,
        worst_price=pl.when(pl.col("price").is_not_null()).then(fair_price(p / (AT_RISK + min_ev))),
    )


class Pricer:
    """Prices picks on the blend of market and model, with the model's own chances beside them."""

    def __init__(self, slate: Slate) -> None:
        self.slate = slate
        self._blend, self._model = cache(slate.blend.final_scores), cache(slate.model.final_scores)
        self._quoted = {
            (game, market == "total") for game, market in slate.markets["game", "main_market"].rows()
        }

    def has_market(self, pick: Pick) -> bool:
        """Whether the game has prices on all that the pick turns on: its margin, its total, or both."""
        on_margin, on_total = ((pick.game, of_total) in self._quoted for of_total in (False, True))
        return is_covered(pick.selection, on_margin=on_margin, on_total=on_total)

    def lacks(self, game: int) -> list[str]:
        """The main lines that a game has no prices on."""
        names = {False: "moneyline or spread", True: "total"}
        return [name for of_total, name in names.items() if (game, of_total) not in self._quoted]

    def singles(self, picks: Sequence[Pick]) -> pl.DataFrame:
        """p, p_push and p_model for each pick."""
        p, p_push, p_model = np.empty((3, len(picks)))
        for game, indices in _by_game(picks).items():
            selections = [picks[index].selection for index in indices]
            p[indices], p_push[indices] = chances(selections, self._blend(game))
            p_model[indices] = chances(selections, self._model(game))[0]
        return pl.DataFrame({"p": p, "p_push": p_push, "p_model": p_model})

    def held(self, picks: Sequence[Pick], placed: pl.DataFrame) -> pl.Series:
        """Whether the ledger has a bet on the same result as each pick."""
        return with_held(self._sides(picks), placed)["held"]

    def shares(
        self, picks: Sequence[Pick], valued: pl.DataFrame, rules: Rules, placed: pl.DataFrame
    ) -> pl.Series:
        """Kelly shares of the bankroll for singles, sized together as in `bets`. Null with no price."""
        is_bet = (pl.col("ev") >= rules.min_ev) & pl.col("has_market") & pl.col("fair_price").is_not_null()
        shares = pl.Series(np.zeros(len(picks)))
        if valued.select(is_bet.any()).item():
            sides = with_held(self._sides(picks), placed).hstack(valued.drop(GAME_KEY))
            sides = sides.with_columns(verdict=pl.when(is_bet & ~pl.col("held")).then(pl.lit("bet")))
            shares = staked(with_outcomes(sides, self.slate.blend), rules, placed)["share"]
        return shares.set(valued["price"].is_null(), None)

    def parlay(
        self, picks: Sequence[Pick], price: float | None, rules: Rules, placed: pl.DataFrame, *, teaser: bool
    ) -> dict[str, Any]:
        """The columns of `singles` and `with_values` for one ticket, and its `share` of the bankroll."""
        legs = {game: [picks[index].selection for index in own] for game, own in _by_game(picks).items()}
        blend, model = (
            Parlay.of([(selections, scores(game)) for game, selections in legs.items()], teaser=teaser)
            for scores in (self._blend, self._model)
        )
        row = {"p": blend.p_win, "p_push": blend.p_push, "p_model": model.p_win, "price": price}
        # A parlay is long because it has many legs, and each of those can still be trusted.
        if HOPELESS ** len(legs) < blend.p_win < 1 - HOPELESS:
            row["fair_price"] = american_from_decimal(blend.price_for())
            row["worst_price"] = price and american_from_decimal(blend.price_for(rules.min_ev))
        if price is not None:
            decimal = decimal_from_american(price)
            row["ev"] = ev = blend.ev(decimal)
            is_worthwhile = ev >= rules.min_ev and "fair_price" in row and all(map(self.has_market, picks))
            row["share"] = 0.0
            if is_worthwhile and not self.held(picks, placed).any():
                room = room_on(self._sides(picks)["date"].sort()[0], rules, placed)
                row["share"] = room and _kelly_share(blend, decimal, replace(rules, day_cap=room))
        return row

    def _sides(self, picks: Sequence[Pick]) -> pl.DataFrame:
        schema = {"game": pl.Int64, **{name: OFFERS.get(name, pl.String) for name in SELECTION}}
        sides = pl.DataFrame([(game, *selection) for game, selection in picks], schema, orient="row")
        return sides.hstack(self.slate.forecasts.select("league", *GAME_KEY)[sides["game"]])


def _by_game(picks: Sequence[Pick]) -> dict[int, list[int]]:
    indices: dict[int, list[int]] = {}
    for index, pick in enumerate(picks):
        indices.setdefault(pick.game, []).append(index)
    return indices


def _kelly_share(parlay: Parlay, decimal: float, rules: Rules) -> float:
    payouts, outcome = np.unique(np.append(parlay.payouts(decimal), 0), return_inverse=True)
    p = np.bincount(outcome, np.append(parlay.p, 1 - parlay.p.sum())).astype(np.float64)
    gamble = Gamble(p, payouts[None] - 1)
    return float(
        kelly_stakes([gamble], fraction=rules.kelly, bet_cap=rules.bet_cap, total_cap=rules.day_cap)[0]
    )


def check_priceable(selection: Selection, scored: bool, *, sudden_death: bool) -> None:
    if not scored and not selection.market.startswith("moneyline"):
        raise PriorlineError(
            "This model forecasts only winners. Name a team alone, or use games with scores."
        )
    if selection.regulation and not (selection.market in ON_MARGIN or sudden_death):
        raise PriorlineError(
            'The score after regulation time is not forecast here. Leave out "in regulation".'
        )
