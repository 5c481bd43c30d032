"""Conversions between the ways of quoting a price.

A decimal price is what one unit staked returns in all when it wins. Each function takes a number, an array or
a Polars series or expression, and answers in kind. Missing prices stay missing.
"""

from typing import TypeVar

import polars as pl

from priorline.arrays import Floats

Numbers = TypeVar("Numbers", float, Floats, pl.Series, pl.Expr)

HOPELESS = 0.001  # no model or market is calibrated at smaller chances


def decimal_from_american(american: Numbers) -> Numbers:
    """+150 wins 150 for each 100 staked, and -150 wins 100 for each 150."""
    size = abs(american) / 100
    return 1 + (american > 0) * size + (american < 0) / size


def american_from_decimal(decimal: Numbers) -> Numbers:
    """Even money is +100."""
    profit = decimal - 1
    return (profit >= 1) * (100 * profit) - (profit < 1) * (100 / profit)


def decimal_from_fraction(numerator: Numbers, denominator: Numbers) -> Numbers:
    """5/2 wins 5 for each 2 staked."""
    return 1 + numerator / denominator


def decimal_from_contract(price: Numbers, fee_rate: Numbers | float = 0.0) -> Numbers:
    """A prediction-market contract pays 1, and costs `price` plus fee_rate * price * (1 - price)."""
    return 1 / (price + fee_rate * price * (1 - price))


def implied_chance(american: Numbers) -> Numbers:
    """The chance at which a bet at this price breaks even. It includes the book's margin."""
    return 1 / decimal_from_american(american)


def american_from_chance(chance: Numbers) -> Numbers:
    """The fair price of an outcome with this chance."""
    return american_from_decimal(1 / chance)


def fair_price(chance: pl.Expr) -> pl.Expr:
    """The American price at which this chance breaks even. A hopeless or certain side has none."""
    return pl.when(chance.is_between(HOPELESS, 1 - HOPELESS)).then(american_from_chance(chance))
