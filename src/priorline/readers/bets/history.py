"""A history of bets: priorline's own export, or a bettor's spreadsheet."""

import datetime
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from priorline.core.names import fold
from priorline.errors import PriorlineError
from priorline.readers.dates import dates
from priorline.readers.faults import place
from priorline.readers.lines import listed_prices
from priorline.readers.sheets import Source
from priorline.readers.tables import Table, read_fields
from priorline.readers.values import number

HEADINGS = {
    "stake": "stake risk risked staked wagered amount betamount wageramount betsize units wager",
    "price": "price odds americanodds decimalodds oddstaken",
    "date": "date gamedate eventdate matchdate day",
    "placed": "placed dateplaced placedon placedat placeddate betdate timeplaced",
    "bet": "bet pick selection description betdescription play side team betinfo",
    "line": "line spread handicap",
    "game": "game event match matchup fixture teams",
    "home": "home hometeam",
    "away": "away awayteam visitor",
    "league": "league competition sport",
    "type": "type bettype market wagertype",
    "book": "book sportsbook bookmaker bookie site",
    "result": "result outcome status wl winloss",
    "profit": "profit pl pnl net profitloss netprofit",
    "payout": "payout return returns returned paid",
    "free": "free freebet bonusbet",
    "fee": "fee",
    "commission": "commission",
    "note": "note notes comment comments",
}
RESULTS = {
    "won": "won win w winner",
    "lost": "lost loss lose l loser",
    "push": "push pushed p tie refund refunded",
    "void": "void voided v cancelled canceled noaction",
    "half_won": "halfwon halfwin hw",
    "half_lost": "halflost halfloss hl",
    "cashed_out": "cashedout cashout",
    "open": "open pending unsettled tbd",
}
_RESULT_OF = {spelling: result for result, spellings in RESULTS.items() for spelling in spellings.split()}
_MONEY = re.compile(r"[$€£¥]|(?i:usd|eur|gbp|units?|u)$")
# A row with nothing under the usual names for teams would be skipped, but a prop or a parlay has none.
_OWN = {field: f"bet_{field}" for field in ("home", "away", "team", "second")}
_GROUPED_BY_POINTS = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+,\d+")
_GROUPED_OR_NOT = re.compile(r"[+-]?[1-9]\d{0,2}\.\d\d0")
_BLANKS = ("", "-", "n/a")
_YES = ("1", "true", "yes", "y", "x", "free")


class SheetBet(NamedTuple):
    """A row of a spreadsheet of bets."""

    date: datetime.date
    on_game_day: bool  # or else the date is that on which the bet was placed
    words: str
    game: str | None
    league: str | None
    type: str  # folded
    price: float
    stake: float
    free: bool
    fee: float | None
    commission: float | None
    book: str | None
    note: str | None
    result: str | None
    payout: float | None  # the stake included


def read_history(source: Source, exported: list[str], columns: Mapping[str, str] | None) -> list[Table]:
    """Each sheet, with the `exported` columns if it is priorline's own, and else with those of HEADINGS."""
    advice = (
        "Give each bet a date, its words, a price and a stake, or name yours, as in --columns stake=Risked"
    )
    if unknown := [name for name in columns or {} if name not in HEADINGS]:
        raise PriorlineError(f"{unknown[0]!r} is no column of a history of bets. Use: {', '.join(HEADINGS)}.")
    marks = {"recorded_at": "recordedat", "p_close": "pclose"}
    headings = HEADINGS | {name: fold(heading) for name, heading in (columns or {}).items()} | marks
    tables = read_fields(
        source,
        _own_fields(headings),
        needs="stake price bet " + " ".join(_own_fields(columns or {})),
        advice=advice,
    )
    if all(map(is_export, tables)):
        return read_fields(
            source, _own_fields({name: fold(name) for name in exported}), needs="stake price", advice=advice
        )
    for table in tables:
        if "date" not in table and "placed" not in table:
            raise PriorlineError(f"{table.sheet.name} has no column for date. {advice}.")
    return tables


def _own_fields(headings: Mapping[str, str]) -> dict[str, str]:
    return {_OWN.get(field, field): names for field, names in headings.items()}


def is_export(table: Table) -> bool:
    return "recorded_at" in table and "p_close" in table


def rows_of(table: Table, fields: list[str]) -> Iterator[tuple[str, dict[str, str | None]]]:
    """The place and the text of each row."""
    texts = zip(*(table.text(_OWN.get(field, field)) for field in fields), strict=True)
    for row, cells in zip(table.cells.iter_rows(named=True), texts, strict=True):
        yield place(row), dict(zip(fields, cells, strict=True))


def sheet_bets(table: Table) -> Iterator[tuple[str, SheetBet | PriorlineError]]:
    """The place of each row, with its bet or with what is wrong with it."""
    days = [
        dates(table, field, strict=False) if field in table else table.text(field)
        for field in ("date", "placed")
    ]
    read_price = listed_prices(table, "price", mixed=True)
    for (where, cells), date, placed in zip(rows_of(table, list(HEADINGS)), *days, strict=True):
        texts = {field: " ".join((cell or "").split()) for field, cell in cells.items()}
        row = {field: text for field, text in texts.items() if text.lower() not in _BLANKS}
        try:
            yield where, _sheet_bet(row, date or placed, date is not None, read_price)
        except PriorlineError as error:
            yield where, error


def _sheet_bet(
    row: Mapping[str, str],
    date: datetime.date | None,
    on_game_day: bool,
    read_price: Callable[[str, str | None], float],
) -> SheetBet:
    if date is None or (not on_game_day and "date" in row):
        raise PriorlineError("It has no date that can be read. Write it as 2025-10-12.")
    if missing := [field for field in ("bet", "price", "stake") if field not in row]:
        raise PriorlineError(f"It has no {' or '.join(missing)}.")
    stake, profit, payout, fee, commission = (
        _amount(row, field) for field in ("stake", "profit", "payout", "fee", "commission")
    )
    if stake is None or stake <= 0:
        raise PriorlineError(f"The stake is {row['stake']!r:.30}. Give an amount above zero.")
    result = _RESULT_OF.get(fold(row.get("result", "open")))
    if result is None:
        raise PriorlineError(
            f"The result is {row['result']!r:.30}. Write won, lost, push, void or cashed out."
        )
    type = fold(row.get("type", ""))
    free = row.get("free", "").lower() in _YES or type in ("freebet", "bonusbet")
    if profit is not None:
        payout = profit + stake * (not free)
    if result == "cashed_out" and not (payout or 0) > 0:
        raise PriorlineError("A bet that was cashed out needs its payout or its profit.")
    return SheetBet(
        date=date,
        on_game_day=on_game_day,
        words=_words(row),
        game=f"{row['away']} at {row['home']}" if row.keys() >= {"home", "away"} else row.get("game"),
        league=row.get("league"),
        type=type,
        price=read_price(row["price"], row.get("book")),
        stake=stake,
        free=free,
        fee=fee,
        commission=commission,
        book=row.get("book"),
        note=row.get("note"),
        result=None if result == "open" else result,
        payout=payout if result in ("won", "cashed_out") else None,
    )


def _words(row: Mapping[str, str]) -> str:
    """The bet with its line, which may have a column of its own."""
    words, line = row["bet"], row.get("line")
    if words.lower() in ("home", "away"):
        words = row.get(words.lower(), words)
    if line is None or re.search(r" [+-]?[\d.]+$", words):
        return words
    is_spread = line[0].isdigit() and not re.search(r"(?i)\b(over|under|o|u)$", words)
    return f"{words} {'+' * is_spread}{line}"


def _amount(row: Mapping[str, str], field: str) -> float | None:
    if field not in row:
        return None
    text = _MONEY.sub("", row[field]).strip()
    if _GROUPED_BY_POINTS.fullmatch(text):
        text = text.replace(".", "")
    elif field in ("stake", "profit", "payout") and (found := _GROUPED_OR_NOT.fullmatch(text)):
        whole, small = found[0].replace(".", ""), found[0].rstrip("0").rstrip(".")
        raise PriorlineError(f"The {field} is {text}, which could be {whole} or {small}. Write one of those.")
    try:
        return number(text, grouped=True)
    except ValueError:
        raise PriorlineError(f"The {field} is {row[field]!r:.30}. Write a number.") from None
