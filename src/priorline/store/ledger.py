"""The bettor's own bets, in a file of their own. Each write is whole or absent, even after a crash."""

import polars as pl

from priorline.core.schema import GAME_KEY, GAMES
from priorline.store.database import home, open_database, transaction
from priorline.store.frames import as_rows, insert_statement, read_table

LEDGER = pl.Schema(
    {
        "id": pl.Int64(),
        "recorded_at": pl.Datetime("us", "UTC"),
        **{name: GAMES[name] for name in ("league", *GAME_KEY)},
        "market": pl.String(),
        "side": pl.String(),
        "line": pl.Float64(),  # as on the ticket
        "price": pl.Float64(),
        "stake": pl.Float64(),
        "book": pl.String(),
        "note": pl.String(),
        "result": pl.String(),  # as last read from the games
        "closing_line": pl.Float64(),
        "p_close": pl.Float64(),
        "ruling": pl.String(),  # a result set by the bettor
        "source": pl.String(),  # where the games are read from, as JSON
    }
)

MIGRATIONS = [
    [
        """CREATE TABLE bets (
            id INTEGER PRIMARY KEY AUTOINCREMENT, recorded_at TEXT NOT NULL, league TEXT,
            date TEXT NOT NULL, home TEXT NOT NULL, away TEXT NOT NULL, game_number INTEGER NOT NULL,
            market TEXT NOT NULL, side TEXT NOT NULL, line REAL, price REAL NOT NULL, stake REAL NOT NULL,
            book TEXT, note TEXT, result TEXT, closing_line REAL, p_close REAL, ruling TEXT, source TEXT
        )"""
    ]
]


def read_bets() -> pl.DataFrame:
    if not (home() / "ledger.sqlite").exists():
        return LEDGER.to_frame()
    with open_database("ledger", MIGRATIONS) as database:
        return read_table(database, "bets", LEDGER)


def insert_bet(bet: pl.DataFrame) -> int:
    """Keep a frame's one row, and give its id."""
    with open_database("ledger", MIGRATIONS) as database:
        (row,) = as_rows(bet)
        return database.execute(insert_statement("bets", bet.columns), row).lastrowid or 0


def update_bets(changes: pl.DataFrame) -> None:
    """Set the frame's other columns on the bets with its ids."""
    assignments = ", ".join(f"{name} = :{name}" for name in changes.columns)
    with open_database("ledger", MIGRATIONS) as database, transaction(database):
        database.executemany(f"UPDATE bets SET {assignments} WHERE id = :id", as_rows(changes))


def delete_bet(id: int) -> None:
    with open_database("ledger", MIGRATIONS) as database:
        database.execute("DELETE FROM bets WHERE id = ?", (id,))
