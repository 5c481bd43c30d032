"""What a forecast may know of players, and when."""

import datetime

import polars as pl
import pytest
from players.made_up_players import DAY, made_up_nba, name
from polars.testing import assert_frame_equal

import priorline

ANSWERS = ["home", "away", "p_home", "margin", "total"]
KNOWN = ("morning", "start", "lineups")
TODAY = pl.col("date") == DAY


def backtest(nba, known, players=None):
    games = nba.games.filter(pl.col("date") <= DAY)
    return priorline.backtest(
        games, league="nba", players=players or nba.players, first=2025, games=True, known=known
    )


@pytest.fixture(scope="module")
def runs(nba):
    return {known: backtest(nba, known) for known in KNOWN}


@pytest.mark.parametrize("known", KNOWN)
def test_a_games_own_box_score_and_later_reports_move_no_forecast_of_its_day(nba, runs, known):
    figures = pl.exclude("date", "team", "name")
    boxes = nba.box_scores.with_columns(
        pl.when(TODAY).then(figures.reverse() + 1).otherwise(figures).name.keep()
    )
    late = nba.box_scores.filter(TODAY).select(
        "date", "team", "name", status=pl.lit("Out"), reported_et=pl.lit(f"{DAY} 18:00")
    )
    assert_frame_equal(backtest(nba, known, [boxes, pl.concat([nba.reports, late])]), runs[known])


@pytest.mark.parametrize(("known", "moves"), [("morning", False), ("start", False), ("lineups", True)])
def test_who_took_part_is_known_only_with_lineups(nba, runs, known, moves):
    boxes = nba.box_scores.remove(TODAY & pl.col("name").str.starts_with("Abe") & (pl.col("team") < "H"))
    assert backtest(nba, known, [boxes, nba.reports])[ANSWERS].equals(runs[known][ANSWERS]) != moves


def test_the_morning_does_not_know_the_report_of_noon(nba, runs):
    earlier = nba.reports.remove(TODAY)
    assert_frame_equal(backtest(nba, "morning", [nba.box_scores, earlier]), runs["morning"])


def test_knowing_more_comes_closer_to_lines_that_know_who_plays(runs):
    miss = {known: (run["margin"] + run["home_spread"]).std() for known, run in runs.items()}
    assert max(miss["lineups"], miss["start"]) < 0.4 * miss["morning"]
    assert runs["start"]["player_news"].all()
    assert not runs["morning"]["player_news"].any()
    assert runs["morning"]["lineup_sd"].min() > runs["lineups"]["lineup_sd"].max() == 0


@pytest.mark.parametrize("known", KNOWN)
def test_a_forecast_as_of_a_day_is_the_backtests(fit, runs, known):
    live = fit(known=known).forecast(days=1)
    assert_frame_equal(live[ANSWERS], runs[known].filter(TODAY)[ANSWERS], rel_tol=1e-6)


def test_a_stale_list_does_not_say_that_everyone_is_fit(nba, fit):
    def chance(days_old):
        seen = f"{DAY - datetime.timedelta(days=days_old)} 06:00"
        listed = pl.DataFrame({"team": "BOS", "player": name("BOS", 8), "status": "out", "known_at": seen})
        boxes = nba.box_scores.remove(
            pl.col("name") == name("BOS"), pl.col("date") >= DAY - datetime.timedelta(days=6)
        )
        table = fit(players=[boxes, listed]).players(team="BOS")
        return table.filter(player=name("BOS"))["p_plays"].item(), table.notices

    (fresh, quiet), (stale, notices) = chance(0), chance(5)
    assert stale < 0.5 < fresh
    assert not quiet
    assert "The latest injury list is of 2024-12-06" in notices[0]


def test_old_box_scores_give_the_model_of_teams_and_say_so(nba, fit):
    old = nba.box_scores.filter(pl.col("date") < DAY - datetime.timedelta(days=20))
    forecast = fit(players=old).forecast()
    assert_frame_equal(forecast, fit(players=None).forecast())
    assert forecast.notices == (
        "Teams are rated without their players: the last 10 days of games have no box scores.",
    )


def test_an_old_report_holds_until_he_plays(nba, fit):
    def chance(days_old):
        seen = f"{DAY - datetime.timedelta(days=days_old)} 06:00"
        listed = pl.DataFrame({"team": "BOS", "player": name("BOS", 1), "status": "out", "known_at": seen})
        rested = nba.box_scores.filter(pl.col("date") < DAY - datetime.timedelta(days=3))
        return fit(players=[rested, listed]).players().filter(player=name("BOS", 1))["p_plays"].item()

    assert chance(3) < 0.5 < 0.85 < chance(5)


def test_no_coming_game_is_no_fault(nba, fit):
    after = fit(as_of=nba.games["date"][-1] + datetime.timedelta(days=1))
    assert after.forecast().is_empty()
    assert after.absences().is_empty()
    assert after.players().height == 270


def test_regulars_who_rest_in_the_finale_are_expected_back():
    """The 2020-21 season had 72 games. Every star misses one, at its end or in its middle."""
    league = made_up_nba(seasons=(2020, 2021), rounds=72, opening=(0, 1))
    last = league.games["date"].max()

    def p_plays(missed):
        rested = (pl.col("date") == missed) & pl.col("name").str.starts_with("Star")
        day = missed + datetime.timedelta(days=1)
        model = priorline.fit(league.games, league="nba", players=league.box_scores.remove(rested), as_of=day)
        return model.players().filter(pl.col("player").str.starts_with("Star"))["p_plays"].median()

    assert p_plays(last - datetime.timedelta(days=40)) < 0.6 < 0.8 < p_plays(last)
