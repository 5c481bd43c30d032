"""ratings, forecast and matchup, as users run them."""

import datetime
import json
import math

import polars as pl
import pytest

import priorline


@pytest.fixture
def games(league, tmp_path):
    league.write_csv(tmp_path / "games.csv")
    return tmp_path / "games.csv"


def club_file(folder, *rows):
    path = folder / "club.csv"
    path.write_text("\n".join(["date,home,away,home_score,away_score", *rows]), "utf-8")
    return path


def days_from_today(days):
    return datetime.date.today() + datetime.timedelta(days=days)


def test_ratings_agree_across_formats(run, games, league):
    frame = run("ratings", games, "--format", "csv").frame
    assert json.loads(run("ratings", games, "--format", "json").out) == frame.to_dicts()
    assert frame["rating"].sum() == pytest.approx(0, abs=1e-9)
    assert ((frame["high"] - frame["low"]) / frame["sd"]).to_list() == pytest.approx([2 * 1.6448536] * 12)
    best = frame.row(0, named=True)
    margin = pl.col("home_score") - pl.col("away_score")
    won = (
        league.filter(season=2004)
        .filter(pl.when(margin > 0).then("home").otherwise("away") == best["team"])
        .height
    )
    assert best["record"] == won / 18
    assert run("ratings", games).out.splitlines()[4].split()[:4] == [
        "1",
        *best["team"].split(),
        f"{won}-{18 - won}",
    ]


def test_today_is_day_one(run, tmp_path):
    rows = [
        f"{days_from_today(day)},Ants,Bees,{score}"
        for day, score in [(-2, "9,4"), (0, ","), (1, ","), (9, ",")]
    ]
    path = club_file(tmp_path, *rows)
    counts = [run("forecast", path, "--days", days, "--format", "csv").frame.height for days in (1, 2, 9, 10)]
    assert counts == [1, 2, 2, 3]


def test_a_result_from_today_counts_in_the_ratings(run, tmp_path):
    path = club_file(tmp_path, f"{days_from_today(0)},Ants,Bees,2,30", f"{days_from_today(1)},Ants,Bees,,")
    assert run("ratings", path, "--format", "csv").frame["team"].to_list() == ["Bees", "Ants"]
    assert [run("forecast", path, "--days", days, "--format", "csv").frame.height for days in (1, 2)] == [
        0,
        1,
    ]


def test_with_no_games_today_the_next_round_is_shown(run, tmp_path):
    path = club_file(tmp_path, f"{days_from_today(-2)},Ants,Bees,9,4", f"{days_from_today(40)},Ants,Bees,,")
    assert run("forecast", path, "--format", "csv").frame["date"].to_list() == [days_from_today(40)]


def test_missing_results_are_named(run, tmp_path):
    path = club_file(tmp_path, f"{days_from_today(-50)},Ants,Bees,9,4", f"{days_from_today(-9)},Ants,Bees,,")
    assert "50 days before" in run("ratings", path).err


def test_a_matchup_explains_its_whole_margin(run, games):
    game = run("matchup", games, "--home", "team 03", "--away", "Team 07", "--format", "csv").frame.row(
        0, named=True
    )
    assert sum(game[name] for name in game if name.startswith("from_")) == pytest.approx(game["margin"])
    assert game["home_projected"] - game["away_projected"] == pytest.approx(game["margin"])
    ratings = dict(priorline.fit(games).ratings().select("team", "rating").rows())
    assert game["from_teams"] + game["from_starters"] == pytest.approx(
        ratings["Team 03"] - ratings["Team 07"]
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["matchup", "--home", "Taem 03", "--away", "Team 07"], "Team 03"),
        (["matchup", "--home", "Team 03", "--away", "team 03"], "cannot play itself"),
        (["matchup", "--home", "Team 03", "--away", "Team 07", "--home-starter", "Nobody"], "nearest names"),
        (["matchup", "--home", "Team 03", "--away", "Team 07", "--spread", "2.3"], "not a line"),
        (["forecast", "--days", "0"], "from 1"),
        (["ratings", "--as-of", "yesterday"], "not a date"),
        (["ratings", "--level", "90"], "between 0 and 1"),
        (["ratings", "--starters", "--inputs", "scores"], "No starters"),
        (["ratings", "--params", "missing.toml"], "missing.toml"),
        (["fit", "--as-of", "1990-01-01"], "no result before"),
    ],
)
def test_a_mistake_gets_one_message(run, games, arguments, cause):
    outcome = run(arguments[0], games, *arguments[1:])
    assert outcome.failed
    assert cause in outcome.err
    assert not outcome.out


ODD_LEAGUES = {
    "one game": ["2020-01-01,Ants,Bees,3,1"],
    "one tie": ["2020-01-01,Ants,Bees,0,0"],
    "only winners": ["2020-01-01,Ants,Bees,1,0", "2020-01-02,Cats,Ants,0,1"],
    "no results": ["2020-01-01,Ants,Bees,,"],
    "unbeaten": [f"2020-01-{day:02},Ants,Bees,{day + 1},0" for day in range(1, 29)],
    "never meet": ["2020-01-01,Ants,Cats,30,10", "2020-01-01,Bees,Dogs,20,21", "2020-01-08,Cats,Ants,9,14"],
    "newcomer": ["2020-01-01,Ants,Cats,3,1", "2020-01-08,Cats,Ants,2,2", "2020-02-08,Bees,Ants,0,5"],
    "ten-year gap": ["2010-01-01,Ants,Bees,3,1", "2010-01-08,Bees,Ants,0,4", "2020-01-01,Ants,Bees,1,2"],
    "a thousand": ["2020-01-01,Ants,Bees,1000,1", *(f"2020-01-1{day},Bees,Ants,{day},3" for day in range(8))],
}


@pytest.mark.parametrize("rows", ODD_LEAGUES.values(), ids=ODD_LEAGUES)
def test_odd_leagues_give_cautious_numbers(run, tmp_path, rows):
    path = club_file(tmp_path, *rows)
    ratings = run("ratings", path, "--format", "csv").frame
    assert all(map(math.isfinite, ratings["rating"]))
    assert (ratings["sd"] > 0).all()
    game = run("matchup", path, "--home", "Ants", "--away", "Bees", "--format", "csv").frame.row(
        0, named=True
    )
    assert game["p_home"] + game["p_away"] + game["p_tie"] == pytest.approx(1)
    assert 0 < game["p_home"] < (1 if len(rows) > 20 else 0.85)


def test_a_formula_stays_text_in_csv(run, tmp_path):
    path = club_file(tmp_path, "2020-01-01,=1+1,Bees,30,1")
    assert run("ratings", path, "--format", "csv").out.splitlines()[1].startswith("'=1+1,")


def test_a_coming_games_starter_may_be_typed_loosely(league):
    day, home = league["date"][400], league["home"][400]
    usual = pl.col("home_starter", "away_starter").replace(f"Starter {home}a", "Pat O'Mara")
    games = league.with_columns(usual)

    def chance(name):
        games[400, "home_starter"] = name
        return priorline.fit(games, as_of=day).forecast(days=1).filter(home=home)["p_home"][0]

    assert chance("Pat O'Mara") == chance("pat omara") == chance("P. O'Mara") == chance("O'Mara")
    with pytest.warns(priorline.PriorlineWarning, match="newcomer. If this is Pat O'Mara"):
        assert chance("Pat O'Marra") != chance("Pat O'Mara")


def test_games_to_three_sets_with_no_host_have_no_home_edge_and_no_tie(run, tmp_path):
    pairs = ["Ann,Bob,3-1", "Cy,Dee,3-2", "Ann,Cy,3-0", "Bob,Dee,1-3", "Ann,Dee,3-1", "Bob,Cy,2-3"]
    rows = [f"2026-11-0{day},{pair}" for day, pair in enumerate(pairs, 1)]
    (tmp_path / "sets.csv").write_text("\n".join(["Date,Player 1,Player 2,Score", *rows]))
    game = run("matchup", tmp_path / "sets.csv", "--home", "Ann", "--away", "Bob", "--format", "csv").frame
    assert game.select("neutral", "from_home", "p_tie").row(0) == (True, 0, 0)


@pytest.mark.parametrize("stated", [True, False])
def test_guests_from_a_lower_division_are_not_ranked(league, stated):
    last = league.tail(1).with_columns(pl.col("date") + datetime.timedelta(days=1))
    games = pl.concat([league, last.with_columns(away=pl.lit("Guest"), home_score=pl.col("away_score") + 60)])
    if stated:
        games = games.with_columns(home_level=1, away_level=1 + (pl.col("away") == "Guest"))
    ratings = priorline.fit(games, league="ncaaf" if not stated else None, inputs="scores").ratings()
    assert ratings["team"].sort().to_list() == league["home"].unique().sort().to_list()
    assert ratings["rating"].mean() == pytest.approx(0)


def test_a_soccer_record_is_won_drawn_lost():
    scores = {"home_score": [1, 2, 3, 0], "away_score": [0, 0, 0, 1]}
    days = pl.date_range(datetime.date(2025, 9, 6), datetime.date(2025, 9, 27), "1w", eager=True)
    games = pl.DataFrame({"date": days, "home": "Arsenal", "away": "Chelsea", **scores})
    assert priorline.fit(games, league="epl").ratings()["won_lost"].to_list() == ["3-0-1", "1-0-3"]
