"""Recording an advised bet by its number."""

from collections.abc import Mapping

import polars as pl

from priorline.api.results import Result, public
from priorline.errors import PriorlineError, warn
from priorline.readers.paths import paths_of
from priorline.readers.read import Source
from priorline.store.advice import read_advice, write_advice
from priorline.store.database import StoreError


@public
def number_bets(
    advice: pl.DataFrame,
    source: Source | None = None,
    *,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
) -> Result:
    """Give each bet from `bets` or `today` a `number`, and remember it for `take` until the next call.

    Bets on files of games need that `source`, with the keywords that it was read by, to be settled from.

    >>> priorline.number_bets(priorline.bets("nfl", as_of="2025-10-09", bankroll=1000))
    """
    files = [str(path) for path in paths_of([] if source is None else source) if path.is_file()]
    read_options = {
        "league": league,
        "columns": columns,
        "competition": competition,
        "aliases": aliases,
        "year": year,
    }
    origin = read_options if files else {}
    bets = advice.filter(verdict="bet").to_dicts()
    try:
        write_advice([{"source": files or bet["league"], "origin": origin, "bet": bet} for bet in bets])
    except StoreError as error:
        warn(f"These bets cannot be recorded by their numbers. {error}")
    is_bet = pl.col("verdict") == "bet"
    return Result.of(advice.with_columns(number=pl.when(is_bet).then(is_bet.cum_sum())))


@public
def take(
    number: int, *, price: float | str | None = None, stake: float | None = None, note: str | None = None
) -> Result:
    """Record in the ledger the bet that was last shown with this number, at its price and stake or yours.

    >>> shown = priorline.number_bets(priorline.bets("nfl", as_of="2025-10-09", bankroll=1000))
    >>> [priorline.take(number) for number in shown["number"].drop_nulls()]
    """
    from priorline.api.ledger import Ledger

    advice = read_advice()
    if not 1 <= number <= len(advice):
        listed = f"ran from 1 to {len(advice)}" if advice else "were none"
        raise PriorlineError(f"There is no bet {number}. The bets last advised {listed}.")
    chosen = advice[number - 1]
    bet = chosen["bet"]
    if "id" in chosen:
        raise PriorlineError(
            f"{bet['bet']} was already recorded, as bet {chosen['id']} of the ledger. "
            "Change it with `priorline ledger edit`, or add another with `priorline ledger add`."
        )
    if stake is None and bet["stake"] == bet["share"]:
        raise PriorlineError(
            f"The stake is {bet['share']:.2%} of a bankroll that is not known. Give --stake, or save one "
            "with `priorline settings --bankroll AMOUNT` and ask for the bets again."
        )
    stake = round(bet["stake"], 2) if stake is None else stake
    ledger = Ledger(offline=True)
    if bet["listed_price"] == bet["price"]:
        bet = bet | {"listed_price": None}
    recorded = ledger.take(chosen["source"], bet, price=price, stake=stake, note=note, **chosen["origin"])
    chosen["id"] = recorded["id"][0]
    write_advice(advice)
    return recorded
