"""The simulator plays the games that the model forecasts."""

import datetime
from itertools import permutations

import polars as pl
import pytest
from season.made_up import column, knowing, wins

import priorline


def model(shared, league, day):
    return priorline.fit(shared / "data" / "games" / f"{league}.csv", as_of=day)


@pytest.mark.parametrize(
    ("league", "day"),
    [("mlb", "2016-11-02"), ("nba", "2025-06-22"), ("nhl", "2024-06-24"), ("nfl", "2025-02-09")],
)
def test_a_deciding_game_is_the_forecast_game(shared, league, day):
    fitted = model(shared, league, day)
    home, chance = fitted.forecast().select("home", pl.coalesce("p_blend", "p_home")).row(0)
    assert column(fitted.simulate(), "title")[home] == pytest.approx(chance, abs=0.008)
    assert column(fitted.bracket(), "title")[home] == pytest.approx(chance, abs=1e-4)


@pytest.mark.filterwarnings("ignore:These odds are of the table")
def test_expected_wins_are_the_sum_of_the_forecasts(tmp_path):
    games = wins("A>B B>C A>C C>D B>D A>D") * 3 + [("A", "D"), ("D", "A"), ("B", "C"), ("C", "B")]
    knowing(games).games.select("date", "^(home|away)(_score)?$").write_csv(tmp_path / "own.csv")
    fitted = priorline.fit(tmp_path / "own.csv", as_of="2025-01-19")
    there, back = fitted.forecast().head(2).rows(named=True)
    expected = 9 + there["p_home"] + back["p_away"]
    assert there["p_home"] + back["p_away"] > 1.3  # so that a negated edge would show
    assert column(fitted.simulate(), "wins")["A"] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(("day", "home", "away"), [("2025-12-30", "PIT", "BAL"), ("2019-12-29", "SEA", "SF")])
def test_a_game_for_the_division_is_not_meaningless(shared, day, home, away):
    assert abs(model(shared, "nfl", day).matchup(home, away)["from_stakes"].item()) < 1.5


@pytest.fixture(scope="module")
def final_under_way():
    """A is much the best of four teams. It leads B by one game in a final of three."""
    regular = [
        (home, away, 20 + 6 * (home < away), 20 + 6 * (home > away) + day % 2)
        for day, (home, away) in enumerate(list(permutations("ABCD", 2)) * 4)
    ]
    games = knowing(
        [*regular, ("A", "B", 30, 20, None, "playoff"), ("B", "A", None, None, None, "playoff")]
    ).games
    return games.select("date", "stage", "^(home|away)(_score)?$"), {
        "as_of": games["date"][-1],
        "playoff_teams": 2,
        "best_of": 3,
    }


def test_a_series_is_the_same_in_standings_simulation_and_its_own_table(final_under_way):
    games, options = final_under_way
    fitted = priorline.fit(games, **options)
    series, game = fitted.series().filter(team="A").row(0, named=True), fitted.forecast().row(0, named=True)
    assert (series["wins"], series["losses"], series["next_game"], series["next_home"]) == (1, 0, 2, "B")
    assert series["in_2"] == pytest.approx(game["p_away"] / (1 - game["p_tie"]), abs=1e-4)
    for table in (fitted.standings(), fitted.simulate(runs=20_000)):
        assert column(table, "p_series")["A"] == pytest.approx(series["in_2"] + series["in_3"])
    assert column(table, "title")["A"] == pytest.approx(series["p_series"], abs=0.01)


def test_a_known_price_moves_the_game_as_it_moves_the_blend(final_under_way):
    games, options = final_under_way
    last = pl.when(pl.col("home_score").is_null())
    priced = games.with_columns(home_moneyline=last.then(-400.0), away_moneyline=last.then(400.0))
    fitted = priorline.fit(priced, **options)
    game = fitted.forecast().row(0, named=True)
    assert game["p_blend"] > game["p_home"] + 0.2
    assert column(fitted.series(), "in_2")["A"] == pytest.approx(1 - game["p_blend"], abs=0.02)


def test_news_counts_in_the_playoffs_only_until_it_ends(final_under_way):
    games, options = final_under_way
    day = options["as_of"]

    def series(**news):
        adjust = pl.DataFrame([{"team": "A", "points": -8, "start": day} | news]) if news else None
        return priorline.fit(games, adjust=adjust, **options).series().filter(team="A").row(0, named=True)

    def third_game(series):
        return series["in_3"] / (1 - series["in_2"])

    none, one_night, lasting = series(), series(end=day), series(end=day + datetime.timedelta(30))
    assert one_night["in_2"] == pytest.approx(lasting["in_2"], abs=1e-3)
    assert one_night["in_2"] < none["in_2"] - 0.1
    assert third_game(lasting) + 0.1 < third_game(none) <= third_game(one_night) + 0.01


@pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")
def test_an_absence_costs_wins_until_the_return_and_not_the_title(shared):
    games = priorline.load(shared / "data/games/nba.csv").filter(pl.col("season") >= 2023)

    def denver(**absence):
        adjust = pl.DataFrame([{"player": "Nikola Jokic", "start": "2025-01-15"} | absence])
        options = {"players": shared / "data/players/nba", "as_of": "2025-01-15", "adjust": adjust}
        return priorline.simulate(games, runs=5000, **options).filter(team="DEN").row(0, named=True)

    a_month, the_season = denver(end="2025-02-15"), denver(end="2025-07-01")
    assert a_month["wins"] > the_season["wins"] + 2
    assert a_month["title"] > 0.02 > 0.005 > the_season["title"]


@pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")
def test_knowing_last_seasons_players_leaves_a_new_season_as_uncertain(shared):
    games = priorline.load(shared / "data/games/nba.csv").filter(pl.col("season") >= 2023)
    widths = [
        priorline.simulate(games, as_of="2024-10-22", runs=2000, players=players)
        .select((pl.col("wins_high") - pl.col("wins_low")).mean())
        .item()
        for players in (None, shared / "data/players/nba")
    ]
    assert widths[1] == pytest.approx(widths[0], rel=0.1)
