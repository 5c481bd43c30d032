"""Correcting, settling by hand and removing recorded bets."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, get_args

from priorline.api.inputs import Day, as_day
from priorline.api.ledger.base import LedgerBase, check_text, checked_amount, priced
from priorline.api.ledger.games import settle_entries
from priorline.api.results import Result, public
from priorline.errors import PriorlineError
from priorline.market.bet_parts import check_line
from priorline.market.identity import NAMED_BY_BETTOR
from priorline.market.ledger import listed
from priorline.readers.lines import parse_price
from priorline.store.ledger import (
    SETTLEMENT,
    Entry,
    Leg,
    delete_entry,
    read_entries,
    update_entry,
)

Ruling: TypeAlias = Literal["won", "lost", "push", "void", "half_won", "half_lost", "auto"]


class Editing(LedgerBase):
    @public
    def edit(
        self,
        id: int,
        *,
        price: float | str | None = None,
        stake: float | None = None,
        line: float | None = None,
        result: Ruling | None = None,
        cash_out: float | None = None,
        payout: float | None = None,
        date: Day | None = None,
        game_number: int | None = None,
        leg: int | None = None,
        fee: float | None = None,
        commission: float | None = None,
        book: str | None = None,
        note: str | None = None,
    ) -> Result:
        """Correct or settle a bet. A `result`, `cash_out` or `payout` holds until `result` is "auto".

        `cash_out` and `payout` are all that the book paid. `leg` counts from 1, and makes `line`, `date`,
        `game_number`, `price` and a prop's `result` those of one leg of a parlay.

        >>> bet = priorline.Ledger().add("nfl", "Lions", price=130, stake=10, date="2025-10-12")
        >>> priorline.Ledger().edit(bet["id"].item(), cash_out=14.5)
        """
        entry = _entry(id)
        check_text(book=book, note=note)
        if result is not None and result not in get_args(Ruling):
            raise PriorlineError(f"There is no result {result!r}. Use one of: {', '.join(get_args(Ruling))}.")
        changes: dict[str, Any] = {
            name: it for name, it in (("book", book), ("note", note)) if it is not None
        }
        of_leg = _leg_changes(line, date, game_number)
        if leg is None:
            changes |= _settlement(result, cash_out, payout)
            if (price, fee, commission) != (None, None, None):
                given = entry.listed_price or entry.price if price is None else price
                changes |= priced(given, changes.get("book", entry.book), fee, commission)
        elif (cash_out, payout, fee, commission) != (None, None, None, None):
            raise PriorlineError("A cash-out, a payout or a fee is the whole bet's. Leave out --leg.")
        else:
            of_leg |= {} if price is None else {"leg_price": parse_price(str(price))}
            of_leg |= {} if result is None else {"result": None if result == "auto" else result}
        if stake is not None:
            changes["stake"] = checked_amount("stake", stake)
        if not (changes or of_leg):
            raise PriorlineError("Nothing to change. Give a new price, stake, line, result, book or note.")
        update_entry(id, changes, _with_leg_changed(entry, leg, of_leg) if of_leg else None)
        settle_entries([_entry(id)], offline=self.offline)
        return Result.of(listed([_entry(id)]))

    @public
    def remove(self, id: int) -> Result:
        """Drop a bet that was entered by mistake, and give it back.

        >>> bet = priorline.Ledger().add("nfl", "Lions", price=130, stake=10, date="2025-10-12")
        >>> priorline.Ledger().remove(bet["id"].item())
        """
        entry = _entry(id)
        delete_entry(id)
        return Result.of(listed([entry]))


def _settlement(result: Ruling | None, cash_out: float | None, payout: float | None) -> dict[str, Any]:
    if sum(given is not None for given in (result, cash_out, payout)) > 1:
        raise PriorlineError("Give only one of --result, --cash-out and --payout.")
    if cash_out is not None:
        return {"ruling": "cashed_out", "payout": checked_amount("cash-out", cash_out)}
    if payout is not None:
        return {"ruling": None, "payout": checked_amount("payout", payout, may_be_zero=True)}
    return {} if result is None else {"ruling": None if result == "auto" else result, "payout": None}


def _leg_changes(line: float | None, date: Day | None, game_number: int | None) -> dict[str, Any]:
    if game_number is not None and not 1 <= game_number <= 9:
        raise PriorlineError(
            f"There is no game {game_number}. Give 1, or 2 for a doubleheader's second game."
        )
    changes = {"line": line, "date": None if date is None else as_day(date), "game_number": game_number}
    return {name: value for name, value in changes.items() if value is not None}


def _with_leg_changed(entry: Entry, number: int | None, changes: dict[str, Any]) -> Sequence[Leg]:
    legs = list(entry.legs)
    index = 0 if number is None and len(legs) == 1 else (number or 0) - 1
    if not 0 <= index < len(legs):
        raise PriorlineError(f"Say which leg of bet {entry.id} it is, with --leg from 1 to {len(legs)}.")
    leg = legs[index]
    if "result" in changes and leg.market != "prop":
        raise PriorlineError("The score settles that leg. If your book differs, give the bet's --payout.")
    if "line" in changes:
        check_line(leg.market, changes["line"])
    if leg.market != "prop" and changes.keys() - {"leg_price"}:
        changes = dict.fromkeys(SETTLEMENT) | changes
    if changes.keys() & {"date", "game_number"}:  # the bettor has named the game, so its number holds
        changes |= {"start_time": None, "meetings": NAMED_BY_BETTOR if "game_number" in changes else None}
    legs[index] = leg._replace(**changes)
    return legs


def _entry(id: int) -> Entry:
    for entry in read_entries():
        if entry.id == id:
            return entry
    raise PriorlineError(f"The ledger has no bet {id}. `priorline ledger list` shows the ids.")
