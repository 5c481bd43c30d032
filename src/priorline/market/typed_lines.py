"""One game's lines as the user types them."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import polars as pl

from priorline.core.schema import GAME_KEY
from priorline.errors import PriorlineError
from priorline.market.book_offers import with_book_chances
from priorline.market.history import own_offers
from priorline.market.typos import PLAUSIBLE_OVERROUND
from priorline.readers.lines import parse_price
from priorline.scores.table import ScoreTable

TypedPrices: TypeAlias = str | Sequence[float | str]


USUAL_PRICES = (-110, -110)


FARTHEST_LINE = 4.0  # from the league's average, in standard deviations


class TypedLines(NamedTuple):
    """One game's lines as the user gives them. The home side, or the over, comes first."""

    moneyline: TypedPrices | None = None
    spread: float | None = None
    spread_prices: TypedPrices | None = None
    total: float | None = None
    total_prices: TypedPrices | None = None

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


def _prices(option: str, given: TypedPrices, sides: dict[str, str]) -> dict[str, float]:
    texts = re.split(r"[,\s]+", given.strip()) if isinstance(given, str) else list(map(str, given))
    if len(texts) != len(sides):
        example = "+150,+240,+180" if len(sides) == 3 else "-115,-105"
        raise PriorlineError(f"Give {option} as {','.join(sides.values())}, such as {example}.")
    return dict(zip(sides, map(parse_price, texts), strict=True))
