"""The store of players: tables of past games, and each team's lists with the times that they were seen."""

import datetime
import io
import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, NamedTuple

import polars as pl

from priorline.core.league import League
from priorline.core.players import REPORTS, SIDE, PlayerData, appearance_schema
from priorline.core.schema import conform
from priorline.store.database import damage_reported, open_database, transaction

# Dates and times are ISO 8601, and times are in UTC.
MIGRATIONS = [
    [
        """CREATE TABLE history (
            league TEXT NOT NULL, request TEXT NOT NULL, holds TEXT NOT NULL, fetched_at TEXT NOT NULL,
            last_game TEXT NOT NULL, checksum INTEGER NOT NULL, parquet BLOB NOT NULL,
            PRIMARY KEY (league, request)
        )""",
        """CREATE TABLE lists (
            league TEXT NOT NULL, kind TEXT NOT NULL, team TEXT NOT NULL, date TEXT, game_number INTEGER,
            first_seen_at TEXT NOT NULL, seen_at TEXT NOT NULL, entries TEXT NOT NULL
        )""",
        "CREATE INDEX lists_by_team ON lists (league, kind, team, date, first_seen_at)",
        """CREATE TABLE attempts (
            league TEXT NOT NULL, request TEXT NOT NULL, at TEXT NOT NULL, problem TEXT NOT NULL,
            PRIMARY KEY (league, request)
        ) WITHOUT ROWID""",
    ]
]

# An unchanged list gets a new row this often, so that the store shows on which days it was looked at.
LONGEST_ROW = datetime.timedelta(days=1)


class ListedPlayer(NamedTuple):
    """A player on a list. The fields are those of `REPORTS`."""

    player_id: str | None
    player: str
    position: str | None
    status: str
    slot: int | None = None
    return_date: datetime.date | None = None


class TeamList(NamedTuple):
    """A whole list, so a player who is not on it has dropped off. A standing list has no date."""

    kind: Literal["injuries", "lineup"]
    team: str
    date: datetime.date | None
    game_number: int | None
    seen_at: datetime.datetime
    entries: Sequence[ListedPlayer]


class PastRows(NamedTuple):
    """Rows about games that have been played, for the table of `PlayerData` that `holds` names."""

    holds: Literal["appearances", "reports"]
    rows: pl.DataFrame


class Coverage(NamedTuple):
    fetched_at: datetime.datetime
    last_game: datetime.date


class Attempt(NamedTuple):
    at: datetime.datetime
    problem: str  # empty if there was none


@dataclass(frozen=True)
class PlayerStore:
    """One league's part of the store. Each method that writes stores all that it is given or none of it."""

    connection: sqlite3.Connection
    league: League

    @damage_reported()
    def save_history(self, request: str, history: PastRows, fetched_at: datetime.datetime) -> None:
        """Replace the rows of each side that is in the new table. Files can lose games, so the rest stay."""
        with transaction(self.connection):
            query = "SELECT checksum, parquet FROM history WHERE league = ? AND request = ?"
            earlier = [
                pl.read_parquet(parquet).join(history.rows, on=SIDE, how="anti")
                for checksum, parquet in self.connection.execute(query, self._values(request))
                if checksum == zlib.crc32(parquet)
            ]
            rows = pl.concat([*earlier, history.rows], how="diagonal_relaxed")
            rows.write_parquet(buffer := io.BytesIO())
            parquet, last_game = buffer.getvalue(), rows["date"].max()
            self.connection.execute(
                "INSERT OR REPLACE INTO history VALUES (?, ?, ?, ?, ?, ?, ?)",
                self._values(request, history.holds, fetched_at, last_game, zlib.crc32(parquet), parquet),
            )

    @damage_reported()
    def save_lists(self, lists: Sequence[TeamList]) -> None:
        with transaction(self.connection):
            for team_list in lists:
                self._save_list(team_list)

    def save_attempt(self, request: str, attempt: Attempt) -> None:
        statement = "INSERT OR REPLACE INTO attempts VALUES (?, ?, ?, ?)"
        self.connection.execute(statement, self._values(request, *attempt))

    @damage_reported()
    def attempts(self) -> dict[str, Attempt]:
        """The last attempt at each request."""
        query = "SELECT request, at, problem FROM attempts WHERE league = ?"
        return {
            request: Attempt(datetime.datetime.fromisoformat(at), problem)
            for request, at, problem in self.connection.execute(query, self._values())
        }

    @damage_reported()
    def coverage(self) -> dict[str, Coverage]:
        """How far each request's stored table goes."""
        return {
            row["request"]: Coverage(
                datetime.datetime.fromisoformat(row["fetched_at"]),
                datetime.date.fromisoformat(row["last_game"]),
            )
            for row in self._sound_history()
        }

    @damage_reported()
    def latest_box_score(self) -> datetime.date | None:
        days = (row["last_game"] for row in self._sound_history() if row["holds"] == "appearances")
        return max(map(datetime.date.fromisoformat, days), default=None)

    @damage_reported()
    def standing_lists(self) -> pl.DataFrame:
        """The rows of each team's latest standing injury list, as `REPORTS`."""
        return self._reports(
            "SELECT kind, team, date, game_number, max(seen_at), entries FROM lists"
            " WHERE league = :league AND kind = 'injuries' AND date IS NULL GROUP BY team"
        )

    @damage_reported()
    def tables(self) -> PlayerData:
        """All that is stored. A list that stayed the same is given when first seen and when last seen."""
        lists = self._reports(
            "SELECT kind, team, date, game_number, first_seen_at, entries FROM lists WHERE league = :league"
            " UNION ALL SELECT kind, team, date, game_number, seen_at, entries FROM lists"
            " WHERE league = :league AND seen_at != first_seen_at"
        )
        parts = {"appearances": [appearance_schema(self.league).to_frame()], "reports": [lists]}
        for row in self._sound_history():
            parts[row["holds"]].append(pl.read_parquet(row["parquet"], parallel="none"))
        tables = {
            name: conform(pl.concat(frames, how="diagonal_relaxed", rechunk=True), frames[0].schema)
            for name, frames in parts.items()
        }
        return PlayerData(**tables)

    def _sound_history(self) -> list[sqlite3.Row]:
        """A damaged table counts as none, and so is fetched again."""
        rows = self.connection.execute("SELECT * FROM history WHERE league = ?", self._values())
        rows.row_factory = sqlite3.Row
        sound = [row for row in rows if row["checksum"] == zlib.crc32(row["parquet"])]
        return sorted(sound, key=lambda row: (row["last_game"], row["request"]))

    def _reports(self, query: str) -> pl.DataFrame:
        rows = self.connection.execute(query, {"league": self.league.code}).fetchall()
        as_text = {name: pl.String() if kind.is_temporal() else kind for name, kind in REPORTS.items()}
        heading = {name: as_text[name] for name in ("kind", "team", "date", "game_number", "known_at")}
        entries = pl.List(pl.Struct({name: as_text[name] for name in ListedPlayer._fields}))
        return (
            pl.DataFrame(rows, heading | {"entries": pl.String()}, orient="row")
            .with_columns(
                pl.col("entries").str.json_decode(entries),
                pl.col("known_at").str.to_datetime("%+", time_unit="us", time_zone="UTC"),
            )
            .explode("entries", empty_as_null=True)
            .unnest("entries")
            .with_columns(pl.col("date", "return_date").str.to_date("%F"))
            .pipe(conform, REPORTS)
        )

    def _save_list(self, new: TeamList) -> None:
        """A changed list is a new row. An unchanged one only moves the time that it was last seen."""
        *key, seen_at = self._values(new.kind, new.team, new.date, new.game_number, new.seen_at)
        in_order = sorted(new.entries, key=lambda entry: (entry.slot or 0, entry.player))
        entries = json.dumps([entry._asdict() for entry in in_order], default=str, separators=(",", ":"))
        latest = self.connection.execute(
            "SELECT rowid, first_seen_at, entries FROM lists"
            " WHERE league = ? AND kind = ? AND team = ? AND date IS ? AND game_number IS ?"
            " AND first_seen_at <= ? ORDER BY first_seen_at DESC LIMIT 1",
            [*key, seen_at],
        ).fetchone()
        row, first_seen_at, old_entries = latest or (None, None, None)
        if new.kind == "lineup" and not new.entries and row is None:
            return  # none is posted yet, and there is none to withdraw
        age = new.seen_at - datetime.datetime.fromisoformat(first_seen_at) if first_seen_at else LONGEST_ROW
        if not age or (entries == old_entries and age < LONGEST_ROW):
            statement = "UPDATE lists SET seen_at = max(seen_at, ?), entries = ? WHERE rowid = ?"
            self.connection.execute(statement, [seen_at, entries, row])
        else:
            statement = "INSERT INTO lists VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
            self.connection.execute(statement, [*key, seen_at, seen_at, entries])

    def _values(self, *values: object) -> list[object]:
        return [
            self.league.code,
            *(value.isoformat() if isinstance(value, datetime.date) else value for value in values),
        ]


@contextmanager
def open_players(league: League) -> Iterator[PlayerStore]:
    with open_database("players", MIGRATIONS) as connection:
        yield PlayerStore(connection, league)
