"""What exchanges and prediction markets charge."""

from priorline.odds.prices import Numbers, american_from_decimal, decimal_from_contract, implied_chance

MAX_RATE = 0.5  # of a fee or a commission; a higher one is a percentage without its sign


def after_fees(american: Numbers, fee: Numbers | float = 0.0, commission: Numbers | float = 0.0) -> Numbers:
    """What a price pays after a contract's fee, and an exchange's commission on the winnings."""
    profit = decimal_from_contract(implied_chance(american), fee) - 1
    return american_from_decimal(1 + profit * (1 - commission))
