"""`standings` and `simulate` as a user calls them, with the real model."""

import datetime
import json
import re

import polars as pl
import pytest
from season.made_up import column, decided, full_season, knowing, round_robin

import priorline


@pytest.fixture
def nfl(tmp_path):
    """A made-up NFL season with its last two rounds to play."""
    pairs = full_season("nfl")
    snapshot = knowing(decided(pairs[:240]) + pairs[240:], "nfl")
    weekly = pl.date(2025, 9, 7) + pl.duration(weeks=pl.int_range(pl.len()) // 16)
    path = tmp_path / "nfl.csv"
    snapshot.games.select("home", "away", "home_score", "away_score", date=weekly).write_csv(path)
    return path, "--as-of", "2025-12-20"


def test_the_command_and_the_api_give_the_same_odds(run, nfl):
    printed = run("simulate", *nfl, "--runs", 2000, "--seed", 3, "--format", "csv").frame
    returned = priorline.fit(nfl[0], as_of=nfl[2]).simulate(runs=2000, seed=3)
    for name in ("wins", "playoffs", "division", "title"):
        assert column(printed, name) == column(returned, name)
    assert returned.equals(priorline.simulate(nfl[0], as_of=nfl[2], runs=2000, seed=3))


def test_a_near_certainty_is_not_printed_as_one(run, nfl):
    out = run("simulate", *nfl, "--runs", 200).out
    assert "yes" in out
    assert "<0.1%" in out
    assert "100.0%" not in out


def test_a_long_shots_price_claims_no_digits_that_the_runs_cannot_give(run, nfl):
    prices = re.findall(r"\+(\d+)$", run("simulate", *nfl).out, re.MULTILINE)
    assert any(len(price) > 3 for price in prices)
    assert all(re.fullmatch(r"\d{3}|\d\d0{2,3}", price) for price in prices)


def test_a_league_with_no_draws_is_shown_in_wins_and_has_the_fixed_columns(run, tmp_path):
    pairs, path = round_robin("ABCD") * 4, tmp_path / "own.csv"
    knowing(decided(pairs[:12]) + pairs[12:]).games.select("date", "^(home|away)(_score)?$").write_csv(path)
    own = path, "--as-of", "2025-01-13"
    assert re.search(r"Team +Wins +Low +High +1 +2 +3 +4", run("simulate", *own, "--runs", 100).out)
    for command, fixed in {
        "simulate": {"team", "wins", "playoffs", "division", "title"},
        "standings": {"team", "conference", "division_rank", "seed"},
    }.items():
        assert fixed <= set(run(command, *own, "--format", "csv").frame.columns)
        assert fixed <= set(json.loads(run(command, *own, "--format", "json").out)[0])


@pytest.mark.parametrize("view", [["odds"], ["totals", "--line", 0.5]])
def test_a_picture_does_not_print_a_near_certainty_as_one(run, nfl, tmp_path, view):
    run("simulate", *nfl, "--runs", 2000, "--view", *view, "--format", "csv", "--plot", tmp_path / "odds.svg")
    picture = (tmp_path / "odds.svg").read_text("utf-8")
    assert "&gt;99%" in picture
    assert picture.count(">100%<") <= 1  # on the axis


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
        (["--view", "swings", "--goal", "glory"], "no goal"),
        (["--view", "wins", "--points"], "does not count points"),
        (["--points"], "Add --view wins or totals"),
        (["--days", 3], "Add --view swings"),
        (["--view", "totals", "--line", 95.5], "more than 17 games"),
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
def test_later_results_prices_and_starters_change_nothing(shared, league, day):
    games = priorline.load(shared / "data" / "games" / f"{league}.csv")
    morning, date = datetime.date.fromisoformat(day), pl.col("date")
    known = priorline.fit(games, as_of=day).snapshot.games.select("date", "home", "away", "stage")
    unknown = games.join(known, known.columns, how="semi").filter(
        (date < morning) | (date != datetime.date(2018, 10, 1))
    )
    unknown = unknown.with_columns(
        pl.when(date < morning).then(pl.col("home_score", "away_score", "overtime")),
        pl.when(date <= morning).then(pl.col("^.*_moneyline$", "home_spread", "^.*_starter$")),
    )
    with_hindsight, without = (priorline.simulate(source, as_of=day, runs=500) for source in (games, unknown))
    assert with_hindsight.equals(without)
