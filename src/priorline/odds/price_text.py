"""A price as people read it."""

import math
from typing import Literal, TypeAlias

from priorline.odds.prices import decimal_from_american

PriceFormat: TypeAlias = Literal["american", "decimal"]


def price_text(american: float, form: PriceFormat, *, round_up: bool = False) -> str:
    """`round_up` suits a limit, which must not be shown as worse than it is."""
    whole = math.ceil if round_up else round
    if form == "decimal":
        return f"{whole(100 * decimal_from_american(american)) / 100:.2f}"
    return f"{whole(american):+}"
