"""Judging the prices of one league or several, and staking them under one cap."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import polars as pl

from priorline.api.base import ModelBase
from priorline.api.fixtures import coming
from priorline.api.forecast_log import freeze
from priorline.api.quotes import live_league, open_books, slate_of, standing_offers
from priorline.api.settings import staking_rules
from priorline.core.schema import GAME_KEY
from priorline.errors import warn
from priorline.market.book_offers import HAS_PRICE
from priorline.market.decide import NONE_PLACED, PLACED, decide, other_priors, with_circumstances
from priorline.market.fair import with_fair_odds
from priorline.market.rules import Rules
from priorline.market.slate import Slate
from priorline.market.staking import staked
from priorline.market.value import valued_sides
from priorline.market.wording import with_verdicts_explained, with_words
from priorline.readers.read import Source
from priorline.store.ledger import read_bets
from priorline.store.settings import Settings, read_settings

BET_COLUMNS = (
    *("league", *GAME_KEY, "market", "side", "line", "price", "book", "books"),
    *("p_model", "p_market", "p", "p_push", "weight", "ev", "ev_worst_prior", "p_positive"),
    *("model_price", "fair_price", "worst_price", "share", "stake", "verdict"),
    *("bet", "second", "regulation", "listed_price", "start_time", "age_minutes", "reason", "other_prices"),
)


@dataclass(frozen=True)
class Bettor:
    """The limits and books that apply to one call, and the bets that are already placed."""

    rules: Rules
    settings: Settings
    placed: pl.DataFrame

    @classmethod
    def of(
        cls,
        *,
        books: Sequence[str] | None,
        commissions: Mapping[str, float] | None,
        ledger: bool,
        **limits: float | None,
    ) -> Self:
        """Whatever is None comes from the saved settings."""
        rules, settings = staking_rules(**limits), read_settings()
        settings = replace(
            settings,
            books=settings.books if books is None else books,
            commissions={**settings.commissions, **(commissions or {})},
        )
        return cls(rules, settings, _placed(rules.bankroll) if ledger else NONE_PLACED)


def bettor_in(arguments: Mapping[str, Any], *, ledger: bool) -> Bettor:
    names = ("bankroll", "kelly", "bet_cap", "day_cap", "min_ev", "books", "commissions")
    return Bettor.of(ledger=ledger, **{name: arguments[name] for name in names})


class Judged(NamedTuple):
    """A league's games, and its sides with their verdicts but no stakes."""

    slate: Slate
    sides: pl.DataFrame


def judge(
    model: ModelBase, bettor: Bettor, *, odds: Source | None, days: int | None, max_age: float
) -> Judged:
    """The games of so many days. With no `days`, those that `odds` prices, or else the next round."""
    snapshot, forecaster = model.snapshot, model.forecaster
    games = coming(snapshot, snapshot.day, days) if odds is None or days is not None else None
    offers = standing_offers(model, games, odds, max_age, bettor.settings)
    if games is None:
        games = snapshot.games.join(offers, on=GAME_KEY, how="semi", maintain_order="left")
    forecasts = forecaster.centres(games)
    if live_league(model):
        name = model.options.get("model", "strength")
        freeze(model.source, with_fair_odds(forecaster.predict(games), forecaster, name), model.options)

    slate = slate_of(model, with_circumstances(forecasts, snapshot), offers)
    _warn_of_oddities(slate)
    leans_on_model = (slate.markets["weight"] > 0).any()
    variants = [variant.centres(games) for variant in other_priors(forecaster) if leans_on_model]
    sides = valued_sides(slate, variants).filter(open_books(offers, bettor.settings))
    sides = decide(sides, slate, bettor.rules, bettor.placed)
    unsure = sides.filter(pl.col("start_time").is_null(), verdict="bet", date=snapshot.day)
    if unsure.height and model.options.get("as_of") is None:
        warn("Some of today's games have no start time. Make sure that they have not begun.")
    return Judged(slate, with_words(sides, snapshot.league, bettor.settings.prices))


def board_of(leagues: Sequence[Judged], bettor: Bettor) -> pl.DataFrame:
    """Every side with its stake, best first."""
    sides = pl.concat([league.sides for league in leagues], how="diagonal_relaxed")
    uncounted = bettor.placed.filter(pl.col("share").is_null()).join(sides, on="date", how="semi")
    if uncounted.height:
        warn("The ledger has bets on these days. Give --bankroll, so that they count towards the day's cap.")
    sides = with_verdicts_explained(staked(sides, bettor.rules, bettor.placed))
    best_first = sides.sort(pl.col("share") > 0, "ev", descending=True, nulls_last=True, maintain_order=True)
    return as_shown(best_first)


def as_shown(sides: pl.DataFrame, *extra: str) -> pl.DataFrame:
    minutes = pl.col("age") / datetime.timedelta(minutes=1) if "age" in sides else pl.lit(None, pl.Float64)
    return sides.with_columns(age_minutes=minutes).select(*BET_COLUMNS, *extra)


def _warn_of_oddities(slate: Slate) -> None:
    for book, market, place in (
        slate.offers.drop_nulls("typo").select("book", "market", "place").head(10).rows()
    ):
        where = " ".join(filter(None, (f"{place}:" if place else "", f"{book}'s" if book else "A")))
        warn(f"{where} {market.removesuffix('_3way')} seems to have a wrong sign, so it is not used.")
    if not slate.model.table.scored:
        unscored = slate.offers.filter(HAS_PRICE, pl.col("main_market").is_null())
        for market in unscored["market"].unique().sort():
            warn(f"Prices on the {market} are left out: they need the strength model, and real scores.")


def _placed(bankroll: float) -> pl.DataFrame:
    """The ledger's bets. Stakes in money have no share of a bankroll that was not given."""
    bets = read_bets().filter(pl.coalesce("ruling", "result").ne_missing("void"))
    in_money = (pl.col("stake") >= 1).any().over("date") & (bankroll == 1)
    return bets.with_columns(share=pl.when(~in_money).then(pl.col("stake") / bankroll)).select(*PLACED)
