"""The stored history of each book's prices: when each was first seen, last seen and withdrawn."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from priorline.core.schema import LINES
from priorline.store.records import PriceReply, Quote

SAME_GAME = "league = ? AND origin = ? AND id = ?"
ON_OFFER = f"{SAME_GAME} AND date = ? AND book = ? AND withdrawn_at IS NULL"
COLUMNS = {
    **dict.fromkeys(("origin", "id", "date", "book", "seen_at", "withdrawn_at", "lines"), pl.String),
    "alternate": pl.Int64,
    "fee": pl.Float64,
}

Offers = dict[tuple[str, str], list[Quote]]  # on one game, by its date and the book


def save_quotes(
    connection: sqlite3.Connection, league: str, quotes: Sequence[Quote], reply: PriceReply
) -> None:
    """Changed prices are new rows. Unchanged ones only move the time that they were last seen."""
    by_game: defaultdict[str, Offers] = defaultdict(dict)
    for quote in quotes:
        by_game[quote.id].setdefault((quote.date.isoformat(), quote.book), []).append(quote)
    query = "SELECT DISTINCT id FROM quotes WHERE league = ? AND origin = ? AND withdrawn_at IS NULL"
    covered = (
        {game for (game,) in connection.execute(query, [league, reply.origin])}
        if reply.games is None
        else set(reply.games)
    )
    for game in sorted(by_game.keys() | covered):
        key = [league, reply.origin, game]
        _save_game(connection, key, by_game[game], reply.read_at.isoformat(), covered=game in covered)


def _save_game(
    connection: sqlite3.Connection, key: list[str], offers: Offers, read_at: str, *, covered: bool
) -> None:
    columns = "date, book, lines, fee, seen_at, withdrawn_at"
    rows = connection.execute(f"SELECT {columns} FROM quotes WHERE {SAME_GAME} ORDER BY alternate", key)
    standing: defaultdict[tuple[str, str], list[tuple[str, float | None]]] = defaultdict(list)
    for date, book, lines, fee, seen_at, withdrawn_at in rows.fetchall():
        if (withdrawn_at or seen_at) > read_at:
            return  # another process has stored a newer reply
        if not withdrawn_at:
            standing[date, book].append((lines, fee))
    for offer in sorted(offers.keys() | standing.keys() if covered else offers):
        quotes = offers.get(offer, [])
        prices = [(json.dumps(one.lines, sort_keys=True, separators=(",", ":")), one.fee) for one in quotes]
        seen_at = quotes[0].seen_at.isoformat() if quotes else read_at
        if prices == standing[offer]:
            renew = f"UPDATE quotes SET seen_at = ? WHERE {ON_OFFER} AND seen_at < ?"
            connection.execute(renew, [seen_at, *key, *offer, seen_at])
            continue
        connection.execute(f"UPDATE quotes SET withdrawn_at = ? WHERE {ON_OFFER}", [read_at, *key, *offer])
        connection.executemany(
            "INSERT OR REPLACE INTO quotes VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL, ?, ?)",
            ([*key, *offer, seen_at, alternate, seen_at, *price] for alternate, price in enumerate(prices)),
        )


def load_quotes(connection: sqlite3.Connection, league: str) -> pl.DataFrame:
    """Every stored quote, with a column for each line."""
    rows = connection.execute(f"SELECT {', '.join(COLUMNS)} FROM quotes WHERE league = ?", [league])
    return (
        pl.DataFrame(rows.fetchall(), COLUMNS, orient="row")
        .with_columns(
            pl.col("date").str.to_date("%F"),
            pl.col("seen_at", "withdrawn_at").str.to_datetime("%+", time_unit="us", time_zone="UTC"),
            pl.col("lines").str.json_decode(pl.Struct(dict.fromkeys(LINES, pl.Float64))),
        )
        .unnest("lines")
    )
