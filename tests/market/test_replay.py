import datetime

import numpy as np
import polars as pl
import pytest
from market.world import world
from polars.testing import assert_frame_equal
from scipy.stats import binomtest

import priorline
from priorline import PriorlineError, PriorlineWarning
from priorline.core.schema import GAME_KEY
from priorline.evaluation.betting import return_interval
from priorline.odds.margin import fair_chances
from priorline.odds.prices import decimal_from_american


def total(games, **options):
    return priorline.backtest_bets(games, first=2013, **options).row(-1, named=True)


@pytest.mark.parametrize("model", [{"model": "record"}, {"inputs": "scores"}, {"inputs": "all"}])
def test_almost_nothing_is_bet_against_a_market_that_knows_the_truth(model):
    report = priorline.backtest_bets(
        world()[0].filter(pl.col("season") >= 2014), first=2015, naive=0.01, **model
    ).filter(season="all")
    naive, blend = report.iter_rows(named=True)
    assert naive["clv"] < 0 < naive["claimed_ev"]
    assert blend["bets"] < 0.005 * blend["games"]


def test_against_poor_openers_the_claim_is_what_the_close_confirms(seen):
    opening = total(seen(), at="open")
    assert opening["bets"] > 1000
    assert opening["claimed_ev"] == pytest.approx(opening["clv"], abs=0.012)
    assert opening["roi_low"] < opening["claimed_ev"] < opening["roi_high"]


def test_the_replay_makes_the_decisions_of_each_morning(seen):
    games = seen(close_error=4.0, prior_share=0.2)
    replayed = priorline.backtest_bets(games, first=2014, games=True)
    for day in replayed["date"].unique().sort().gather([0, 150, -1]):
        live = priorline.bets(games, as_of=day, days=1).filter(verdict="bet").drop("stake", "verdict")
        assert_frame_equal(replayed.filter(date=day).select(live.columns), live, check_row_order=False)


def test_the_summary_agrees_with_the_bets_worked_by_hand(seen):
    games = seen()
    options = {"first": 2016, "at": "open", "bankroll": 100}
    bets = priorline.backtest_bets(games, games=True, **options).join(
        games, on=GAME_KEY, maintain_order="left"
    )
    returns, path = [], [100.0]
    for day in bets.partition_by("date"):
        profit = 0
        for bet in day.iter_rows(named=True):
            away = bet["side"] == "away"
            beat = (bet["home_score"] - bet["away_score"]) * (-1) ** away + (bet["line"] or 0)
            decimal = decimal_from_american(bet["price"])
            returns.append(decimal - 1 if beat > 0 else -1 if beat < 0 else 0)
            profit += path[-1] * bet["share"] * returns[-1]
            if bet["market"] == "moneyline":
                closing = fair_chances(bet["home_moneyline"], bet["away_moneyline"])[int(away)]
                assert bet["clv"] == pytest.approx(closing * decimal - 1)
        path.append(path[-1] + profit)
        assert day["bankroll"][0] == pytest.approx(path[-1])
    summary = priorline.backtest_bets(games, **options).row(-1, named=True)
    assert 0 in returns
    assert (summary["bets"], summary["roi"]) == (len(returns), pytest.approx(np.mean(returns)))
    assert summary["growth"] == pytest.approx(path[-1] / 100 - 1)
    assert summary["drawdown"] == pytest.approx(max(1 - path / np.maximum.accumulate(path)))


@pytest.mark.parametrize(("by", "groups"), [("season", 2), ("part", 4), ("market", 2)])
def test_the_groups_add_up_to_the_total(seen, by, groups):
    report = priorline.backtest_bets(seen(), first=2015, at="open", by=by)
    assert (report.height, report[by][-1]) == (groups + 1, "all")
    assert report["bets"][:-1].sum() == report["bets"][-1]


@pytest.mark.parametrize(("won", "placed"), [(0, 3), (1, 1), (30, 50)])
def test_at_one_price_the_interval_is_the_exact_binomial_one(won, placed):
    bets = pl.DataFrame({"game_number": range(placed), "unit_return": [1.0] * won + [-1.0] * (placed - won)})
    bets = bets.with_columns(price=100.0, date=datetime.date(2020, 1, 1), home=pl.lit("A"), away=pl.lit("B"))
    exact = 2 * np.array(binomtest(won, placed).proportion_ci()) - 1
    assert return_interval(bets, seed=0) == pytest.approx(exact, abs=0.04)


def test_with_no_bets_the_total_is_zero_and_the_rest_is_empty(seen, run, tmp_path):
    seen().write_parquet(tmp_path / "games.parquet")
    command = ("backtest", tmp_path / "games.parquet", "--from", 2016, "--bets", "--min-ev", 0.5)
    last = run(*command, "--format", "csv").frame.select(
        "bets", "claimed_ev", "roi", "roi_low", "roi_high", "clv"
    )
    assert last.row(-1) == (0, None, None, None, None, None)
    assert "none" in run(*command, "--games").out


def test_seasons_without_prices_history_or_games_are_named(seen):
    games = seen()
    with pytest.warns(PriorlineWarning, match="no prices at the open"):
        assert total(games.drop("^.*_open$"), at="open")["bets"] == 0
    assert priorline.backtest_bets(games, first=2011, last=2011, at="open")["bets"][-1] == 0
    with pytest.raises(PriorlineError, match="no results"):
        priorline.backtest_bets(games, first=2030)


@pytest.mark.parametrize(
    ("league", "at"), [("nfl", "close"), ("nba", "close"), ("nhl", "open"), ("mlb", "open")]
)
def test_on_real_games_the_claim_is_within_the_realised_interval(shared, league, at):
    found = priorline.backtest_bets(shared / f"data/games/{league}.csv", first=2016, at=at).row(
        -1, named=True
    )
    assert found["bets"] == 0 or found["roi_low"] < found["claimed_ev"] < found["roi_high"]
    if at == "close":
        assert found["bets"] < 0.05 * found["games"]
    else:
        assert found["bets"] >= 500
        assert found["clv"] >= max(0.015, found["claimed_ev"] - 0.01)
