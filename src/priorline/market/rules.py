"""A bettor's own limits."""

import math
from dataclasses import dataclass

from priorline.errors import PriorlineError


@dataclass(frozen=True, kw_only=True)
class Rules:
    bankroll: float = 1.0
    """What you have set aside for betting. With 1, stakes are shares of it."""
    kelly: float = 0.25
    """The share of the full Kelly stake to bet."""
    bet_cap: float = 0.02
    """The most on one bet, as a share of the bankroll."""
    day_cap: float = 0.1
    """The most on one day's games, as a share of the bankroll."""
    min_ev: float = 0.01
    """The least expected profit on each unit staked that is worth a bet."""

    def __post_init__(self) -> None:
        if not 0 < self.bankroll < math.inf:
            raise PriorlineError(f"The bankroll is {self.bankroll:g}. Give an amount above zero.")
        for name in ("kelly", "bet_cap", "day_cap"):
            if not 0 < (share := getattr(self, name)) <= 1:
                raise PriorlineError(f"{name} is {share:g}. Give a share above 0 and at most 1: 0.02 is 2%.")
        if not 0 <= self.min_ev < 1:
            raise PriorlineError(f"min_ev is {self.min_ev:g}. Give a share from 0 to below 1: 0.02 is 2%.")
