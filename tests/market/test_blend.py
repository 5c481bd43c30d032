import datetime

import numpy as np
import polars as pl
import pytest
from market.world import Seer, world
from scipy.special import expit, logit

from priorline.core.league import OWN_LEAGUE, get_league
from priorline.core.schema import GAME_KEY
from priorline.core.snapshot import Snapshot
from priorline.market.blend import fit_weight, past_offers, weights_by_season
from priorline.market.fair import with_fair_odds
from priorline.market.offers import offers_of
from priorline.market.weights import SHIPPED, with_early_weights, with_weights
from priorline.odds.margin import fair_chances
from priorline.odds.prices import implied_chance

END = datetime.date(2017, 1, 1)


def seer(close_error=0.0, change=lambda games: games, **known):
    games, truth = world(close_error)
    return Seer(Snapshot(change(games), **{"league": OWN_LEAGUE, "day": END} | known), truth)


def simulated_fit(weight, seed, games=8000):
    random = np.random.default_rng(seed)
    market, gap = random.normal(0, 0.6, games), random.normal(0, 0.4, games)
    won = random.random(games) < expit(market + weight * gap)
    return fit_weight(expit(market), gap, won, np.zeros(games))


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


def test_opening_weights_match_the_ratio_of_the_errors():
    weights = weights_by_season(past_offers(seer(), 2011, 2016, "open"), [2017])
    assert weights["market"].to_list() == ["moneyline", "spread"]
    assert weights["weight"].to_list() == pytest.approx([3**2 / (3**2 + 2**2)] * 2, abs=0.04)


def test_a_weight_ignores_its_own_season_and_later_ones():
    past = past_offers(seer(4.0), 2011, 2016, "close")
    flipped = past.with_columns(
        target=pl.when(pl.col("season") >= 2014).then(1 - pl.col("target")).otherwise("target")
    )
    ours, theirs = (weights_by_season(offers, [2011, 2014, 2015]) for offers in (past, flipped))
    assert 2011 not in ours["season"]
    assert ours.filter(season=2014).equals(theirs.filter(season=2014))
    assert not ours.equals(theirs)


def test_the_blend_lies_between_the_market_and_the_model():
    model = seer(4.0)
    forecasts = with_fair_odds(model.walk_forward(2016, 2016), model, "strength")
    p_home, p_away, p_market, p_blend = (
        forecasts.select("p_home", "p_away", "p_market", "p_blend").to_numpy().T
    )
    decided = p_home + p_away
    market = fair_chances(forecasts["home_moneyline"], forecasts["away_moneyline"])[0]
    weight = (logit(p_blend / decided) - logit(market)) / (logit(p_home / decided) - logit(market))
    assert p_market / decided == pytest.approx(market)
    assert weight == pytest.approx(weight[0], abs=1e-6)
    assert 0.3 < weight[0] < 0.9
    assert implied_chance(forecasts["fair_home"]).to_numpy() == pytest.approx(p_home)


def test_without_a_line_there_are_fair_odds_but_no_blend():
    model = seer(change=lambda games: games.with_columns(home_moneyline=pl.lit(None, pl.Float64)))
    forecasts = with_fair_odds(model.walk_forward(2016, 2016), model, "strength")
    assert (forecasts["fair_away"].null_count(), forecasts["p_blend"].count()) == (0, 0)


@pytest.mark.parametrize(("lined_from", "inputs"), [(2011, "all"), (2016, "scores")])
def test_a_model_without_past_lines_gets_the_weight_of_scores_alone(lined_from, inputs):
    lines = pl.when(pl.col("season") >= lined_from).then(pl.col("home_moneyline", "home_spread"))
    model = seer(change=lambda games: games.with_columns(lines), league=get_league("nfl"))
    opening_day = offers_of(model.walk_forward(2016, 2016).head(1)).filter(market="moneyline")
    shipped = pl.read_csv(get_league("nfl").file(SHIPPED).read_bytes()).filter(
        model="strength", inputs=inputs, at="close", market="moneyline", season=2016
    )
    weights = with_weights(opening_day, model, "strength", "close")
    assert weights.select("weight", "typical_gap").equals(shipped.select("weight", "typical_gap"))


@pytest.mark.parametrize(
    ("frozen_early", "bet_early", "raised"), [(5, 5, True), (1, 5, False), (5, 1, False), (20, 5, False)]
)
def test_early_prices_earn_a_weight_only_from_forecasts_frozen_as_early(frozen_early, bet_early, raised):
    start = pl.col("date").cast(pl.Datetime("us", "UTC"))
    model = seer(change=lambda games: games.with_columns(start_time=start))
    past = model.walk_forward(2016, 2016)
    opening = fair_chances(past["home_moneyline_open"], past["away_moneyline_open"])[0]
    frozen = past.select(
        *GAME_KEY,
        "season",
        "start_time",
        "p_home",
        "p_away",
        "p_tie",
        p_market=(1 - pl.col("p_tie")) * pl.Series(opening),
        frozen_at=start - datetime.timedelta(hours=frozen_early),
    )
    offers = with_weights(offers_of(past.tail(1)), model, "strength", "close")
    now = offers["start_time"][0] - datetime.timedelta(hours=bet_early)
    moneyline, spread = with_early_weights(offers, frozen, model.snapshot, now)["weight"]
    assert (moneyline > 0.55, spread > 0.55) == (raised, False)
