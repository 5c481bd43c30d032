"""The games that bets in words are on, with the market's lines: stored, in a file, or typed."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import polars as pl

from priorline.api.base import ModelBase
from priorline.api.fixtures import rest_of_season
from priorline.api.quotes import slate_of, standing_offers
from priorline.core.bets import GameBet, matchup_text, ticket_name
from priorline.core.schema import GAME_KEY
from priorline.errors import PriorlineError, warn
from priorline.market.game_finder import GameFinder, is_three_way
from priorline.market.pricing import Pick, Pricer, check_priceable
from priorline.market.typed_lines import TypedLines
from priorline.readers.bets.parser import BetParser
from priorline.readers.read import Source
from priorline.store.settings import read_settings


def parser_of(model: ModelBase) -> BetParser:
    snapshot = model.snapshot
    three_way = is_three_way(snapshot.games, snapshot.league)
    return BetParser(snapshot.teams, snapshot.league, three_way=three_way, aliases=model._aliases)


class PricingBase(ModelBase):
    def _pricer(self, games: pl.DataFrame, offers: pl.DataFrame) -> Pricer:
        """The last one is used again while its games and their prices stay the same."""
        key = (*games.select(GAME_KEY).rows(), *offers.drop("age", strict=False).rows())
        if (pricer := self._last_pricer.get(key)) is None:
            pricer = Pricer(slate_of(self, self.forecaster.centres(games), offers))
            self._last_pricer.clear()
            self._last_pricer[key] = pricer
        return pricer

    @cached_property
    def _last_pricer(self) -> dict[Hashable, Pricer]:
        return {}


@dataclass(frozen=True)
class PricedGames:
    """The games of some bets, and each bet as a pick on them."""

    model: ModelBase
    pricer: Pricer
    picks: list[Pick]

    @classmethod
    def of(
        cls,
        model: PricingBase,
        bets: Sequence[GameBet],
        odds: Source | None,
        max_age: float,
        typed: TypedLines,
    ) -> Self:
        snapshot, table = model.snapshot, model.forecaster.score_table(model.snapshot.season)
        coming = rest_of_season(snapshot)
        found = GameFinder(coming, snapshot.league).of_legs(bets, snapshot.day)
        numbers = {row: number for number, row in enumerate(dict.fromkeys(game.row for game in found))}
        picks = [
            Pick(numbers[game.row], bet.on_game(game.home)) for bet, game in zip(bets, found, strict=True)
        ]
        for selection in {pick.selection for pick in picks}:
            check_priceable(selection, table.scored, sudden_death=snapshot.league.unit == "goals")
        games = coming[list(numbers)]
        return cls(model, model._pricer(games, _offers(model, games, odds, max_age, typed)), picks)

    def singles(self, picks: Sequence[Pick]) -> pl.DataFrame:
        """Each pick in words, with its game, its chances and whether it `has_market`."""
        words = [
            selection.in_words(*self._names[game], three_way=self._three_way) for game, selection in picks
        ]
        numbers, has_market = [pick.game for pick in picks], list(map(self.pricer.has_market, picks))
        for game in dict.fromkeys(game for game, known in zip(numbers, has_market, strict=True) if not known):
            matchup = matchup_text(
                self.model.snapshot.league, *self.pricer.slate.forecasts["home", "away"].row(game)
            )
            lacking = self.pricer.lacks(game)
            options = ", and ".join("--" + name.replace(" or ", " or --") for name in lacking)
            warn(
                f"{matchup} has no {' and no '.join(lacking)} in the market. The model stands in, so "
                f"there is no stake on a bet that turns on it. Give {options}."
            )
        slate = self.pricer.slate
        games = slate.forecasts.select(GAME_KEY)
        if slate.model.table.scored:
            games = games.with_columns(margin=slate.centre.margin, total=slate.centre.total)
        return pl.concat([games[numbers], self.pricer.singles(picks)], how="horizontal").with_columns(
            bet=pl.Series(words), has_market=pl.Series(has_market)
        )

    @cached_property
    def _names(self) -> list[tuple[str, str]]:
        league, games = self.model.snapshot.league, self.pricer.slate.forecasts
        return [
            (ticket_name(home, league), ticket_name(away, league))
            for home, away in games["home", "away"].rows()
        ]

    @cached_property
    def _three_way(self) -> bool:
        return is_three_way(self.model.snapshot.games, self.model.snapshot.league)


def _offers(
    model: ModelBase, games: pl.DataFrame, odds: Source | None, max_age: float, typed: TypedLines
) -> pl.DataFrame:
    """A typed moneyline or spread replaces all other prices on the margin, and a typed total those on it."""
    snapshot, parts = model.snapshot, []
    on_margin, on_total = (typed.moneyline, typed.spread) != (None, None), typed.total is not None
    if typed != TypedLines():
        if games.height > 1:
            raise PriorlineError("Typed lines are one game's. Price one game at a time, or give --odds.")
        table = model.forecaster.score_table(snapshot.season)
        parts.append(typed.offers(games, table, three_way=is_three_way(snapshot.games, snapshot.league)))
    if not (on_margin and on_total):
        standing = standing_offers(model, games, odds, max_age, read_settings())
        parts.append(standing.remove(pl.when(market="total").then(on_total).otherwise(on_margin)))
        if odds is None and parts[-1].height and snapshot.with_later_prices(games)["closing_prices"].any():
            warn(f"The lines are those at which the games closed, after {snapshot.day}.")
    return pl.concat(parts, how="diagonal")
