"""What may and may not move a forecast."""

import datetime

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import priorline
from priorline.core.league import MAJOR_LEAGUES, get_league
from priorline.core.schema import GAME_KEY, LINES
from priorline.strength.parameter_files import shipped_fit
from priorline.strength.synthetic import simulated_league

FORECAST = ("p_home", "p_away", "p_tie", "margin", "margin_sd", "total")


def walk(games, first, **options):
    return priorline.fit(games, **options).forecaster.walk_forward(first, 3000).select(*GAME_KEY, *FORECAST)


def spoiled(games, day):
    """Other results and lines from this day on, and other starters and venues after it."""
    swaps = {"score": ("home_score", "away_score"), "line": ("home_moneyline", "away_moneyline")}
    changes = {one: pl.col(other) for pair in swaps.values() for one, other in (pair, pair[::-1])}
    changes |= {"home_spread": -pl.col("home_spread"), "total_line": pl.col("total_line") + 9}
    later = {"home_starter": pl.lit("Someone Else"), "neutral": pl.lit(True)}
    return games.with_columns(
        *(
            pl.when(pl.col("date") >= day).then(new).otherwise(name).alias(name)
            for name, new in changes.items()
        ),
        *(pl.when(pl.col("date") > day).then(new).otherwise(name).alias(name) for name, new in later.items()),
    )


@pytest.mark.parametrize("position", [20, 108, 400])
def test_a_forecast_sees_neither_its_own_result_and_line_nor_later_games(league, position):
    day, season = league["date"][position], league["season"][position]
    known = pl.col("date") <= day
    original = walk(league, season)
    changed = walk(spoiled(league, day), season)
    assert_frame_equal(changed.filter(known), original.filter(known))
    assert_frame_equal(walk(league.filter(known), season), original.filter(known))
    assert not changed.filter(~known)["p_home"].equals(original.filter(~known)["p_home"])


def test_a_live_forecast_equals_the_backtest(league):
    day = league["date"][400]
    live = priorline.fit(league, as_of=day).forecast(days=1).select(*GAME_KEY, *FORECAST)
    assert_frame_equal(live, walk(league, 2004).filter(date=day))


@pytest.mark.parametrize(
    ("code", "day"),
    [("nfl", "2024-01-07"), ("nba", "2024-04-12"), ("nhl", "2022-05-05"), ("mlb", "2025-06-05")],
)
def test_real_forecasts_see_nothing_of_their_day_and_equal_the_live_ones(shared, code, day):
    day = datetime.date.fromisoformat(day)
    games = priorline.load(shared / "data" / "games" / f"{code}.csv")
    season = games.filter(date=day)["season"][0]
    expected = walk(games.filter(pl.col("date") <= day), season).filter(date=day)
    assert_frame_equal(walk(spoiled(games, day), season).filter(date=day), expected)
    assert_frame_equal(priorline.fit(games, as_of=day).forecast(days=1).select(expected.columns), expected)


def test_ratings_as_of_a_day_ignore_what_came_after(league):
    day = league["date"][400]
    expected = priorline.fit(league.filter(pl.col("date") < day), as_of=day).ratings()
    assert_frame_equal(priorline.fit(spoiled(league, day), as_of=day).ratings(), expected)


def test_many_mornings_in_one_pass_equal_each_alone(league):
    days = league["date"].gather([250, 300, 330, 400])
    for day, model in zip(days, priorline.fit(league).forecaster.across(days), strict=True):
        assert_frame_equal(model.ratings(), priorline.fit(league, as_of=day).forecaster.ratings())


def test_scores_alone_ignores_lines_and_starters(league):
    bare = league.with_columns(pl.col(LINES) * None, home_starter=pl.lit(None, pl.String), away_starter=None)
    assert_frame_equal(walk(league, 2004, inputs="scores"), walk(bare, 2004))


@pytest.mark.parametrize("code", MAJOR_LEAGUES)
def test_shipped_defaults_predate_their_season(code):
    league = get_league(code)
    for season in range(2012, 2028):
        opening = datetime.date(season - league.named_by_end, 3 if code == "mlb" else 9, 1)
        # The NBA and NHL finished their 2020 season in the autumn, before a winter start.
        assert shipped_fit(league, season).last_game < opening + datetime.timedelta(
            days=60 * (season == 2021)
        )


@pytest.mark.parametrize("inputs", ["scores", "all"])
@pytest.mark.parametrize("position", [330, 431])
def test_a_bigger_win_never_lowers_a_rating(league, params, inputs, position):
    def rating(margin):
        games = league[: position + 1]
        games[position, "home_score"], games[position, "away_score"] = 60 + margin, 60
        ratings = priorline.fit(games, params=params(), inputs=inputs).ratings()
        return ratings.filter(team=league["home"][position])["rating"][0]

    ratings = np.array([rating(margin) for margin in (-40, -1, 0, 1, 2, 20, 40, 60, 1000)])
    assert (np.diff(ratings) > 0).all()
    assert ratings[7] - ratings[6] < ratings[5] - ratings[3]


@pytest.mark.parametrize("teams", [6, 70, 510])
@pytest.mark.parametrize("winner_only", [False, True])
def test_names_and_order_within_a_day_change_nothing(params, teams, winner_only):
    # Three rounds share each day, so that teams play more than once in it.
    games = simulated_league(teams, 2, 12, seed=2).games
    games = games.with_columns(
        pl.col("date").dt.truncate("3w"), game_number=pl.col("date").rank("dense") % 3 + 1
    )
    if winner_only:
        won = pl.col("home_score") > pl.col("away_score")
        games = games.with_columns(home_score=won.cast(int), away_score=(~won).cast(int))
    names = games["home"].unique().sort()
    renaming = dict(zip(names, names.shuffle(seed=1), strict=True))
    shuffled = games.with_columns(pl.col("home", "away").replace(renaming)).sample(
        fraction=1, shuffle=True, seed=1
    )

    expected = priorline.fit(games, params=params()).ratings().with_columns(pl.col("team").replace(renaming))
    assert_frame_equal(priorline.fit(shuffled, params=params()).ratings(), expected, rel_tol=1e-9)


def test_swapping_sides_at_a_neutral_site_mirrors_the_forecast(league):
    model = priorline.fit(league)
    one = model.matchup("Team 01", "Team 02", neutral=True, spread=-3).row(0, named=True)
    other = model.matchup("Team 02", "Team 01", neutral=True, spread=3).row(0, named=True)
    assert one["from_home"] == 0
    assert (one["p_home"], one["margin"]) == pytest.approx((other["p_away"], -other["margin"]))
    assert one["p_cover"] + one["p_spread_push"] + other["p_cover"] == pytest.approx(1)


def test_later_scores_do_not_decide_whether_a_one_nil_is_a_score(league):
    low = league.select("season", "date", "home", "away", pl.col("home_score", "away_score") // 14)
    day = low["date"][150]
    inflated = low.with_columns(
        pl.col("home_score", "away_score") * pl.when(pl.col("date") > day).then(40).otherwise(1)
    )
    assert_frame_equal(*(walk(games, 2002).filter(pl.col("date") <= day) for games in (low, inflated)))
