"""The user's settings, in a plain TOML file in the home folder."""

import dataclasses
import math
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

from priorline.core.league import MAJOR_LEAGUES, get_league
from priorline.core.names import book_key
from priorline.core.writing import write_whole
from priorline.errors import PriorlineError
from priorline.odds.fees import MAX_RATE, after_fees
from priorline.odds.price_text import PriceFormat, price_text
from priorline.store.database import FOLDER_REMEDY, StoreError, home

REGIONS = ("us", "us2", "us_ex", "uk", "eu", "fr", "se", "au")  # of The Odds API
# Exchanges' standard rates. A user's own rate replaces a commission.
USUAL_COMMISSIONS = {"betfair": 0.05, "matchbook": 0.02, "smarkets": 0.02}
USUAL_FEES = {"kalshi": 0.07}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What a bettor sets once. A staking limit that is None has its usual value."""

    bankroll: float | None = None
    kelly: float | None = None
    bet_cap: float | None = None
    day_cap: float | None = None
    min_ev: float | None = None
    books: Sequence[str] = ()
    """Where you can bet. With none named, anywhere."""
    commissions: Mapping[str, float] = field(default_factory=dict)
    """By book, the share of net winnings that it keeps."""
    regions: Sequence[str] = ("us",)
    prices: PriceFormat = "american"
    leagues: Sequence[str] = ()
    """Leagues to follow beside the NFL, NBA, NHL and MLB."""

    def __post_init__(self) -> None:
        for name in ("bankroll", "kelly", "bet_cap", "day_cap", "min_ev"):
            if (value := getattr(self, name)) is not None and not _is_number(value):
                raise PriorlineError(f"{name} is {value!r}. Give a number.")
        for name in ("books", "regions", "leagues"):
            value = getattr(self, name)
            if not isinstance(value, list | tuple) or not all(isinstance(each, str) for each in value):
                raise PriorlineError(f'{name} is {value!r}. Give a list of names, such as ["one", "two"].')
        if not isinstance(self.commissions, Mapping):
            raise PriorlineError("Give commissions by book, such as {betfair = 0.02}.")
        for book, share in self.commissions.items():
            if not (_is_number(share) and 0 <= share <= MAX_RATE):
                raise PriorlineError(f"The commission at {book} is {share!r}. Give a share: 0.02 is 2%.")
        if not self.regions or set(self.regions) - set(REGIONS):
            raise PriorlineError(f"regions is {list(self.regions)}. Choose from {', '.join(REGIONS)}.")
        if self.prices not in get_args(PriceFormat):
            raise PriorlineError(f"prices is {self.prices!r}. Use 'american' or 'decimal'.")
        for code in self.leagues:
            get_league(code)

    @property
    def path(self) -> Path:
        """The file in which settings are kept."""
        return settings_path()

    @property
    def followed_leagues(self) -> list[str]:
        """Those that `today` and `sync` cover when none is named."""
        return list(dict.fromkeys([*MAJOR_LEAGUES, *map(str.lower, self.leagues)]))

    def price_text(self, american: float, *, round_up: bool = False) -> str:
        """An American price in the chosen form. `round_up` suits a limit."""
        return price_text(american, self.prices, round_up=round_up)

    def can_bet_at(self, book: str) -> bool:
        return not self.books or any(_is_called(book, name) for name in self.books)

    def commission_at(self, book: str) -> float:
        return _rate_at(book, [*self.commissions.items(), *USUAL_COMMISSIONS.items()])

    def fee_at(self, book: str) -> float:
        return _rate_at(book, USUAL_FEES.items())

    def net_price(
        self, listed: float, book: str | None, fee: float | None = None, commission: float | None = None
    ) -> float:
        """The American price after fees. A rate that is not given is the book's."""
        fee = self.fee_at(book or "") if fee is None else fee
        commission = self.commission_at(book or "") if commission is None else commission
        for name, rate in (("fee", fee), ("commission", commission)):
            if not 0 <= rate <= MAX_RATE:
                raise PriorlineError(
                    f"The {name} is {rate:g}. Give a share from 0 to {MAX_RATE}: 7% is written 0.07."
                )
        return round(after_fees(listed, fee, commission), 9) if fee or commission else listed


def settings_path() -> Path:
    return home() / "settings.toml"


def read_settings() -> Settings:
    path = settings_path()
    try:
        return _checked(tomllib.loads(path.read_text("utf-8-sig")) if path.is_file() else {})
    except (OSError, ValueError, PriorlineError) as error:
        raise PriorlineError(f"Cannot use the settings in {path}: {error}") from None


def write_settings(changes: Mapping[str, Any]) -> None:
    """Set these names, and remove those that are None. The rest of the file stays, comments included."""
    import tomlkit

    path = settings_path()
    try:
        document = tomlkit.parse(path.read_text("utf-8-sig") if path.is_file() else "")
        for name, value in changes.items():
            if value is None:
                document.pop(name, None)
            else:
                document[name] = value
        _checked(document.unwrap())
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, tomlkit.dumps(document))
    except ValueError as error:
        raise PriorlineError(f"Cannot change the settings in {path}: {error}") from None
    except OSError as error:
        raise StoreError(f"Cannot write {path}: {error.strerror}. {FOLDER_REMEDY}") from None


def check_names(names: Sequence[str]) -> None:
    known = [each.name for each in dataclasses.fields(Settings)]
    for name in names:
        if name not in known:
            nearest = get_close_matches(name, known, n=1)
            remedy = f"Did you mean {nearest[0]!r}?" if nearest else f"The settings are {', '.join(known)}."
            raise PriorlineError(f"There is no setting {name!r}. {remedy}")


def _checked(values: dict[str, Any]) -> Settings:
    check_names(list(values))
    return Settings(**values)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _is_called(book: str, name: str) -> bool:
    """A name covers the book's regional sites, as unibet does unibet_eu."""
    return book_key(book) in {book_key(name) + region for region in ("", *REGIONS)}


def _rate_at(book: str, rates: Iterable[tuple[str, float]]) -> float:
    return next((rate for name, rate in rates if _is_called(book, name)), 0.0)
