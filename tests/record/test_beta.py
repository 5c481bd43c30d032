import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from priorline.record.beta import Beta, ChanceBelow
from priorline.record.game import Conditions, game_chances
from priorline.record.league_prior import carried_over, carry_over_slope, talent_variance

means, worths = st.floats(0.05, 0.95), st.floats(1, 200)


@given(means, worths, st.integers(0, 100), st.integers(0, 100))
def test_the_posterior_is_prior_times_likelihood(mean, worth, wins, losses):
    mean, worth = (mean + 2) / 5, worth + 5  # a smooth density, for the grid's sake
    grid = np.linspace(0, 1, 20_001)
    mass = stats.beta.pdf(grid, mean * worth, (1 - mean) * worth) * stats.binom.pmf(wins, wins + losses, grid)
    mass /= mass.sum()
    posterior = Beta.of(mean, worth).after(wins, wins + losses)
    assert posterior.mean == pytest.approx(mass @ grid, abs=1e-5)
    assert posterior.variance == pytest.approx(mass @ (grid - mass @ grid) ** 2, rel=1e-3)
    assert posterior.interval(0.9) == pytest.approx(grid[mass.cumsum().searchsorted([0.05, 0.95])], abs=1e-4)


@given(means, worths, means, st.lists(st.booleans(), max_size=162))
def test_the_recurrence_follows_the_distribution_function(mean, worth, rate, results):
    belief = Beta.of(mean, worth)
    below = ChanceBelow(belief, np.float64(rate))
    for won in np.array(results):
        below.update(belief, won)
        belief = belief.after(won, 1)
    assert below.chance == pytest.approx(stats.beta.cdf(rate, *belief), abs=1e-9)


def test_widening_adds_variance_and_a_shift_keeps_the_worth():
    before = Beta.of(0.6, 30.0)
    widened, moved = before.revised(0, 0.05), before.revised(-0.1, 0.05)
    assert (widened.mean, widened.variance) == pytest.approx((0.6, before.variance + 0.05**2))
    assert (moved.mean, moved.worth) == pytest.approx((0.5, widened.worth))


@given(means, worths, st.floats(-1, 1), st.floats(0, 1))
def test_any_revision_leaves_a_distribution(mean, worth, shift, widen):
    assert min(Beta.of(mean, worth).revised(shift, widen)) > 0


def test_talent_is_recovered_from_noisy_records():
    random = np.random.default_rng(0)
    games = np.full(200_000, 162)
    shares = random.binomial(games, random.beta(25, 25, games.shape)) / games
    assert talent_variance(shares, games) == pytest.approx(stats.beta.var(25, 25), rel=0.02)


def test_the_carried_prior_describes_next_seasons_rates():
    random = np.random.default_rng(0)
    rates = random.beta(20, 20, 100_000)
    next_rates = 0.5 + 0.7 * (rates - 0.5) + random.normal(0, rates.std() * 0.51**0.5, rates.shape)
    wins = random.binomial(82, rates)
    slope = carry_over_slope((20 + wins) / 122, next_rates)
    prior = carried_over(wins, 82, 40, slope)
    assert slope == pytest.approx(0.7, abs=0.01)
    assert np.mean((next_rates - prior.mean) ** 2) == pytest.approx(prior.variance.mean(), rel=0.02)


def test_game_chances_average_log5_over_both_posteriors():
    home, away = Beta.of([0.7], 15), Beta.of([0.4], 12)
    random = np.random.default_rng(0)
    a, b = (random.beta(side.a, side.b, 200_000) for side in (home, away))
    log5 = a * (1 - b) / (a * (1 - b) + b * (1 - a))
    chances = game_chances(home, away, 0, 0, Conditions(0.6, 3.0, 0.1, 14.0, talent_variance=0.0))
    assert chances["p_home"] == pytest.approx([log5.mean()], abs=0.005)
