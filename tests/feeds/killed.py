"""An update in a process of its own, which dies."""

import os
import sqlite3

from feeds.made_up import NOW

from priorline.core.league import get_league
from priorline.sources import clock
from priorline.sources.players import current_players


def die_while_writing(league, games, environment, table):
    """Update the store, and die without clearing up just before a write to the table is committed."""
    os.environ.update(environment)
    clock.now, connect, statements = lambda: NOW, sqlite3.connect, []

    def watch(statement):
        if statement == "COMMIT" and any(f"INTO {table}" in earlier for earlier in statements):
            os._exit(9)
        statements.append(statement)

    def connect_watched(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA cache_size = 1")  # so that the write reaches the file
        connection.set_trace_callback(watch)
        return connection

    sqlite3.connect = connect_watched
    current_players(get_league(league), games, offline=False)
