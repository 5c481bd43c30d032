"""Which of the books' prices can still be taken, and are fit to judge."""

import datetime

import polars as pl

from priorline.core.schema import GAME_KEY, LINES
from priorline.core.snapshot import Snapshot
from priorline.errors import warn
from priorline.market.freshness import has_started
from priorline.market.offers import MARKETS, MarketName, is_priced
from priorline.odds.prices import implied_chance

LONGEST_DAY = datetime.timedelta(hours=32)  # from midnight in Greenwich to the next in California


def standing_quotes(
    quotes: pl.DataFrame, snapshot: Snapshot, now: datetime.datetime, max_age: datetime.timedelta
) -> pl.DataFrame:
    """Each book's latest quote that can still be taken, as a row of the games table.

    A quote with no `seen_at` counts as current. One seen on a later day is not yet known.
    """
    seen_at = pl.col("seen_at")
    known = quotes.with_columns(seen_at.fill_null(now)).filter(seen_at < now + LONGEST_DAY)
    quoted = known.join(snapshot.games.drop(LINES), on=GAME_KEY, maintain_order="left")
    started = has_started(snapshot.day, now) | (seen_at > pl.col("start_time")).fill_null(False)
    coming = quoted.filter(~started)
    if late := _games_lost(quoted, coming):
        warn(f"No bets on {late} that had already started.")
    # On an earlier day, `now` is only its start, and the newest quote tells the time.
    age = seen_at.max().over(GAME_KEY).clip(lower_bound=now) - seen_at
    fresh = coming.filter(seen_at == seen_at.max().over(*GAME_KEY, "book"), age <= max_age)
    if old := _games_lost(coming, fresh):
        warn(
            f"No bets on {old} with stale prices, over {max_age.total_seconds() / 3600:g} hours old. "
            "Get current ones, or raise --max-age."
        )
    if fresh.filter(pl.any_horizontal(pl.col("home_spread", "total_line") % 0.5 != 0)).height:
        warn("Lines that are not whole or half numbers, such as -0.25, are left out.")
    return _one_for_each_book(fresh)


def warn_of_unjudged(quoted: pl.DataFrame, offers: pl.DataFrame) -> None:
    """Name the markets that have prices but no forecast to set beside them."""
    for name in MARKETS:
        if name not in offers["market"] and quoted.filter(is_priced(name)).height:
            warn(
                "Three-way prices are left out: they are on regulation time, which is not forecast."
                if name == "moneyline_3way"
                else f"Prices on the {name} are left out: they need the strength model, and real scores."
            )


def _one_for_each_book(quotes: pl.DataFrame) -> pl.DataFrame:
    """A book has one say in each market: its most evenly priced line, and of equals the last row.

    Alternate lines lie in the tails, where the model's distribution of scores has not been tested.
    """
    quotes, conflicting = quotes.reverse(), False
    for name, (line, high, low, *_) in MARKETS.items():
        priced = is_priced(name).fill_null(False)
        own = (*GAME_KEY, "book", priced)
        terms = pl.struct(*filter(None, (line, high, low)))
        conflicting |= quotes.select((priced & (terms.n_unique().over(own) > 1)).any()).item()
        extra = priced & (_unevenness(name).rank("ordinal").over(own) > 1)
        quotes = quotes.with_columns(pl.when(~extra).then(pl.col(high, low)))
    if conflicting:
        warn(
            "Some games have several prices from one book. Only its main line and its last row are used. "
            "Tell the rows apart with the columns book and seen_at."
        )
    return quotes.reverse()


def _unevenness(name: MarketName) -> pl.Expr:
    line, high, low, *_ = MARKETS[name]
    gap = (implied_chance(pl.col(high)) - implied_chance(pl.col(low))).abs()
    return (gap * bool(line)).fill_null(1)


def _games_lost(before: pl.DataFrame, after: pl.DataFrame) -> str:
    count = before.n_unique(GAME_KEY) - after.n_unique(GAME_KEY)
    return f"{count} game{'s' * (count > 1)}" if count else ""
