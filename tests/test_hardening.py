"""The whole command, on odd leagues and in hostile surroundings."""

import datetime
import os
import signal
import subprocess
import sys
from pathlib import Path
from zoneinfo import ZoneInfo

import polars as pl
import pytest

import priorline
from priorline import PriorlineError

HEADER = "date,home,away,home_score,away_score"
CLUB = ["2024-09-01,Málaga,Łódź,3,1", "2024-09-08,Łódź,United,2,1", "2024-09-15,United,Málaga,0,0"]
ODD_LEAGUES = {
    "one game": ["2024-09-01,A,B,3,1"],
    "unbeaten": [f"2024-09-{day:02},A,{'BC'[day % 2]},5,0" for day in range(1, 29)],
    "two groups": [f"2024-09-0{day},{pair},3,1" for day in (1, 2, 3) for pair in ("A,B", "C,D")],
    "newcomer": ["2024-09-01,A,B,3,1", "2024-09-08,B,A,1,2", "2024-10-20,C,A,0,2"],
    "ten-year gap": ["2014-09-01,A,B,3,1", "2014-09-08,B,A,1,2", "2024-09-01,A,B,2,1"],
    "score of 1,000": ["2024-09-01,A,B,1000,0", "2024-09-08,B,C,2,1", "2024-09-15,C,A,1,1"],
}
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, pipes or /dev/full")


@pytest.fixture
def save(tmp_path):
    def save(rows):
        (tmp_path / "games.csv").write_text("\n".join([HEADER, *rows]), "utf-8")
        return tmp_path / "games.csv"

    return save


def start(*arguments, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-m", "priorline", *map(str, arguments)]
    environment = os.environ | {"PYTHONUNBUFFERED": ""} | environment
    return subprocess.Popen(command, stdout=stdout, stderr=subprocess.PIPE, env=environment)


@pytest.mark.parametrize("model", ["strength", "record"])
@pytest.mark.parametrize("rows", ODD_LEAGUES.values(), ids=ODD_LEAGUES)
def test_an_odd_league_gets_finite_and_modest_answers(run, save, rows, model):
    options = (save(rows), "--model", model, "--format", "csv")
    ratings = run("ratings", *options).frame
    assert (
        ratings.select((pl.col("low") < pl.col("rating")) & (pl.col("rating") < pl.col("high"))).min().item()
    )
    assert ratings.select(pl.all_horizontal(pl.col("rating", "sd").is_finite()).all()).item()
    game = run("matchup", *options, "--home", "A", "--away", "B", "--neutral").frame.row(0, named=True)
    assert 0 < game["p_away"] < game["p_home"] < 1
    assert game["p_home"] + game["p_away"] + game["p_tie"] == pytest.approx(1)


def test_a_console_that_lacks_letters_gets_escapes_in_a_table_and_utf_8_in_data(save):
    command = ("ratings", save(CLUB), "--model", "record")
    table = start(*command, PYTHONIOENCODING="cp1252").communicate()[0].decode("cp1252")
    teams = [line for line in table.splitlines() if "%  " in line and "Team" not in line]
    assert {line.split()[1] for line in teams} == {"Málaga", "United", "\\u0141ód\\u017a"}
    assert len(set(map(len, teams))) == 1
    assert "Łódź" in start(*command, "--format", "csv", PYTHONIOENCODING="ascii").communicate()[0].decode()


def test_help_needs_only_ascii():
    process = start("ratings", "--help", PYTHONIOENCODING="ascii")
    assert "--as-of" in process.communicate()[0].decode("ascii")
    assert process.returncode == 0


@posix
def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    process = start("shrink", "4-1", "--league", "nfl", stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", 1)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_gets_one_message():
    with Path("/dev/full").open("wb") as full:
        process = start("shrink", "4-1", "--league", "nfl", "--format", "csv", stdout=full)
    assert process.communicate()[1] == b"error: Cannot write the result: No space left on device.\n"
    assert process.returncode == 1


@posix
def test_an_interrupt_ends_quietly(tmp_path):
    os.mkfifo(slow := tmp_path / "slow.csv")
    process = start("ratings", slow)
    with slow.open("w"):  # which returns once the command is reading
        process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 130)


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])  # never on the same date
def test_today_is_the_leagues_own_wherever_the_computer_is(save, zone):
    today = datetime.datetime.now(ZoneInfo("America/New_York")).date()
    days = [today + datetime.timedelta(days) for days in (-9, -1, 0, 1)]
    path = save(f"{day},KC,BUF,{score}" for day, score in zip(days, ["20,17", ",", ",", ","], strict=True))
    process = start("forecast", path, "--days", 1, "--model", "record", "--format", "csv", TZ=zone)
    assert pl.read_csv(process.communicate()[0])["date"].to_list() == [str(today)]


def test_a_damaged_store_is_named_and_left_as_it_is(run, tmp_path):
    (tmp_path / "home").mkdir()
    (store := tmp_path / "home" / "games.sqlite").write_bytes(damaged := b"not a database" * 100)
    outcome = run("ratings", "nfl", "--offline")
    assert outcome.failed
    assert f"{store}" in outcome.err
    assert store.read_bytes() == damaged


@pytest.mark.parametrize("call", [priorline.fit, priorline.track, priorline.standings, priorline.simulate])
def test_a_misspelt_keyword_is_refused(save, call):
    with pytest.raises(PriorlineError, match=r"no option 'asof'\. Did you mean 'as_of'"):
        call(save(CLUB), asof="2024-09-08")


def test_a_prior_without_a_season_is_about_the_season_asked_for(save):
    path = save([*CLUB, "2025-09-01,Málaga,Łódź,3,1"])
    priors = pl.DataFrame({"team": ["United"], "mean": [0.9], "games": [1000]})
    best = priorline.fit(path, as_of="2024-09-10", model="record", priors=priors).ratings().row(0, named=True)
    assert (best["team"], best["rating"]) == ("United", pytest.approx(0.9, abs=0.01))


def test_load_refuses_an_option_that_it_would_not_apply(save):
    with pytest.raises(PriorlineError, match="no option 'as_of'"):
        priorline.load(save(CLUB), as_of="2024-09-08")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["track", "--season", "1" * 44], "season is out of range"),
        (["bets", "--misses", "1" * 44], "misses is out of range"),
        (
            ["ledger", "add", "--side", "United", "--price", "100", "--stake", "1e308"],
            "stake is out of range",
        ),
        (["ratings", "--seed=-1"], "The seed is -1"),
    ],
)
def test_a_number_out_of_range_is_named(run, save, command, cause):
    outcome = run(*command, save(CLUB))
    assert outcome.failed
    assert cause in outcome.err


@pytest.mark.parametrize("model", ["strength", "record"])
def test_news_of_400_points_is_refused(save, model):
    news = pl.DataFrame({"team": "United", "start": "2024-09-01", "points": -400})
    with pytest.raises(PriorlineError, match="News of 400 points is too large"):
        priorline.fit(save(CLUB), model=model, adjust=news).ratings()


@pytest.mark.parametrize(("league", "record"), [("ncaaf", "2-0"), ("other", "1-0")])
def test_a_colleges_record_includes_its_postseason(league, record):
    games = pl.DataFrame(
        {"date": ["2024-11-02", "2024-12-28"], "stage": ["regular", "playoff"]}
    ).with_columns(home=pl.lit("Ash"), away=pl.lit("Elm"), home_score=27, away_score=20)
    ratings = priorline.fit(games, league=league, model="record", as_of="2024-12-29").ratings()
    assert ratings.filter(team="Ash")["won_lost"].item() == record


def test_a_start_time_keeps_its_zone_in_pandas():
    games = priorline.load(f"{HEADER},start_time\n2024-09-01,A,B,3,1,2024-09-01 19:30-04:00".encode())
    assert games.as_pandas()["start_time"].item() == datetime.datetime(
        2024, 9, 1, 23, 30, tzinfo=datetime.UTC
    )
