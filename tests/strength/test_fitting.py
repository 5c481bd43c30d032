"""Fitting, on leagues where the truth is known."""

import datetime

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import priorline
from priorline.strength.synthetic import Truth, simulated_league


def test_parameters_are_recovered():
    truth = Truth(slow_sd=7, slow_carry=0.5, form_sd=3, form_days=40, game_sd=9)
    games = simulated_league(40, 8, 80, days_apart=3, truth=truth).games
    fitted = dict(priorline.fit_parameters(games, inputs="scores").select("parameter", "value").rows())
    for name, tolerance in {"slow_sd": 0.12, "slow_carry": 0.2, "form_sd": 0.25, "form_days": 0.5}.items():
        assert fitted[f"margin.scores.{name}"] == pytest.approx(getattr(truth, name), rel=tolerance)
    assert fitted["margin.scores.game_sd"] == pytest.approx(truth.game_sd, rel=0.04)
    assert fitted["margin.scores.win_scale"] == pytest.approx(truth.game_sd, rel=0.06)


@pytest.mark.parametrize(
    ("teams", "seasons", "rounds", "leagues"), [(24, 4, 20, 15), (8, 1, 5, 50), (100, 3, 20, 3)]
)
def test_ninety_percent_intervals_cover_about_ninety_percent(teams, seasons, rounds, leagues):
    covered = []
    for seed in range(leagues):
        games, strengths = simulated_league(teams, seasons, rounds, seed=seed)
        truth = strengths.filter(date=pl.col("date").max())
        ratings = priorline.fit(games, inputs="scores").ratings().join(truth, on="team")
        covered += ratings.select(pl.col("strength").is_between("low", "high")).to_series().to_list()
    assert 0.85 < np.mean(covered) < 0.95


def test_lines_make_ratings_more_accurate_even_if_only_the_last_weeks_have_them():
    games, strengths = simulated_league(24, 4, 20, seed=5)
    truth = strengths.filter(date=pl.col("date").max())

    def error(games, **options):
        ratings = priorline.fit(games, **options).ratings().join(truth, on="team")
        return (ratings["rating"] - ratings["strength"]).std()

    recent = pl.col("date") > pl.col("date").max() - datetime.timedelta(days=35)
    lines = pl.col("home_moneyline", "away_moneyline", "home_spread")
    by_scores = error(games, inputs="scores")
    assert error(games) < 0.7 * by_scores
    assert error(games.with_columns(pl.when(recent).then(lines))) < 0.7 * by_scores
    assert error(games.drop("home_spread")) < 0.7 * by_scores
    assert error(games.drop("home_moneyline", "away_moneyline")) < 0.7 * by_scores


def test_draws_get_their_share():
    games = simulated_league(20, 3, 30, seed=1).games.select(
        "season", "date", "home", "away", "home_score", "away_score"
    )
    goals = ((pl.col("home_score") - pl.col("away_score")) / 9).round().cast(int)
    games = games.with_columns(home_score=1 + goals.clip(0), away_score=1 - goals.clip(None, 0))
    forecasts = priorline.fit(games).forecaster.walk_forward(2002, 2003)
    assert forecasts["p_tie"].mean() == pytest.approx(
        (forecasts["home_score"] == forecasts["away_score"]).mean(), abs=0.03
    )
    np.testing.assert_allclose(forecasts["p_home"] + forecasts["p_away"] + forecasts["p_tie"], 1)


def test_a_starter_takes_his_effect_to_his_next_team():
    games = simulated_league(12, 4, 30, seed=4).games.select(
        "season", "date", "home", "away", "home_score", "away_score"
    )
    games = games.with_row_index().with_columns(club=pl.when(pl.col("season") < 2004).then(1).otherwise(2))
    for side in ("home", "away"):
        stars = (pl.col(side) == pl.format("Team 0{}", "club")) & (pl.col("date").rank("dense") % 2 == 0)
        games = games.with_columns(
            pl.when(stars).then(pl.lit("Ace")).otherwise("Usual " + pl.col(side)).alias(f"{side}_starter"),
            pl.col(f"{side}_score") + 20 * stars,
        )
    model = priorline.fit(games.drop("index", "club"), as_of=games.filter(season=2004)["date"][0])
    ace, usual = (model.matchup("Team 02", "Team 03", home_starter=name) for name in ("ace", "Usual Team 02"))
    assert model.starters()["starter"][0] == "Ace"
    assert ace["margin"][0] - usual["margin"][0] > 6


@pytest.mark.parametrize("format", ["table", "csv", "json"])
def test_saved_parameters_come_back_in_every_format(run, league, tmp_path, format):
    league.write_csv(games := tmp_path / "games.csv")
    (saved := tmp_path / "saved").write_text(run("fit", games, "--format", format).out)
    expected = priorline.fit(league, params=priorline.fit_parameters(league)).ratings()
    assert_frame_equal(priorline.fit(games, params=saved).ratings(), expected)


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("margin.scores.slow_sd", -1.0, "slow_sd cannot be -1"),
        ("margin.scores.slow_sd", float("nan"), "slow_sd cannot be nan"),
        ("margin.unit", 2.0, "for margins of about 2"),
        ("format", 3.0, "later priorline"),
    ],
)
def test_wrong_parameters_are_refused(league, params, name, value, cause):
    table = params(slow_sd=4).with_columns(value=pl.when(parameter=name).then(value).otherwise("value"))
    with pytest.raises(priorline.PriorlineError, match=cause):
        priorline.fit(league, params=table)


def test_a_backtest_says_when_given_parameters_saw_its_games(league):
    with pytest.warns(priorline.PriorlineWarning, match="have seen games that are scored"):
        priorline.backtest(league, first=2004, params=priorline.fit_parameters(league))
