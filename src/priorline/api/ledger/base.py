"""What every part of the ledger has at hand, and its checks of what the bettor types."""

import math
from dataclasses import dataclass
from typing import Any

from priorline.errors import PriorlineError
from priorline.readers.lines import parse_price
from priorline.store.settings import read_settings


@dataclass(frozen=True)
class LedgerBase:
    offline: bool = False


def priced(
    price: float | str, book: str | None, fee: float | None, commission: float | None
) -> dict[str, Any]:
    quoted = parse_price(str(price))
    net = read_settings().net_price(quoted, book, fee, commission)
    return {"price": net, "listed_price": None if net == quoted else quoted}


def checked_amount(name: str, value: float, *, may_be_zero: bool = False) -> float:
    if not (0 < value < math.inf or (may_be_zero and value == 0)):
        raise PriorlineError(f"The {name} is {value:g}. Give an amount above zero.")
    return float(value)


def check_text(**texts: str | None) -> None:
    for name, text in texts.items():
        try:
            (text or "").encode()
        except UnicodeEncodeError:
            raise PriorlineError(f"The {name} has a byte that is not UTF-8 text. Type it again.") from None
