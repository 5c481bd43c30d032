"""The games that bets in words are on, with the market's lines: stored, in a file, or typed."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self, TypeAlias

import polars as pl

from priorline.api.base import ModelBase
from priorline.api.fixtures import rest_of_season
from priorline.api.quotes import slate_of, standing_offers
from priorline.core.bets import GameBet, Selection, ticket_name
from priorline.core.schema import GAME_KEY
from priorline.errors import PriorlineError, warn
from priorline.market.book_offers import ON_MARGIN, with_book_chances
from priorline.market.fixtures import Fixtures, is_three_way
from priorline.market.history import own_offers
from priorline.market.pricing import Pick, Pricer
from priorline.market.typos import PLAUSIBLE_OVERROUND
from priorline.readers.bets import BetParser
from priorline.readers.lines import parse_price
from priorline.readers.read import Source
from priorline.scores.table import ScoreTable
from priorline.store.settings import read_settings

Prices: TypeAlias = str | Sequence[float | str]

USUAL_PRICES = (-110, -110)
FARTHEST_LINE = 4.0  # from the league's average, in standard deviations


class TypedLines(NamedTuple):
    """One game's lines as the user gives them. The home side, or the over, comes first."""

    moneyline: Prices | None = None
    spread: float | None = None
    spread_prices: Prices | None = None
    total: float | None = None
    total_prices: Prices | None = None

    def offers(self, game: pl.DataFrame, table: ScoreTable, *, three_way: bool) -> pl.DataFrame:
        """They count as closing lines, which the model moves least."""
        self._check_lines(table)
        prices: dict[str, float] = {}
        if self.moneyline is not None:
            sides = ("home", "draw", "away") if three_way else ("home", "away")
            prices |= _prices("--moneyline", self.moneyline, {f"{side}_moneyline": side for side in sides})
        if self.spread is not None:
            columns = {"home_spread_price": "home", "away_spread_price": "away"}
            prices |= _prices("--spread-prices", self.spread_prices or USUAL_PRICES, columns)
        if self.total is not None:
            columns = {"over_price": "over", "under_price": "under"}
            prices |= _prices("--total-prices", self.total_prices or USUAL_PRICES, columns)
        lines = {"home_spread": self.spread, "total_line": self.total}
        row = game.select(
            *GAME_KEY, **{name: pl.lit(it, pl.Float64) for name, it in (lines | prices).items()}
        )
        offers = own_offers(row)
        for market, overround in with_book_chances(offers).select("market", "overround").rows():
            if not PLAUSIBLE_OVERROUND[0] <= overround <= PLAUSIBLE_OVERROUND[1]:
                raise PriorlineError(
                    f"The chances in the {market.partition('_')[0]}'s prices add up to {1 + overround:.0%}. "
                    "Look for a lost minus sign."
                )
        return offers

    def _check_lines(self, table: ScoreTable) -> None:
        for name, line, prices, usual, sd in (
            ("spread", self.spread, self.spread_prices, 0, table.margin_sd),
            ("total", self.total, self.total_prices, table.mean_total, table.total_sd),
        ):
            if line is None:
                if prices is not None:
                    raise PriorlineError(f"--{name}-prices go with a line. Give --{name} too.")
            elif not table.scored:
                raise PriorlineError(f"This model forecasts only winners. Give --moneyline, not --{name}.")
            elif line % 0.25 != 0 or abs(line - usual) > FARTHEST_LINE * sd or (usual and line <= 0):
                raise PriorlineError(
                    f"{line:g} is not a {name} of this league. Give the market's line, such as "
                    f"{round(usual or -sd / 4) + 0.5:g}."
                )
        is_handicap = table.is_low_scoring and abs(self.spread or 0) == 1.5
        if is_handicap and self.spread_prices is None:
            raise PriorlineError(
                "A handicap of 1.5 is seldom an even bet. Add its prices, as in --spread-prices +150,-170, "
                "or give --moneyline instead."
            )


def _prices(option: str, given: Prices, sides: dict[str, str]) -> dict[str, float]:
    texts = re.split(r"[,\s]+", given.strip()) if isinstance(given, str) else list(map(str, given))
    if len(texts) != len(sides):
        example = "+150,+240,+180" if len(sides) == 3 else "-115,-105"
        raise PriorlineError(f"Give {option} as {','.join(sides.values())}, such as {example}.")
    return dict(zip(sides, map(parse_price, texts), strict=True))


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
        found = Fixtures(coming, snapshot.league).of_legs(bets, snapshot.day)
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
            (home, away), lacking = self._names[game], self.pricer.lacks(game)
            options = ", and ".join("--" + name.replace(" or ", " or --") for name in lacking)
            warn(
                f"{away} at {home} has no {' and no '.join(lacking)} in the market. The model stands in, so "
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


def check_priceable(selection: Selection, scored: bool, *, sudden_death: bool) -> None:
    if not scored and not selection.market.startswith("moneyline"):
        raise PriorlineError(
            "This model forecasts only winners. Name a team alone, or use games with scores."
        )
    if selection.regulation and not (selection.market in ON_MARGIN or sudden_death):
        raise PriorlineError(
            'The score after regulation time is not forecast here. Leave out "in regulation".'
        )
