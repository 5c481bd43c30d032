"""Priors, win totals and news in the strength model."""

import datetime

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import priorline


@pytest.fixture
def opening_day(league):
    return league.filter(season=2004)["date"][0]


def team(ratings, name="Team 01"):
    return ratings.filter(team=name).row(0, named=True)


def test_a_prior_sets_the_preseason_chance_and_its_worth_the_doubt(league, opening_day):
    teams = [f"Team {number:02}" for number in range(1, 13)]
    priors = pl.DataFrame(
        {"season": 2004, "team": teams, "mean": [0.7, 0.3] * 6, "games": [200, 5, 5, 200] * 3}
    )
    ratings = priorline.fit(league, as_of=opening_day, priors=priors, inputs="scores").ratings()
    assert team(ratings)["p_beat_average"] == pytest.approx(0.7, abs=0.01)
    assert team(ratings, "Team 04")["p_beat_average"] == pytest.approx(0.3, abs=0.01)
    assert team(ratings, "Team 03")["sd"] > 2.5 * team(ratings)["sd"]


def test_the_same_win_total_means_more_against_a_harder_schedule():
    pairs = [("Hard", "Giants"), ("Easy", "Dwarfs"), ("Giants", "Dwarfs"), ("Hard", "Easy")]
    rows = [
        {"date": datetime.date(2030, 3, 1) + datetime.timedelta(days=day), "home": home, "away": away}
        for day, (home, away) in enumerate(pairs * 5)
    ]
    games = pl.DataFrame(rows).with_columns(home_score=None, away_score=None)
    totals = pl.DataFrame({"team": ["Hard", "Easy", "Giants", "Dwarfs"], "line": [5.0, 5.0, 8.0, 2.0]})
    with pytest.warns(priorline.PriorlineWarning, match="No results"):
        ratings = priorline.fit(games, win_totals=totals).ratings()
    assert ratings["team"].to_list() == ["Giants", "Hard", "Easy", "Dwarfs"]


def test_win_totals_give_the_same_opener_live_and_in_a_backtest(league, opening_day):
    teams = [f"Team {number:02}" for number in range(1, 13)]
    totals = pl.DataFrame({"season": 2004, "team": teams, "line": [5.5, 12.5, 9.0] * 4})
    live = priorline.fit(league, as_of=opening_day, win_totals=totals).forecast(days=1)
    past = priorline.backtest(league, first=2004, games=True, win_totals=totals).filter(date=opening_day)
    assert_frame_equal(live.select("home", "p_home"), past.select("home", "p_home"))
    assert not live["p_home"].equals(priorline.fit(league, as_of=opening_day).forecast(days=1)["p_home"])


def test_news_holds_from_its_start_to_its_end(league):
    day = league["date"][400]

    def matchup(start, end, **amounts):
        dates = {"start": day + datetime.timedelta(days=start), "end": day + datetime.timedelta(days=end)}
        news = pl.DataFrame([{"team": "Team 01", **dates, **amounts}])
        model = priorline.fit(league, as_of=day, adjust=news)
        return model.matchup("Team 01", "Team 02", neutral=True).row(0, named=True)

    plain = priorline.fit(league, as_of=day).matchup("Team 01", "Team 02", neutral=True).row(0, named=True)
    hurt = matchup(0, 0, points=-4)
    assert (hurt["margin"], hurt["from_adjustments"]) == pytest.approx((plain["margin"] - 4, -4))
    assert matchup(-3, -1, points=-4)["margin"] == pytest.approx(plain["margin"])
    assert matchup(1, 9, points=-4)["margin"] == pytest.approx(plain["margin"])
    doubtful = matchup(0, 9, widen=0.2)
    assert doubtful["margin"] == pytest.approx(plain["margin"])
    assert abs(doubtful["p_home"] - 0.5) < abs(plain["p_home"] - 0.5)


def test_other_priors_change_how_a_season_starts(league, opening_day):
    model = priorline.fit(league, as_of=opening_day, inputs="scores").forecaster
    usual, weak, flat = (
        it.ratings() for it in (model, model.with_prior(weight=0.5), model.with_prior(league_average=True))
    )
    assert (weak["sd"] > 1.15 * usual["sd"]).all()
    assert flat["rating"].abs().max() < 1e-9 < usual["rating"].std()


def test_a_prior_with_no_worth_keeps_the_models_own_doubt(league, opening_day):
    priors = pl.DataFrame({"season": [2004], "team": ["Team 01"], "mean": [0.2]})
    plain, told = (priorline.fit(league, as_of=opening_day, priors=it).ratings() for it in (None, priors))
    assert team(told)["sd"] == pytest.approx(team(plain)["sd"])
    # Lowering one of twelve teams lowers the average too.
    assert team(told)["p_beat_average"] == pytest.approx(0.22, abs=0.02)


def test_repeated_news_counts_once(league):
    news = pl.DataFrame([{"team": "Team 01", "start": league["date"][-1], "points": -7}] * 2)
    with pytest.warns(priorline.PriorlineWarning, match="Counted once"):
        model = priorline.fit(league, as_of=league["date"][-1], adjust=news)
    assert model.matchup("Team 01", "Team 02")["from_adjustments"][0] == pytest.approx(-7)
