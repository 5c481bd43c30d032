"""The store of games and prices: what each source said, and the tables merged from that."""

import datetime
import io
import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import polars as pl

from priorline.core.schema import LINES
from priorline.store.database import open_database, transaction
from priorline.store.merge import Tables, merge
from priorline.store.records import Listing, Quote

# Times are ISO 8601 in UTC. A release that merges differently adds a migration that empties `merged`.
MIGRATIONS = [
    [
        """CREATE TABLE listings (
            league TEXT NOT NULL, origin TEXT NOT NULL, id TEXT NOT NULL, seen_at TEXT NOT NULL,
            season INTEGER NOT NULL, date TEXT NOT NULL, stage TEXT NOT NULL,
            home TEXT NOT NULL, away TEXT NOT NULL, state TEXT NOT NULL,
            start_time TEXT, game_number INTEGER, home_score INTEGER, away_score INTEGER,
            neutral INTEGER, overtime TEXT,
            home_starter TEXT, away_starter TEXT, home_starter_id TEXT, away_starter_id TEXT,
            PRIMARY KEY (league, origin, id)
        ) WITHOUT ROWID""",
        """CREATE TABLE quotes (
            league TEXT NOT NULL, origin TEXT NOT NULL, id TEXT NOT NULL, date TEXT NOT NULL,
            book TEXT NOT NULL, first_seen_at TEXT NOT NULL, seen_at TEXT NOT NULL, lines TEXT NOT NULL,
            PRIMARY KEY (league, origin, id, date, book, first_seen_at)
        ) WITHOUT ROWID""",
        """CREATE TABLE marks (
            league TEXT NOT NULL, name TEXT NOT NULL, at TEXT NOT NULL, PRIMARY KEY (league, name)
        ) WITHOUT ROWID""",
        """CREATE TABLE merged (
            league TEXT NOT NULL, name TEXT NOT NULL, checksum INTEGER NOT NULL, parquet BLOB NOT NULL,
            PRIMARY KEY (league, name)
        )""",
    ]
]

# Marks: when an update last ran, when one last asked for every book's prices, and when one got the results.
UPDATED, PRICED, RESULTS_CURRENT = "updated", "priced", "results current"

FIELDS = ", ".join(Listing._fields)

# The newer account replaces the older, except that a result always comes in and only a result replaces one.
SAVE_LISTING = f"""
    INSERT INTO listings (league, {FIELDS}) VALUES (?{", ?" * len(Listing._fields)})
    ON CONFLICT (league, origin, id) DO UPDATE SET
        {", ".join(f"{name} = excluded.{name}" for name in Listing._fields[2:] if name != "neutral")},
        neutral = coalesce(excluded.neutral, neutral)
    WHERE (excluded.state = 'final', excluded.seen_at) >= (state = 'final', seen_at)
"""

SAME_BOOK = "league = ? AND origin = ? AND id = ? AND date = ? AND book = ?"


@contextmanager
def _damage_reported() -> Iterator[None]:
    """SQLite keeps no checksums, so damage can also show as a stored value that does not parse."""
    try:
        yield
    except (ValueError, TypeError, pl.exceptions.PolarsError):
        raise sqlite3.DatabaseError("a stored value cannot be read") from None


@dataclass(frozen=True)
class GameStore:
    """One league's part of the store."""

    connection: sqlite3.Connection
    league: str

    def save(
        self,
        listings: Sequence[Listing] = (),
        quotes: Sequence[Quote] = (),
        *,
        covers: tuple[datetime.date, datetime.date] | None = None,
        marks: Mapping[str, datetime.datetime] = {},
    ) -> None:
        """Store all of this or none.

        `covers` is a span of days of which every game is listed. `marks` say when things were last done.
        """
        with transaction(self.connection):
            if listings or quotes:
                self.connection.execute("DELETE FROM merged WHERE league = ?", [self.league])
            self.connection.executemany(SAVE_LISTING, (self._values(*listing) for listing in listings))
            for quote in quotes:
                self._save_quote(quote)
            if covers and listings and listings[0].origin != "odds-api":  # which drops games as they begin
                self._withdraw_absent(listings, *covers)
            marked = (self._values(*mark) for mark in marks.items())
            self.connection.executemany("INSERT OR REPLACE INTO marks VALUES (?, ?, ?)", marked)

    @_damage_reported()
    def listings(
        self, first: datetime.date = datetime.date.min, last: datetime.date = datetime.date.max
    ) -> list[Listing]:
        rows = self.connection.execute(
            f"SELECT {FIELDS} FROM listings WHERE league = ? AND date BETWEEN ? AND ? ORDER BY origin, id",
            self._values(first, last),
        )
        time, day = datetime.datetime.fromisoformat, datetime.date.fromisoformat
        return [
            Listing._make(
                (*row[:2], time(row[2]), row[3], day(row[4]), *row[5:9], row[9] and time(row[9]), *row[10:])
            )
            for row in rows
        ]

    def has_games(self) -> bool:
        query = "SELECT 1 FROM listings WHERE league = ? AND origin != 'odds-api' AND state != 'off'"
        return self.connection.execute(query, [self.league]).fetchone() is not None

    @_damage_reported()
    def day_of_play(self, back: int) -> datetime.date | None:
        """The first of the last `back` days on which regular-season games were played."""
        (day,) = self.connection.execute(
            "SELECT min(date) FROM (SELECT DISTINCT date FROM listings"
            " WHERE league = ? AND state = 'final' AND stage = 'regular' ORDER BY date DESC LIMIT ?)",
            [self.league, back],
        ).fetchone()
        return datetime.date.fromisoformat(day) if day else None

    @_damage_reported()
    def marked(self, name: str) -> datetime.datetime | None:
        query = "SELECT at FROM marks WHERE league = ? AND name = ?"
        row = self.connection.execute(query, [self.league, name]).fetchone()
        return datetime.datetime.fromisoformat(row[0]) if row else None

    @_damage_reported()
    def table(self, name: str) -> pl.DataFrame:
        """The merged "games" or "quotes": from the kept copy if that is current and sound."""
        query = "SELECT checksum, parquet FROM merged WHERE league = ? AND name = ?"
        checksum, parquet = self.connection.execute(query, [self.league, name]).fetchone() or (None, b"")
        if checksum == zlib.crc32(parquet):
            return pl.read_parquet(parquet)
        table: pl.DataFrame = getattr(self._merge(), name)
        return table

    @_damage_reported()
    def keep_merged(self) -> None:
        """Keep a copy of the merged tables until the next change, so that commands need not merge."""
        with transaction(self.connection):
            for name, table in self._merge()._asdict().items():
                table.write_parquet(buffer := io.BytesIO())
                self.connection.execute(
                    "INSERT OR REPLACE INTO merged VALUES (?, ?, ?, ?)",
                    [self.league, name, zlib.crc32(buffer.getvalue()), buffer.getvalue()],
                )

    def _merge(self) -> Tables:
        names = ("origin", "id", "date", "book", "seen_at", "lines")
        rows = self.connection.execute(
            f"SELECT {', '.join(names)} FROM quotes WHERE league = ?", [self.league]
        )
        quotes = pl.DataFrame(rows.fetchall(), dict.fromkeys(names, pl.String), orient="row").with_columns(
            pl.col("date").str.to_date("%F"),
            pl.col("seen_at").str.to_datetime("%+", time_unit="us", time_zone="UTC"),
            pl.col("lines").str.json_decode(pl.Struct(dict.fromkeys(LINES, pl.Float64))),
        )
        return merge(self.league, self.listings(), quotes.unnest("lines"))

    def _save_quote(self, quote: Quote) -> None:
        """A changed price is a new row. An unchanged one only moves the time that it was last seen."""
        *book, seen_at = self._values(quote.origin, quote.id, quote.date, quote.book, quote.seen_at)
        lines = json.dumps(quote.lines, sort_keys=True, separators=(",", ":"))
        latest = self.connection.execute(
            f"SELECT first_seen_at, seen_at, lines FROM quotes WHERE {SAME_BOOK} ORDER BY 1 DESC LIMIT 1",
            book,
        ).fetchone()
        unchanged = latest and latest[2] == lines
        if not (unchanged and latest[1] >= seen_at):
            self.connection.execute(
                "INSERT OR REPLACE INTO quotes VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [*book, latest[0] if unchanged else seen_at, seen_at, lines],
            )

    def _withdraw_absent(self, reply: Sequence[Listing], first: datetime.date, last: datetime.date) -> None:
        """Call off the coming games that a source has dropped, such as a seventh that was not needed."""
        origin, seen_at, listed = reply[0].origin, reply[0].seen_at, {listing.id for listing in reply}
        absent = [
            old
            for old in self.listings(first, last)
            if old.origin == origin and old.id not in listed and old.seen_at < seen_at
        ]
        # A reply that is about other days, or that lacks a known result, is no full list.
        if any(first <= new.date <= last for new in reply) and all(old.state != "final" for old in absent):
            withdrawn = (self._values(*old._replace(state="off", seen_at=seen_at)) for old in absent)
            self.connection.executemany(SAVE_LISTING, withdrawn)

    def _values(self, *values: object) -> list[object]:
        return [
            self.league,
            *(value.isoformat() if isinstance(value, datetime.date) else value for value in values),
        ]


@contextmanager
def open_store(league: str) -> Iterator[GameStore]:
    with open_database("games", MIGRATIONS) as connection:
        yield GameStore(connection, league)
