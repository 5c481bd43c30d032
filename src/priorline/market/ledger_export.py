"""A row of the ledger's export, back as the bet that it lists."""

import datetime
import json
import math
import re
from collections.abc import Mapping
from typing import Any, get_args

import polars as pl

from priorline.core.bets import SIDES, FutureMarket
from priorline.core.league import get_league
from priorline.errors import PriorlineError
from priorline.market.bet_parts import check_line
from priorline.market.settling import GRADES
from priorline.store.ledger import BETS, LEGS, READ_OPTIONS, Entry, Leg

_GUARDED_FORMULA = re.compile(r"^'(?=[=+\-@\t\r])")  # as CSV output keeps text from running in a spreadsheet
_LARGEST_COUNT = 10**9
_RESULTS = (None, *GRADES, "void")


def entry_from(row: Mapping[str, str | None]) -> Entry:
    """The row's cells are text. An export of 0.1.0 has no uid, and gets the one that its ledger would."""
    fields = _typed(row, BETS)
    if missing := [name for name in ("recorded_at", "price", "stake") if name not in fields]:
        raise PriorlineError(f"It has no {' or '.join(missing)}.")
    if abs(fields["price"]) < 100 or fields["stake"] <= 0 or fields.get("payout", 0) < 0:
        raise PriorlineError("It needs an American price, a stake above zero, and no payout below zero.")
    if fields.get("ruling") not in (*_RESULTS, "cashed_out" if "payout" in fields else None):
        raise PriorlineError(f"There is no result {fields['ruling']!r:.30}.")
    try:
        legs = [_leg(leg) for leg in json.loads(row["legs"])] if row["legs"] else []
    except (ValueError, TypeError, AttributeError):
        raise PriorlineError("Its legs are not as the export wrote them.") from None
    fields.setdefault("uid", f"{fields['recorded_at']:%Y-%m-%dT%H:%M:%S}#{fields.get('id')}")
    return Entry(tuple(legs or [_leg({**row, "result": row["settled_as"]})]), **fields)


def _leg(cells: Mapping[str, Any]) -> Leg:
    fields = _typed(cells, LEGS)
    market: Any = fields.get("market")
    if market in SIDES and fields.get("side") in SIDES[market]:
        needs = ["home", "away", "game_number"]
    elif market in get_args(FutureMarket):
        needs = ["team", "season", "side"]
    elif market == "prop":
        needs = ["prop"]
    else:
        raise PriorlineError(f"There is no market {market!r:.30} with the side {fields.get('side')!r:.30}.")
    if market in ("winning_margin", "correct_score", "series_score"):
        needs += ["line"] if market == "winning_margin" else ["line", "second"]
    else:
        check_line(market, fields.get("line"))
    if missing := [name for name in ("date", *needs) if name not in fields]:
        raise PriorlineError(f"It has no {' or '.join(missing)}.")
    if fields.get("result") not in _RESULTS:
        raise PriorlineError(f"There is no result {fields['result']!r:.30}.")
    if "league" in fields:
        fields["league"] = get_league(fields["league"]).code
    if "source" in fields:
        _check_source(fields["source"])
    return Leg(**fields)


def _check_source(text: str) -> None:
    try:
        whole = {"source"} <= json.loads(text).keys() <= {"source", *READ_OPTIONS}
    except (ValueError, AttributeError):
        whole = False
    if not whole:
        raise PriorlineError("Its source is not as the export wrote it. Empty that cell.")


def _typed(cells: Mapping[str, Any], schema: pl.Schema) -> dict[str, Any]:
    """The cells that are not empty, as the schema's types."""
    fields = {}
    for name, dtype in schema.items():
        if (cell := cells.get(name)) not in (None, ""):
            try:
                fields[name] = _value(str(cell), dtype)
            except (ValueError, KeyError, OverflowError):
                raise PriorlineError(f"{name} is {cell!r:.30}, which the export did not write.") from None
    return fields


def _value(text: str, dtype: pl.DataType) -> object:
    if dtype == pl.String:
        return _GUARDED_FORMULA.sub("", text)
    if dtype == pl.Boolean:
        return {"true": True, "false": False}[text.lower()]
    if dtype.is_temporal():
        moment = datetime.datetime.fromisoformat(text)
        return moment.date() if dtype == pl.Date else moment.replace(tzinfo=moment.tzinfo or datetime.UTC)
    number = float(text)
    if not math.isfinite(number) or (dtype.is_integer() and not 0 <= number <= _LARGEST_COUNT):
        raise ValueError(text)
    return int(number) if dtype.is_integer() else number
