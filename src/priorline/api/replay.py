"""Whether the bets of past seasons would have paid."""

from collections.abc import Mapping, Sequence

import polars as pl

from priorline.api.base import build_forecaster
from priorline.api.board import as_shown, bettor_in
from priorline.api.inputs import Day, ModelName, Options, Parameters, snapshot_of
from priorline.api.results import Result, public
from priorline.core.reports import Known
from priorline.core.schema import GAME_KEY
from priorline.core.snapshot import InputSet
from priorline.errors import PriorlineError, check_seed, warn
from priorline.evaluation.betting import Grouping, PriceTime, replayed, settled, summarise
from priorline.evaluation.periods import played_seasons
from priorline.market.book_offers import HAS_PRICE
from priorline.market.books import open_books, with_charges
from priorline.market.current_offers import MAX_AGE, age_limit, file_offers, offers_replayed
from priorline.market.history import own_offers
from priorline.market.own_model import OWN, own_model
from priorline.market.weights import Weights, remark_on_weights
from priorline.market.wording import with_words
from priorline.readers.read import Source


@public
def backtest_bets(
    source: Source,
    *,
    first: int,
    last: int | None = None,
    odds: Source | None = None,
    against: Source | None = None,
    at: PriceTime = "close",
    by: Grouping = "season",
    games: bool = False,
    naive: float | None = None,
    bankroll: float | None = None,
    kelly: float | None = None,
    bet_cap: float | None = None,
    day_cap: float | None = None,
    min_ev: float | None = None,
    books: Sequence[str] | None = None,
    commissions: Mapping[str, float] | None = None,
    max_age: float = MAX_AGE,
    seed: int = 0,
    model: ModelName = "strength",
    as_of: Day | None = None,
    inputs: InputSet = "all",
    params: Parameters | None = None,
    refit: bool = False,
    priors: Source | None = None,
    win_totals: Source | None = None,
    adjust: Source | None = None,
    players: Source | None = None,
    known: Known | None = None,
    lines: Source | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
    offline: bool = False,
) -> Result:
    """What the bets of past seasons claimed and paid, `by` season, part, market or book, with the total last.

    The prices are the games' own lines `at` the open or the close. With `odds`, they are that file's: the
    first of each game's day, or the last before its start. `games` lists each bet, with the bankroll after
    its day. `naive` adds, first, the rule that backs any side whose chance the model puts that much above the
    market's. The other keywords are those of `bets`.

    >>> priorline.backtest_bets("nfl", first=2021)
    """
    arguments = dict(locals())
    bettor = bettor_in(arguments, ledger=False)
    if at not in ("open", "close") or by not in ("season", "part", "market", "book"):
        raise PriorlineError("Give at as 'open' or 'close', and by as 'season', 'part', 'market' or 'book'.")
    if naive is not None and not 0 <= naive < 1:
        raise PriorlineError(f"The naive threshold is {naive:g}. Give a difference in chance, such as 0.05.")
    # A forecast must not know news that came after the price.
    early = odds is not None or at == "open"
    if early and known not in (None, "morning"):
        raise PriorlineError(f"With known={known!r}, forecasts would have news that came after these prices.")
    check_seed(seed)
    snapshot = snapshot_of(arguments | {"known": "morning" if early else known})
    seasons = played_seasons(snapshot.games, first, last)
    first, last = seasons[0], seasons[-1]
    played = snapshot.results.filter(pl.col("season").is_between(first, last))

    morning = None
    if odds is None:
        offers = own_offers(played, at)
    else:
        offers = with_charges(file_offers(snapshot.games, odds, aliases), bettor.settings)
        morning = offers = offers_replayed(offers, snapshot, age_limit(max_age), first_look=at == "open")
    offers = offers.join(played, on=GAME_KEY, how="semi", maintain_order="left")
    if offers.filter(HAS_PRICE).is_empty():
        advice = f"at the {at}. Add them with --lines FILE" if odds is None else "in the file of odds"
        warn(f"Seasons {first} to {last} have no prices {advice}.")

    forecaster = build_forecaster(snapshot, Options(model=model, params=params, refit=refit))
    if against is None:
        weights = Weights(forecaster, model, first, last, morning)
    else:
        weights = Weights(own_model(forecaster, against, aliases), OWN, first, last, morning)
        remark_on_weights(weights)
    replay = replayed(weights, offers, bettor.rules, open_books(offers, bettor.settings), naive)
    reports = []
    for rule, sides in replay.bets.items():
        placed = settled(sides, bettor.rules.bankroll)
        if games:
            worded = with_words(placed, snapshot.league, bettor.settings.prices)
            report = as_shown(worded, "season", "result", "profit", "clv", "bankroll")
            report = report.select("season", pl.exclude("season", "verdict"))
        else:
            report = summarise(placed, replay.offered, by, seed)
        reports.append(report.select(pl.lit(rule).alias("rule"), pl.all()))
    return Result.of(pl.concat(reports), snapshot.league)
