"""The `settings` command."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

import polars as pl
from cyclopts import Parameter

import priorline
from priorline.cli.options import Format
from priorline.cli.output import Column, show
from priorline.errors import PriorlineError


@dataclass(frozen=True, kw_only=True)
class Limits:
    bankroll: float | None = None
    """What you have set aside for betting. Without it, stakes are shares."""
    kelly: float | None = None
    """The share of the full Kelly stake to bet; usually 0.25."""
    bet_cap: float | None = None
    """The most on one bet, as a share of the bankroll; usually 0.02."""
    day_cap: float | None = None
    """The most on one day's games, as a share of the bankroll; usually 0.1."""
    min_ev: float | None = None
    """The least expected profit on each unit staked that is worth a bet; usually 0.01."""
    books: str | None = None
    """The books where you can bet, as in fanduel,kalshi. The others still inform the fair price."""
    commissions: str | None = None
    """The share of net winnings that a book keeps, as in betfair=2%."""

    def keywords(self) -> dict[str, Any]:
        return asdict(self) | {"books": names_in(self.books), "commissions": commissions_in(self.commissions)}

    def in_money(self) -> bool:
        return (self.bankroll or priorline.settings().bankroll or 1) != 1


LimitOptions = Annotated[Limits, Parameter(name="*", group="Staking (by default, from `priorline settings`)")]
SAVED_LIMITS = Limits()


def settings(
    *,
    limits: Annotated[Limits, Parameter(name="*")] = SAVED_LIMITS,
    regions: str | None = None,
    prices: Literal["american", "decimal"] | None = None,
    leagues: str | None = None,
    reset: str | None = None,
    format: Format = "table",
) -> None:
    """Show your saved settings, or change them.

    Parameters
    ----------
    regions
        The Odds API's regions to fetch, as in us,eu. Each one costs credits.
    prices
        How tables show prices.
    leagues
        Leagues for `today` and `sync` to cover beside the four, as in epl,wnba.
    reset
        Settings to return to their defaults, as in books,bankroll.
    """
    saved = priorline.settings(
        **limits.keywords(),
        regions=names_in(regions and regions.lower()),
        prices=prices,
        leagues=names_in(leagues),
        reset=names_in(reset and reset.replace("-", "_")) or (),
    )
    staking = {name: (getattr(saved, name), usual) for name, usual in asdict(priorline.Rules()).items()}
    values = {name: f"{usual if own is None else own:.12g}" for name, (own, usual) in staking.items()} | {
        "books": ", ".join(saved.books) or "any",
        "commissions": ", ".join(f"{book} {100 * share:g}%" for book, share in saved.commissions.items()),
        "regions": ", ".join(saved.regions),
        "prices": saved.prices,
        "leagues": ", ".join(saved.followed_leagues),
    }
    show(
        pl.DataFrame({"setting": list(values), "value": list(values.values())}),
        format,
        [Column("setting", "Setting"), Column("value", "Value")],
        notes=[f"Changes are saved in {saved.path}, which you can also edit."],
    )


def names_in(text: str | None) -> list[str] | None:
    return None if text is None else [name.strip() for name in text.split(",") if name.strip()]


def commissions_in(text: str | None) -> dict[str, float] | None:
    if text is None:
        return None
    pairs = [pair.partition("=") for pair in names_in(text) or ()]
    try:
        return {
            book.strip(): float(share.removesuffix("%")) / (100 if share.endswith("%") else 1)
            for book, _, share in pairs
        }
    except ValueError:
        raise PriorlineError(f"Cannot read the commissions {text!r}. Write them as betfair=2%.") from None
