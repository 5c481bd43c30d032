"""Opening a SQLite file in the home folder, at the current format."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import platformdirs
import polars as pl

from priorline.errors import PriorlineError

# The statements that take a file from one format to the next. A released migration is never edited.
Migration = Sequence[str]

LOCK_WAIT_SECONDS = 30

REMEDIES = {
    sqlite3.SQLITE_BUSY: "Another program is writing to it. Try again when that has finished.",
    sqlite3.SQLITE_FULL: "Nothing stored was lost. Free some disk space and try again.",
    sqlite3.SQLITE_IOERR: "Nothing stored was lost. Check that the disk has free space and try again.",
    **dict.fromkeys(
        (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB),
        "It is damaged and was left as it is. Restore it from a backup, or move it away to start afresh.",
    ),
}
FOLDER_REMEDY = "Check that you can write there, or set PRIORLINE_HOME to another folder."


class StoreError(PriorlineError):
    """A file in the home folder cannot be read or written."""


def home() -> Path:
    """The folder that holds all that priorline stores."""
    chosen = os.environ.get("PRIORLINE_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("priorline", appauthor=False)


@contextmanager
def open_database(name: str, migrations: Sequence[Migration]) -> Iterator[sqlite3.Connection]:
    """The file `name`.sqlite, created or upgraded as needed. Its format is the number of migrations applied.

    Each statement commits by itself, unless it is inside a `transaction`.
    """
    path = home() / f"{name}.sqlite"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"Cannot create {path.parent}: {error.strerror}. {FOLDER_REMEDY}") from None
    try:
        with closing(sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS, isolation_level=None)) as connection:
            _migrate(connection, migrations, path)
            yield connection
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise  # the caller's fault, not the file's
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # a message can quote a damaged schema
        primary_code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        raise StoreError(f"Cannot use {path}: {error}. {REMEDIES.get(primary_code, FOLDER_REMEDY)}") from None


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """All of the statements inside or none of them, with no other writer in between."""
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


@contextmanager
def damage_reported() -> Iterator[None]:
    """SQLite keeps no checksums, so damage can also show as a stored value that does not parse."""
    try:
        yield
    except (ValueError, TypeError, pl.exceptions.PolarsError):
        raise sqlite3.DatabaseError("a stored value cannot be read") from None


def _migrate(connection: sqlite3.Connection, migrations: Sequence[Migration], path: Path) -> None:
    def pending() -> Sequence[Migration]:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > len(migrations):
            raise StoreError(
                f"{path} has format {version}, and this priorline reads formats up to {len(migrations)}. "
                "Upgrade priorline, or set PRIORLINE_HOME to another folder."
            )
        return migrations[version:]

    if not pending():
        return
    with transaction(connection):
        for migration in pending():  # asked again: another process may have got the lock first
            for statement in migration:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(migrations)}")
