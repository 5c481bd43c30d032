"""Syncing and refreshing, against made-up replies."""

import itertools
import subprocess
import sys
import types
import warnings

import polars as pl
import pytest
from sources.made_up import DAY, HOUR, NOW, TONIGHT
from sources.mirror import once, silence, status
from sources.stored import results, sync, table

import priorline
from priorline import PriorlineError, PriorlineWarning
from priorline.api.settings import settings
from priorline.core.league import MAJOR_LEAGUES, get_league
from priorline.core.schema import GAMES, QUOTES
from priorline.sources import current, espn, fetcher, http
from priorline.sources.current import current_quotes

OWN_SOURCE = {"nfl": "github", "nba": "github", "nhl": "nhle.com", "mlb": "statsapi"}
pytestmark = pytest.mark.filterwarnings("error::priorline.PriorlineWarning")


@pytest.mark.parametrize("league", MAJOR_LEAGUES)
def test_a_first_load_fetches_every_game_once(world, league):
    made_up = world(league)
    games = priorline.load(league)
    assert games.schema == GAMES
    assert table(league, "quotes").schema == QUOTES
    assert results(league) == made_up.expected()
    assert games.select("date", "start_time", "home_moneyline").row(-1) == (NOW.date(), TONIGHT, -150)


@pytest.mark.parametrize("league", MAJOR_LEAGUES)
def test_the_scoreboard_stands_in_and_the_same_games_are_not_doubled_later(world, mirror, league):
    made_up = world(league)
    made_up.games = [game for game in made_up.games if game.season >= made_up.season - 8]
    mirror.serve(OWN_SOURCE[league], status(404))
    assert "HTTP 404" in sync(league)
    assert results(league) == made_up.expected()
    del mirror.routes[OWN_SOURCE[league]]
    assert sync(league) == ""
    assert results(league) == made_up.expected()


def test_the_nhl_goes_week_by_week_when_its_season_list_is_short(world, mirror):
    made_up = world("nhl")
    mirror.serve("%3D20252026", {"data": [], "total": 1312})
    mirror.serve("espn.com", status(404))
    assert "sent 0 of 1312 games" in sync("nhl")
    assert results("nhl") == made_up.expected()


def test_the_nba_file_is_also_read_as_csv(world, mirror):
    made_up = world("nba")
    mirror.serve(".parquet", status(404))
    mirror.serve(".csv", made_up.nba_file)
    assert sync("nba") == ""
    assert results("nba") == made_up.expected()


def test_a_release_that_is_briefly_missing_is_asked_for_again(world, mirror):
    made_up = world("nfl")
    mirror.serve("schedules/games.csv.gz", once(status(404), made_up.nflverse))
    assert sync("nfl") == ""


def test_a_redirect_goes_through_the_mirror(world, mirror):
    made_up = world("nfl")
    mirror.serve("schedules/games.csv.gz", status(302, headers={"Location": "https://127.0.0.1:9/moved"}))
    mirror.serve("/127.0.0.1:9/moved", made_up.nflverse)
    assert sync("nfl") == ""


def test_a_full_month_is_fetched_again_by_day(world, mirror, monkeypatch):
    made_up = world("mlb")
    monkeypatch.setattr(espn, "PAGE_SIZE", 3)
    mirror.serve("season=2026", status(404))
    sync("mlb", line_days=0)
    assert results("mlb") == made_up.expected()


def test_a_later_sync_asks_only_for_what_can_have_changed(world, mirror, time):
    world("mlb")
    sync("mlb")
    mirror.asked.clear()
    time.now += HOUR
    sync("mlb")
    assert (mirror.count("season=2026"), mirror.count("dates=20260409"), mirror.count("dates=20260410")) == (
        1,
        1,
        1,
    )
    assert len(mirror.asked) == 4


def test_a_later_fallback_asks_only_for_months_that_can_have_changed(world, mirror):
    world("mlb")
    sync("mlb")
    mirror.serve("statsapi", status(500))
    sync("mlb")
    assert (mirror.count("dates=202603&"), mirror.count("dates=202604&")) == (0, 1)


def test_after_a_season_the_next_schedule_is_fetched(world, time):
    made_up = world("mlb")
    made_up.add(TONIGHT + 360 * DAY, "BOS", "NYY", season=2027)
    time.now += 30 * DAY
    sync("mlb")
    assert table("mlb")["season"].max() == 2027


def test_closing_lines_come_for_the_days_asked_and_resume(world, mirror):
    made_up = world("nhl")
    newest = made_up.games[-6]
    mirror.serve(f"events/{9000 + newest.id}/", once(status(404), made_up.closing))
    assert "HTTP 404" in sync("nhl", line_days=1)
    assert table("nhl").filter(home_moneyline=-120, away_moneyline=100).height == 1
    mirror.asked.clear()
    assert sync("nhl", line_days=2) == ""
    priced = table("nhl").filter(home_moneyline=-120)
    assert (priced.height, priced["date"].min(), mirror.count("core.api")) == (4, NOW.date() - 2 * DAY, 3)


def test_only_a_stale_store_is_refreshed(world, mirror, time):
    made_up = world("nba")
    priorline.load("nba")
    asked = len(mirror.asked)
    made_up.games[-6].score = (120, 99)
    time.now += HOUR / 2
    assert 120 not in priorline.load("nba")["home_score"]
    assert len(mirror.asked) == asked
    time.now += HOUR
    assert 120 in priorline.load("nba")["home_score"]


def test_each_change_of_price_is_kept_with_the_time_last_seen(world, time):
    tonight = world("nba").games[-8]
    for hours, prices in enumerate([(-150, 130), (-150, 130), (-170, 150), (-150, 130)]):
        time.now, tonight.prices = NOW + hours * HOUR, prices
        quotes = current_quotes(get_league("nba"), offline=False)
    seen = quotes.filter(date=tonight.day, home=tonight.home).select("book", "seen_at", "home_moneyline")
    assert seen.rows() == [
        ("draftkings", NOW + hours * HOUR, price) for hours, price in [(1, -150), (2, -170), (3, -150)]
    ]


def test_without_a_network_the_stored_games_serve_and_their_age_is_told(world, mirror, time):
    world("nfl")
    fresh = priorline.load("nfl")
    time.now += 3 * DAY
    mirror.close()
    with pytest.warns(PriorlineWarning, match=r"3 days old.*cannot be reached"):
        assert priorline.load("nfl").equals(fresh)


def test_offline_makes_no_request(world, mirror, time):
    world("nfl")
    with pytest.raises(PriorlineError, match=r"No NFL games are stored.*--offline"):
        priorline.load("nfl", offline=True)
    assert not mirror.asked
    sync("nfl")
    mirror.asked.clear()
    time.now += 5 * HOUR
    with pytest.warns(PriorlineWarning, match="5 hours old"):
        priorline.load("nfl", offline=True)
    assert not mirror.asked


@pytest.mark.parametrize("league", MAJOR_LEAGUES)
def test_with_no_network_and_nothing_stored_the_error_tells_how_to_use_a_file(mirror, league):
    mirror.close()
    with pytest.raises(PriorlineError, match=r"network may be down.*priorline ratings games\.csv"):
        priorline.load(league)


def test_reading_a_store_does_not_import_the_http_client(world):
    world("nfl")
    sync("nfl")
    script = "import sys, priorline; priorline.load('nfl', offline=True); sys.exit('requests' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


@pytest.mark.filterwarnings("default::priorline.PriorlineWarning")
def test_the_command_goes_on_past_a_league_that_fails(world, mirror, run):
    world("nfl")
    mirror.serve("statsapi", status(404))
    mirror.serve("baseball", status(404))
    outcome = run("sync", "mlb", "NFL", "--format", "csv")
    assert outcome.frame.select("league", "results", pl.col("problems") > 0).rows() == [
        ("mlb", 0, True),
        ("nfl", 24, False),
    ]
    assert "No MLB games" in outcome.err
    assert run("sync", "mlb").failed


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["xfl"], "Unknown league"), (["--line-days=-1"], "-1 days")]
)
def test_the_command_refuses_bad_arguments(run, arguments, cause):
    outcome = run("sync", *arguments)
    assert outcome.failed
    assert cause in outcome.err


def test_a_command_leaves_past_lines_for_a_later_run(world, mirror, monkeypatch, capsys):
    made_up = world("mlb")
    monkeypatch.setattr(current, "PAST_SECONDS", 0)
    with pytest.warns(PriorlineWarning, match="still to come"):
        games = priorline.load("mlb")
    assert results("mlb") == made_up.expected()
    assert (games["home_moneyline"][-1], mirror.count("core.api")) == (-150, 0)
    assert "Downloading the MLB games" in capsys.readouterr().err
    monkeypatch.setattr(current, "PAST_SECONDS", 600)
    current_quotes(get_league("mlb"), offline=False)
    assert not mirror.count("core.api")
    mirror.asked.clear()
    assert -120 in priorline.load("mlb")["home_moneyline"].to_list()
    assert not mirror.count("statsapi")
    mirror.asked.clear()
    priorline.load("mlb")
    assert not mirror.asked


def test_slow_replies_about_today_take_no_time_from_the_past(world, mirror, monkeypatch):
    """Each reply takes a second on this clock, and the requests go one by one."""
    world("mlb")
    monkeypatch.setattr(fetcher, "AT_ONCE", 1)
    monkeypatch.setattr(fetcher, "time", types.SimpleNamespace(monotonic=lambda: len(mirror.asked)))
    monkeypatch.setattr(current, "PAST_SECONDS", 3)
    warnings.filterwarnings("ignore", "Some past MLB")
    fetched = []
    while len(fetched) < 20 and priorline.load("mlb").notices:
        fetched.append(mirror.count("scoreboard") + mirror.count("core.api"))
    assert {later - earlier for earlier, later in itertools.pairwise(fetched)} == {3}
    assert len(fetched) < 20


def test_a_dead_host_is_not_waited_for_by_every_command(world, mirror, monkeypatch):
    world("mlb")
    monkeypatch.setattr(current, "PAST_SECONDS", 0)
    with pytest.warns(PriorlineWarning, match="still to come"):
        priorline.load("mlb")
    monkeypatch.setattr(current, "PAST_SECONDS", 0.05)
    monkeypatch.setattr(http, "SILENCE_SECONDS", 0.1)
    mirror.serve("espn.com", silence)
    with pytest.warns(PriorlineWarning, match="timed out"):
        priorline.load("mlb")
    mirror.asked.clear()
    priorline.load("mlb")
    assert not mirror.asked


def test_the_nhls_weeks_are_paced(world, mirror, monkeypatch):
    made_up, pauses = world("nhl"), []
    made_up.games = [game for game in made_up.games if game.season == made_up.season]
    monkeypatch.setattr(current.clock, "PAST_SEASONS", 0)
    monkeypatch.setattr(http, "wait", pauses.append)
    monkeypatch.setattr(http, "time", types.SimpleNamespace(monotonic=lambda: 100, sleep=None))
    mirror.serve("api.nhle.com", status(404))
    mirror.serve("espn.com", status(403))
    sync("nhl", line_days=0)
    assert results("nhl") == made_up.expected()
    assert pauses.count(0.5) == mirror.count("api-web.nhle.com") - 1 > 40


def test_with_no_league_named_sync_covers_the_four_and_the_users_own():
    settings(leagues=["epl"])
    with pytest.raises(PriorlineError, match=r"(?s)No NFL.*No NBA.*No NHL.*No MLB.*No Premier") as failure:
        priorline.sync()
    assert "WNBA" not in str(failure.value)


@pytest.mark.parametrize(
    ("league", "name"), [("nfl", "1999"), ("wnba", "1999"), ("nba", "1998-99"), ("epl", "1999-00")]
)
def test_a_season_is_named_as_its_followers_write_it(league, name):
    assert get_league(league).season_name(1999) == name
