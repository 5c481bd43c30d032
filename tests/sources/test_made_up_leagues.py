"""Leagues without fixed teams, and a league that is only a folder. Every reply here is made up."""

import copy
import datetime
import io
import itertools
import os
import subprocess
import sys

import polars as pl
import pytest
from sources.made_up import DAY, HOUR, NOW, TONIGHT, World
from sources.mirror import status
from sources.stored import results, sync, table

import priorline
from priorline.core import league as leagues

KICKOFF = NOW + 3 * HOUR
LEAGUE_FILE = """
name = "Island League"
unit = "goals"
time_zone = "Atlantic/Reykjavik"
ties = true
double_round_robin = true
season_lengths = { 2000 = 6 }

[sources]
seasons = "openfootball"
past_seasons = 0
openfootball.file = "island.1"
"""


def games(league):
    return table(league).select("date", "home", "away", "home_score").rows()


def test_a_folder_of_data_is_a_league(mirror, tmp_path):
    year = datetime.datetime.now(datetime.UTC).year
    pairs = itertools.permutations(["North FC", "South FC", "East FC", "West FC"], 2)
    matches = [
        {"date": f"{year}-01-01", "team1": home, "team2": away, "score": {"ft": [int("North" in home), 0]}}
        for home, away in pairs
    ]
    mirror.serve(f"{year}/island.1.json", {"matches": matches})
    (folder := tmp_path / "leagues" / "island").mkdir(parents=True)
    (folder / "league.toml").write_text(LEAGUE_FILE)
    command = [sys.executable, "-m", "priorline", "ratings", "island", "--format", "csv"]
    environment = os.environ | {"PRIORLINE_LEAGUES": str(folder.parent)}
    done = subprocess.run(command, env=environment, capture_output=True, check=False)
    assert not done.returncode, done.stderr
    teams = pl.read_csv(io.BytesIO(done.stdout))["team"]
    assert (len(teams), teams[0]) == (4, "North FC")


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("new_season_month = 13", "new_season_month is 13"),
        ('ties = "no"', "true or false"),
        ("colour = 1", "no league has a fact called colour"),
        ("season_lengths = 38", "games by season"),
        ("months = [1]", "a list of two"),
        ('time_zone = "Mars/Olympus"', "Mars/Olympus"),
        ("name = ", "Invalid value"),
        ("[sources]", "names no service"),
        ('sources.seasons = "openfootball"', "needs openfootball.file"),
        ('sources.past_seasons = "all"', "sources.past_seasons is 'all'"),
    ],
)
def test_a_mistake_in_a_leagues_folder_is_named(monkeypatch, tmp_path, mistake, cause):
    (tmp_path / "league.toml").write_text(mistake)
    monkeypatch.setitem(leagues._FOLDER_OF, "island", tmp_path)
    monkeypatch.setattr(leagues, "LEAGUE_CODES", ("island",))
    monkeypatch.setattr(leagues, "_load", leagues._load.__wrapped__)
    assert cause in sync("island")


def test_a_fixture_is_one_game_whatever_its_date_and_spelling(world, mirror, time):
    made_up = world("epl")
    moved = made_up.add(KICKOFF, "Newtown Rovers 1899 FC", "Arsenal FC", season=2025)
    listed = made_up.openfootball(made_up.games)
    listed["matches"][-1]["date"] = str(NOW.date() - DAY)
    mirror.serve("2025-26/en.1.json", listed)
    moved.home, moved.state, moved.score = "Newtown", "final", (2, 2)
    time.now += 6 * HOUR
    sync("epl", line_days=0)
    assert [game for game in games("epl") if "Newtown" in game[1]] == [
        (NOW.date(), "Newtown Rovers 1899 FC", "Arsenal", 2)
    ]


def test_a_postponed_fixture_comes_back_on_the_day_it_was_played(world, mirror):
    made_up = world("epl")
    makeup = made_up.add(KICKOFF - 20 * DAY, "Everton", "Fulham", season=2025, state="final", score=(1, 0))
    listed = made_up.openfootball(made_up.games)
    listed["matches"][-1] |= {"date": "2026-02-01", "status": "postponed", "score": {}}
    mirror.serve("2025-26/en.1.json", listed)
    sync("epl", line_days=0)
    assert (makeup.day, "Everton", "Fulham", 1) in games("epl")


def test_a_college_keeps_one_name_and_has_each_seasons_conference(world):
    made_up = world("ncaam")
    made_up.schools |= {"Old Name": (77, 2), "New Name": (77, 8), "Tiny College": (900, None)}
    played = {"state": "final", "score": (80, 50)}
    made_up.add(TONIGHT - 400 * DAY, "Old Name", "Duke", season=2025, **played)
    made_up.add(TONIGHT - 30 * DAY, "New Name", "Tiny College", **played)
    assert sync("ncaam", line_days=0) == ""
    own = table("ncaam").filter(home="New Name")
    assert own.select("season", "home_conference", "home_level", "away_level").rows() == [
        (2025, "ACC", 1, 1),
        (2026, "Big 12", 1, 2),
    ]


def test_prices_find_their_college_and_stay_with_it_at_a_neutral_site(world, mirror, monkeypatch):
    monkeypatch.setenv("ODDS_API_KEY", "key")
    made_up = world("ncaam")
    neutral = {"file": {"neutral_site": True}, "espn": {"neutralSite": True}}
    game = made_up.add(TONIGHT + DAY, "Michigan State", "Duke", extra=neutral)
    game.home, game.away = "Duke Owls", "Michigan St Owls"
    event = made_up.odds_api_event(game, book=(-200, 170)) | {"sport_key": "basketball_ncaab"}
    stranger = event | {"id": "other", "away_team": "Nowhere Tech"}
    game.home, game.away = "Michigan State", "Duke"
    mirror.serve("the-odds-api", [event, stranger])
    assert "unknown team 'Nowhere Tech'" in sync("ncaam", line_days=0)
    quotes = table("ncaam", "quotes").filter(book="book")
    assert quotes.select("home", "home_moneyline", "away_moneyline").rows() == [("Michigan State", 170, -200)]


def test_a_game_outside_the_scoreboards_group_is_not_withdrawn(world, mirror):
    made_up = world("ncaaf")
    mirror.serve("dates=20260410", {"events": [made_up.event(made_up.games[-8])]})
    assert sync("ncaaf", line_days=0) == ""
    assert results("ncaaf") == made_up.expected()


@pytest.mark.parametrize("league", ["wnba", "ncaaf", "ncaam", "epl"])
def test_the_scoreboard_stands_in_for_a_new_source(world, mirror, league):
    made_up = world(league)
    made_up.games = [game for game in made_up.games if game.season == made_up.season]
    mirror.serve("github", b"<html>")
    assert "something other than" in sync(league, line_days=0)
    assert results(league) == made_up.expected()


@pytest.mark.parametrize(("month", "is_fault"), [(1, False), (4, False), (6, True)])
def test_a_season_may_have_no_file_until_it_has_begun(mirror, time, month, is_fault):
    World("wnba", NOW.replace(month=7)).publish(mirror)
    mirror.serve("schedule_2027", status(404))
    time.now = NOW.replace(year=2027, month=month)
    assert ("HTTP 404" in sync("wnba", line_days=0)) == is_fault
    if not is_fault:
        assert "stored" not in " ".join(priorline.load("wnba").notices)


def test_a_college_day_that_lost_most_of_its_games_is_filled(world, mirror):
    college = world("ncaam")
    college.games = [game for game in college.games if game.season < college.season]
    college.schools = {f"School {number}": (number, 2) for number in range(1, 25)}
    schools = list(college.schools)
    for week in range(3, 8):
        for home, away in zip(schools[::2], schools[1::2], strict=True):
            college.add(TONIGHT - 7 * week * DAY, home, away, state="final", score=(70, 60))
    everything, lost = college.games, college.games[-32:-24]

    def file_with_a_hole(request):
        with_hole = copy.copy(college)
        with_hole.games = [game for game in everything if game not in lost]
        with_hole.nba_file(request)

    mirror.serve(".parquet", file_with_a_hole)
    sync("ncaam", line_days=0)
    assert table("ncaam").filter(season=college.season).height == 60
