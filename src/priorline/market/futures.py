"""Futures: a book's list of prices without its margin, blended with the simulation."""

from collections.abc import Hashable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import expit, logit

from priorline.arrays import Floats
from priorline.core.bets import Future, Side
from priorline.core.names import book_key
from priorline.core.schema import first_that_holds
from priorline.market.pricing import with_values
from priorline.market.rules import Rules
from priorline.market.value import AT_RISK
from priorline.odds.margin import fair_chances
from priorline.odds.prices import decimal_from_american, fair_price, implied_chance

MODEL_WEIGHT = 0.1  # in log-odds; see "Futures" in docs/price-accuracy.md
WIDEST_GAP = 2.0  # in log-odds; a simulation says little about a chance of one in its runs
MIN_COVERED = 0.9  # of a field's chances, by the simulation, for a list to show the book's margin
# The money is tied up for months, and there is little history to test on.
MIN_FUTURE_EV, STAKE_SHARE = 0.05, 0.5
MAX_FUTURE_EV = 0.5  # past this, a wrong or old price is likelier than an edge

OTHER_SIDE: dict[Side, Side] = {"yes": "no", "no": "yes", "over": "under", "under": "over"}


class FuturePrice(NamedTuple):
    """A future, with a book's American price on it if there is one."""

    future: Future
    price: float | None = None
    book: str | None = None


class SimulatedChance(NamedTuple):
    """What the simulation says of one future. A chance is 0 or 1 only where the standings prove it."""

    win: float
    push: float = 0.0
    field: Hashable = None  # shared by the futures that compete for the same places
    places: float = 1.0  # of that field, the number still to be won

    @property
    def decided(self) -> float:
        """The chance of a win, pushes apart."""
        return self.win / (1 - self.push) if self.push < 1 else 0.0


def valued(
    quotes: Sequence[FuturePrice],
    market: Mapping[Future, float],
    simulated: Mapping[Future, SimulatedChance],
    rules: Rules,
) -> pl.DataFrame:
    """Each quote's chances, value and `share` of the bankroll. With no market `p` is the simulation's."""
    blend = blended(market, simulated)
    rows = [
        (
            blend.get(future, own.decided) * (1 - own.push),
            own.push,
            own.win,
            market[future] * (1 - own.push) if future in market else None,
            price,
            own.decided in (0, 1),
        )
        for future, price, _ in quotes
        for own in [simulated[future]]
    ]
    schema = dict.fromkeys(("p", "p_push", "p_model", "p_market", "price"), pl.Float64)
    min_ev = max(rules.min_ev, MIN_FUTURE_EV)
    frame = with_values(pl.DataFrame(rows, {**schema, "settled": pl.Boolean}, orient="row"), min_ev)

    # A team's futures win together, so its best one stands for them all.
    ev, team = pl.col("ev"), pl.Series([quote.future.team for quote in quotes], dtype=pl.String)
    full_kelly = ev / (decimal_from_american(pl.col("price")) - 1) / AT_RISK
    is_bet = ev.is_between(min_ev, MAX_FUTURE_EV) & pl.col("p_market").is_not_null() & ~pl.col("settled")
    is_best = pl.when(is_bet).then(ev * full_kelly).rank("ordinal", descending=True).over("team") == 1
    share = (
        pl.when(is_best).then(STAKE_SHARE * (rules.kelly * full_kelly).clip(0, rules.bet_cap)).otherwise(0)
    )
    room = (STAKE_SHARE * rules.day_cap / pl.col("share").sum()).clip(0, 1)
    return (
        frame.with_columns(team=team)
        .with_columns(share=pl.when(ev.is_not_null()).then(share))
        .with_columns(pl.col("share") * room)
        .drop("team", "settled")
    )


def with_verdicts(futures: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Futures that are `valued`, and perhaps `held`, as rows of `bets`."""
    ev, has_market = pl.col("ev"), pl.col("p_market").is_not_null()
    verdicts = {
        "one-sided": ~has_market,
        "suspect": ev > MAX_FUTURE_EV,
        "thin": ev < max(rules.min_ev, MIN_FUTURE_EV),
        "held": pl.col("held"),
        "bet": pl.col("share") > 0,
        "covered": pl.lit(True),
    }
    futures = futures.with_columns(
        pl.when(has_market).then(pl.col("p", "ev", "fair_price", "worst_price")), pl.col("share").fill_null(0)
    )
    return futures.with_columns(
        market_price=fair_price(pl.col("p_market") / AT_RISK),
        verdict=first_that_holds(verdicts),
        suspicion=pl.when(ev > MAX_FUTURE_EV).then(pl.lit("too good")),
        stake=pl.col("share") * rules.bankroll,
        market=pl.lit("future"),
        ticket="bet",
    )


def consensus_chances(
    quotes: Sequence[FuturePrice], simulated: Mapping[Future, SimulatedChance]
) -> dict[Future, float]:
    """The books' mean margin-free chances, pushes apart, for both sides of each future.

    A book counts for a future if it prices the other side too, or nearly all of its field.
    """
    books: dict[str | None, dict[Future, float]] = {}
    for future, price, book in quotes:
        if price is not None:
            books.setdefault(book and book_key(book), {})[future] = price
    views: dict[Future, list[float]] = {}
    for prices in books.values():
        implied = {future: implied_chance(price) for future, price in prices.items()}
        # Prices that add up to less than their places have a team missing, or a wrong sign.
        fair = {
            future: chance
            for future, chance in _shared_out(implied, simulated).items()
            if chance <= implied[future]
        }
        for future, price in prices.items():
            if (other := prices.get(other_side(future))) and implied[future] + implied_chance(other) >= 1:
                fair[future] = float(fair_chances(price, other, method="power")[0])
        for future, chance in _with_other_sides(fair).items():
            views.setdefault(future, []).append(logit(chance))
    return {future: float(expit(fmean(logits))) for future, logits in views.items()}


def blended(
    market: Mapping[Future, float], simulated: Mapping[Future, SimulatedChance]
) -> dict[Future, float]:
    """The market's chances moved towards the simulation's, and to 0 or 1 where the standings prove it."""
    blend = {}
    for future in filter(market.__contains__, simulated):
        model, chance = simulated[future].decided, market[future]
        gap = np.clip(logit(model) - logit(chance), -WIDEST_GAP, WIDEST_GAP)
        blend[future] = model if model in (0, 1) else float(expit(logit(chance) + MODEL_WEIGHT * gap))
    return blend | _with_other_sides(_shared_out(blend, simulated))


def other_side(future: Future) -> Future:
    return future._replace(side=OTHER_SIDE[future.side])


def _with_other_sides(chances: dict[Future, float]) -> dict[Future, float]:
    return {other_side(future): 1 - chance for future, chance in chances.items()} | chances


def _shared_out(
    chances: Mapping[Future, float], simulated: Mapping[Future, SimulatedChance]
) -> dict[Future, float]:
    """Each well-covered field's chances, made to add up to what the simulation gives the same teams."""
    fields: dict[Hashable, list[Future]] = {}
    for future in chances:
        if future.side == "yes" and 0 < simulated[future].win < 1:
            fields.setdefault(simulated[future].field, []).append(future)
    shared: dict[Future, float] = {}
    for futures in fields.values():
        places = sum(simulated[future].win for future in futures)
        if len(futures) > max(places, 1) and places >= MIN_COVERED * simulated[futures[0]].places:
            own = np.array([chances[future] for future in futures])
            shared |= zip(futures, _with_sum(own, places).tolist(), strict=True)
    return shared


def _with_sum(chances: Floats, total: float) -> Floats:
    """The chances raised to one power. This takes the most from long shots, where books put their margin."""
    from scipy.optimize import brentq

    log_power = brentq(lambda log_power: (chances ** np.exp(log_power)).sum() - total, -40, 40)
    raised: Floats = chances ** np.exp(log_power)
    return raised
