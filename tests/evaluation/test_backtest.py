import re
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from record.leagues import made_up_games, run_of
from scipy import optimize, special, stats

import priorline
from priorline.core.schema import GAME_KEY
from priorline.evaluation import scoring
from priorline.evaluation.backtest import calibration, summarise
from priorline.evaluation.periods import with_part


def forecasts_of(results, p_home, p_tie, **columns):
    return run_of(results).with_columns(
        p_home=p_home, p_away=1 - p_home - p_tie, p_tie=p_tie, margin=0.5, **columns
    )


def overall(forecasts):
    return summarise(forecasts).row(-1, named=True)


def test_rare_ties_are_left_out_and_the_books_margin_is_removed():
    row = overall(forecasts_of("WWLT", 0.594, 0.01, home_moneyline=-110.0, away_moneyline=-110.0))
    losses = -np.log([0.6, 0.6, 0.4])
    assert (row["games"], row["shared_games"]) == (4, 3)
    assert (row["log_loss"], row["brier"], row["accuracy"]) == pytest.approx((losses.mean(), 0.68 / 3, 2 / 3))
    assert (row["gap"], row["gap_se"]) == pytest.approx((losses.mean() - np.log(2), stats.sem(losses)))
    assert (row["their_accuracy"], row["margin_mae"]) == (0.5, 0.75)


def test_draws_are_a_third_outcome():
    prices = {"home_moneyline": 180.0, "away_moneyline": 180.0}
    row = overall(forecasts_of("WLT", 0.5, 0.2, draw_moneyline=180.0, **prices))
    assert (row["log_loss"], row["their_log_loss"]) == pytest.approx(
        (-np.log([0.5, 0.3, 0.2]).mean(), np.log(3))
    )
    assert row["brier"] == pytest.approx(((np.eye(3) - [0.5, 0.3, 0.2]) ** 2).sum() / 2 / 3)
    two_way = overall(forecasts_of("WLT", 0.5, 0.2, **prices))
    assert (two_way["shared_games"], two_way["log_loss"]) == (2, row["log_loss"])
    assert two_way["model_log_loss"] == pytest.approx(-np.log([5 / 8, 3 / 8]).mean())


def test_margins_and_totals_stand_beside_the_lines_on_shared_games():
    lines = {"home_spread": pl.Series([-1.0, -2.0, None]), "total_line": pl.Series([4.0, 1.0, None])}
    row = overall(forecasts_of("WLW", 0.6, 0.0, total=3.5, **lines))
    assert (row["model_margin_mae"], row["their_margin_mae"], row["margin_mae_gap"]) == (1, 1.5, -0.5)
    assert (row["total_rmse"], row["their_total_rmse"]) == pytest.approx((0.5, 2.5**0.5))
    assert row["total_rmse_gap"] == pytest.approx(0.5 - 2.5**0.5)
    assert (row["shared_games"], row["gap"]) == (0, None)


def test_a_fixed_line_is_not_a_forecast():
    row = overall(forecasts_of("WL", 0.6, 0.0, total=3.0, home_spread=pl.Series([-1.5, 1.5]), total_line=2.5))
    assert (row["their_margin_mae"], row["their_total_rmse"]) == (None, None)


def test_coverage_is_the_mean_of_the_randomised_transform():
    random = np.random.default_rng(0)
    for forecast, right in ((stats.poisson(2), True), (stats.poisson(3.5), False)):
        counts = random.poisson(2, 100_000)
        below, at = forecast.cdf(counts - 1), forecast.pmf(counts)
        drawn = abs(below + at * random.random(len(at)) - 0.5) < 0.4
        covered = scoring.coverage(below, at, 0.8).mean()
        assert covered == pytest.approx(drawn.mean(), abs=0.003)
        assert (abs(covered - 0.8) < 0.005) == right
    assert overall(forecasts_of("WL", 0.6, 0.0, margin_below=0.0, margin_at=0.4))[
        "coverage"
    ] == pytest.approx(0.75)


def test_the_slope_is_the_maximum_of_the_likelihood():
    random = np.random.default_rng(0)
    log_odds = random.normal(0, 2, 3000)
    happened = random.random(3000) < special.expit(log_odds / 2)
    best = optimize.minimize(
        lambda c: -stats.bernoulli.logpmf(happened, special.expit(c[0] + c[1] * log_odds)).sum(), [0, 1]
    )
    slope = scoring.calibration_slope(special.expit(log_odds), happened)
    assert slope.value == pytest.approx(best.x[1], abs=1e-4)
    assert abs(slope.value - 0.5) < 2 * slope.se < 0.06


@pytest.mark.parametrize(("chances", "happened"), [([], []), ([0.6, 0.6], [1, 0]), ([0.7, 0.4], [1, 0])])
def test_no_slope_where_none_exists(chances, happened):
    assert scoring.calibration_slope(np.array(chances), np.array(happened, bool)) == (None, None)


def test_calibration_bins():
    bins = calibration(forecasts_of("WLWW", pl.Series([0.32, 0.38, 0.95, 1.0]), 0.0))
    np.testing.assert_allclose(bins.drop("se"), [[0.3, 0.4, 2, 0.35, 0.5], [0.9, 1, 2, 0.975, 1]])


def test_parts_of_a_season():
    games = run_of("WLWLWL??W").with_columns(stage=pl.Series(["regular"] * 8 + ["playoff"]))
    assert with_part(games)["part"].to_physical().to_list() == [0, 0, 1, 1, 2, 2, 3, 3, 4]


def test_a_known_league_that_stops_early_has_not_reached_its_last_quarter():
    games = run_of("WLWLWL", 2024).with_columns(league=pl.lit("nfl"))
    assert with_part(games)["part"].to_physical().to_list() == [0, 0, 0, 0, 1, 1]


def test_against_compares_on_the_games_that_both_forecast(run, tmp_path):
    games, other = made_up_games(), tmp_path / "other.csv"
    games.write_csv(tmp_path / "games.csv")
    games.filter(season=2022).select(*GAME_KEY, coin=0.5).write_csv(other)
    command = ("backtest", tmp_path / "games.csv", "--model", "record", "--against", other, "--from", 2021)
    coin = (
        run(*command, "--format", "csv")
        .frame.filter(against="coin")
        .rows_by_key("period", named=True, unique=True)
    )
    assert coin["2021"]["shared_games"] == 0
    assert coin["all"]["their_log_loss"] == pytest.approx(np.log(2))
    assert coin["all"]["gap"] == coin["2022"]["gap"]
    (printed,) = (line for line in run(*command).out.splitlines() if "coin" in line)
    assert f"{coin['all']['gap']:+.4f}" in printed
    assert run(*command, "--games", "--format", "csv").frame["against_coin"].count() == 120
    assert run(*command, "--calibration", "--format", "csv").frame["games"].sum() > 200
    assert "seasons that they cover" in run(*command, "--to", 2021).err
    assert "Add --bets" in run(*command, "--at", "open").err


@pytest.mark.parametrize("model", ["record", "strength"])
def test_later_seasons_change_no_forecast(model):
    games = made_up_games()
    whole = priorline.backtest(games, first=2021, last=2021, games=True, model=model)
    cut = priorline.backtest(games.filter(pl.col("season") < 2022), first=2021, games=True, model=model)
    assert whole.height == 120
    np.testing.assert_allclose(
        whole.select("p_home", "p_tie", "margin"), cut.select("p_home", "p_tie", "margin")
    )


@pytest.mark.parametrize("league", ["nfl", "mlb"])
def test_the_gap_agrees_with_an_independent_scorer(shared, tmp_path, league):
    games = priorline.load(shared / "data" / "games" / f"{league}.csv")
    priorline.backtest(games, first=2016, games=True, model="record").write_csv(tmp_path / "forecasts.csv")
    scorer = [sys.executable, shared / "tools" / "score.py", league, tmp_path / "forecasts.csv"]
    text = subprocess.run(scorer, capture_output=True, text=True, check=True).stdout
    theirs = re.search(r"(\d+) games scored, 0 without.*?line (\S+) \(s.e. (\S+)\)", text, re.DOTALL).groups()
    ours = (
        priorline.backtest(games, first=2016, model="record").select("shared_games", "gap", "gap_se").row(-1)
    )
    assert ours == pytest.approx(tuple(map(float, theirs)), abs=0.00005)
