"""Prices and lines, however they are quoted, as American prices and the bookmaker's spread."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial

import polars as pl

from priorline.core.league import League
from priorline.core.names import fold
from priorline.core.schema import MARKETS
from priorline.errors import PriorlineError
from priorline.odds.prices import (
    american_from_decimal,
    decimal_from_contract,
    decimal_from_fraction,
    implied_chance,
)
from priorline.readers.limits import MAX_SCORE
from priorline.readers.tables import Table
from priorline.readers.values import number, numbers

PRICES = [[name for name in market if name.endswith(("moneyline", "price"))] for market in MARKETS]
LONGEST_PRICE = 10_000_000
LONGEST_SPREAD = 100  # in the four leagues, where such a number is a price in the wrong column
HEAVY_FAVOURITE = 1.2  # beside so short a decimal price, 101 is decimal too
BOOK_SUMS = (0.25, 1.5)  # of the chances in a market's prices; outside these, they were misread
_IMPOSSIBLE = (
    "That price is impossible: American prices are at least 100 from zero, and decimal ones above 1."
)
_EVEN = ("ev", "evs", "even", "evens", "pk", "pick", "pickem")
_NO_LINE = ("nl", "off", "otb")


def price(text: str, *, grouped: bool = False) -> float | None:
    """A number as it stands, a fraction as an American price, and cents as a share of 1."""
    if fold(text) in _NO_LINE:
        return None
    if fold(text) in _EVEN:
        return 100.0
    try:
        if fraction := re.fullmatch(r"([1-9]\d{0,5}) ?(?:/|-|to) ?([1-9]\d{0,5})", text):
            return round(
                american_from_decimal(decimal_from_fraction(float(fraction[1]), float(fraction[2]))), 9
            )
        return number(re.sub("[c¢]$", "%", text).removeprefix("$"), grouped=grouped)
    except ValueError:
        raise ValueError("Write a price as -110, 1.91, 10/11 or 52c.") from None


def parse_price(text: str) -> float:
    """One typed price as an American price. With no other beside it, +50, 50 and 0.9 are likely slips."""
    text = text.strip()
    try:
        value = price(text)
    except ValueError as error:
        raise PriorlineError(f"Cannot read the price {text!r}. {error}") from None
    american = _american(pl.DataFrame({"price": [value]}, {"price": pl.Float64})).item()
    if american is None or re.fullmatch(r"\+\d\d?|[2-9]\d|0?[.,]\d+", text):
        raise PriorlineError(f"{text}: {_IMPOSSIBLE} Write it as -110, 1.91, 10/11 or 52c.")
    return float(american)


def handicap(text: str) -> float | None:
    if fold(text) in _NO_LINE:
        return None
    return 0.0 if fold(text) in _EVEN else number(text.lstrip("oOuU"))  # a total may be written o44.5


def read_prices(table: Table, market: Sequence[str], *, strict: bool) -> list[pl.Series]:
    """The American prices of one market's outcomes. Its other prices show how a bare number is meant."""
    fields = [field for field in market if field in table]
    if not fields:
        return []
    # Among American prices 1,200 is a long shot, and among decimal ones a favourite.
    read = partial(price, grouped=any(table.text(field).str.starts_with("-").any() for field in fields))
    quoted = pl.DataFrame(numbers(table, field, read, strict=strict) for field in fields)
    plainly_american = quoted.select(
        pl.all_horizontal(pl.all().abs().is_between(100, LONGEST_PRICE))
    ).to_series()
    if plainly_american.all():
        return quoted.get_columns()
    prices = _american(quoted)
    for field in fields:
        table.complain(
            prices[field].is_null() & quoted[field].is_not_null(), [field], _IMPOSSIBLE, strict=strict
        )
    # 45 and 55 are possible decimal prices, but not of one game.
    chances = prices.select(implied_chance(pl.col(field)).alias(field) for field in fields)
    several = chances.select(pl.sum_horizontal(pl.all().is_not_null()) > 1).to_series()
    misread = (several & ~plainly_american & ~chances.sum_horizontal().is_between(*BOOK_SUMS)).fill_null(
        False
    )
    reason = "These prices are impossible together. Write them as -110, 1.91, 10/11 or 52c."
    table.complain(misread, fields, reason, strict=strict)
    return prices.select(pl.when(~misread).then(pl.all())).get_columns()


def listed_prices(table: Table, field: str, *, mixed: bool = False) -> Callable[[str, str | None], float]:
    """A reader of one price and its book, in a column of prices that have no other side beside them.

    Where a book has no signed price and some below 100, its prices are decimal, and 151 is not +151.
    If the column may be of `mixed` forms, as a bettor's own is, most must be below 100.
    """
    text = table.text(field).str.strip_chars()
    short_share = pl.col("text").str.contains(r"^[1-9]\d?([.,]\d+)?$").mean()
    is_decimal = (short_share > (0.5 if mixed else 0)) & ~pl.col("text").str.contains("^[+-]").any()
    books = (
        pl.DataFrame({"book": table.parse("book", fold, pl.String), "text": text})
        .group_by("book")
        .agg(is_decimal)
    )
    in_decimals = {book or "": decimal for book, decimal in books.iter_rows()}

    @cache
    def read(text: str, book: str | None) -> float:
        if (
            in_decimals.get(fold(book or ""))
            and re.fullmatch(r"\d{2,5}([.,]\d\d?)?", text)
            and number(text) > 1
        ):
            return american_from_decimal(number(text))
        return parse_price(text)

    return read


def _american(quoted: pl.DataFrame) -> pl.DataFrame:
    """Each number as an American price, or null if it is no price."""
    lowest, highest = pl.min_horizontal(pl.all()), pl.max_horizontal(pl.all())
    contracts = (lowest > 0) & (highest < 1)
    long_shots = lowest.is_between(1, HEAVY_FAVOURITE)
    alone = pl.sum_horizontal(pl.all().is_not_null()) == 1
    among_american = (lowest < 0) | (highest >= 100) & ~long_shots | alone & (lowest < 0).any()

    def convert(value: pl.Expr) -> pl.Expr:
        mistyped = among_american & (value == value.floor())
        decimal = (value > 1) & pl.when(value < 100).then(~mistyped).otherwise(long_shots)
        american = (
            pl.when(contracts)
            .then(american_from_decimal(decimal_from_contract(value)).round(9))
            .when(decimal)
            .then(american_from_decimal(value).round(9))
            .otherwise(value)
        )
        return pl.when(american.abs().is_between(100, LONGEST_PRICE)).then(american)

    return quoted.select(convert(pl.col(field)).alias(field) for field in quoted.columns)


def read_lines(table: Table, league: League) -> list[pl.Series]:
    """Those of the games table's lines that the file has. A bad one is named and emptied."""
    lines: dict[str, pl.Series] = {}
    longest = LONGEST_SPREAD if league.usual_scores else MAX_SCORE
    for when in ("", "_open"):
        for market in PRICES:
            prices = read_prices(table, [name + when for name in market], strict=False)
            lines |= {each.name: each for each in prices}
        if (total := f"total_line{when}") in table:
            lines[total] = _points(table, total, 0, MAX_SCORE)
        elif table.layout.total_line and f"over_price{when}" in lines:
            lines[total] = lines[f"over_price{when}"] * 0 + table.layout.total_line
        home, away, bare = (f"{side}spread{when}" for side in ("home_", "away_", ""))
        if home in table:
            lines[home] = _points(table, home, -longest, longest)
        if away in table:
            mirrored = 0 - _points(table, away, -longest, longest)
            spread = lines.get(home, mirrored).fill_null(mirrored)
            reason = "One side's spread must be minus the other's."
            table.complain(spread != mirrored, [home, away], reason, strict=False)
            lines[home] = spread.set(spread != mirrored, None)
        if bare in table and home not in lines:
            if "favorite" in table:
                lines[home] = _spread_of_favorite(table, _points(table, bare, -longest, longest), league)
            elif table.text(bare).str.contains(r"^[-+\d.,\s]*$").all():
                lines[bare] = _points(table, bare, -longest, longest)  # its sign is yet to be settled
    return [values.alias(field) for field, values in lines.items()]


def _points(table: Table, field: str, lowest: float, highest: float) -> pl.Series:
    values = numbers(table, field, handicap, strict=False)
    wrong = (values <= lowest) | (values >= highest)
    table.complain(wrong, [field], "That line is impossible.", strict=False)
    return values.set(wrong, None) if wrong.any() else values


def _spread_of_favorite(table: Table, spread: pl.Series, league: League) -> pl.Series:
    home, away, favorite = (
        table.parse(field, lambda text: league.team_code(text) or fold(text), pl.String)
        for field in ("home", "away", "favorite")
    )
    at_home, visiting = (
        (favorite.eq_missing(team) | favorite.is_in([side, side[0]]).fill_null(False)).cast(pl.Int8)
        for side, team in (("home", home), ("away", away))
    )
    wrong = (visiting == at_home) & (spread != 0)
    table.complain(wrong, ["favorite"], "The favourite is neither of the teams.", strict=False)
    return (spread.abs() * (visiting - at_home) + 0).set(wrong, None)
