"""The `settings` command."""

from dataclasses import asdict
from typing import Literal

import polars as pl

import priorline
from priorline.cli.options import Format
from priorline.cli.output import Column, show
from priorline.errors import PriorlineError


def settings(
    *,
    bankroll: float | None = None,
    books: str | None = None,
    commissions: str | None = None,
    regions: str | None = None,
    prices: Literal["american", "decimal"] | None = None,
    leagues: str | None = None,
    kelly: float | None = None,
    bet_cap: float | None = None,
    day_cap: float | None = None,
    min_ev: float | None = None,
    reset: str | None = None,
    format: Format = "table",
) -> None:
    """Show your saved settings, or change them.

    Parameters
    ----------
    bankroll
        What you have set aside for betting.
    books
        The books where you can bet, as in fanduel,kalshi. The others still inform the fair price.
    commissions
        The share of net winnings that a book keeps, as in betfair=2%,smarkets=0.
    regions
        The Odds API's regions to fetch, as in us,eu. Each one costs credits.
    prices
        How tables show prices.
    leagues
        Leagues for `today` and `sync` to cover beside the four, as in epl,wnba.
    kelly
        The share of the full Kelly stake to bet.
    bet_cap
        The most on one bet, as a share of the bankroll.
    day_cap
        The most on one day's games, as a share of the bankroll.
    min_ev
        The least expected profit on each unit staked that is worth a bet.
    reset
        Settings to return to their defaults, as in books,bankroll.
    """
    saved = priorline.settings(
        bankroll=bankroll,
        kelly=kelly,
        bet_cap=bet_cap,
        day_cap=day_cap,
        min_ev=min_ev,
        books=names_in(books),
        commissions=commissions_in(commissions),
        regions=names_in(regions and regions.lower()),
        prices=prices,
        leagues=names_in(leagues),
        reset=names_in(reset and reset.replace("-", "_")) or (),
    )
    limits = {name: (getattr(saved, name), usual) for name, usual in asdict(priorline.Rules()).items()}
    values = {name: f"{usual if own is None else own:.12g}" for name, (own, usual) in limits.items()} | {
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
