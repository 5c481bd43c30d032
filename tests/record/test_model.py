import datetime
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from record.leagues import DAY, knowledge_of, made_up_games, run_of, season_start

from priorline.core.league import get_league
from priorline.core.schema import ADJUSTMENTS, GAMES, PRIORS, WIN_TOTALS
from priorline.record.model import RecordModel
from priorline.record.parameters import SHIPPED, fit_record_parameters, shipped_parameters
from priorline.record.regenerate import league_priors
from priorline.record.tracking import track_season

FORECAST = ("p_home", "p_away", "p_tie", "margin", "margin_sd", "edge_sd")
START = season_start(2020)


@pytest.fixture(scope="module")
def games():
    return made_up_games()


def reds(results, **views):
    """The Reds' track in a first season, where the prior is .500 and worth 12 games."""
    return track_season(RecordModel(knowledge_of(run_of(results), **views)), 2020, 0.9).filter(team="Reds")


def news(*items):
    usual = {"team": "Reds", "end": None, "shift": 0.0, "points": 0.0, "widen": 0.0, "note": None}
    return pl.DataFrame([usual | item for item in items], schema=ADJUSTMENTS)


@pytest.mark.parametrize("day", [START, START + 3 * DAY, season_start(2022), season_start(2022) + 9 * DAY])
def test_a_backtest_is_the_forecast_of_that_morning(games, day):
    walked = RecordModel(knowledge_of(games)).walk_forward(2020, 2022).filter(date=day)
    morning = knowledge_of(games.filter(pl.col("date") <= day)).before(day)
    live = RecordModel(morning).predict(morning.games.filter(date=day))
    assert walked.height == 6
    assert_frame_equal(walked.select(FORECAST), live.select(FORECAST))


def test_forecasts_keep_their_rows_and_mirror_at_a_neutral_site(games):
    model = RecordModel(knowledge_of(games))
    fixtures = games.tail(6).reverse().with_columns(date=model.snapshot.day, neutral=True).with_row_index()
    there, back = model.predict(fixtures), model.predict(fixtures.with_columns(home="away", away="home"))
    assert_frame_equal(there.drop(FORECAST), fixtures)
    np.testing.assert_allclose(there.select("p_home", "margin"), back.select("p_away", -pl.col("margin")))
    assert (model.predict(fixtures.with_columns(neutral=False))["p_home"] > there["p_home"]).all()


def test_chances_and_margins_are_calibrated_in_a_league_with_draws():
    games = made_up_games(seasons=range(2010, 2022), teams=20, rounds=30, noise=1.6)
    forecasts = RecordModel(knowledge_of(games)).walk_forward(2012, 2021)
    margin = (forecasts["home_score"] - forecasts["away_score"]).to_numpy()
    chances = forecasts.select("p_home", "p_away", "p_tie").to_numpy()
    np.testing.assert_allclose(chances.sum(axis=1), 1)
    assert chances.mean(axis=0) == pytest.approx(
        np.mean([margin > 0, margin < 0, margin == 0], axis=1), abs=0.02
    )
    assert np.polyfit(forecasts["margin"], margin, 1)[0] == pytest.approx(1, abs=0.2)


def test_hosts_that_win_often_but_narrowly_get_no_margin_for_it():
    """As in baseball: three games in five go to the hosts by 2, and the others to the visitors by 3."""
    won = pl.int_range(pl.len()).shuffle(0) % 5 < 3
    games = made_up_games(rounds=80).with_columns(home_score=2 * won, away_score=3 * ~won).cast(GAMES)
    forecasts = RecordModel(knowledge_of(games)).walk_forward(2022, 2022)
    assert forecasts["p_home"].mean() == pytest.approx(0.6, abs=0.02)
    assert forecasts["margin"].mean() == pytest.approx(0, abs=0.15)


def test_parameters_come_from_earlier_seasons_alone(games):
    assert fit_record_parameters(games, 2022) == fit_record_parameters(
        games.filter(pl.col("season") < 2022), 2022
    )
    assert fit_record_parameters(games, 2022) != fit_record_parameters(games, 2021)
    shipped = pl.read_csv(get_league("nfl").file(SHIPPED).read_bytes()).filter(last_season=2015)
    assert shipped_parameters(get_league("nfl"), 2016).prior_games == shipped["prior_games"].item()
    assert shipped_parameters(get_league("nfl"), 1999) is None


def test_refit_sets_the_shipped_parameters_aside(games):
    snapshot = replace(knowledge_of(games), league=get_league("nba"))
    assert RecordModel(snapshot).parameters_for(2022) == shipped_parameters(get_league("nba"), 2022)
    assert RecordModel(snapshot, refit=True).parameters_for(2022) == fit_record_parameters(games, 2022)


def test_the_shipped_parameters_can_be_regenerated(shared):
    for (code,), priors in league_priors(shared / "data" / "games").group_by("league"):
        assert_frame_equal(priors.drop("league"), pl.read_csv(get_league(code).file(SHIPPED).read_bytes()))


def test_a_tie_is_half_a_win_and_playoffs_do_not_count():
    games = run_of("WTLW").with_columns(stage=pl.Series(["regular"] * 3 + ["playoff"]))
    track = track_season(RecordModel(knowledge_of(games)), 2020, 0.9).filter(team="Reds")
    assert track["won_lost"].to_list() == ["0-0", "1-0", "1-0-1", "1-1-1"]
    assert track["record"].to_list() == [None, 1, 0.75, 0.5]
    assert track["estimate"].to_list() == pytest.approx([0.5, 7 / 13, 7.5 / 14, 0.5])
    assert track["prior_weight"].to_list() == pytest.approx([1, 12 / 13, 12 / 14, 12 / 15])


def test_last_season_carries_over_part_of_the_way():
    games = pl.concat([run_of("WWWWWWWL"), run_of("??", 2021)])
    model = RecordModel(knowledge_of(games).before(season_start(2021)))
    fitted = model.parameters_for(2021)
    last = (7 + fitted.prior_games / 2) / (8 + fitted.prior_games)
    best = model.ratings().row(0, named=True)
    assert (best["team"], best["rating"]) == ("Reds", pytest.approx(0.5 + fitted.carry_over * (last - 0.5)))
    assert best["prior_games"] > fitted.prior_games
    assert model.with_prior(league_average=True).ratings()["rating"].to_list() == [0.5, 0.5]
    assert model.with_prior(weight=2).ratings()["prior_games"][0] == pytest.approx(2 * best["prior_games"])


def test_your_prior_comes_before_a_win_total():
    totals = pl.DataFrame([(2020, "Reds", 3.0, None, None)], schema=WIN_TOTALS, orient="row")
    priors = pl.DataFrame([(2020, "Reds", 0.25, 4.0)], schema=PRIORS, orient="row")
    assert reds("W???", win_totals=totals)["estimate"][0] == pytest.approx(0.75)
    last = (
        reds("W???", win_totals=totals, priors=priors)
        .select("estimate", "weaker", "stronger", "flat")
        .row(-1)
    )
    assert last == pytest.approx((2 / 5, 1.5 / 3, 3 / 9, 7 / 13))


def test_a_whole_leagues_win_totals_are_centred():
    rows = [(2020, "Reds", 2.5, -150, 130), (2020, "Blues", 2.5, -150, 130)]
    totals = pl.DataFrame(rows, schema=WIN_TOTALS, orient="row")
    assert reds("????", win_totals=totals)["estimate"].to_list() == pytest.approx([0.5])


def test_news_shifts_the_estimate_from_its_day_and_results_take_over():
    model = RecordModel(
        knowledge_of(run_of("WL?"), adjustments=news({"start": START + 2 * DAY, "shift": -0.1}))
    )
    assert model.ratings().select("team", "rating").rows() == [("Blues", 0.5), ("Reds", pytest.approx(0.4))]
    results = "WL" * 10
    moved = reds(results, adjustments=news({"start": START + 2 * DAY, "shift": -0.1}))["estimate"]
    shift = (moved - reds(results)["estimate"]).to_numpy()
    assert shift[:3] == pytest.approx(0)
    assert -0.1 < shift[4] < shift[10] < shift[20] < 0


def test_games_under_news_that_has_ended_are_credited():
    injury = news({"start": START, "end": START + DAY, "shift": -0.2})
    assert reds("LLW", adjustments=injury)["estimate"][-1] == pytest.approx((6 + 1 + 2 * 0.2) / 15)


def test_widening_lets_later_games_count_for_more():
    plain, widened = reds("WLWWW"), reds("WLWWW", adjustments=news({"start": START + 2 * DAY, "widen": 0.1}))
    worth = 0.25 / (0.25 / 15 + 0.1**2) - 1
    assert widened["estimate"][-1] == pytest.approx((worth / 2 + 3) / (worth + 3))
    assert widened["high"][-1] - widened["low"][-1] > plain["high"][-1] - plain["low"][-1]


@pytest.mark.parametrize("shift", [-0.05, -0.15, -0.5])
def test_bad_news_never_raises_an_estimate(shift):
    priors = pl.DataFrame([(2020, "Reds", 0.2, 12.0)], schema=PRIORS, orient="row")
    plain = reds("LLWWW", priors=priors)
    told = reds("LLWWW", priors=priors, adjustments=news({"start": START + 2 * DAY, "shift": shift}))
    assert (told["estimate"] < plain["estimate"])[3:].all()
    assert told["prior_weight"].to_list() == pytest.approx(plain["prior_weight"].to_list())


def test_points_move_the_expected_margin_by_about_as_much(games):
    day = datetime.date(2022, 6, 1)
    fixture = games.tail(1).with_columns(date=day, neutral=True)
    item = news({"team": fixture["home"][0], "start": day, "points": -2.0})
    before, after = (
        RecordModel(knowledge_of(games, **views)).predict(fixture) for views in ({}, {"adjustments": item})
    )
    assert after["margin"][0] - before["margin"][0] == pytest.approx(-2, rel=0.2)


def test_news_without_an_end_stops_with_its_season():
    games = pl.concat([run_of("WL"), run_of("WL", 2021)])
    told = RecordModel(knowledge_of(games, adjustments=news({"start": START - 30 * DAY, "shift": 0.2})))
    changes = (
        told.walk_forward(2020, 2021)["p_home"]
        - RecordModel(knowledge_of(games)).walk_forward(2020, 2021)["p_home"]
    )
    assert (changes > 0.1).to_list() == [True, True, False, False]
    assert changes[2] == pytest.approx(0)
