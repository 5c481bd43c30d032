"""Prices in tables, in the form that the settings ask for."""

import priorline
from priorline.cli.output import Column


def price_column(name: str, heading: str, *, round_up: bool = False) -> Column:
    """A column of American prices. `round_up` suits a limit, which must not be shown as worse than it is."""
    settings = priorline.settings()
    return Column(name, heading, lambda price: settings.price_text(price, round_up=round_up))
