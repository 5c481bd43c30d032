"""What the simulation says of bets on a season or a series."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, get_args

import polars as pl

from priorline.api.base import ModelBase
from priorline.api.series import series_odds_of
from priorline.api.simulations import simulation_of
from priorline.api.table_rules import schedule_of
from priorline.core.bets import ODDS_COLUMNS, Future, FutureMarket, ticket_name
from priorline.errors import PriorlineError, some_of, warn
from priorline.market.futures import (
    MAX_FUTURE_EV,
    FuturePrice,
    SimulatedChance,
    consensus_chances,
    other_side,
    valued,
)
from priorline.market.rules import Rules
from priorline.season.simulation import EPSILON, Simulation

# What the teams that compete for one prize have in common, where that is not the whole league.
RIVALS = {
    "conference": ("conference",),
    "division": ("conference", "division_name"),
    "first_seed": ("conference",),
}


def valued_futures(
    model: ModelBase,
    asked: Sequence[FuturePrice],
    listed: Sequence[FuturePrice],
    rules: Rules,
    held: Collection[tuple[str | None, str]],
    seed: int = 0,
) -> pl.DataFrame:
    """The futures that were `asked` for, or else all those `listed`, with their values and cautious shares.

    Every price informs the market's chances. A future that is asked for with no price gets the best listed.
    `held` has the leagues and teams of the ledger's open futures, which get no more.
    """
    chances, league = _Chances(model, seed), model.snapshot.league
    every = [*listed, *asked]
    simulated = {future: chances.of(future) for future in dict.fromkeys(quote.future for quote in every)}
    best = {quote.future: quote for quote in sorted(listed, key=lambda quote: quote.price or 0)}
    quotes = [quote if quote.price else best.get(quote.future, quote) for quote in asked] or listed
    # A price that is being judged does not count beside a list.
    frame = valued(quotes, consensus_chances(listed or asked, simulated), simulated, rules).with_columns(
        bet=pl.Series([future.in_words(ticket_name(future.team, league)) for future, *_ in quotes]),
        book=pl.Series([quote.book for quote in quotes], dtype=pl.String),
    )
    code = model.snapshot.games["league"][0]
    is_held = pl.Series([(code, quote.future.team) in held for quote in quotes], dtype=pl.Boolean)
    frame = frame.with_columns(held=is_held, share=pl.col("share") * ~is_held)
    priced = frame.drop_nulls("price")
    if alone := priced.filter(pl.col("p_market").is_null())["bet"].to_list():
        warn(
            f"{some_of(alone, 1)}: the chance is the simulation's alone, so there is no stake. "
            "For the market's, give the book's prices on the whole field, or on both sides."
        )
    if suspect := priced.drop_nulls("p_market").filter(pl.col("ev") > MAX_FUTURE_EV)["bet"].to_list():
        warn(f"{some_of(suspect, 1)}: too good to believe, so there is no stake. Check the price.")
    return frame


class _Chances:
    """A model's chances of futures. The season is simulated once, and only if a bet needs it."""

    def __init__(self, model: ModelBase, seed: int) -> None:
        self._model, self._seed = model, seed

    def of(self, future: Future) -> SimulatedChance:
        if future.market in ("wins", "points"):
            return self._of_total(future)
        if future.side == "no":
            return SimulatedChance(1 - self.of(other_side(future)).win)
        return self._of_series(future) if future.market.startswith("series") else self._of_goal(future)

    def _of_goal(self, future: Future) -> SimulatedChance:
        column = ODDS_COLUMNS.get(future.market, future.market)
        if not self._has(column):
            offered = [name for name in get_args(FutureMarket) if self._has(ODDS_COLUMNS.get(name, name))]
            raise PriorlineError(
                f"This league has no {future.market.replace('_', ' ')} to bet on. "
                f"It has {', '.join(offered).replace('_', ' ')}."
            )
        team = self._row(self._odds, future)
        group = {name: team[name] for name in RIVALS.get(future.market, ())}
        rivals = self._odds.filter(
            pl.col(column) < 1, *(pl.col(name).eq_missing(team[name]) for name in group)
        )
        return SimulatedChance(
            team[column], field=(column, *group.values()), places=float(rivals[column].sum())
        )

    def _of_total(self, future: Future) -> SimulatedChance:
        assert future.line is not None
        if future.line % 0.5:
            raise PriorlineError("A season's total is a whole or half number, such as 10 or 10.5.")
        lines = pl.DataFrame({"team": [future.team], "line": [future.line]})
        row = self._simulation.over_under(lines, "points" if future.market == "points" else "wins")
        win, push = row.select(f"p_{future.side}", "p_push").row(0)
        if not self._simulation.schedule.is_final:  # a count that no run gave may still come about
            win = min(max(win, EPSILON), 1 - push - EPSILON)
        return SimulatedChance(win, push)

    def _of_series(self, future: Future) -> SimulatedChance:
        row = self._row(self._series, future)
        field = (future.market, frozenset((row["team"], row["opponent"])))
        if future.market == "series":
            return SimulatedChance(row["p_series"], field=field)
        needed = row["best_of"] // 2 + 1
        if future.line != needed:
            raise PriorlineError(
                f"That series is the best of {row['best_of']}, so its winner has {needed}. "
                f'Write it as "{self._name(future)} series {needed}-{needed // 2}".'
            )
        return SimulatedChance(row[f"in_{needed + int(future.second or 0)}"], field=field)

    def _has(self, column: str) -> bool:
        return column in self._odds and self._odds[column].count() > 0

    def _row(self, frame: pl.DataFrame, future: Future) -> dict[str, Any]:
        if (rows := frame.filter(team=future.team)).is_empty():
            raise PriorlineError(
                f"{self._name(future)}: no {future.market.partition('_')[0]} is under way or set for them. "
                "`standings` shows where they stand."
            )
        return rows.row(-1, named=True)

    def _name(self, future: Future) -> str:
        return ticket_name(future.team, self._model.snapshot.league)

    @cached_property
    def _simulation(self) -> Simulation:
        return simulation_of(self._model, schedule_of(self._model), seed=self._seed)

    @cached_property
    def _odds(self) -> pl.DataFrame:
        return self._simulation.hedged_odds()

    @cached_property
    def _series(self) -> pl.DataFrame:
        return series_odds_of(self._model, schedule_of(self._model)).filter(pl.col("won").is_null())
