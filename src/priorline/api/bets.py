"""Which prices are worth taking, and whether such bets have paid."""

import datetime
from collections.abc import Mapping

import polars as pl

from priorline.api.base import ModelBase, ask, build_forecaster
from priorline.api.fixtures import coming
from priorline.api.forecast_log import freeze
from priorline.api.inputs import (
    Day,
    ModelName,
    Options,
    Parameters,
    snapshot_of,
    stored_league,
)
from priorline.api.quotes import as_old_as, file_quotes, stored_quotes
from priorline.api.results import Result, public
from priorline.core.schema import CLOSING_LINES, GAME_KEY
from priorline.core.snapshot import InputSet, Snapshot
from priorline.errors import PriorlineError, warn
from priorline.evaluation.betting import Grouping, replayed_offers, settled, summarise
from priorline.evaluation.periods import played_seasons
from priorline.market.blend import Moment
from priorline.market.decide import NONE_PLACED, decide, decide_naively, with_other_priors
from priorline.market.fair import with_fair_odds
from priorline.market.freshness import with_stale_results
from priorline.market.offers import MARKET_KEY, offers_of
from priorline.market.quotes import standing_quotes, warn_of_unjudged
from priorline.market.rules import Rules
from priorline.market.weights import with_early_weights, with_weights
from priorline.readers.read import Source
from priorline.store.frozen import read_frozen
from priorline.store.ledger import read_bets

BET_COLUMNS = (
    *("league", "date", "home", "away", "game_number", "market", "side", "line", "price", "book", "books"),
    *("p_model", "p_market", "p", "p_push", "weight", "ev", "ev_worst_prior", "p_positive"),
    *("model_price", "fair_price", "worst_price", "share", "stake"),
)


class BettingQuestions(ModelBase):
    @public
    def bets(
        self,
        *,
        odds: Source | None = None,
        days: int | None = None,
        bankroll: float = Rules.bankroll,
        kelly: float = Rules.kelly,
        bet_cap: float = Rules.bet_cap,
        day_cap: float = Rules.day_cap,
        min_ev: float = Rules.min_ev,
        max_age: float = 2,
        misses: int = 0,
        every_side: bool = False,
        ledger: bool = True,
    ) -> Result:
        """The prices worth taking on coming games, best first, with their stakes.

        Rows with any `verdict` but "bet" have no stake. They are bets already held, prices too good to
        believe, the sides that the model or the other books favour in untested markets, and the nearest
        `misses`; or else `every_side`. Prices come from `odds`, or the store, or the games' own lines. Those
        seen over `max_age` hours ago are not used. With `ledger`, recorded bets count towards the cap.

        >>> priorline.fit("nfl", as_of="2025-10-09").bets(bankroll=1000, misses=3)
        """
        source, options, snapshot = self.source, self.options, self.snapshot
        rules = Rules(bankroll=bankroll, kelly=kelly, bet_cap=bet_cap, day_cap=day_cap, min_ev=min_ev)
        if misses < 0 or not 0 < max_age < 1e6:
            raise PriorlineError("Give misses from 0, and max_age as a number of hours above 0.")
        live = options.get("as_of") is None
        stored = stored_league(source) if live else None
        offline = options.get("offline", False)
        quotes = stored_quotes(stored, offline=offline) if stored and odds is None else None
        now = datetime.datetime.now(datetime.UTC) if live else _start_of(snapshot.day)
        if quotes is None:
            quotes = file_quotes(snapshot.with_later_prices(snapshot.games), odds)
            quotes = as_old_as(source if odds is None else odds, quotes, now) if live else quotes
        if odds is None or days is not None:
            quotes = quotes.join(coming(snapshot, snapshot.day, days), on=GAME_KEY, how="semi")
        quoted = standing_quotes(quotes, snapshot, now, datetime.timedelta(hours=max_age))

        forecaster, model = self.forecaster, options.get("model", "strength")
        offers = with_other_priors(forecaster, lambda variant: offers_of(variant.predict(quoted)))
        warn_of_unjudged(quoted, offers)
        offers = with_stale_results(with_weights(offers, forecaster, model, "close"), snapshot)
        if stored:
            forecasts = forecaster.predict(snapshot.games.join(quoted, on=GAME_KEY, how="semi"))
            freeze(source, with_fair_odds(forecasts, forecaster, model), options)
            frozen = read_frozen().filter(league=stored, model=model, inputs=snapshot.inputs)
            offers = with_early_weights(offers, frozen, snapshot, now)
        sides = decide(offers, rules, _placed(offers, bankroll) if live and ledger else NONE_PLACED)
        if live and sides.filter(pl.col("start_time").is_null(), verdict="bet", date=snapshot.day).height:
            warn("Some of today's games have no start time. Make sure that they have not begun.")
        sides = sides.with_columns(stake=pl.col("share") * bankroll)
        sides = sides.sort(pl.col("share") > 0, "ev", descending=True, nulls_last=True, maintain_order=True)
        return self._result(
            (sides if every_side else worth_showing(sides, misses)).select(*BET_COLUMNS, "verdict")
        )


@public
def bets(
    source: Source,
    *,
    odds: Source | None = None,
    days: int | None = None,
    bankroll: float = Rules.bankroll,
    kelly: float = Rules.kelly,
    bet_cap: float = Rules.bet_cap,
    day_cap: float = Rules.day_cap,
    min_ev: float = Rules.min_ev,
    max_age: float = 2,
    misses: int = 0,
    every_side: bool = False,
    ledger: bool = True,
    model: ModelName = "strength",
    as_of: Day | None = None,
    inputs: InputSet = "all",
    params: Parameters | None = None,
    refit: bool = False,
    priors: Source | None = None,
    win_totals: Source | None = None,
    adjust: Source | None = None,
    lines: Source | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    offline: bool = False,
) -> Result:
    """`Model.bets` in one call. The other keywords are those of `fit`.

    >>> priorline.bets("nfl", as_of="2025-10-09", bankroll=1000)
    """
    # Prices are fetched first, since that also brings the results and starters up to the same moment.
    if as_of is None and odds is None and stored_league(source) and not offline:
        stored_quotes(str(source).lower(), offline=False)
    return ask(BettingQuestions.bets, locals())


def worth_showing(sides: pl.DataFrame, misses: int) -> pl.DataFrame:
    """Of every side, best first, those that `bets` lists by default."""
    verdict = pl.col("verdict")
    lean = pl.col("p_model") - pl.col("p_market")
    missed = verdict.is_in(["thin", "fragile", "covered"])
    return sides.filter(
        verdict.is_in(["bet", "held", "suspect"])
        | (verdict == "untested") & ((lean == lean.max().over(MARKET_KEY)) | (pl.col("ev") > 0))
        | missed & (missed.cum_sum() <= misses)
    )


def _placed(offers: pl.DataFrame, bankroll: float) -> pl.DataFrame:
    """The ledger's bets on the days of these offers, in any league, with their `share` of the bankroll."""
    placed = read_bets().filter(pl.coalesce("ruling", "result").ne_missing("void"))
    placed = placed.join(offers, on="date", how="semi")
    in_money = bankroll == 1 and (placed["stake"] >= 1).any()
    if in_money:
        warn("The ledger has bets on these days. Give --bankroll, so that they count towards the day's cap.")
    # Another league's teams may have the same codes.
    same_league = pl.col("league").eq_missing(pl.lit(offers["league"].first(), pl.String))
    return placed.with_columns(
        pl.when(same_league).then("home"), share=0.0 if in_money else pl.col("stake") / bankroll
    )


def _start_of(day: datetime.date) -> datetime.datetime:
    return datetime.datetime.combine(day, datetime.time(), datetime.UTC)


@public
def backtest_bets(
    source: Source,
    *,
    first: int,
    last: int | None = None,
    at: Moment = "close",
    by: Grouping = "season",
    games: bool = False,
    naive: float | None = None,
    bankroll: float = Rules.bankroll,
    kelly: float = Rules.kelly,
    bet_cap: float = Rules.bet_cap,
    day_cap: float = Rules.day_cap,
    min_ev: float = Rules.min_ev,
    seed: int = 0,
    model: ModelName = "strength",
    as_of: Day | None = None,
    inputs: InputSet = "all",
    params: Parameters | None = None,
    refit: bool = False,
    priors: Source | None = None,
    win_totals: Source | None = None,
    adjust: Source | None = None,
    lines: Source | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    offline: bool = False,
) -> Result:
    """What the bets of past seasons claimed and paid, `by` season, part or market, with the total last.

    `games` lists each bet, with the bankroll after its day. `naive` adds, first, the rule that backs any side
    whose chance the model puts that much above the market's.

    >>> priorline.backtest_bets("nfl", first=2021)
    """
    snapshot, options = snapshot_of(locals()), Options(model=model, params=params, refit=refit)
    rules = Rules(bankroll=bankroll, kelly=kelly, bet_cap=bet_cap, day_cap=day_cap, min_ev=min_ev)
    if at not in ("open", "close") or by not in ("season", "part", "market"):
        raise PriorlineError("Give at as 'open' or 'close', and by as 'season', 'part' or 'market'.")
    if naive is not None and not 0 <= naive < 1:
        raise PriorlineError(f"The naive threshold is {naive:g}. Give a difference in chance, such as 0.05.")
    seasons = played_seasons(snapshot.games, first, last)
    first, last = seasons[0], seasons[-1]
    _warn_if_unpriced(snapshot, first, last, at)
    offers = replayed_offers(
        build_forecaster(snapshot, options), options.get("model", "strength"), first, last, at
    )
    if untested := offers.filter(pl.col("weight").is_null()).n_unique(MARKET_KEY):
        warn(f"{untested} prices had too little earlier history to test the model on, so they were not bet.")
    decided = {} if naive is None else {"naive": decide_naively(offers, rules, naive)}
    reports = []
    for rule, sides in (decided | {"blend": decide(offers, rules)}).items():
        placed = settled(sides, bankroll)
        listed = placed.select("season", *BET_COLUMNS, "result", "profit", "clv", "bankroll")
        report = listed if games else summarise(placed, offers, by, seed)
        reports.append(report.select(pl.lit(rule).alias("rule"), pl.all()))
    return Result.of(pl.concat(reports), snapshot.league)


def _warn_if_unpriced(snapshot: Snapshot, first: int, last: int, at: Moment) -> None:
    played = snapshot.results.filter(pl.col("season").is_between(first, last))
    suffix = "_open" if at == "open" else ""
    prices = [name + suffix for name in CLOSING_LINES if name.endswith(("moneyline", "price"))]
    if not any(played[name].count() for name in prices):
        warn(f"Seasons {first} to {last} have no prices at the {at}. Add them with --lines FILE.")
