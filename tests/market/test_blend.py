import datetime
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from market.world import Seer, world
from scipy.special import ndtr, ndtri

from priorline.core.league import OWN_LEAGUE, get_league
from priorline.core.schema import GAME_KEY
from priorline.core.snapshot import Snapshot
from priorline.market.blend import weight_for
from priorline.market.fair import with_fair_odds
from priorline.market.history import HOURS, own_offers
from priorline.market.slate import Slate
from priorline.market.weights import Weights, fit_weights, logged_weights, shipped_weights
from priorline.odds.margin import fair_chances
from priorline.odds.prices import implied_chance

END = datetime.date(2017, 1, 1)


def seer(close_error=0.0, change=lambda games: games, **known):
    games, truth = world(close_error)
    return Seer(Snapshot(change(games), **{"league": OWN_LEAGUE, "day": END} | known), truth)


def simulated_fit(weight, seed, games=8000):
    random = np.random.default_rng(seed)
    market, gap = random.normal(0, 0.4, games), random.normal(0, 0.25, games)
    won = random.random(games) < ndtr(market + weight * gap)
    return weight_for(
        1, pl.DataFrame({"market_probit": market, "gap": gap, "target": 1.0 * won, "season": 0})
    )


def test_the_weight_is_recovered_and_its_doubt_is_right():
    truths = np.random.default_rng(0).normal(0, 0.1, 200)
    fits = [simulated_fit(truth, seed + 1) for seed, truth in enumerate(truths)]
    errors = [
        (fit.weight - truth) / fit.weight_sd for fit, truth in zip(fits, truths, strict=True) if fit.weight
    ]
    assert np.mean(errors) == pytest.approx(0, abs=0.3)
    assert np.std(errors) == pytest.approx(1, abs=0.2)


def test_a_model_that_is_worse_than_useless_gets_no_weight():
    assert simulated_fit(-0.5, 0).weight == 0


def test_a_book_that_the_close_follows_gets_a_lead_and_a_noisy_one_none():
    sharp, noisy, gap, news = np.random.default_rng(0).normal(0, 0.05, (4, 5000))
    deviations = [
        [{"book": "sharp", "deviation": one}, {"book": "noisy", "deviation": other}]
        for one, other in zip(sharp, noisy, strict=True)
    ]
    evidence = {"market_probit": 0.0, "gap": gap, "target": ndtr(0.4 * sharp + news), "season": 0}
    leads = weight_for(1, pl.DataFrame(evidence | {"deviations": deviations})).leads
    assert {row["book"]: row["lead"] for row in leads} == pytest.approx({"sharp": 0.4, "noisy": 0}, abs=0.04)


def test_opening_weights_match_the_ratio_of_the_errors():
    model = seer()
    weights = fit_weights(model, model.walk_forward(2011, 2016), None, range(2017, 2018))
    opening = weights.filter(hours=HOURS["open"]).sort("main_market")
    assert opening["main_market"].to_list() == ["moneyline", "spread"]
    assert opening["weight"].to_list() == pytest.approx([3**2 / (3**2 + 2**2)] * 2, abs=0.05)


def test_a_weight_ignores_its_own_season_and_later_ones():
    model = seer(4.0)
    past = model.walk_forward(2013, 2014)
    flipped = past.with_columns(
        pl.when(season=2014).then(120 - pl.col("home_score")).otherwise("home_score").alias("home_score")
    )
    ours, theirs = (fit_weights(model, games, None, range(2013, 2016)) for games in (past, flipped))
    assert 2013 not in ours["season"]
    assert ours.filter(season=2014).equals(theirs.filter(season=2014))
    assert not ours.equals(theirs)


def test_the_blend_lies_between_the_market_and_the_model():
    model = seer(4.0)
    close_games = model.walk_forward(2016, 2016).filter(pl.col("home_spread").abs() < 5).head(50)
    forecasts = with_fair_odds(close_games, model, "strength")
    slate = Slate.of(close_games, model, "strength")
    decided = 1 - np.array([forecasts["p_tie"], slate.market_centre.tie, slate.centre.tie])
    p_home, p_market, p_blend = forecasts.select("p_home", "p_market", "p_blend").to_numpy().T / decided
    market = fair_chances(forecasts["home_moneyline"], forecasts["away_moneyline"])[0]
    gap = ndtri(p_home) - ndtri(market)
    weights = ((ndtri(p_blend) - ndtri(p_market)) / gap)[(abs(gap) > 0.1) & (abs(gap) < 0.5)]
    assert p_market == pytest.approx(market, abs=1e-4)
    assert weights == pytest.approx(weights.mean(), abs=0.03)
    assert 0.3 < weights.mean() < 0.9
    assert implied_chance(forecasts["fair_home"]).to_numpy() == pytest.approx(forecasts["p_home"])


def test_without_a_line_there_are_fair_odds_but_no_blend():
    model = seer(change=lambda games: games.with_columns(pl.col("^home_(moneyline|spread)$") * None))
    forecasts = with_fair_odds(model.walk_forward(2016, 2016), model, "strength")
    assert (forecasts["fair_away"].null_count(), forecasts["p_blend"].count()) == (0, 0)


def test_a_hopeless_side_has_no_fair_price():
    model = seer()
    lopsided = replace(model, truth=model.truth.with_columns(edge=60.0))
    forecast = with_fair_odds(lopsided.walk_forward(2016, 2016).head(1), lopsided, "strength")
    assert forecast.select("fair_home", "fair_away").row(0) == (None, None)


def weights_at(model, game, hours, **changes):
    weights = Weights(model, "strength", 2016, 2016, **changes)
    offers = own_offers(game).with_columns(hours=float(hours))
    return Slate.of(game, model, "strength", offers, weights).markets["weight"].to_list()


@pytest.mark.parametrize(("lined_from", "inputs"), [(2011, "all"), (2016, "scores")])
def test_a_model_without_past_lines_gets_the_weight_of_scores_alone(lined_from, inputs):
    lines = pl.when(pl.col("season") >= lined_from).then(pl.col("home_moneyline", "home_spread"))
    model = seer(change=lambda games: games.with_columns(lines), league=get_league("nba"))
    shipped = shipped_weights(model.snapshot, "strength").filter(inputs=inputs, hours=0, season=2016)
    expected = shipped.sort("main_market")["weight"][:2].to_list()
    assert weights_at(model, model.walk_forward(2016, 2016).head(1), 0) == expected


def test_the_weight_falls_from_the_open_to_the_close():
    model = seer()
    game = model.walk_forward(2016, 2016).tail(1)
    close, half_way, opening, earlier = (
        weights_at(model, game, share * HOURS["open"])[0] for share in (0, 0.5, 1, 3)
    )
    assert close < 0.1 < 0.6 < opening == earlier
    assert half_way == pytest.approx((close + opening) / 2)


@pytest.mark.parametrize(
    ("logged_early", "bet_early", "raised"), [(5, 5, True), (1, 5, False), (5, 1, False)]
)
def test_early_prices_earn_a_weight_from_forecasts_logged_as_early(logged_early, bet_early, raised):
    start = pl.col("date").cast(pl.Datetime("us", "UTC"))
    model = seer(change=lambda games: games.with_columns(start_time=start))
    past = model.walk_forward(2016, 2016)
    opening = fair_chances(past["home_moneyline_open"], past["away_moneyline_open"])[0]
    log = past.select(
        *GAME_KEY,
        "season",
        "start_time",
        "p_home",
        "p_away",
        "p_tie",
        p_market=(1 - pl.col("p_tie")) * pl.Series(opening),
        frozen_at=start - datetime.timedelta(hours=logged_early),
    )
    moneyline, spread = weights_at(model, past.tail(1), bet_early, logged=logged_weights(log, model.snapshot))
    assert (moneyline > 0.5, spread > 0.5) == (raised, False)


def test_a_models_past_seasons_are_replayed_once(monkeypatch):
    model, replays, walk_forward = seer(4.0), [], Seer.walk_forward
    monkeypatch.setattr(Seer, "walk_forward", lambda *given: replays.append(1) or walk_forward(*given))
    first, again, earlier = (Weights(model, "seer", year, year).by_season for year in (2016, 2016, 2015))
    assert (len(replays), again.height > 0) == (2, True)
    assert sorted(first["weight"]) == sorted(again["weight"]) != sorted(earlier["weight"])
