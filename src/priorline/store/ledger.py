"""The bettor's own bets, in a file of their own. Each write is whole or absent, even after a crash."""

import datetime
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from priorline.core.schema import TIME
from priorline.store.database import home, open_database, transaction
from priorline.store.frames import as_rows, insert_statement, read_table


class Leg(NamedTuple):
    """What a bet, or one leg of a parlay, is on: a game, a team's season, or a prop in the bettor's words."""

    market: str  # a GameMarket, a FutureMarket or "prop"
    date: datetime.date  # of the game, or else of the bet
    league: str | None = None
    source: str | None = None  # where the games are read from, as JSON
    home: str | None = None
    away: str | None = None
    game_number: int | None = None
    start_time: datetime.datetime | None = None  # as scheduled when the bet was recorded
    meetings: int | None = None  # how many games the two teams then had on that day
    season: int | None = None  # of a future
    team: str | None = None  # of a future
    side: str | None = None
    line: float | None = None  # as on the ticket, after any tease
    second: float | None = None
    regulation: bool = False
    prop: str | None = None
    leg_price: float | None = None
    result: str | None = None  # as last read from the games
    reason: str | None = None  # why the games leave it open, or void
    closing_line: float | None = None
    p_close: float | None = None  # the margin-free chance at the close, at the ticket's line, pushes apart


class Entry(NamedTuple):
    """One bet."""

    legs: tuple[Leg, ...]
    uid: str  # stays with the bet through export and import
    recorded_at: datetime.datetime
    price: float  # American, after fees
    stake: float
    id: int | None = None
    listed_price: float | None = None  # before fees, if there were any
    teaser: float | None = None
    free: bool = False
    book: str | None = None
    note: str | None = None
    ruling: str | None = None  # a result set by the bettor
    payout: float | None = None  # what the book paid, if the bettor has said


LEGS = pl.Schema(
    {
        **dict.fromkeys(Leg._fields, pl.String()),
        **dict.fromkeys(("game_number", "meetings", "season"), pl.Int64()),
        **dict.fromkeys(("line", "second", "leg_price", "closing_line", "p_close"), pl.Float64()),
        "date": pl.Date(),
        "start_time": TIME,
        "regulation": pl.Boolean(),
    }
)
BETS = pl.Schema(
    {
        **dict.fromkeys(Entry._fields[1:], pl.String()),
        **dict.fromkeys(("price", "stake", "listed_price", "teaser", "payout"), pl.Float64()),
        "id": pl.Int64(),
        "recorded_at": TIME,
        "free": pl.Boolean(),
    }
)
_PLACED_LEGS = pl.Schema({"bet": pl.Int64(), "position": pl.Int64(), **LEGS})
READ_OPTIONS = ("league", "columns", "competition", "aliases", "year")  # what a `source` may say of its files
SETTLEMENT = ("result", "reason", "closing_line", "p_close")

MIGRATIONS = [
    [
        """CREATE TABLE bets (
            id INTEGER PRIMARY KEY AUTOINCREMENT, recorded_at TEXT NOT NULL, league TEXT,
            date TEXT NOT NULL, home TEXT NOT NULL, away TEXT NOT NULL, game_number INTEGER NOT NULL,
            market TEXT NOT NULL, side TEXT NOT NULL, line REAL, price REAL NOT NULL, stake REAL NOT NULL,
            book TEXT, note TEXT, result TEXT, closing_line REAL, p_close REAL, ruling TEXT, source TEXT
        )"""
    ],
    [
        "ALTER TABLE bets RENAME TO singles",
        """CREATE TABLE bets (
            id INTEGER PRIMARY KEY AUTOINCREMENT, uid TEXT NOT NULL UNIQUE, recorded_at TEXT NOT NULL,
            price REAL NOT NULL, stake REAL NOT NULL, listed_price REAL, teaser REAL,
            free INTEGER NOT NULL DEFAULT 0, book TEXT, note TEXT, ruling TEXT, payout REAL
        )""",
        """CREATE TABLE legs (
            bet INTEGER NOT NULL REFERENCES bets, position INTEGER NOT NULL, market TEXT NOT NULL,
            date TEXT NOT NULL, league TEXT, source TEXT, home TEXT, away TEXT, game_number INTEGER,
            start_time TEXT, meetings INTEGER, season INTEGER, team TEXT, side TEXT, line REAL, second REAL,
            regulation INTEGER NOT NULL DEFAULT 0, prop TEXT, leg_price REAL, result TEXT, reason TEXT,
            closing_line REAL, p_close REAL, PRIMARY KEY (bet, position)
        )""",
        # The id of a removed bet is never used again.
        "INSERT INTO sqlite_sequence SELECT 'bets', seq FROM sqlite_sequence WHERE name = 'singles'",
        """INSERT INTO bets (id, uid, recorded_at, price, stake, book, note, ruling)
            SELECT id, substr(recorded_at, 1, 19) || '#' || id, recorded_at, price, stake, book, note, ruling
            FROM singles""",
        """INSERT INTO legs (
                bet, position, market, date, league, source, home, away, game_number, side, line, result,
                closing_line, p_close
            )
            SELECT id, 0, market, date, league, source, home, away, game_number, side, line, result,
                closing_line, p_close
            FROM singles""",
        "DROP TABLE singles",
    ],
]


def read_entries() -> list[Entry]:
    """Every bet, in the order of the ids."""
    if not (home() / "ledger.sqlite").exists():
        return []
    with open_database("ledger", MIGRATIONS) as database, database:
        database.execute("BEGIN")  # both tables as they stood at one moment
        bets, legs = read_table(database, "bets", BETS), read_table(database, "legs", _PLACED_LEGS)
    legs_of: dict[int, list[Leg]] = {}
    for bet, _, *leg in legs.sort("position").iter_rows():
        legs_of.setdefault(bet, []).append(Leg(*leg))
    return [Entry(tuple(legs_of[bet["id"]]), **bet) for bet in bets.iter_rows(named=True)]


def read_bets() -> pl.DataFrame:
    """A row for each leg on a game, with its bet's `ruling` and its even share of the `stake` at risk."""
    rows = [
        (entry.id, entry.stake / len(entry.legs) * (not entry.free), entry.ruling, *leg)
        for entry in read_entries()
        for leg in entry.legs
        if leg.home and entry.ruling != "cashed_out"
    ]
    return pl.DataFrame(
        rows, {"id": pl.Int64, "stake": pl.Float64, "ruling": pl.String, **LEGS}, orient="row"
    )


def insert_entries(entries: Sequence[Entry]) -> list[Entry]:
    """Keep the bets whose uid is new, and give them back with their ids. An empty ledger keeps given ids."""
    kept = []
    with open_database("ledger", MIGRATIONS) as database, transaction(database):
        uids = {uid for (uid,) in database.execute("SELECT uid FROM bets")}
        ids = {entry.id for entry in entries} - {None}
        keep_ids = not uids and len(ids) == len(entries)
        rows = as_rows(pl.DataFrame([entry[1:] for entry in entries], BETS, orient="row"))
        for entry, row in zip(entries, rows, strict=True):
            if entry.uid not in uids:
                uids.add(entry.uid)
                row["id"] = entry.id if keep_ids else None
                inserted = database.execute(insert_statement("bets", BETS.names()), row)
                kept.append(entry._replace(id=inserted.lastrowid))
        _insert_legs(database, kept)
    return kept


def update_entry(id: int, changes: Mapping[str, Any], legs: Sequence[Leg] | None = None) -> None:
    """Set some of a bet's fields, and replace its legs if any are given."""
    with open_database("ledger", MIGRATIONS) as database, transaction(database):
        for name, value in changes.items():
            database.execute(f"UPDATE bets SET {name} = ? WHERE id = ?", (value, id))
        if legs and database.execute("DELETE FROM legs WHERE bet = ?", (id,)).rowcount:
            _write_legs(database, [(id, position, *leg) for position, leg in enumerate(legs)])


def update_settlements(legs: Iterable[tuple[int | None, int, Leg]]) -> None:
    """Keep what the games said of these legs, each given with its bet's id and its position."""
    assignments = ", ".join(f"{name} = ?" for name in SETTLEMENT)
    rows = [(*(getattr(leg, name) for name in SETTLEMENT), id, position) for id, position, leg in legs]
    if rows:
        with open_database("ledger", MIGRATIONS) as database, transaction(database):
            database.executemany(f"UPDATE legs SET {assignments} WHERE bet = ? AND position = ?", rows)


def delete_entry(id: int) -> None:
    with open_database("ledger", MIGRATIONS) as database, transaction(database):
        database.execute("DELETE FROM legs WHERE bet = ?", (id,))
        database.execute("DELETE FROM bets WHERE id = ?", (id,))


def _insert_legs(database: sqlite3.Connection, entries: Sequence[Entry]) -> None:
    _write_legs(
        database, [(entry.id, place, *leg) for entry in entries for place, leg in enumerate(entry.legs)]
    )


def _write_legs(database: sqlite3.Connection, rows: list[tuple[Any, ...]]) -> None:
    frame = pl.DataFrame(rows, _PLACED_LEGS, orient="row")
    database.executemany(insert_statement("legs", frame.columns), as_rows(frame))
