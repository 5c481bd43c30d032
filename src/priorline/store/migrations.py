"""The formats of games.sqlite, each as the statements that lead to it from the one before."""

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
    ],
    [
        "ALTER TABLE listings ADD COLUMN conference_game INTEGER",
        """CREATE TABLE members (
            league TEXT NOT NULL, season INTEGER NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL,
            full_name TEXT, conference TEXT, level INTEGER,
            PRIMARY KEY (league, season, id)
        ) WITHOUT ROWID""",
        "ALTER TABLE quotes RENAME TO main_lines",
        """CREATE TABLE quotes (
            league TEXT NOT NULL, origin TEXT NOT NULL, id TEXT NOT NULL, date TEXT NOT NULL,
            book TEXT NOT NULL, first_seen_at TEXT NOT NULL, alternate INTEGER NOT NULL,
            seen_at TEXT NOT NULL, withdrawn_at TEXT, lines TEXT NOT NULL, fee REAL,
            PRIMARY KEY (league, origin, id, date, book, first_seen_at, alternate)
        ) WITHOUT ROWID""",
        """INSERT INTO quotes
            SELECT league, origin, id, date, book, first_seen_at, 0, seen_at,
                lead(first_seen_at) OVER (PARTITION BY league, origin, id, date, book ORDER BY first_seen_at),
                lines, NULL
            FROM main_lines""",
        "DROP TABLE main_lines",
        "DELETE FROM merged",
    ],
]
