"""The settings that a bettor saves once."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from priorline.market.rules import Rules
from priorline.odds.price_text import PriceFormat
from priorline.store.settings import Settings, check_names, read_settings, write_settings


def settings(
    *,
    bankroll: float | None = None,
    kelly: float | None = None,
    bet_cap: float | None = None,
    day_cap: float | None = None,
    min_ev: float | None = None,
    books: Sequence[str] | None = None,
    commissions: Mapping[str, float] | None = None,
    regions: Sequence[str] | None = None,
    prices: PriceFormat | None = None,
    leagues: Sequence[str] | None = None,
    reset: Sequence[str] = (),
) -> Settings:
    """Save the settings that are given, return those named in `reset` to their defaults, and give them all.

    `books` are where you can bet: the others still inform the fair price. `commissions` are added to those
    already saved. `regions` are The Odds API's. `leagues` join the four that `today` and `sync` cover.

    >>> priorline.settings(bankroll=1000, books=["fanduel", "betfair"], commissions={"betfair": 0.02})
    """
    check_names(reset)
    limits = _given(bankroll=bankroll, kelly=kelly, bet_cap=bet_cap, day_cap=day_cap, min_ev=min_ev)
    Rules(**limits)
    if commissions is not None and "commissions" not in reset:
        commissions = {**read_settings().commissions, **commissions}
    others = {"books": books, "commissions": commissions, "regions": regions, "prices": prices}
    given = {name: value for name, value in (others | {"leagues": leagues}).items() if value is not None}
    if changes := dict.fromkeys(reset) | limits | given:
        write_settings(changes)
    return read_settings()


def staking_rules(**limits: float | None) -> Rules:
    """These limits. One that is None comes from the settings, or else has its usual value."""
    saved = read_settings()
    return Rules(**_given(**{name: getattr(saved, name) for name in asdict(Rules())}) | _given(**limits))


def _given(**limits: float | None) -> dict[str, float]:
    return {name: value for name, value in limits.items() if value is not None}
