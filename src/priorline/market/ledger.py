"""A bettor's own bets as a table, with what each paid, and their totals."""

import json
import math
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import numpy as np
import polars as pl

from priorline.core.bets import Future, FutureMarket, Side, matchup_text, ticket_name
from priorline.core.league import OWN_LEAGUE, get_league
from priorline.core.schema import GAME_KEY
from priorline.market.parlays import parlay_payout
from priorline.market.settling import GRADES, selection_of
from priorline.odds.prices import decimal_from_american
from priorline.store.ledger import BETS, LEGS, Entry, Leg

_SHOWN_FIRST = (
    *("id", "recorded_at", "league", *GAME_KEY, "market", "side", "line", "price"),
    *("stake", "book", "note", "result", "closing_line", "p_close", "profit", "clv", "game", "bet", "reason"),
)
_TYPES = {
    **BETS,
    **LEGS,
    **dict.fromkeys(("profit", "clv"), pl.Float64()),
    **dict.fromkeys(("game", "bet", "settled_as", "legs"), pl.String()),
}
# Every stored field is here, so an export loses nothing. `legs` holds those of a parlay, as JSON.
LISTED = pl.Schema({name: _TYPES[name] for name in (*_SHOWN_FIRST, *_TYPES)})


class Settlement(NamedTuple):
    result: str
    paid: float | None = None  # on each unit staked, the stake included
    reason: str | None = None


def settlement_of(entry: Entry) -> Settlement:
    """What became of a bet. The bettor's own ruling or payout overrides the games."""
    decimal, first = decimal_from_american(entry.price), entry.legs[0]
    if entry.payout is not None:
        paid = entry.payout / entry.stake + entry.free
        return Settlement(entry.ruling or ("won" if paid > 1 else "push" if paid == 1 else "lost"), paid)
    if result := entry.ruling or (len(entry.legs) == 1 and first.result):
        grade = np.array([GRADES.get(result, 0.0)])
        reason = None if entry.ruling else first.reason
        return Settlement(result, float(parlay_payout(grade, np.array([decimal]))), reason)
    results = [leg.result for leg in entry.legs]
    if "lost" in results:
        return Settlement("lost", 0.0)
    if None in results:
        return Settlement("open", reason=next(filter(None, (leg.reason for leg in entry.legs)), None))
    return _parlay_settlement(entry, decimal)


def _parlay_settlement(entry: Entry, decimal: float) -> Settlement:
    """Of a ticket whose legs are all settled, and none lost outright."""
    leg_grades = np.array([GRADES.get(leg.result or "", 0.0) for leg in entry.legs])
    won = leg_grades == 1
    if won.all():
        return Settlement("won", decimal)
    if not leg_grades.any() or (entry.teaser and (leg_grades > 0).sum() < 2):
        return Settlement("void" if all(leg.result == "void" for leg in entry.legs) else "push", 1.0)
    prices = decimal_from_american(np.array([leg.leg_price or np.nan for leg in entry.legs]))
    if won.any():  # the winners keep what is left of the ticket's price
        prices[won] = (decimal / prices[~won].prod()) ** (1 / won.sum())
    if not (prices > 1).all():
        return Settlement(
            "open", reason="A leg dropped out, so the book sets a new price. Give its --payout."
        )
    paid = float(parlay_payout(leg_grades, prices))
    return Settlement("won" if paid > 1 else "half_lost", paid)


def leg_in_words(leg: Leg) -> str:
    league = get_league(leg.league) if leg.league else OWN_LEAGUE
    if leg.team:
        return future_of(leg).in_words(ticket_name(leg.team, league))
    if not (leg.home and leg.away):
        return leg.prop or ""
    three_way = not league.tie_is_push and (
        leg.market == "moneyline_3way" if league.ties is None else league.ties
    )
    names = (ticket_name(team, league) for team in (leg.home, leg.away))
    return selection_of(leg).in_words(*names, three_way=three_way)


def _game_in_words(leg: Leg) -> str:
    if not (leg.home and leg.away):
        return f"Season {leg.season}" if leg.season else "Prop"
    league = get_league(leg.league) if leg.league else OWN_LEAGUE
    return matchup_text(league, leg.home, leg.away, leg.game_number or 1)


def future_of(leg: Leg) -> Future:
    return Future(leg.team or "", cast(FutureMarket, leg.market), cast(Side, leg.side), leg.line, leg.second)


def listed(entries: Sequence[Entry]) -> pl.DataFrame:
    """A row for each bet. A parlay has the date of its last leg."""
    rows = [_row(entry) for entry in entries]
    return pl.DataFrame({name: [row.get(name) for row in rows] for name in LISTED}, LISTED)


def _row(entry: Entry) -> dict[str, Any]:
    legs, (result, paid, reason) = entry.legs, settlement_of(entry)
    row = entry._asdict()
    if len(legs) == 1:
        row |= legs[0]._asdict() | {"settled_as": legs[0].result, "legs": None}
    else:
        leagues, games = {leg.league for leg in legs}, {(leg.date, leg.home, leg.game_number) for leg in legs}
        closes = [leg.p_close for leg in legs if leg.p_close is not None]
        row |= {
            "market": "teaser" if entry.teaser else "parlay",
            "date": max(leg.date for leg in legs),
            "league": leagues.pop() if len(leagues) == 1 else "several",
            "p_close": math.prod(closes) if len(closes) == len(games) == len(legs) else None,
            "legs": json.dumps([_filled(leg) for leg in legs], default=str, ensure_ascii=False),
        }
    if paid is not None:  # a free bet returns only its winnings
        row["profit"] = entry.stake * (max(paid - 1, 0) if entry.free else paid - 1)
    if row["p_close"] is not None and result != "void":
        row["clv"] = row["p_close"] * decimal_from_american(entry.price) - 1
    row["game"] = _game_in_words(legs[0]) if len(legs) == 1 else row["market"].title()
    return row | {"result": result, "reason": reason, "bet": " + ".join(map(leg_in_words, legs))}


def _filled(leg: Leg) -> dict[str, Any]:
    return {name: value for name, value in leg._asdict().items() if value is not None and value is not False}


def totals(bets: pl.DataFrame, by: str) -> pl.DataFrame:
    """A row for each value of a column, and the total last. Open, void and free stakes are not counted."""
    result, own_money = pl.col("result").str.strip_prefix("half_"), pl.col("stake") * ~pl.col("free")
    staked = own_money.filter(~result.is_in(["open", "void"])).sum()
    figures = {
        "bets": pl.len(),
        **{name: (result == name).sum() for name in ("won", "lost", "push", "void", "open", "cashed_out")},
        "at_risk": own_money.filter(result == "open").sum(),
        "staked": staked,
        "profit": pl.col("profit").sum(),
        "roi": pl.when(staked > 0).then(pl.col("profit").sum() / staked),
        "clv": pl.col("clv").mean(),
        "clv_se": pl.col("clv").std() / pl.col("clv").count().sqrt(),
        "clv_bets": pl.col("clv").count(),
    }
    bets = bets.with_columns(month=pl.col("date").dt.to_string("%Y-%m"))
    groups = bets.group_by(pl.col(by).fill_null("other")).agg(**figures).sort(by)
    return pl.concat([groups, bets.select(pl.lit("all").alias(by), **figures)])
