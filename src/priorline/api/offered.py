"""What is on offer to a bettor: from the store, from files of odds, and from lists of bets in words."""

from dataclasses import dataclass
from typing import Self

import polars as pl

from priorline.api.base import ModelBase
from priorline.api.bet_lists import ListedBets
from priorline.api.fixtures import coming
from priorline.api.quotes import standing_offers, still_standing
from priorline.core.names import one_spelling
from priorline.core.schema import GAME_KEY
from priorline.errors import warn
from priorline.market.book_offers import QUOTED_MARKETS, THREE_WAY
from priorline.market.books import open_books, with_charges
from priorline.market.current_offers import file_offers
from priorline.readers.bets.lists import by_kind
from priorline.readers.read import Source
from priorline.store.settings import Settings


@dataclass(frozen=True)
class Offered:
    games: pl.DataFrame
    singles: pl.DataFrame
    can_bet: pl.Expr  # on the singles; the others only inform the fair price
    parlays: pl.DataFrame
    listed: ListedBets | None = None

    @classmethod
    def of(
        cls, model: ModelBase, odds: Source | None, days: int | None, max_age: float, settings: Settings
    ) -> Self:
        snapshot = model.snapshot
        games = coming(snapshot, snapshot.day, days) if odds is None or days is not None else None
        tables, lists = ([], []) if odds is None else by_kind(odds)
        if not lists:
            offers = standing_offers(model, games, odds, max_age, settings)
            games = _among(snapshot.games, offers) if games is None else games
            return cls(games, offers, open_books(offers, settings), offers.clear())

        listed = ListedBets.of(model, lists)
        offers = pl.concat(
            [*([file_offers(snapshot.games, tables, model._aliases)] if tables else []), listed.offers]
        )
        offers = with_charges(one_spelling(offers), settings)
        legs = pl.DataFrame(
            [(ticket, *key) for ticket, parlay in listed.parlays.items() for key, _ in parlay.legs],
            {name: offers.schema[name] for name in ("market", *GAME_KEY)},
            orient="row",
        )
        if games is not None:
            later = legs.join(games, on=GAME_KEY, how="anti")
            offers = _among(offers, games).join(later, on="market", how="anti", maintain_order="left")
        offers = still_standing(model, offers, [*tables, *lists], max_age)
        if games is None:
            games = _among(snapshot.games, pl.concat([offers.select(GAME_KEY), legs.select(GAME_KEY)]))
        is_parlay, can_bet = pl.col("market").is_in(list(listed.parlays)), open_books(offers, settings)
        singles = offers.remove(is_parlay)
        if not tables and games.height:
            singles = pl.concat([singles, _usual_lines(model, games, singles, max_age, settings)])
        from_file = pl.col("place").is_not_null()
        return cls(games, singles, can_bet & from_file, offers.filter(is_parlay, can_bet), listed)


def _usual_lines(
    model: ModelBase, games: pl.DataFrame, listed: pl.DataFrame, max_age: float, settings: Settings
) -> pl.DataFrame:
    """The stored or the games' own prices, on each margin or total that the list does not price both ways."""
    main = (pl.col("market").is_in(QUOTED_MARKETS) | THREE_WAY) & ~pl.col("regulation")
    both_ways = listed.filter(main).drop_nulls(["high_price", "low_price"])
    on: list[str | pl.Expr] = [*GAME_KEY, pl.col("market") == "total"]
    usual = standing_offers(model, games, None, max_age, settings).join(both_ways, on=on, how="anti")
    if usual.height and model.snapshot.with_later_prices(games)["closing_prices"].any():
        warn(f"The fair prices rest on the lines at which the games closed, after {model.snapshot.day}.")
    return usual


def _among(rows: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    return rows.join(games, on=GAME_KEY, how="semi", maintain_order="left")
