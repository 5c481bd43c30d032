"""Whole-number distributions against direct sums."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from priorline.strength.chances import Scores, fit_key_numbers, result_chances
from scipy.special import ndtr

KEYS = {3: 2.6, -3: 2.2, 7: 1.8, 1: 0.7}


def margins(mean, sd, width=0.0):
    mean, sd = np.atleast_1d(mean), np.atleast_1d(sd)
    return Scores(
        mean, sd, np.ones(len(mean), bool), result_chances(mean, 0.85 * sd, np.full(len(mean), width))
    )


@given(st.floats(-1.5, 1.5), st.floats(1.5, 20), st.integers(-40, 40), st.sampled_from([0.0, 0.3]))
def test_a_spread_splits_the_directly_summed_distribution(edge, sd, half_points, width):
    scores, line = margins(edge * sd, sd, width), half_points / 2
    numbers = np.arange(-300, 301)
    chance = np.exp(-(((numbers - edge * sd) / sd) ** 2) / 2) * [KEYS.get(number, 1) for number in numbers]
    for side, total in zip((numbers < 0, numbers == 0, numbers > 0), scores.results, strict=True):
        chance[side] *= total / chance[side].sum()
    expected = [chance[numbers < line].sum(), chance[numbers == line].sum(), chance[numbers > line].sum()]
    np.testing.assert_allclose(scores.split(np.array([line]), KEYS)[:, 0], expected, atol=1e-7)


def test_a_spread_of_zero_gives_the_win_chances():
    scores = margins(4.0, 13.0, width=0.1)
    np.testing.assert_allclose(scores.split(np.zeros(1), KEYS), np.stack(scores.results))


@pytest.mark.parametrize(("mean", "sd"), [(45.0, 13.0), (220.0, 18.0), (1e6, 1e5)])
def test_a_total_without_key_numbers_is_normal(mean, sd):
    totals = Scores(np.full(2, mean), np.full(2, sd), np.ones(2, bool), None)
    line = round(mean + sd) + 0.5
    under, push, over = totals.split(np.array([line, np.nan]), {})
    assert (under[0], push[0]) == pytest.approx((ndtr((line - mean) / sd), 0), abs=1e-3)
    assert np.isnan(over[1])


def test_key_numbers_are_found_where_they_exist_and_only_there():
    random = np.random.default_rng(0)
    totals = Scores(np.full(20_000, 45.0), np.full(20_000, 6.0), np.ones(20_000, bool), None)
    smooth = random.normal(45, 6, 20_000).round()
    keys = fit_key_numbers(
        totals, np.where((smooth == 43) & (random.random(20_000) < 0.5), 44, smooth), np.ones(20_000)
    )
    assert (keys[43], keys[44], keys[45]) == pytest.approx((0.5, 1.48, 1), abs=0.08)
    assert all(abs(weight - 1) < 0.04 for weight in fit_key_numbers(totals, smooth, np.ones(20_000)).values())
