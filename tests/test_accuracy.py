"""Each league's forecasts of real games stay as close to the closing line as the manual says."""

import numpy as np
import polars as pl
import pytest

import priorline

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")
MARGIN = pl.col("home_score") - pl.col("away_score")
TOTAL = pl.col("home_score") + pl.col("away_score")


def fair(price, other):
    def implied(name):
        american = pl.col(name)
        return pl.when(american > 0).then(100 / (100 + american)).otherwise(american / (american - 100))

    return implied(price) / (implied(price) + implied(other))


def gap(games, happened, ours, theirs):
    ratio = pl.when(happened).then(theirs / ours).otherwise((1 - theirs) / (1 - ours))
    return games.select(ratio.log().mean()).item()


def moneyline_gap(games):
    ours = pl.col("p_home") / (pl.col("p_home") + pl.col("p_away"))
    return gap(games.filter(MARGIN != 0), MARGIN > 0, ours, fair("home_moneyline", "away_moneyline"))


@pytest.mark.parametrize(
    ("league", "moneyline", "total_distance"),
    [("nfl", 0.0081, 1.88), ("nba", 0.0093, 2.86), ("nhl", 0.0012, 0.268), ("mlb", 0.0015, 0.69)],
)
def test_a_major_league(shared, league, moneyline, total_distance):
    lines = next((shared / "data" / "lines").glob(f"{league}.*"), None)
    games = priorline.backtest(
        shared / "data" / "games" / f"{league}.csv", first=2016, games=True, lines=lines
    )
    assert moneyline_gap(games) == pytest.approx(moneyline, abs=0.0002)
    miss = (games["total"] - games["total_line"]).drop_nulls().to_numpy()
    assert np.sqrt(np.mean(miss**2)) == pytest.approx(total_distance, rel=0.02)
    forecast, real = (
        games.filter(pl.col("total_line") != TOTAL)
        .select(pl.col("p_over") / (1 - pl.col("p_total_push")), over=pl.col("total_line") < TOTAL)
        .mean()
        .row(0)
    )
    assert forecast == pytest.approx(real, abs=0.015 if league == "nfl" else 0.01)


@pytest.mark.parametrize(("league", "first", "most"), [("wnba", 2021, 0.0112), ("ncaam", 2022, 0.0030)])
def test_another_basketball_league(shared, league, first, most):
    file = shared / "data" / "games" / f"{league}.csv.gz"
    last = first if league == "ncaam" else None
    assert moneyline_gap(priorline.backtest(file, first=first, last=last, games=True, league=league)) < most


def test_college_football(shared):
    file = shared / "data" / "games" / "ncaaf.csv.gz"
    games = priorline.backtest(file, first=2018, games=True, league="ncaaf")
    assert ((games["margin"] + games["home_spread"]) ** 2).mean() < 4.05**2
