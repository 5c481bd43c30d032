"""The store of games and prices: what each source said, and the tables merged from that."""

import datetime
import io
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import polars as pl

from priorline.core.league import League, get_league
from priorline.core.schema import GAMES, QUOTES
from priorline.store.database import damage_reported, open_database, transaction
from priorline.store.merge import Tables, merge
from priorline.store.migrations import MIGRATIONS
from priorline.store.quotes import load_quotes, save_quotes
from priorline.store.records import PRICE_ORIGINS, Listing, Member, PriceReply, Quote

# Marks: when an update last ran, when one last asked for every book's prices, and when one got the results.
UPDATED, PRICED, RESULTS_CURRENT = "updated", "priced", "results current"
BEHIND = "behind"  # when an update last ran out of time, if some of the past is still to be fetched
# Marks that a season follows: when it was found to be over and whole, and when to lack games.
WHOLE, HOLES = "whole", "holes"

SCHEMAS = {"games": GAMES, "quotes": QUOTES}
FIELDS = ", ".join(Listing._fields)

# The newer account replaces the older, except that a result always comes in and only a result replaces one.
SAVE_LISTING = f"""
    INSERT INTO listings (league, {FIELDS}) VALUES (?{", ?" * len(Listing._fields)})
    ON CONFLICT (league, origin, id) DO UPDATE SET
        {", ".join(f"{name} = excluded.{name}" for name in Listing._fields[2:] if name != "neutral")},
        neutral = coalesce(excluded.neutral, neutral)
    WHERE (excluded.state = 'final', excluded.seen_at) >= (state = 'final', seen_at)
"""

# A team keeps its name through a season, though its sources may spell it differently.
SAVE_MEMBER = """
    INSERT INTO members VALUES (?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (league, season, id) DO UPDATE SET
        full_name = coalesce(excluded.full_name, full_name),
        conference = coalesce(excluded.conference, conference),
        level = coalesce(excluded.level, level)
"""


@dataclass(frozen=True)
class GameStore:
    """One league's part of the store."""

    connection: sqlite3.Connection
    league: League

    def save(
        self,
        listings: Sequence[Listing] = (),
        quotes: Sequence[Quote] = (),
        *,
        members: Sequence[Member] = (),
        price_reply: PriceReply | None = None,
        covers: tuple[datetime.date, datetime.date] | None = None,
        marks: Mapping[str, datetime.datetime | None] = {},
    ) -> None:
        """Store all of this or none.

        `covers` is a span of days of which every game is listed. `marks` say when things were last done,
        and None removes one.
        """
        if quotes and not price_reply:
            price_reply = PriceReply(quotes[0].origin, max(quote.seen_at for quote in quotes), ())
        with transaction(self.connection):
            changes = self.connection.total_changes
            self.connection.executemany(SAVE_LISTING, (self._values(*listing) for listing in listings))
            self.connection.executemany(SAVE_MEMBER, (self._values(*member) for member in members))
            if price_reply:
                save_quotes(self.connection, self.league.code, quotes, price_reply)
            if covers and listings and listings[0].origin not in PRICE_ORIGINS:  # they drop games in play
                self._withdraw_absent(listings, *covers)
            if self.connection.total_changes > changes:
                self.connection.execute("DELETE FROM merged WHERE league = ?", self._values())
            for name, at in marks.items():
                self.connection.execute("DELETE FROM marks WHERE league = ? AND name = ?", self._values(name))
                if at:
                    self.connection.execute("INSERT INTO marks VALUES (?, ?, ?)", self._values(name, at))

    @damage_reported()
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

    def members(self) -> list[Member]:
        query = f"SELECT {', '.join(Member._fields)} FROM members WHERE league = ? ORDER BY season, id"
        return list(map(Member._make, self.connection.execute(query, self._values())))

    def has_games(self, season: int | None = None) -> bool:
        query = (
            f"SELECT 1 FROM listings WHERE league = ? AND origin NOT IN {PRICE_ORIGINS}"
            " AND state != 'off' AND season = coalesce(?, season)"
        )
        return self.connection.execute(query, self._values(season)).fetchone() is not None

    @damage_reported()
    def day_of_play(self, back: int) -> datetime.date | None:
        """The first of the last `back` days on which regular-season games were played."""
        (day,) = self.connection.execute(
            "SELECT min(date) FROM (SELECT DISTINCT date FROM listings"
            " WHERE league = ? AND state = 'final' AND stage = 'regular' ORDER BY date DESC LIMIT ?)",
            self._values(back),
        ).fetchone()
        return datetime.date.fromisoformat(day) if day else None

    @damage_reported()
    def marked(self, name: str) -> datetime.datetime | None:
        query = "SELECT at FROM marks WHERE league = ? AND name = ?"
        row = self.connection.execute(query, self._values(name)).fetchone()
        return datetime.datetime.fromisoformat(row[0]) if row else None

    @damage_reported()
    def table(self, name: str) -> pl.DataFrame:
        """The merged "games" or "quotes": from the kept copy if that is current and sound."""
        kept = self._kept(name)
        table: pl.DataFrame = getattr(self._merge(), name) if kept is None else kept
        return table

    @damage_reported()
    def keep_merged(self) -> None:
        """Keep a copy of the merged tables until the next change, so that commands need not merge."""
        with transaction(self.connection):
            if all(self._kept(name) is not None for name in SCHEMAS):
                return
            for name, table in self._merge()._asdict().items():
                table.write_parquet(buffer := io.BytesIO())
                self.connection.execute(
                    "INSERT OR REPLACE INTO merged VALUES (?, ?, ?, ?)",
                    self._values(name, zlib.crc32(buffer.getvalue()), buffer.getvalue()),
                )

    def _kept(self, name: str) -> pl.DataFrame | None:
        query = "SELECT checksum, parquet FROM merged WHERE league = ? AND name = ?"
        checksum, parquet = self.connection.execute(query, self._values(name)).fetchone() or (None, b"")
        table = pl.read_parquet(parquet) if checksum == zlib.crc32(parquet) else None
        return table if table is not None and table.schema == SCHEMAS[name] else None

    def _merge(self) -> Tables:
        quotes = load_quotes(self.connection, self.league.code)
        return merge(self.league, self.listings(), self.members(), quotes)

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
            self.league.code,
            *(value.isoformat() if isinstance(value, datetime.date) else value for value in values),
        ]


@contextmanager
def open_store(league: str) -> Iterator[GameStore]:
    with open_database("games", MIGRATIONS) as connection:
        yield GameStore(connection, get_league(league))
