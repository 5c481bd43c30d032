"""Judging the prices of one league or several, and staking them under one cap."""

import datetime
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import polars as pl

from priorline.api.base import ModelBase
from priorline.api.forecast_log import log_forecasts
from priorline.api.future_verdicts import decide_futures
from priorline.api.offered import Offered
from priorline.api.quotes import live_league, slate_of
from priorline.api.settings import staking_rules
from priorline.core.schema import GAME_KEY
from priorline.errors import warn
from priorline.market.book_offers import HAS_PRICE
from priorline.market.decide import NONE_PLACED, PLACED, decide, other_priors, with_circumstances
from priorline.market.joint_outcomes import Wager
from priorline.market.own_model import own_model
from priorline.market.parlay_verdicts import decide_parlays
from priorline.market.rules import Rules
from priorline.market.slate import Slate
from priorline.market.staking import staked, with_outcomes
from priorline.market.value import valued_sides
from priorline.market.wording import with_matchups, with_plain_reasons, with_verdicts_explained, with_words
from priorline.readers.read import Source
from priorline.store.ledger import read_bets, read_entries
from priorline.store.settings import Settings, read_settings

BET_COLUMNS = (
    *("league", *GAME_KEY, "market", "side", "line", "price", "book", "books"),
    *("p_model", "p_market", "p", "p_push", "weight", "ev", "ev_worst_prior", "p_positive"),
    *("model_price", "fair_price", "worst_price", "share", "stake", "verdict"),
    *("matchup", "bet", "second", "regulation", "listed_price", "start_time", "age_minutes"),
    *("reason", "other_prices", "ticket"),
)
LIMITS = ("bankroll", "kelly", "bet_cap", "day_cap", "min_ev", "books", "commissions")
OPTIONAL = pl.Schema({"age": pl.Duration(), "ticket": pl.String()})


@dataclass(frozen=True)
class Bettor:
    """The limits and books that apply to one call, and the bets that are already placed."""

    rules: Rules
    settings: Settings
    placed: pl.DataFrame = field(default_factory=NONE_PLACED.clone)
    held_futures: Collection[tuple[str | None, str]] = ()  # leagues and teams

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
        return (
            cls(rules, settings, _placed(rules.bankroll), _held_futures()) if ledger else cls(rules, settings)
        )


def bettor_in(arguments: Mapping[str, Any], *, ledger: bool) -> Bettor:
    return Bettor.of(ledger=ledger, **{name: arguments[name] for name in LIMITS})


class Judged(NamedTuple):
    """A league's games, its sides with verdicts but no stakes, its futures with both, and the prices read."""

    slate: Slate
    sides: pl.DataFrame
    futures: pl.DataFrame
    offered: Offered


def judge(
    model: ModelBase,
    bettor: Bettor,
    *,
    odds: Source | None,
    days: int | None,
    max_age: float,
    against: Source | None = None,
) -> Judged:
    """The games of so many days. With no `days`, those that `odds` prices, or else the next round."""
    snapshot, rules, settings = model.snapshot, bettor.rules, bettor.settings
    offered = Offered.of(model, odds, days, max_age, settings)
    own = None if against is None else own_model(model.forecaster, against, model._aliases)
    source, games = own or model.forecaster, offered.games
    forecasts = source.centres(games)
    if live_league(model):
        ours = model._chances(games) if own else model._blended(forecasts)
        log_forecasts(model.source, model.forecaster.at_lines(ours), model.options)

    slate = slate_of(model, with_circumstances(forecasts, snapshot), offered.singles, own)
    _warn_of_oddities(slate)
    leans_on_model = (slate.markets["weight"] > 0).any()
    variants = [variant.centres(games) for variant in other_priors(source) if leans_on_model]
    sides = valued_sides(slate, variants).filter(offered.can_bet)
    sides = with_words(decide(sides, rules, bettor.placed), snapshot.league, settings.prices)
    wagers, futures = list[Wager](), pl.DataFrame()
    if listed := offered.listed:
        parlays, wagers = decide_parlays(offered.parlays, listed.parlays, slate, rules, bettor.placed)
        sides = pl.concat([sides, with_plain_reasons(parlays, settings.prices)], how="diagonal_relaxed")
        if listed.futures:
            futures = decide_futures(model, listed, max_age, rules, settings, bettor.held_futures)
            futures = with_plain_reasons(futures, settings.prices)

    unsure = sides.filter(pl.col("start_time").is_null(), verdict="bet", date=snapshot.day)
    if unsure.height and model.options.get("as_of") is None:
        warn("Some of today's games have no start time. Make sure that they have not begun.")
    return Judged(slate, with_outcomes(sides, slate.blend, wagers), futures, offered)


def board_of(leagues: Sequence[Judged], bettor: Bettor) -> pl.DataFrame:
    """Every side with its stake, best first."""
    sides = pl.concat([league.sides for league in leagues], how="diagonal_relaxed")
    uncounted = bettor.placed.filter(pl.col("share").is_null()).join(sides, on="date", how="semi")
    if uncounted.height:
        warn("The ledger has bets on these days. Give --bankroll, so that they count towards the day's cap.")
    parts = [staked(sides, bettor.rules, bettor.placed), *(league.futures for league in leagues)]
    sides = with_verdicts_explained(pl.concat(parts, how="diagonal_relaxed"))
    best_first = sides.sort(pl.col("share") > 0, "ev", descending=True, nulls_last=True, maintain_order=True)
    return as_shown(best_first)


def as_shown(sides: pl.DataFrame, *extra: str) -> pl.DataFrame:
    sides = pl.concat([sides, OPTIONAL.to_frame()], how="diagonal_relaxed")
    return (
        with_matchups(sides)
        .with_columns(age_minutes=pl.col("age") / datetime.timedelta(minutes=1))
        .select(*BET_COLUMNS, *extra)
    )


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


def _held_futures() -> set[tuple[str | None, str]]:
    legs = (leg for entry in read_entries() if entry.ruling is None for leg in entry.legs)
    return {(leg.league, leg.team) for leg in legs if leg.team and leg.result is None}


def _placed(bankroll: float) -> pl.DataFrame:
    """The ledger's bets. Stakes in money have no share of a bankroll that was not given."""
    bets = read_bets().filter(pl.coalesce("ruling", "result").ne_missing("void"))
    in_money = (pl.col("stake") >= 1).any().over("date") & (bankroll == 1)
    return bets.with_columns(share=pl.when(~in_money).then(pl.col("stake") / bankroll)).select(*PLACED)
