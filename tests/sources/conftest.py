import sqlite3
import types

import pytest
from sources.made_up import NOW, World
from sources.mirror import Mirror

from priorline.core.league import League
from priorline.sources import clock, http
from priorline.sources.players import current as players


@pytest.fixture
def mirror(monkeypatch):
    server = Mirror()
    monkeypatch.setenv("PRIORLINE_MIRROR", server.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(http, "RETRY_PAUSES", (0, 0))
    monkeypatch.setattr(http, "wait", lambda _: None)
    yield server
    server.close()


@pytest.fixture(autouse=True)
def time(monkeypatch):
    """The clock, which stands still until a test sets `time.now`."""
    time = types.SimpleNamespace(now=NOW)
    monkeypatch.setattr(clock, "now", lambda: time.now)
    monkeypatch.delenv("ODDS_API_KEY", raising=False)
    return time


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch, connect=sqlite3.connect):
    """These tests commit thousands of times, and cut no power."""

    def connect_unsynced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA synchronous = OFF")
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect_unsynced)


@pytest.fixture(autouse=True)
def _no_player_feeds(monkeypatch):
    """They have their own tests."""
    monkeypatch.setattr(players, "feed_settings", lambda _: {})


@pytest.fixture
def world(mirror, monkeypatch):
    """A few made-up games, which are not held against the length of a real season."""
    monkeypatch.setattr(League, "season_games", lambda *_: None)
    return lambda league: World(league).publish(mirror)
