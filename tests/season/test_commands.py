"""`standings` and `simulate` as a user calls them, with the real model."""

import datetime

import polars as pl
import pytest
from season.made_up import column, decided, full_season, knowing

import priorline


@pytest.fixture
def nfl(tmp_path):
    """A made-up NFL season with its last two rounds to play."""
    pairs = full_season("nfl")
    knowledge = knowing(decided(pairs[:240]) + pairs[240:], "nfl")
    weekly = pl.date(2025, 9, 7) + pl.duration(weeks=pl.int_range(pl.len()) // 16)
    path = tmp_path / "nfl.csv"
    knowledge.games.select("home", "away", "home_score", "away_score", date=weekly).write_csv(path)
    return path, "--as-of", "2025-12-20"


def test_the_command_and_the_api_give_the_same_odds(run, nfl):
    printed = run("simulate", *nfl, "--runs", 2000, "--seed", 3, "--format", "csv").frame
    returned = priorline.fit(nfl[0], as_of=nfl[2]).simulate(runs=2000, seed=3)
    for name in ("wins", "playoffs", "division", "title"):
        assert column(printed, name) == column(returned, name)
    assert returned.equals(priorline.simulate(nfl[0], as_of=nfl[2], runs=2000, seed=3))


def test_a_near_certainty_is_not_printed_as_one(run, nfl):
    out = run("simulate", *nfl, "--runs", 200).out
    assert ">99.9%" in out
    assert "<0.1%" in out
    assert "100.0%" not in out


def test_standings_seed_seven_a_conference_and_say_that_they_are_not_final(run, nfl):
    table = run("standings", *nfl, "--format", "csv").frame
    assert sorted(table["seed"].drop_nulls()) == sorted([*range(1, 8)] * 2)
    assert "after the games of 2025-12-14" in run("standings", *nfl).out


def test_each_view_of_one_team(run, nfl):
    def view(name, *more):
        return run("simulate", *nfl, "--runs", 2000, "--team", "Chiefs", "--view", name, *more)

    wins = view("wins", "--format", "csv").frame
    least = wins["wins"].min()
    total = view("totals", "--line", least, "--format", "csv").frame
    assert (total["p_push"].item(), total["p_over"].item()) == pytest.approx(
        (wins["p"][0], wins["p_at_least"][1])
    )
    assert view("swings", "--days", 2, "--format", "csv").frame.height == 16
    assert all("Kansas City Chiefs" in view(name).out for name in ("seeds", "wins", "totals", "swings"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--runs", 0], "Ask for 1 to"),
        (["--runs", 10**9], "Ask for 1 to"),
        (["--seed", -1], "from 0 up"),
        (["--level", 80], "between 0 and 1"),
        (["--model", "record"], "Use the model 'strength'"),
        (["--view", "swings"], "--team"),
        (["--view", "wins", "--points"], "does not count points"),
        (["--view", "totals", "--line", "nan"], "a number as its line"),
    ],
)
def test_mistakes_get_one_message(run, nfl, arguments, message):
    outcome = run("simulate", *nfl, *([] if "--runs" in arguments else ["--runs", 10]), *arguments)
    assert outcome.failed
    assert message in outcome.err


@pytest.mark.parametrize(
    ("league", "day"),
    [
        ("nfl", "2023-11-15"),
        ("nfl", "2024-01-18"),
        ("nba", "2024-05-10"),
        ("nhl", "2024-02-01"),
        ("mlb", "2018-09-25"),
    ],
)
def test_later_results_and_playoff_games_change_nothing(shared, league, day):
    games = priorline.load(shared / "data" / "games" / f"{league}.csv")
    later = pl.col("date") >= datetime.date.fromisoformat(day)
    tiebreak_games = pl.col("date") == datetime.date(2018, 10, 1)
    unknown = games.filter(~(later & ((pl.col("stage") == "playoff") | tiebreak_games))).with_columns(
        pl.when(~later).then(pl.col("home_score", "away_score", "overtime", "^.*_moneyline$", "home_spread"))
    )
    with_hindsight, without = (priorline.simulate(source, as_of=day, runs=500) for source in (games, unknown))
    assert with_hindsight.equals(without)
