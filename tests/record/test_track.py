import polars as pl
import pytest
from polars.testing import assert_frame_equal
from record.leagues import DAY, made_up_games, season_start

import priorline


@pytest.fixture
def file(tmp_path):
    made_up_games().write_csv(tmp_path / "games.csv")
    return tmp_path / "games.csv"


def test_the_latest_season_by_default_and_oldest_game_first(run, file):
    track = run("track", file, "--team", "club 03", "--format", "csv").frame
    assert track.select("season", "team").unique().rows() == [(2022, "Club 03")]
    assert track["games"].to_list() == list(range(21))
    assert (
        track.select((pl.col("low") < pl.col("estimate")) & (pl.col("estimate") < pl.col("high")))
        .to_series()
        .all()
    )


def test_the_table_of_a_league_has_each_team_once(run, file):
    assert run("track", file).out.count("Club ") == 12


def test_as_of_is_the_file_as_it_stood():
    games, day = made_up_games(), season_start(2021) + 8 * DAY
    then = priorline.track(games.filter(pl.col("date") < day))
    assert then["games"].max() == 8
    assert_frame_equal(priorline.track(games, as_of=day), then)


def test_carry_over_gives_the_record_models_ratings():
    games = made_up_games()
    track = priorline.track(games, carry_over=True).filter(games=20)
    ratings = priorline.fit(games, model="record").forecaster.ratings().sort("team")
    assert track["prior_mean"].n_unique() > 1
    assert track["estimate"].to_list() == pytest.approx(ratings["rating"].to_list())


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["--season", 1990], "2020 to 2022"), (["--team", "Clob 03"], "Club 03")]
)
def test_mistakes_are_named(run, file, arguments, cause):
    outcome = run("track", file, *arguments)
    assert outcome.failed
    assert cause in outcome.err


@pytest.mark.parametrize(
    ("season", "team", "start", "estimate"), [(2023, "Rays", "17-3", 0.597), (2024, "Astros", "6-14", 0.445)]
)
def test_real_starts(shared, season, team, start, estimate):
    track = priorline.track(shared / "data/games/mlb.csv", season=season, team=team).filter(games=20)
    assert track.select("won_lost", "estimate").row(0) == (start, pytest.approx(estimate, abs=0.0005))


def test_as_of_uses_no_prior_fitted_on_that_season(shared):
    file = shared / "data/games/nba.csv"
    track = priorline.track(file, as_of="2024-06-01")
    earlier = priorline.study_prior(file, first=2020, last=2023)
    assert track["prior_games"][0] == pytest.approx(earlier["prior_games"][0], abs=1e-3)


@pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")
def test_a_hockey_record_counts_overtime_losses_apart():
    scores = {"home_score": [3, 1, 2, 4], "away_score": [2, 4, 3, 3], "overtime": [None, None, "SO", "OT"]}
    days = [f"2024-10-{day}" for day in (10, 12, 14, 16)]
    games = pl.DataFrame({"date": days, "home": "BOS", "away": "MTL", **scores})
    records = priorline.track(games, league="nhl", team="BOS")["won_lost"].tail(4)
    assert records.to_list() == ["1-0-0", "1-1-0", "1-1-1", "2-1-1"]
    assert sorted(priorline.fit(games, league="nhl").ratings().filter(games=4)["won_lost"]) == [
        "2-1-1",
        "2-1-1",
    ]
