import datetime

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import poisson, skellam

import priorline
from priorline.core.league import MAJOR_LEAGUES, get_league
from priorline.scores.columns import distribution_of
from priorline.scores.distribution import Centre, ScoreDistribution
from priorline.scores.implied import MarketChances, implied_centre, implied_totals
from priorline.scores.table import Ending, ScoreTable
from priorline.scores.table_values import table_from, table_values
from priorline.strength.parameter_files import shipped_fit

YES, NO = np.array([True]), np.array([False])
POISSON = ScoreTable(mean_total=2.6, margin_sd=2.6**0.5, total_sd=2.6**0.5)
MATCHES = {"nfl": ("KC", "DET"), "nba": ("BOS", "WAS"), "nhl": ("BOS", "TOR"), "mlb": ("LAD", "COL")}


def table_of(league):
    return shipped_fit(get_league(league), 2025).by_target["total"].table


def by_market(table, *, ties=False, hosted=YES, playoff=NO, **chances):
    tie = 0.01 * ties
    even = Centre(*np.array([[(1 - tie) / 2, tie, (1 - tie) / 2, 0, table.mean_total]]).T)
    centre = implied_centre(table, MarketChances.of(1, **chances), even, hosted=hosted)
    return ScoreDistribution.centred(table, centre, hosted=hosted, playoff=playoff)


def above(values, p, line):
    return p[values > line].sum() / p[values != line].sum()


@given(st.floats(0.5, 3), st.floats(0.5, 3))
def test_a_poisson_table_tilts_to_two_poisson_counts(home_mean, away_mean):
    margin = skellam(home_mean, away_mean)
    market = {"p_home": margin.sf(0) / (1 - margin.pmf(0)), "p_over": poisson.sf(2, home_mean + away_mean)}
    scores = by_market(POISSON, ties=True, total_line=2.5, **market)
    home, away, _, p = scores.final_scores(0)
    assert p == pytest.approx(poisson.pmf(home, home_mean) * poisson.pmf(away, away_mean), abs=2e-4)
    assert scores.centre.margin[0] == pytest.approx(home_mean - away_mean, abs=2e-3)


def test_a_total_line_gives_the_poisson_mean():
    means = np.array([2.0, 2.6, 3.4])
    found = implied_totals(POISSON, np.full(3, 2.5), poisson.sf(2, means), can_tie=True)
    assert found == pytest.approx(means, abs=0.01)


@pytest.mark.parametrize("league", MAJOR_LEAGUES)
@given(p_home=st.floats(0.15, 0.85), p_over=st.floats(0.4, 0.6), shift=st.floats(-0.5, 0.5))
def test_the_listed_scores_give_back_the_markets_chances(league, p_home, p_over, shift):
    table = table_of(league)
    line = round(2 * (table.mean_total + shift * table.total_sd)) / 2
    scores = by_market(table, ties=league == "nfl", p_home=p_home, total_line=line, p_over=p_over)
    home, away, _, p = scores.final_scores(0)
    assert p.sum() == pytest.approx(1)
    assert min(home.min(), away.min()) >= 0
    assert (above(home - away, p, 0), above(home + away, p, line)) == pytest.approx(
        (p_home, p_over), abs=1e-4
    )
    for split, values, at in ((scores.split_margin, home - away, 3), (scores.split_total, home + away, line)):
        counted = [p[np.sign(values - at) == sign].sum() for sign in (-1, 0, 1)]
        assert np.ravel(split(np.array([float(at)]))) == pytest.approx(counted, abs=1e-8)


def test_a_moneyline_and_a_spread_are_both_met():
    home, away, _, p = by_market(table_of("nfl"), p_home=0.74, home_spread=-7, p_cover=0.5).final_scores(0)
    assert (above(home - away, p, 0), above(home - away, p, 7)) == pytest.approx((0.74, 0.5), abs=1e-4)


@pytest.mark.parametrize("league", MAJOR_LEAGUES)
def test_the_printed_forecast_is_the_distributions(league):
    home, away = MATCHES[league]
    day, score = datetime.date(2025, 10, 20), round(table_of(league).mean_total / 2)
    games = {"date": [day - datetime.timedelta(7), day], "home": home, "away": away}
    games |= {"home_score": [score + 3, None], "away_score": [score - 1, None]}
    model = priorline.fit(pl.DataFrame(games), league=league, as_of=day)
    printed, forecaster = model.forecast().row(0, named=True), model.forecaster
    forecasts = forecaster.centres(model.snapshot.games.tail(1))
    home, away, _, p = distribution_of(forecasts, forecaster.score_table(model.snapshot.season)).final_scores(
        0
    )
    counted = {"margin": p @ (home - away), "total": p @ (home + away), "p_home": p @ (home > away)}
    counted["margin_sd"] = np.sqrt(p @ (home - away) ** 2 - counted["margin"] ** 2)
    assert counted == pytest.approx({name: printed[name] for name in counted}, abs=1e-3)
    assert (p[home == away].sum() > 0) == (league == "nfl")  # so no baseball game ends 0-0


def test_each_league_has_its_key_numbers():
    def chances(league):
        scores = by_market(table_of(league), p_home=0.5)
        return dict(zip(scores.margins.tolist(), scores.margin_pmf[0], strict=True))

    nfl, nhl, mlb = map(chances, ("nfl", "nhl", "mlb"))
    assert 0.13 < nfl[3] + nfl[-3] < 0.18
    assert nfl[3] > nfl[7] > 1.2 * max(nfl[5], nfl[6], nfl[8])
    assert nhl[3] > nhl[2]  # empty nets
    assert mlb[1] > 1.3 * mlb[-1]  # walk-off wins


def test_hockey_goes_to_overtime_only_in_one_goal_games_and_playoffs_have_no_shootout():
    regular, playoff = (
        by_market(table_of("nhl"), p_home=0.6, playoff=it).final_scores(0) for it in (NO, YES)
    )
    extended = regular.ending != Ending.REGULATION
    assert set(np.abs(regular.home - regular.away)[extended]) == {1}
    assert 0.19 < regular.p[extended].sum() < 0.25
    assert Ending.SHOOTOUT in regular.ending
    assert Ending.SHOOTOUT not in playoff.ending


def test_a_neutral_site_favours_neither_side():
    pmf = by_market(table_of("mlb"), p_home=0.5, hosted=NO).margin_pmf[0]
    assert pmf == pytest.approx(pmf[::-1], abs=1e-6)


def test_the_simulators_draws_have_the_distributions_means():
    scores = by_market(table_of("nfl"), ties=True, p_home=0.7)
    home, away, _ = scores.draws(512)
    results = scores.centre.results[:, 0]
    assert results @ (home - away)[0].mean(axis=1) == pytest.approx(scores.centre.margin[0], abs=0.05)
    assert results @ (home + away)[0].mean(axis=1) == pytest.approx(scores.centre.total[0], abs=0.5)


def test_a_table_is_saved_whole():
    assert table_from(table_values(table_of("nhl"))) == table_of("nhl")
