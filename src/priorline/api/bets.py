"""Which prices are worth taking."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import polars as pl

from priorline.api.base import ModelBase, open_model
from priorline.api.board import bettor_in, board_of, judge
from priorline.api.inputs import Day, ModelName, Options, Parameters, stored_league, warn_if_stale
from priorline.api.quotes import stored_quotes
from priorline.api.results import Result, public
from priorline.core.league import OWN_LEAGUE
from priorline.core.snapshot import InputSet
from priorline.errors import PriorlineError
from priorline.market.current_offers import MAX_AGE
from priorline.readers.read import Source

NOTABLE = pl.col("verdict").is_in(["bet", "held", "suspect", "doubtful"])
NEAR_MISSES = ("thin", "fragile", "covered")


class BettingQuestions(ModelBase):
    @public
    def bets(
        self,
        *,
        odds: Source | None = None,
        against: Source | None = None,
        days: int | None = None,
        bankroll: float | None = None,
        kelly: float | None = None,
        bet_cap: float | None = None,
        day_cap: float | None = None,
        min_ev: float | None = None,
        books: Sequence[str] | None = None,
        commissions: Mapping[str, float] | None = None,
        max_age: float = MAX_AGE,
        misses: int = 0,
        every_side: bool = False,
        ledger: bool = True,
    ) -> Result:
        """The prices worth taking on coming games, best first, with their stakes and a `reason` for each.

        Rows with any `verdict` but "bet" have no stake. They are the prices that have value but are in doubt
        or already held, and the nearest `misses`; or else `every_side`. Prices come from `odds`, or the
        store, or the games' own lines. Those seen over `max_age` hours ago are not used. With `ledger`,
        recorded bets count towards the cap. A limit, `books` or `commissions` that is not given comes from
        your `settings`.

        `odds` may also list any bets in words, with the columns bet, price and book. `against` has your own
        forecasts (p_home, margin or total), which take the model's place at the weight that they have earned.

        >>> priorline.fit("nfl", as_of="2025-10-09").bets(bankroll=1000, misses=3)
        """
        return _bets([self], locals())


@public
def bets(
    source: Source,
    *,
    odds: Source | None = None,
    against: Source | None = None,
    days: int | None = None,
    bankroll: float | None = None,
    kelly: float | None = None,
    bet_cap: float | None = None,
    day_cap: float | None = None,
    min_ev: float | None = None,
    books: Sequence[str] | None = None,
    commissions: Mapping[str, float] | None = None,
    max_age: float = MAX_AGE,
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
    players: Source | None = None,
    out: str | Sequence[str] = (),
    playing: str | Sequence[str] = (),
    lines: Source | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
    offline: bool = False,
) -> Result:
    """`Model.bets` in one call. The other keywords are those of `fit`.

    The source may also be a list of leagues, whose bets then share each day's cap.

    >>> priorline.bets("nfl", as_of="2025-10-09", bankroll=1000)
    """
    arguments = dict(locals())
    codes = [stored_league(each) or "" for each in source] if isinstance(source, list | tuple) else []
    sources: Sequence[Source] = list(dict.fromkeys(codes)) if codes and all(codes) else [source]
    check_one_league(sources, arguments)
    return _bets([priced_model(each, arguments) for each in sources], arguments)


def priced_model(source: Source, arguments: Mapping[str, Any]) -> ModelBase:
    """Prices are fetched first, since that also brings the results and starters up to the same moment."""
    code = stored_league(source)
    options = {name: arguments[name] for name in arguments.keys() & Options.__annotations__}
    if code and arguments["as_of"] is None and arguments["odds"] is None and not arguments["offline"]:
        stored_quotes(code, offline=False)
    if arguments["as_of"] is not None and arguments["odds"] is not None:
        options["known"] = "morning"  # later news of players may postdate the prices
    model = open_model(source, cast(Options, options))
    warn_if_stale(model.snapshot)
    return model


def check_one_league(sources: Sequence[Source], arguments: Mapping[str, Any]) -> None:
    for name in ("odds", "against", "params", "priors", "win_totals", "adjust", "lines", "aliases"):
        if len(sources) > 1 and arguments.get(name) is not None:
            raise PriorlineError(f"{name} describes one league's games. Name that league alone.")


@public
def shortlist(sides: pl.DataFrame, *, misses: int = 0) -> Result:
    """Of the rows of `bets` with `every_side`, those that it lists by default, and so many near `misses`.

    >>> priorline.shortlist(priorline.bets("nfl", as_of="2025-10-09", every_side=True), misses=3)
    """
    if misses < 0:
        raise PriorlineError("Give misses from 0.")
    missed = pl.col("verdict").is_in(NEAR_MISSES)
    return Result.of(sides.filter(NOTABLE | missed & (missed.cum_sum() <= misses)))


def _bets(models: Sequence[ModelBase], arguments: Mapping[str, Any]) -> Result:
    bettor = bettor_in(arguments, ledger=arguments["ledger"] and models[0].options.get("as_of") is None)
    choices = {name: arguments[name] for name in ("odds", "against", "days", "max_age")}
    sides = board_of([judge(model, bettor, **choices) for model in models], bettor)
    shown = sides if arguments["every_side"] else shortlist(sides, misses=arguments["misses"])
    return Result.of(shown, models[0].snapshot.league if len(models) == 1 else OWN_LEAGUE)
