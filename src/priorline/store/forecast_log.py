"""Live forecasts as they stood before each game. The file refuses to change or drop one."""

import polars as pl

from priorline.core.schema import GAME_KEY, GAMES
from priorline.store.database import open_database, transaction
from priorline.store.frames import as_rows, insert_statement, read_table

FORECAST_LOG = pl.Schema(
    {
        **{name: GAMES[name] for name in ("league", "season", *GAME_KEY, "start_time")},
        "model": pl.String(),
        "inputs": pl.String(),
        "frozen_at": pl.Datetime("us", "UTC"),
        **dict.fromkeys(("p_home", "p_away", "p_tie", "margin", "p_market"), pl.Float64()),
    }
)

MIGRATIONS = [
    [
        """CREATE TABLE forecasts (
            league TEXT NOT NULL, season INTEGER NOT NULL, date TEXT NOT NULL,
            home TEXT NOT NULL, away TEXT NOT NULL, game_number INTEGER NOT NULL, start_time TEXT,
            model TEXT NOT NULL, inputs TEXT NOT NULL, frozen_at TEXT NOT NULL,
            p_home REAL NOT NULL, p_away REAL NOT NULL, p_tie REAL NOT NULL, margin REAL, p_market REAL
        )""",
        "CREATE INDEX forecasts_by_game ON forecasts (date, home)",
        """CREATE TRIGGER no_change BEFORE UPDATE ON forecasts
            BEGIN SELECT RAISE(ABORT, 'a frozen forecast cannot be changed'); END""",
        """CREATE TRIGGER no_removal BEFORE DELETE ON forecasts
            BEGIN SELECT RAISE(ABORT, 'a frozen forecast cannot be removed'); END""",
    ]
]

IS_UNCHANGED = """
    SELECT abs(p_home - :p_home) < 1e-9 AND p_market IS :p_market FROM forecasts
    WHERE (league, date, home, away, game_number, model, inputs)
        = (:league, :date, :home, :away, :game_number, :model, :inputs)
    ORDER BY rowid DESC
"""


def append_to_log(forecasts: pl.DataFrame) -> None:
    """Add each forecast that differs from the last one kept for its game."""
    with open_database("forecasts", MIGRATIONS) as database, transaction(database):
        for row in as_rows(forecasts.select(FORECAST_LOG.names())):
            if database.execute(IS_UNCHANGED, row).fetchone() != (1,):
                database.execute(insert_statement("forecasts", FORECAST_LOG.names()), row)


def read_log() -> pl.DataFrame:
    with open_database("forecasts", MIGRATIONS) as database:
        return read_table(database, "forecasts", FORECAST_LOG)
