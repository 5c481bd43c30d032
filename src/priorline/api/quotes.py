"""Where prices come from: the store, a file of odds, or the games' own lines."""

import datetime
from dataclasses import replace

import polars as pl

from priorline.api.base import ModelBase
from priorline.api.inputs import stored_league
from priorline.core.league import get_league
from priorline.core.schema import GAME_KEY
from priorline.errors import warn
from priorline.market.book_offers import offers_in
from priorline.market.books import with_charges
from priorline.market.current_offers import (
    CLOCK_ERROR,
    MAX_AGE,
    age_limit,
    file_offers,
    offers_as_of,
    offers_now,
    places_of,
)
from priorline.market.freshness import has_started
from priorline.market.history import own_offers
from priorline.market.own_model import OWN, OwnModel
from priorline.market.slate import Slate
from priorline.market.weights import Weights, logged_weights, remark_on_weights
from priorline.readers.paths import paths_of
from priorline.readers.read import Source
from priorline.store.forecast_log import read_log
from priorline.store.settings import Settings, read_settings


def slate_of(
    model: ModelBase, forecasts: pl.DataFrame, offers: pl.DataFrame, own: OwnModel | None = None
) -> Slate:
    """A stored league's early weights also draw on the user's own logged forecasts."""
    snapshot, name = model.snapshot, model.options.get("model", "strength")
    weights = Weights.for_games(forecasts, own or model.forecaster, OWN if own else name)
    if own:
        weights = replace(weights, to_date=True)
        remark_on_weights(weights)
    elif code := live_league(model):
        log = read_log().filter(league=code, model=name, inputs=snapshot.inputs)
        weights = replace(weights, logged=logged_weights(log, snapshot))
    return Slate.of(forecasts, weights.forecaster, weights.model, offers, weights)


def stored_slate(model: ModelBase, forecasts: pl.DataFrame) -> Slate | None:
    """The games as `bets` blends them, if the store has fresh prices on any. The others keep their own lines.

    Nothing is fetched, so no credits are spent.
    """
    if not (code := live_league(model)):
        return None
    now = datetime.datetime.now(datetime.UTC)
    coming = forecasts.remove(has_started(model.snapshot.day, now))
    quotes = stored_quotes(code, offline=True).filter(
        pl.col("seen_at").is_between(now - age_limit(MAX_AGE), now)
    )
    quotes = quotes.join(coming, on=GAME_KEY, how="semi", maintain_order="left")
    if quotes.is_empty():
        return None
    offers = still_standing(model, with_charges(offers_in(quotes), read_settings()), code, MAX_AGE)
    others = own_offers(forecasts.join(offers, on=GAME_KEY, how="anti"))
    return slate_of(model, forecasts, pl.concat([offers, others], how="diagonal"))


def standing_offers(
    model: ModelBase, games: pl.DataFrame | None, odds: Source | None, max_age: float, settings: Settings
) -> pl.DataFrame:
    """The prices that can be taken on these games, or with None on any."""
    snapshot = model.snapshot
    if odds is not None:
        offers = file_offers(snapshot.games, odds, model._aliases)
    elif code := live_league(model):
        offers = offers_in(stored_quotes(code, offline=model.options.get("offline", False)))
    else:
        offers = offers_in(snapshot.with_later_prices(snapshot.games if games is None else games))
    if games is not None:
        offers = offers.join(games, on=GAME_KEY, how="semi", maintain_order="left")
    return still_standing(
        model, with_charges(offers, settings), model.source if odds is None else odds, max_age
    )


def still_standing(model: ModelBase, offers: pl.DataFrame, source: Source, max_age: float) -> pl.DataFrame:
    if model.options.get("as_of") is not None:
        return offers_as_of(offers, model.snapshot, age_limit(max_age))
    now = datetime.datetime.now(datetime.UTC)
    offers = offers.with_columns(pl.col("seen_at").fill_null(_saved_at(source, now)))
    return offers_now(offers, model.snapshot, now, age_limit(max_age))


def current_prices(model: ModelBase, prices: pl.DataFrame, source: Source, max_age: float) -> pl.DataFrame:
    """Of prices that are on no game, those that are fresh, with their `age`."""
    if model.options.get("as_of") is not None:
        known = pl.col("seen_at").dt.date() <= model.snapshot.day
        current = prices.filter(known.fill_null(True)).with_columns(age=pl.lit(None, pl.Duration))
    else:
        now = datetime.datetime.now(datetime.UTC)
        current = prices.with_columns(age=now - pl.col("seen_at").fill_null(_saved_at(source, now)))
        current = current.filter(pl.col("age").is_between(-CLOCK_ERROR, age_limit(max_age)))
    if (left_out := prices.join(current, on="place", how="anti")).height:
        warn(
            f"Futures' prices that are not current are left out{places_of(left_out)}. "
            "Get current ones, or raise --max-age."
        )
    return current


def live_league(model: ModelBase) -> str | None:
    """The league's code, if the model is of a stored league at the present moment."""
    return stored_league(model.source) if model.options.get("as_of") is None else None


def stored_quotes(league: str, *, offline: bool) -> pl.DataFrame:
    from priorline.sources.current import current_quotes

    quotes = current_quotes(get_league(league), offline=offline, regions=read_settings().regions)
    # nflverse's line can lag, and nobody can bet at it. Beside real books it would only show false value.
    is_real = pl.col("book") != "nflverse"
    real_seen_at = pl.col("seen_at").filter(is_real).max().over(GAME_KEY)
    return quotes.filter(is_real | (pl.col("seen_at") - real_seen_at > pl.duration(hours=1)).fill_null(True))


def _saved_at(source: Source, now: datetime.datetime) -> datetime.datetime:
    """A price with no time of its own is no newer than the file that holds it."""
    times = [path.stat().st_mtime for path in paths_of(source) if path.is_file()]
    return min(datetime.datetime.fromtimestamp(max(times), datetime.UTC), now) if times else now
