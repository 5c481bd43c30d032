"""Faults of the network, the services and the disk. Each ends soon, says why, and loses nothing."""

import gzip
import io
import multiprocessing
import os
import random
import sqlite3
import time as real_time
from contextlib import closing

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sources.made_up import DAY, HOUR
from sources.mirror import cut_off, endless, hang_up, once, silence, status
from sources.stored import results, sync, sync_in_child, table

import priorline
from priorline.sources import http, sportsdataverse
from priorline.store import games as game_store
from priorline.store.database import StoreError, home

BOMB = gzip.compress(b" " * 2**24)
FAULTS = {
    "time-out": (silence, "timed out"),
    "drip": (endless(chunk=b" ", pause=0.02), "timed out"),
    "403": (status(403), "HTTP 403"),
    "404": (status(404), "HTTP 404"),
    "429": (status(429, headers={"Retry-After": "0"}), "HTTP 429"),
    "429 for an hour": (status(429, headers={"Retry-After": "3600"}), "HTTP 429"),
    "500": (status(500), "HTTP 500"),
    "hang-up": (hang_up, "cut-off"),
    "cut off": (cut_off, "cut-off"),
    "html": (b"<html>Please log in</html>", "something other than"),
    "deep": (b"[" * 100_000, "something other than"),
    "other shape": ({"games": {}}, "shape|something other than"),
    "other records": (
        {key: [{"games": [7]}] for key in ("dates", "data", "gameWeek", "events", "matches")},
        "shape|other than",
    ),
    "no bytes": (b"", "empty reply"),
    "no games": (
        {"total": 0} | {key: [] for key in ("dates", "data", "gameWeek", "events", "matches")},
        "none of its|other than",
    ),
    "endless": (endless(), "limit of"),
    "endless error": (endless(500), "limit of"),
    "endless redirect": (endless(302, {"Location": "again"}), "cannot be reached"),
    "bomb": (status(200, BOMB, {"Content-Encoding": "gzip"}), "limit of"),
}


@pytest.fixture
def tight_limits(monkeypatch):
    def tighten():
        for name, value in {"SILENCE_SECONDS": 0.1, "REPLY_SECONDS": 0.1, "MAX_BYTES": 200_000}.items():
            monkeypatch.setattr(http, name, value)

    return tighten


@pytest.mark.parametrize("league", ["nfl", "nba", "nhl", "mlb", "ncaaf", "ncaam", "epl"])
def test_each_fault_is_named_and_damages_nothing(world, mirror, time, tight_limits, league, subtests):
    world(league)
    sync(league)
    before = table(league), table(league, "quotes")
    tight_limits()
    for name, (reply, cause) in FAULTS.items():
        with subtests.test(name):
            time.now += HOUR / 60
            mirror.serve("/", reply)
            mirror.asked.clear()
            told = sync(league)
            assert any(words in told for words in cause.split("|")), told
            assert len(mirror.asked) <= 4 * 31  # four hosts, and Requests follows 30 redirects
            assert table(league).equals(before[0])
            assert table(league, "quotes").equals(before[1])


@pytest.mark.parametrize(
    "fault", [status(500), status(429, headers={"Retry-After": "soon"}), cut_off, hang_up]
)
def test_a_passing_fault_is_retried(world, mirror, fault):
    made_up = world("mlb")
    mirror.serve("season=2026", once(fault, made_up.mlb_season))
    assert sync("mlb") == ""
    assert mirror.count("season=2026") == 2


def test_retry_after_is_obeyed(world, mirror, monkeypatch):
    made_up, pauses = world("mlb"), []
    monkeypatch.setattr(http.time, "sleep", pauses.append)
    mirror.serve("season=2026", once(status(429, headers={"Retry-After": "7"}), made_up.mlb_season))
    assert sync("mlb") == ""
    assert max(pauses) == 7


def test_a_host_that_refuses_is_asked_no_more(world, mirror):
    made_up = world("mlb")
    mirror.serve("site.api.espn.com", status(403))
    assert "site.api.espn.com refuses" in sync("mlb")
    assert mirror.count("site.api.espn.com") == 1
    assert results("mlb") == made_up.expected()


def test_a_season_that_fails_blocks_no_other_and_comes_later(world, mirror, time):
    made_up = world("mlb")
    mirror.serve("season=2023", status(500))
    mirror.serve("dates=2023", status(404))
    assert "HTTP 500" in sync("mlb")
    assert results("mlb") == [game for game in made_up.expected() if game[0].year != 2023]
    with pytest.warns(priorline.PriorlineWarning, match="no MLB games of 2023"):
        priorline.load("mlb")
    del mirror.routes["season=2023"], mirror.routes["dates=2023"]
    time.now += 2 * DAY
    priorline.load("mlb")
    assert results("mlb") == made_up.expected()


@pytest.mark.parametrize(
    ("file", "cause"), [(BOMB, "unpacks to more than"), (BOMB[:50], "cut-off file")], ids=["bomb", "cut"]
)
def test_a_bad_gzip_file_is_refused(mirror, tight_limits, file, cause):
    tight_limits()
    mirror.serve("games.csv.gz", file)
    assert cause in sync("nfl")


@pytest.mark.parametrize(
    ("league", "fault", "cause"),
    [
        ("nfl", {"nflverse": {"away_score": None}}, "score of None"),
        ("nfl", {"nflverse": {"home_team": "XYZ"}}, "unknown team 'XYZ'"),
        ("nba", {"file": {"home_score": 0, "away_score": 0}}, "final at '0' all"),
        ("nhl", {"nhl": {"gameStateId": 42}}, "unknown game state 42"),
        ("mlb", {"home": {"score": -1}}, "score of -1"),
        ("mlb", {"mlb": {"teams": {}}}, "has no 'home'"),
    ],
)
def test_one_bad_record_is_reported_and_the_rest_kept(world, league, fault, cause):
    made_up = world(league)
    made_up.games[0].extra = fault
    assert cause in sync(league, line_days=0)
    del made_up.games[0]
    assert results(league) == made_up.expected()


def test_an_impossible_price_costs_only_the_price(world):
    made_up = world("nba")
    made_up.games[-8].prices = (-50, 130)
    assert "'-50' is not an American price" in sync("nba")
    assert results("nba") == made_up.expected()


JUNK = st.sampled_from(
    [None, "", "x", "nan", -1, 10**30, 1.5, True, [], [None], {}, "0001-01-01T00:00Z", "\ud800"]
)


def spoil(record, data):
    """The record with junk in place of one value, at any depth."""
    if not isinstance(record, dict | list) or not record or data.draw(st.integers(0, 5)) == 0:
        return data.draw(JUNK)
    key = data.draw(st.sampled_from(list(record) if isinstance(record, dict) else range(len(record))))
    record[key] = spoil(record[key], data)
    return record


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(data=st.data())
def test_junk_in_a_record_never_ends_a_sync(world, mirror, monkeypatch, data):
    monkeypatch.setenv("ODDS_API_KEY", "key")
    made_up = world("mlb")
    for game in made_up.games:
        game.extra = {"home": {"probablePitcher": {"id": game.id, "fullName": "A Pitcher"}}}

    def records(write):
        return [write(made_up.games[-8]), *(spoil(write(game), data) for game in made_up.games[-7:])]

    mirror.serve("season=2026", {"dates": [{"games": records(made_up.mlb_game)}]})
    mirror.serve("/scoreboard?", {"events": records(made_up.event)})
    mirror.serve("the-odds-api", records(lambda game: made_up.odds_api_event(game, book=(-140, 120))))
    assert not sync("mlb", line_days=0).startswith("error")


@pytest.fixture
def start_sync(mirror):
    forks = "forkserver" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if forks else "spawn")
    context.set_forkserver_preload(["priorline.api.sync", "pytest"])

    def start(league):
        waiting, started = context.Pipe(duplex=False)
        environment = {name: os.environ[name] for name in ("PRIORLINE_HOME", "PRIORLINE_MIRROR")}
        child = context.Process(target=sync_in_child, args=(league, environment, started))
        child.start()
        assert waiting.poll(60)
        return child

    return start


def content():
    with closing(sqlite3.connect(home() / "games.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return [
            database.execute(f"SELECT * FROM {name}").fetchall()
            for name in ("listings", "members", "quotes", "merged")
        ]


@pytest.mark.parametrize("league", ["mlb", "ncaam", "ncaaf", "epl"])
def test_kills_leave_a_store_that_completes_to_the_same_content(
    world, start_sync, monkeypatch, tmp_path, league
):
    world(league)
    began = real_time.monotonic()
    sync(league)
    duration, expected = real_time.monotonic() - began, content()
    draw, kills, stores = random.Random(0), 0, 0
    while kills < 10:
        monkeypatch.setenv("PRIORLINE_HOME", str(tmp_path / f"store{(stores := stores + 1)}"))
        for _ in range(5):
            child = start_sync(league)
            child.join(draw.uniform(0, duration))
            kills += child.is_alive()
            child.kill()
            child.join()
        assert sync(league) == ""
        assert content() == expected


@pytest.mark.parametrize("league", ["mlb", "ncaam", "ncaaf", "epl"])
def test_two_syncs_at_once_give_the_content_of_one(world, start_sync, monkeypatch, tmp_path, league):
    world(league)
    sync(league)
    expected = content()
    monkeypatch.setenv("PRIORLINE_HOME", str(tmp_path / "shared"))
    children = [start_sync(league), start_sync(league)]
    for child in children:
        child.join()
    assert [child.exitcode for child in children] == [0, 0]
    assert content() == expected


def test_ctrl_c_in_mid_write_keeps_the_earlier_replies(world, monkeypatch):
    def interrupt(_connection, _league, quotes, _reply):
        if quotes:
            raise KeyboardInterrupt

    made_up = world("mlb")
    with monkeypatch.context() as patch:
        patch.setattr(game_store, "save_quotes", interrupt)
        with pytest.raises(KeyboardInterrupt):
            sync("mlb")
    assert results("mlb") == made_up.expected()
    assert sync("mlb") == ""


def test_on_a_full_disk_the_stored_games_still_serve(world, monkeypatch, time):
    made_up = world("nfl")
    before = priorline.load("nfl")
    for later in range(1, 500):
        made_up.add(time.now + later * DAY, "KC", "DET")
    connect = sqlite3.connect

    def connect_with_no_room(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 1")  # which SQLite raises to the present size
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect_with_no_room)
    time.now += DAY
    assert "Free some disk space" in sync("nfl")
    with pytest.warns(priorline.PriorlineWarning, match="24 hours old.*disk is full"):
        assert priorline.load("nfl").equals(before)


def test_a_spoiled_copy_of_the_merged_table_is_not_believed(world):
    made_up = world("nfl")
    sync("nfl")
    with game_store.open_store("nfl") as store:
        store.connection.execute("UPDATE merged SET parquet = substr(parquet, 100)")
    assert results("nfl") == made_up.expected()


def test_a_season_file_is_measured_unpacked(world, mirror, monkeypatch):
    world("nba")
    pl.DataFrame({"game_id": ["1" * 1000] * 1000}).write_parquet(file := io.BytesIO())
    mirror.serve(".parquet", file.getvalue())
    monkeypatch.setattr(sportsdataverse, "MAX_UNPACKED_BYTES", 100_000)
    assert "unpacks to more than the limit" in sync("nba")


@pytest.mark.parametrize("damage", ["listings SET seen_at = 'x'", "quotes SET lines = '{'"])
def test_a_stored_value_that_does_not_parse_is_called_damage(world, damage):
    world("nfl")
    sync("nfl")
    with game_store.open_store("nfl") as store:
        store.connection.executescript(f"DELETE FROM merged; UPDATE {damage}")
    with pytest.raises(StoreError, match="It is damaged and was left as it is"):
        table("nfl")
