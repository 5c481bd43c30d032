"""Prices in tables, in the form that the settings ask for."""

import math

from priorline.cli.output import Column
from priorline.odds.prices import decimal_from_american
from priorline.store.settings import read_settings


def price_column(name: str, heading: str, *, round_up: bool = False) -> Column:
    """A column of American prices. `round_up` suits a limit, which must not be shown as worse than it is."""
    whole = math.ceil if round_up else round
    if read_settings().prices == "decimal":
        return Column(name, heading, lambda price: f"{whole(100 * decimal_from_american(price)) / 100:.2f}")
    return Column(name, heading, lambda price: f"{whole(price):+}")
