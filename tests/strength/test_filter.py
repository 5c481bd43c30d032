"""The filter against answers worked out another way."""

import datetime

import choix
import numpy as np
import polars as pl
import pytest
from scipy.special import ndtr

import priorline
from priorline.strength.filter import NO_ANCHOR, Dynamics, Rows, filter_rows, initial_state, no_rows
from priorline.strength.likelihood import Noise, pseudo_observation
from priorline.strength.observations import blank
from priorline.strength.synthetic import simulated_league

GAUSSIAN = Noise(*np.zeros(len(Noise._fields)))._replace(game_sd=50.0, damping=1e9, win_scale=1.0)


def run_filter(matrix, days, scores, variance, decay, dense):
    game, column = np.nonzero(matrix)
    rows = Rows(
        days,
        np.searchsorted(game, np.arange(len(days) + 1)),
        column.copy(),
        matrix[game, column],
        matrix[game, column],
        np.full(len(game), NO_ANCHOR),
    )
    size = matrix.shape[1]
    dynamics = Dynamics(decay, variance, variance, np.ones(size), *np.zeros((3, size)))
    evidence = blank(len(days))._replace(score=scores)
    return filter_rows(
        initial_state(np.zeros(size), dense), dynamics, rows, no_rows(days), evidence, GAUSSIAN, 0, len(days)
    )


def conditioned(covariance, known, values, noise_variance, wanted):
    weights = np.linalg.solve(
        covariance[np.ix_(known, known)] + noise_variance * np.eye(len(known)),
        covariance[np.ix_(known, wanted)],
    )
    return weights.T @ values, covariance[np.ix_(wanted, wanted)] - covariance[
        np.ix_(wanted, known)
    ] @ weights


@pytest.mark.parametrize("seed", range(4))
def test_every_forecast_equals_the_dense_joint_gaussian(seed):
    random = np.random.default_rng(seed)
    games, dense = 40, 7
    shared = random.normal(size=(games, dense)) * (random.random((games, dense)) < 0.4)
    # An independent entry is exact when it is used once.
    matrix = np.hstack([shared, np.diag(random.normal(size=games))])
    days, scores = np.sort(random.integers(0, 25, games)), random.normal(0, 40, games)
    variance = random.uniform(100, 900, matrix.shape[1])
    decay = random.choice([0, 0.02, 0.3], matrix.shape[1])

    forecasts = run_filter(matrix, days, scores, variance, decay, dense)

    kernel = variance * np.exp(-decay * np.abs(days[:, None] - days)[:, :, None])
    covariance = np.einsum("ai,bi,abi->ab", matrix, matrix, kernel)
    for game in range(games):
        earlier = np.flatnonzero(days < days[game])
        mean, spread = conditioned(covariance, earlier, scores[earlier], GAUSSIAN.game_sd**2, [game])
        assert (forecasts.mean[game], forecasts.variance[game]) == pytest.approx((mean[0], spread[0, 0]))


def test_an_independent_entry_used_twice_in_a_day_has_the_conjugate_posterior():
    scores = np.array([30.0, 10.0, 50.0, np.nan])
    forecasts = run_filter(np.ones((4, 1)), np.array([0, 0, 1, 2]), scores, np.array([400.0]), np.zeros(1), 0)
    precision = 1 / 400 + 3 / 2500
    assert (forecasts.mean[3], forecasts.variance[3]) == pytest.approx((90 / 2500 / precision, 1 / precision))


def test_ratings_equal_the_dense_joint_gaussian_across_seasons(params):
    games = simulated_league(6, 3, 6, seed=1).games.with_columns(neutral=True)
    values = {"slow_sd": 5, "slow_carry": 0.6, "form_sd": 3, "form_days": 30, "game_sd": 13}
    table = params(damping=1e8, win_share=1e-12, **values)
    ratings = priorline.fit(games, params=table, inputs="scores").ratings().sort("team")

    teams = ratings["team"].to_numpy()
    played = (games["home"].to_numpy()[:, None] == teams) * 1.0 - (games["away"].to_numpy()[:, None] == teams)
    matrix = np.vstack([played, np.eye(6) - 1 / 6])
    days, seasons = games["date"].to_physical().to_numpy(), games["season"].to_numpy()
    days, seasons = np.append(days, [days[-1] + 1] * 6), np.append(seasons, [seasons[-1]] * 6)
    kernel = 25 * 0.6 ** np.abs(seasons[:, None] - seasons) + 9 * np.exp(-np.abs(days[:, None] - days) / 30)
    margins = (games["home_score"] - games["away_score"]).to_numpy()
    places = np.arange(len(matrix))
    mean, covariance = conditioned(kernel * (matrix @ matrix.T), places[:-6], margins, 169, places[-6:])
    np.testing.assert_allclose(ratings["rating"], mean, atol=1e-7)
    np.testing.assert_allclose(ratings["sd"], np.sqrt(covariance.diagonal()), atol=1e-7)


@pytest.mark.parametrize("outcome", [-1.0, 0.0, 1.0])
@pytest.mark.parametrize("mean", [-4.0, 0.0, 0.7])
def test_a_bare_result_matches_the_moments_of_the_exact_posterior(outcome, mean):
    variance, noise = 0.8, GAUSSIAN._replace(win_scale=1.3, draw_width=0.4)
    evidence = blank(1)._replace(outcome=np.array([outcome]), can_tie=np.array([True]))
    value, error, _ = pseudo_observation(evidence, noise, 0, mean, variance)

    edge = np.linspace(-15, 15, 30_001)
    win, loss = ndtr((edge - 0.4) / 1.3), ndtr((-edge - 0.4) / 1.3)
    density = np.exp(-((edge - mean) ** 2) / (2 * variance)) * {1: win, -1: loss, 0: 1 - win - loss}[outcome]
    exact_mean = np.average(edge, weights=density)
    gain = variance / (variance + error)
    assert mean + gain * (value - mean) == pytest.approx(exact_mean, abs=1e-6)
    assert variance * (1 - gain) == pytest.approx(np.average((edge - exact_mean) ** 2, weights=density))


def test_a_static_fit_to_winners_agrees_with_choix(params):
    random = np.random.default_rng(0)
    strength = random.normal(0, 0.6, 10)
    home, away = np.array([random.choice(10, 2, replace=False) for _ in range(500)]).T
    won = random.normal(strength[home] - strength[away]) > 0
    first = datetime.date(2000, 1, 1)
    games = pl.DataFrame(
        {
            "season": 2000,
            "date": [first + datetime.timedelta(days=14 * game) for game in range(500)],
            "home": [f"Club {team}" for team in home],
            "away": [f"Club {team}" for team in away],
            "home_score": won * 1,
            "away_score": ~won * 1,
            "neutral": True,
        }
    )
    table = params(unit=1.0, slow_sd=0.6, form_sd=1e-6, win_scale=1.0)
    ratings = priorline.fit(games, params=table).ratings().sort("team")

    pairs = list(zip(np.where(won, home, away), np.where(won, away, home), strict=True))
    mean, covariance = choix.ep_pairwise(10, pairs, alpha=1 / 0.36, model="probit")
    centring = np.eye(10) - 0.1
    sd = np.sqrt((centring @ covariance @ centring).diagonal())
    assert np.abs((ratings["rating"].to_numpy() - mean) / sd).max() < 0.2
    np.testing.assert_allclose(ratings["sd"], sd, rtol=0.05)
