"""Betting by a user's own forecasts."""

import numpy as np
import polars as pl
import pytest
from market.test_bets import DAY
from market.world import SD, world
from scipy.special import ndtr

import priorline
from priorline import PriorlineError, PriorlineWarning

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")

KEY = ["date", "home", "away"]


@pytest.fixture
def games(seen):
    """Its closing lines are 4 points off."""
    return seen(close_error=4.0).filter(pl.col("season") >= 2013)


def forecasts(error):
    truth = world(4.0)[1]
    noise = np.random.default_rng(3).normal(0, error, truth.height)
    return truth.select(*KEY, margin=pl.col("edge") + noise)


def test_a_sharp_model_earns_more_weight_than_a_noisy_one_and_its_claims_hold(games):
    sharp, noisy = (
        priorline.bets(games, as_of=DAY, against=forecasts(error), every_side=True) for error in (1, 12)
    )
    assert sharp["weight"].min() > 0.3 > noisy["weight"].max()
    total = priorline.backtest_bets(games, first=2016, against=forecasts(1)).row(-1, named=True)
    assert total["bets"] > 100
    assert 0 < total["claimed_ev"] < total["roi_high"]
    assert total["roi_low"] > 0


def test_chances_margins_and_spreads_say_the_same(games):
    margins = forecasts(1).filter(date=DAY)
    files = (
        margins,
        margins.select(*KEY, Spread=-pl.col("margin")),
        margins.select(
            *KEY, home_projected=60 + pl.col("margin") / 2, away_projected=60 - pl.col("margin") / 2
        ),
        margins.select(*KEY, win_prob=ndtr((pl.col("margin") - 0.5) / SD)),
    )
    expected = margins.sort("home").select(ndtr((pl.col("margin") - 0.5) / SD)).to_series().to_list()
    for file in files:
        sides = priorline.bets(games.filter(season=2016), as_of=DAY, days=1, against=file, every_side=True)
        chances = sides.filter(market="moneyline", side="home").sort("home")["p_model"]
        assert chances.to_list() == pytest.approx(expected, abs=0.005)


def test_with_no_history_or_no_forecast_the_books_stand(games):
    with pytest.warns(PriorlineWarning, match="no weight"):
        new = priorline.bets(games, as_of=DAY, against=forecasts(1).filter(date=DAY), every_side=True)
    absent = priorline.bets(
        games, as_of=DAY, against=forecasts(1).filter(pl.col("date") < DAY), every_side=True
    )
    for sides in (new, absent):
        assert sides["p"].to_list() == pytest.approx(sides["p_market"].to_list(), abs=1e-6)
    assert absent["p_model"].count() == 0


def test_later_forecasts_and_results_teach_nothing(games):
    later = pl.col("date") > DAY
    hindsight = forecasts(1).with_columns(
        pl.when(later).then(-pl.col("margin")).otherwise("margin").alias("margin")
    )
    ours, theirs = (
        priorline.bets(games, as_of=DAY, days=1, against=file) for file in (forecasts(1), hindsight)
    )
    assert ours.height
    assert ours["stake"].to_list() == pytest.approx(theirs["stake"].to_list())


def test_forecasts_of_the_wrong_side_are_refused(games):
    with pytest.raises(PriorlineError, match="home side"):
        priorline.bets(games, as_of=DAY, against=forecasts(1).with_columns(-pl.col("margin")))
