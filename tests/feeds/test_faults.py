"""Bad replies, damaged files, kills and other writers lose nothing that was stored."""

import json
import multiprocessing
import os
import random
import sqlite3
import threading
from contextlib import closing

import pytest
from feeds.killed import die_while_writing
from feeds.made_up import HOUR, NOW, PAIRINGS, injury, latest, parquet
from sources.mirror import cut_off, endless, hang_up, status

from priorline.sources.players import current_players
from priorline.store import players as store
from priorline.store.database import home

BAD_REPLIES = {
    "404": status(404),
    "429": status(429),
    "500": status(500),
    "empty": b"",
    "page": b"<html>Sign in to use this network</html>",
    "bytes": bytes(range(256)),
    "list": [],
    "object": {},
    "nulls": {"injuries": [None], "events": [None], "dates": [{"games": [None]}]},
    "torn file": parquet([{"a": 1}])[:-9],
    "other file": parquet([{"a": 1}]),
    "hang-up": hang_up,
    "cut off": cut_off,
}


def contents(players):
    return sorted(map(repr, players.appearances.rows())), sorted(map(repr, players.reports.rows()))


@pytest.mark.parametrize("league", PAIRINGS)
def test_a_bad_reply_is_named_and_changes_nothing(feeds, mirror, time, league):
    world = feeds(league)
    before = contents(world.read()[0])
    world.rows[1] |= {"home_score": 1, "away_score": 0}  # so that the box scores are asked for too
    time.now += HOUR
    for name, reply in BAD_REPLIES.items():
        mirror.serve("/", reply)
        with closing(sqlite3.connect(home() / "players.sqlite")) as database, database:
            database.execute("DELETE FROM attempts")
        players, said = world.read()
        assert contents(players) == before, name
        assert "injury list" in said, name
        assert "box scores" in said or "snap counts" in said, name


def test_an_endless_reply_is_dropped(feeds, mirror):
    nba = feeds("nba")
    mirror.serve("/injuries", endless())
    players, said = nba.read()
    assert "more than the limit" in said
    assert players.appearances.height


def leaves(value):
    for key in value.keys() if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from leaves(value[key])


@pytest.mark.parametrize("league", ["nhl", "mlb"])
def test_no_odd_value_in_a_reply_stops_a_command(feeds, mirror, time, league):
    world, draw = feeds(league), random.Random(0)
    world.injuries["BOS"].append(injury("Cy", shortComment="Cy is out for Friday", date=NOW.isoformat()))
    world.read()
    documents = {
        "/injuries": world.injury_list(),
        "/scoreboard": world.scoreboard() if league == "nhl" else {"events": []},
        "statsapi": world.schedule("startDate=2026-04-10&endDate=2026-04-10&")
        if league == "mlb"
        else {"a": 1},
    }
    for _ in range(40):
        for part, document in documents.items():
            broken = json.loads(json.dumps(document))
            parent, key = draw.choice(list(leaves(broken)))
            parent[key] = draw.choice(
                [None, "", "x", -1, 1e400, 10**30, [], {}, [[]], True, "\ud800", "9999-12-31"]
            )
            mirror.serve(part, broken)
        time.now += HOUR / 5
        assert world.read()[0].appearances.height


def test_a_damaged_table_is_fetched_again(feeds, time):
    nba = feeds("nba")
    before = contents(nba.read()[0])[0]
    with closing(sqlite3.connect(home() / "players.sqlite")) as database, database:
        database.execute("UPDATE history SET parquet = zeroblob(99) WHERE request LIKE '%2025'")
    assert len(contents(nba.read(offline=True)[0])[0]) < len(before)
    time.now += HOUR / 5
    assert contents(nba.read()[0])[0] == before


@pytest.mark.parametrize("damage", ["UPDATE lists SET entries = '[{'", "PRAGMA user_version = 99", None])
def test_a_store_that_cannot_be_read_leaves_the_team_model(feeds, time, damage):
    nba = feeds("nba")
    nba.read()
    path = home() / "players.sqlite"
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(damage or "SELECT 1")
    if not damage:
        path.write_bytes(b"not a database" * 99)
    time.now += HOUR
    players, said = nba.read()
    assert contents(players) == ([], [])
    assert "model is without its players" in said
    assert "players.sqlite" in said


@pytest.mark.parametrize("table", ["history", "lists", "attempts"])
def test_a_killed_update_is_finished_by_the_next(feeds, monkeypatch, tmp_path, table):
    nfl = feeds("nfl")
    whole = contents(nfl.read()[0])
    monkeypatch.setenv("PRIORLINE_HOME", str(tmp_path / "killed"))
    child = multiprocessing.get_context("spawn").Process(
        target=die_while_writing, args=("nfl", nfl.games, dict(os.environ), table)
    )
    child.start()
    child.join()
    assert child.exitcode == 9
    part = contents(nfl.read(offline=True)[0])
    assert part != whole
    assert all(set(some) <= set(every) for some, every in zip(part, whole, strict=True))
    assert contents(nfl.read()[0]) == whole


@pytest.mark.parametrize("league", PAIRINGS)
def test_writers_at_the_same_time_store_what_one_would(feeds, monkeypatch, tmp_path, league):
    world = feeds(league)
    alone = contents(world.read()[0])
    monkeypatch.setenv("PRIORLINE_HOME", str(tmp_path / "shared"))
    seen = []
    writers = [
        threading.Thread(
            target=lambda: seen.append(current_players(world.league, world.games, offline=False))
        )
        for _ in range(3)
    ]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert [contents(players) for players in seen] == [alone] * 3


def test_a_slower_writer_with_an_older_reply_does_not_undo_the_news(feeds, time):
    nba = feeds("nba")
    nba.read()
    with store.open_players(nba.league) as stored:
        stored.save_lists([store.TeamList("injuries", "GSW", None, None, NOW - HOUR, [])])
    assert latest(nba.read(offline=True)[0], "GSW") == {"Ann Star": "out", "Bo Sore": "day_to_day"}
