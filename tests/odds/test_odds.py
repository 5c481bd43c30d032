import numpy as np
import polars as pl
import pytest
import shin
from hypothesis import given
from hypothesis import strategies as st

from priorline.errors import PriorlineError
from priorline.odds import prices
from priorline.odds.margin import METHODS, fair_chances, remove_margin


@pytest.mark.parametrize(
    ("american", "decimal"), [(150.0, 2.5), (-200.0, 1.5), (100.0, 2.0), (-110.0, 21 / 11)]
)
def test_american_and_decimal_prices(american, decimal):
    assert prices.decimal_from_american(american) == pytest.approx(decimal)
    assert prices.american_from_decimal(decimal) == pytest.approx(american)
    assert prices.implied_chance(american) == pytest.approx(1 / decimal)
    assert prices.american_from_chance(1 / decimal) == pytest.approx(american)


def test_fractions_and_contracts():
    assert prices.decimal_from_fraction(5, 2) == 3.5
    assert prices.decimal_from_contract(0.4) == 2.5
    assert prices.decimal_from_contract(0.5, fee_rate=0.07) == pytest.approx(100 / 51.75)


def test_missing_prices_stay_missing():
    frame = pl.DataFrame({"price": [-200.0, None]})
    assert frame.select(prices.decimal_from_american(pl.col("price"))).to_series().to_list() == [1.5, None]
    for method in METHODS:
        chances = fair_chances([150, 150], [200, np.nan], [250, 250], method=method)
        assert np.isnan(chances).tolist() == [[False, True]] * 3


@pytest.mark.parametrize(
    ("method", "implied", "expected"),
    [
        ("proportional", [0.75, 0.5], [0.6, 0.4]),
        ("additive", [0.75, 0.35], [0.7, 0.3]),
        ("additive", [0.5, 0.33, 0.23], [0.48, 0.31, 0.21]),
        ("additive", [0.8, 0.28, 0.01], [0.77 / 1.02, 0.25 / 1.02, 0]),
        ("power", [0.8, 0.6], [0.64, 0.36]),
        ("power", [6 / 7, 3 / 7, 2 / 7], [36 / 49, 9 / 49, 4 / 49]),
    ],
)
def test_margin_removal_by_hand(method, implied, expected):
    assert remove_margin(np.array(implied), method) == pytest.approx(expected)


@st.composite
def books(draw):
    chances = np.array(draw(st.lists(st.floats(0.03, 1), min_size=2, max_size=3)))
    return (chances / chances.sum()) ** draw(st.floats(0.8, 0.999))


@given(books())
def test_shin_agrees_with_the_shin_package(implied):
    expected = shin.calculate_implied_probabilities((1 / implied).tolist(), max_iterations=10**6)
    assert remove_margin(implied, "shin") == pytest.approx(expected, abs=1e-8)


@given(st.lists(st.floats(0.001, 0.999), min_size=2, max_size=3), st.sampled_from(list(METHODS)))
def test_any_prices_give_chances_in_the_same_order(implied, method):
    chances = remove_margin(np.sort(implied), method)
    assert chances.sum() == pytest.approx(1)
    assert (np.diff(chances, prepend=0) >= -1e-12).all()


def test_an_unknown_method_is_refused():
    with pytest.raises(PriorlineError, match="proportional"):
        fair_chances(-110, -110, method="vig")
