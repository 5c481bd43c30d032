"""The services' real replies, served from loopback and held against independent records of the same games."""

import datetime
import gzip
import json

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from sources.made_up import World
from sources.stored import sync, table

import priorline
from priorline.core.league import get_league
from priorline.core.schema import GAME_KEY, PLAYED

SCORES = [*GAME_KEY, "stage", "home_score", "away_score"]


@pytest.fixture
def recorded(shared):
    def read(name):
        (path,) = (shared / "replies").glob(f"{name}*")
        reply = json.loads(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())
        regrouped = isinstance(reply, dict) and "matches" in reply
        return (
            {"events": [event for group in reply["matches"].values() for event in group]}
            if regrouped
            else reply
        )

    return read


@pytest.fixture
def sync_at(time, mirror):
    """Sync at this time from these replies alone. Nothing in them may be skipped as unreadable."""

    def run(league, moment, replies, line_days=0):
        time.now = datetime.datetime.fromisoformat(f"{moment}Z")
        for part, reply in replies.items():
            mirror.serve(part, reply)
        told = sync(league, line_days=line_days)
        assert "skipped" not in told
        return table(league)

    return run


def assert_results_known(games, shared, league):
    played = games.filter(PLAYED).select(SCORES)
    history = priorline.load(shared / "data" / "games" / f"{league}.csv")
    assert played.height
    assert played.join(history, on=SCORES, how="anti").is_empty()


@pytest.mark.parametrize("name", ["games.csv.gz", "games.csv"])
def test_the_nflverse_download_equals_the_file(shared, mirror, run, time, name):
    time.now = datetime.datetime(2025, 12, 1, 12, tzinfo=datetime.UTC)
    mirror.serve("espn.com", {"events": [], "items": []})
    path = shared / "replies" / "nflverse" / "games.csv.gz"
    mirror.serve(
        "games.csv", path.read_bytes() if name.endswith("gz") else gzip.decompress(path.read_bytes())
    )
    if not name.endswith("gz"):
        mirror.serve(".gz", lambda request: request.answer(b"", 404))
    assert sync("nfl") == ""
    assert_frame_equal(table("nfl").drop("start_time"), priorline.load(path).drop("start_time"))
    options = ("--as-of", "2025-10-09", "--format", "csv")
    assert_frame_equal(run("ratings", "nfl", *options).frame, run("ratings", path, *options).frame)


@pytest.mark.parametrize(
    ("name", "games"),
    [
        ("mlb_20250604", 14),
        ("mlb_20250605", 13),
        ("mlb_20250606", 15),
        ("mlb_20260717", 15),
        ("nba_20241215", 7),
        ("nba_20260224", 11),
        ("nba_20260502", 1),
        ("nfl_2022", 16),
        ("nfl_20241215", 13),
        ("nfl_2025", 16),
        ("nhl_20220925", 0),
        ("nhl_20250604", 1),
        ("regrouped_nba", 9),
        ("regrouped_nfl", 16),
        ("regrouped_nhl_202511_moneylines", 60),
        ("regrouped_nhl_202511_overtime", 15),
    ],
)
def test_every_scoreboard(recorded, sync_at, shared, name, games):
    league, reply = name.removeprefix("regrouped_")[:3], recorded(f"espn-site/{name}")
    first = min(event["date"] for event in reply["events"])
    table = sync_at(league, f"{first[:10]}T05:00", {f"dates={first[:4]}{first[5:7]}&": reply})
    contests = [event["competitions"][0] for event in reply["events"] if event["season"]["type"] != 1]
    assert table.height == games
    assert table["home_score"].count() == sum(game["status"]["type"]["completed"] for game in contests)
    assert table["home_moneyline"].count() == sum(
        "moneyline" in (game.get("odds") or [{}])[0] for game in contests
    )
    if table["home_score"].count() and (league in ("nfl", "mlb") or first < "2025-07"):
        assert_results_known(table, shared, league)


def test_a_scoreboards_prices_starters_and_doubleheader(recorded, sync_at):
    games = sync_at("mlb", "2026-07-17T20:00", {"dates=20260717": recorded("espn-site/mlb_20260717")})
    assert games.filter(home="BOS")["game_number"].to_list() == [1, 2]
    assert games["date"].unique().to_list() == [datetime.date(2026, 7, 17)]
    game = games.filter(home="NYY").row(0, named=True)
    names = (
        "home_moneyline",
        "away_moneyline",
        "home_moneyline_open",
        "home_spread",
        "home_spread_price",
        "total_line",
    )
    assert [game[name] for name in names] == [-105, -114, -110, 1.5, -167, 9]
    assert game["home_starter"] == "Gerrit Cole"


def test_closing_lines_ignore_the_live_provider(recorded, sync_at):
    scoreboard = recorded("espn-site/mlb_20250604")
    (event,) = (event for event in scoreboard["events"] if event["id"] == "401695826")
    event["competitions"][0]["status"]["type"].update(completed=True, name="STATUS_FINAL")
    replies = {"dates=202506&": scoreboard, "events/401695826/": recorded("espn-core/mlb")}
    games = sync_at("mlb", "2025-06-05T12:00", replies, line_days=1).drop_nulls("home_moneyline")
    assert games.select("home", "home_moneyline", "home_moneyline_open", "home_spread").rows() == [
        ("CHW", 165, 160, 1.5)
    ]


@pytest.mark.parametrize(
    ("name", "books", "home_price"),
    [("nba_401584793", 9, -675), ("nba_401909960", 1, -1040), ("nfl", 1, None)],
)
def test_each_shape_of_closing_lines(recorded, world, mirror, name, books, home_price):
    made_up, reply = world("nba"), recorded(f"espn-core/{name}")
    mirror.serve("core.api", reply)
    assert sync("nba", line_days=1) == ""
    game = made_up.games[-5]
    assert table("nba", "quotes").filter(date=game.day, home=game.home).height == books
    home_price = home_price or reply["items"][0]["homeTeamOdds"]["moneyLine"]
    assert table("nba").filter(date=game.day, home=game.home)["home_moneyline"].item() == home_price


def test_one_clubs_mlb_season_with_the_scoreboard_beside_it(recorded, sync_at, shared):
    replies = {
        "season=2025": recorded("mlb-statsapi/season_2025_pirates"),
        "dates=20250605": recorded("espn-site/mlb_20250605"),
    }
    games = sync_at("mlb", "2025-06-05T12:00", replies)
    assert games.filter(pl.any_horizontal(pl.col("home", "away") == "PIT")).height == 162
    assert games.filter(date=datetime.date(2025, 6, 19))["game_number"].to_list() == [1, 2]
    assert_results_known(games, shared, "mlb")


@pytest.mark.parametrize(
    ("name", "season", "games"),
    [
        ("20210713", 2021, 0),
        ("20220407", 2022, 7),
        ("20221011", 2022, 7),
        ("20230829", 2023, 15),
        ("20260420", 2026, 10),
    ],
)
def test_mlb_days(recorded, sync_at, shared, name, season, games):
    table = sync_at("mlb", "2026-04-21T12:00", {f"season={season}": recorded(f"mlb-statsapi/{name}")})
    assert table.height == games
    if table["home_score"].count():
        assert_results_known(table, shared, "mlb")


def test_a_whole_mlb_schedule_and_its_neutral_sites(recorded, sync_at):
    games = sync_at("mlb", "2025-03-01T12:00", {"season=2025": recorded("mlb-statsapi/season_2025_all")})
    assert games.height == 2430
    assert games.filter("neutral")["home"].to_list() == ["CHC", "CHC", "CIN", "NYM"]


def test_a_suspended_mlb_game_waits_on_the_day_it_resumes(recorded, sync_at):
    games = sync_at("mlb", "2024-08-13T12:00", {"season=2024": recorded("mlb-statsapi/20240813")})
    day = games.filter(home="BOS", date=datetime.date(2024, 8, 26))
    assert day.select("game_number", pl.col("start_time").dt.month(), "home_score").rows() == [
        (1, 8, None),
        (2, 6, None),
    ]


def test_an_nhl_week_fills_in_and_never_goes_back(recorded, sync_at):
    early, late = (recorded(f"nhl-web/schedule_20251007_{name}") for name in ("part", "final"))
    partly = sync_at("nhl", "2025-10-07T12:00", {"2025-10-07": early})
    fully = sync_at("nhl", "2025-10-07T13:00", {"2025-10-07": late})
    assert partly["home_score"].count() < fully["home_score"].count() == fully.height == partly.height
    assert set(fully["overtime"]) == {None, "OT", "SO"}
    assert_frame_equal(sync_at("nhl", "2025-10-07T14:00", {"2025-10-07": early}), fully)


def test_olympic_games_are_left_out(recorded, sync_at):
    assert sync_at(
        "nhl", "2026-02-08T12:00", {"2026-02-08": recorded("nhl-web/schedule_20260208")}
    ).is_empty()


def test_the_nhls_american_prices_alone_are_kept(recorded, sync_at):
    sync_at("nhl", "2026-03-10T23:30", {"2026-03-10": recorded("nhl-web/schedule_20260310")})
    quotes = table("nhl", "quotes").filter(home="COL", away="EDM")
    assert quotes.select("book", "home_moneyline").rows() == [("draftkings", -175), ("fanduel", -194)]
    playoffs = sync_at("nhl", "2026-04-20T12:00", {"2026-04-20": recorded("nhl-web/schedule_20260420")})
    assert set(playoffs.filter(pl.col("date").dt.month() == 4)["stage"]) == {"playoff"}


def test_many_books_join_the_nfl_schedule(recorded, sync_at, shared, monkeypatch):
    monkeypatch.setenv("ODDS_API_KEY", "key")
    events = recorded("the-odds-api/nfl")
    replies = {
        "games.csv.gz": (shared / "replies/nflverse/games.csv.gz").read_bytes(),
        "the-odds-api": events,
    }
    sync_at("nfl", "2022-10-23T18:00", replies)
    quotes = table("nfl", "quotes").filter(pl.col("book") != "nflverse")
    assert quotes.n_unique(GAME_KEY) == sum(event["commence_time"] > "2022-10-23T18" for event in events)
    assert quotes["book"].n_unique() == 21
    clear = quotes.filter(pl.col("home_spread").abs() > 2.5).drop_nulls("home_moneyline")
    assert ((clear["home_spread"] < 0) == (clear["home_moneyline"] < 0)).all()


def test_many_books_give_no_price_from_play(recorded, sync_at, monkeypatch):
    monkeypatch.setenv("ODDS_API_KEY", "key")
    events, made_up, mlb = recorded("the-odds-api/mlb"), World("mlb"), get_league("mlb")
    made_up.games.clear()
    for event in events:
        start = datetime.datetime.fromisoformat(event["commence_time"])
        made_up.add(
            start, mlb.team_code(event["home_team"]), mlb.team_code(event["away_team"]), prices=(0, 0)
        )
    sync_at("mlb", "2026-08-01T21:11", {"dates=202608&": made_up.scoreboard, "the-odds-api": events})
    quotes = table("mlb", "quotes")
    coming = [
        event for event in events if event["commence_time"] > "2026-08-01T21:11" and event["bookmakers"]
    ]
    assert len(events) > len(coming) == quotes.n_unique(GAME_KEY)
    assert quotes["home_moneyline"].abs().max() < 400


def test_decimal_prices_are_not_taken_for_american(recorded, mirror, monkeypatch, time):
    monkeypatch.setenv("ODDS_API_KEY", "key")
    time.now = datetime.datetime(2025, 3, 10, tzinfo=datetime.UTC)
    mirror.serve("espn.com", {"events": []})
    mirror.serve("the-odds-api", recorded("the-odds-api/nba_nhl"))
    assert "is not an American price" in sync("nba")
