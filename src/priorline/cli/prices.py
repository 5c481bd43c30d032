"""Prices in tables, in the form that the settings ask for."""

import priorline
from priorline.cli.output import Column
from priorline.market.wording import price_text


def price_column(name: str, heading: str, *, round_up: bool = False) -> Column:
    """A column of American prices. `round_up` suits a limit, which must not be shown as worse than it is."""
    form = priorline.settings().prices
    return Column(name, heading, lambda price: price_text(price, form, round_up=round_up))
