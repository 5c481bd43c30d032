"""A typed price, and what it pays after fees."""

from priorline.errors import PriorlineError
from priorline.odds.fees import after_fees
from priorline.store.settings import MOST_COMMISSION, Settings


def net_price(
    listed: float, book: str | None, fee: float | None, commission: float | None, settings: Settings
) -> float:
    """The American price after fees. A rate that is not given is the book's, by the settings."""
    fee = settings.fee_at(book or "") if fee is None else fee
    commission = settings.commission_at(book or "") if commission is None else commission
    for name, rate in (("fee", fee), ("commission", commission)):
        if not 0 <= rate <= MOST_COMMISSION:
            raise PriorlineError(
                f"The {name} is {rate:g}. Give a share from 0 to {MOST_COMMISSION}: 7% is written 0.07."
            )
    return round(after_fees(listed, fee, commission), 9) if fee or commission else listed
