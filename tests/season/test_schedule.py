"""What counts as played, as still to come and as missing."""

import datetime
from dataclasses import replace
from itertools import permutations

import polars as pl
import pytest
from season.made_up import OPENING, SEASON, decided, full_season, knowing, played_out, round_robin, table_of

from priorline import PriorlineError, PriorlineWarning
from priorline.season.schedule import season_schedule


def test_a_file_that_stops_in_mid_season_is_not_a_finished_season():
    snapshot = knowing(decided(full_season("nfl", length=16)), "nfl")
    with pytest.raises(PriorlineError, match="16 games of the 2025 season are neither played nor scheduled"):
        played_out(snapshot)
    with pytest.warns(PriorlineWarning, match="not final"):
        table_of(snapshot)


def test_a_plain_file_with_no_schedule_needs_one_or_a_round_robin():
    snapshot = knowing(decided(round_robin("ABCD")[:-1]))
    with pytest.raises(PriorlineError, match="No game of 2025 is left"):
        played_out(snapshot)
    odds = played_out(snapshot, 100, table={"round_robin": True}).odds()
    assert (odds["wins"] + odds["losses"]).to_list() == pytest.approx([6] * 4)


def test_overdue_games_are_still_to_play_but_one_that_the_season_passed_by_is_cancelled():
    pairs = full_season("nfl")
    stale = replace(knowing(decided(pairs[:100]) + pairs[100:], "nfl"), day=datetime.date(2030, 1, 1))
    assert season_schedule(stale, SEASON).fixtures.height == 172
    cancelled = knowing([*decided(pairs[:250]), pairs[250], *decided(pairs[251:])], "nfl")
    assert season_schedule(cancelled, SEASON).is_over


def test_an_nba_schedule_of_80_games_is_filled_to_82():
    schedule = season_schedule(knowing(full_season("nba", length=80), "nba"), SEASON)
    assert schedule.stand_ins == 30
    assert set(schedule.games_each.values()) == {82}
    assert schedule.fixtures.filter(pl.col("home") == pl.col("away")).is_empty()


def test_postponed_games_with_no_new_date_are_still_played():
    pairs = full_season("nhl")
    with pytest.warns(PriorlineWarning, match="lacks 5 of its games .* no date yet"):
        odds = played_out(knowing(pairs[5:], "nhl"), 10).odds()
    assert (odds["wins"] + odds["losses"]).to_list() == pytest.approx([82] * 32)


def test_a_game_that_was_later_cancelled_still_counts_before_the_season():
    with pytest.warns(PriorlineWarning, match=r"lacks 1 of its games \(\w+, \w+\)"):
        odds = played_out(knowing(full_season("nfl")[:-1], "nfl"), 10).odds()
    assert (odds["wins"] + odds["losses"]).to_list() == pytest.approx([17] * 32)


def test_nothing_is_final_while_the_last_game_may_only_be_missing_from_the_file():
    snapshot = knowing(decided(full_season("nfl")[:-1]), "nfl")
    with pytest.warns(PriorlineWarning, match="not final"):
        table_of(snapshot)
    with pytest.warns(PriorlineWarning, match="taken to be cancelled"):
        odds = played_out(snapshot, 10).hedged_odds()
    assert odds["playoffs"].is_between(0, 1, closed="none").any()


def after_a_season(last, games):
    snapshot = knowing(decided(last) + games)
    seasons = pl.Series([SEASON - 1] * len(last) + [SEASON] * len(games))
    return replace(snapshot, games=snapshot.games.with_columns(season=seasons))


def test_a_round_robin_that_lists_only_the_next_games_is_completed_as_last_season_was():
    pairs = list(permutations("ABCD", 2))
    snapshot = after_a_season(pairs, decided(pairs[:4]) + pairs[4:6])
    with pytest.warns(PriorlineWarning, match="6 games were added"):
        odds = played_out(snapshot, 10).odds()
    assert (odds["wins"] + odds["losses"]).to_list() == pytest.approx([6] * 4)
    assert played_out(snapshot, 10, table={"round_robin": False}).odds()["wins"].sum() == pytest.approx(6)


@pytest.mark.parametrize("last", [[], round_robin("ABCD") * 3])
def test_a_schedule_that_looks_unfinished_is_named(last):
    pairs = round_robin("ABCD")
    with pytest.warns(PriorlineWarning, match="These odds are of the table after"):
        played_out(after_a_season(last, decided(pairs) + pairs[:2]), 10)


def test_playoff_games_that_are_not_marked_are_refused():
    with pytest.raises(PriorlineError, match="18 regular-season games"):
        table_of(knowing(decided([*full_season("nfl"), ("KC", "BUF")]), "nfl"))


def test_the_nhl_plays_84_games_from_2027():
    odds = played_out(knowing(full_season("nhl", 2027), "nhl", 2027), 10).odds()
    assert odds["wins"].sum() == pytest.approx(1344)
    with pytest.raises(PriorlineError, match="32 games"):
        played_out(knowing(full_season("nhl", 2027, length=82), "nhl", 2027))


def test_a_cup_final_counts_for_nothing():
    pairs = full_season("nba")
    games = [*decided(pairs[:300]), ("BOS", "DEN", 99, 90, None, "playoff"), *pairs[300:]]
    schedule = season_schedule(knowing(games, "nba"), SEASON)
    assert (schedule.played.height, schedule.fixtures.height, schedule.playoffs.height) == (300, 930, 0)


def test_a_tiebreak_game_is_not_foreseen_but_is_played_once_it_is_due():
    games = [*decided(full_season("mlb", 2018)), ("CHC", "MIL")]
    last_day = knowing(games, "mlb", 2018)
    assert season_schedule(last_day, 2018).fixtures.height == 1
    assert season_schedule(last_day.before(OPENING), 2018).fixtures.height == 2430


def test_hockey_results_without_overtime_marks_are_refused():
    with pytest.raises(PriorlineError, match="Add a column `overtime`"):
        table_of(knowing([(*pair, 2, 1) for pair in full_season("nhl")], "nhl"))


def test_a_league_with_its_own_rules_takes_no_points():
    with pytest.raises(PriorlineError, match="own rules"):
        table_of(knowing(decided(full_season("nfl")), "nfl"), win_points=3)
