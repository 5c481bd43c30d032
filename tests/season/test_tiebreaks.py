"""Ties built by hand, each decided by one rule."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from season.made_up import column, decided, full_season, knowing, table_of, wins

from priorline import PriorlineError
from priorline.core.league import get_league
from priorline.core.schema import GAMES
from priorline.season.formats import league_format

pytestmark = pytest.mark.filterwarnings("ignore:.*standings are not final")


def order(games, league, *teams):
    """The teams from best to worst, each with the step that put it ahead of the next."""
    table = table_of(knowing(games, league))
    return [
        (team, step) for team, step in table.select("team", "conference_tiebreak").rows() if team in teams
    ]


def test_nfl_division_rivals_keep_their_order_in_a_wild_card_tie():
    # The Jets have the best conference record of the three, but lost to the Dolphins.
    games = wins(
        "BUF>DAL BAL>DAL MIA>NYJ MIA>DAL KC>MIA KC>MIA NYJ>LV NYJ>LV PHI>NYJ PIT>LV PIT>DAL KC>PIT PHI>PIT"
    )
    games += wins("MIA>DAL NYJ>DAL PIT>DAL")
    assert order(games, "nfl", "MIA", "NYJ", "PIT") == [
        ("PIT", "conference record"),
        ("MIA", "place in division"),
        ("NYJ", None),
    ]


def test_nfl_team_that_lost_to_both_others_drops_out_and_they_start_over():
    leaders = "BUF>DAL BAL>DAL HOU>DAL "
    games = wins(leaders + "MIA>TEN KC>MIA PIT>TEN PHI>PIT MIA>DAL PIT>DAL " + "TEN>LV " * 4)
    assert order(games, "nfl", "MIA", "PIT", "TEN") == [
        ("PIT", "conference record"),
        ("MIA", "head to head sweep"),
        ("TEN", None),
    ]


def three_way(first, second, third, filler):
    """All are 8-7. Among themselves they are 5-3, 4-4 and 3-5, but the third has beaten the second 3-1."""
    among = f"{first}>{second} {second}>{first} {second}>{first} {second}>{first} "
    among += f"{first}>{third} " * 4 + f"{third}>{second} " * 3 + f"{second}>{third} "
    return wins(among) + [
        game
        for team, won in ((first, 3), (second, 4), (third, 5))
        for game in wins(f"{team}>{filler} " * won + f"{filler}>{team} " * (7 - won))
    ]


def test_nba_keeps_the_whole_order_of_a_step():
    games = wins("BOS>LAL CHI>LAL") + three_way("NYK", "CLE", "DET", "DEN")
    assert [team for team, _ in order(games, "nba", "NYK", "CLE", "DET")] == ["NYK", "CLE", "DET"]


def test_mlb_starts_over_for_each_place():
    games = wins("BOS>LAD CLE>LAD HOU>LAD") + three_way("NYY", "DET", "SEA", "SD")
    assert [team for team, _ in order(games, "mlb", "NYY", "DET", "SEA")] == ["NYY", "SEA", "DET"]


def test_nba_division_title_comes_after_head_to_head_for_two_and_before_it_for_three():
    two = wins("BOS>LAL NYK>MIA LAL>NYK NYK>LAL MIA>LAL MIA>LAL")
    assert order(two, "nba", "NYK", "MIA")[0] == ("NYK", "head to head")
    three = two + wins("PHI>LAL PHI>LAL LAL>PHI")
    assert order(three, "nba", "NYK", "MIA", "PHI")[0] == ("MIA", "division title")


def test_nhl_ranks_by_points_then_games_then_regulation_wins():
    games = [("BOS", "ANA", 2, 1, "OT"), ("BUF", "ANA", 2, 1), ("DET", "ANA", 2, 1, "SO")]
    games += [("TOR", "ANA", 1, 2, "OT"), ("TOR", "ANA", 1, 2, "SO")]
    table = table_of(knowing(games, "nhl")).filter(division="Atlantic").sort("division_rank")
    assert table.select("team", "points", "overtime_losses", "division_tiebreak").rows()[:4] == [
        ("BUF", 2, 0, "regulation wins"),
        ("BOS", 2, 0, "regulation and overtime wins"),
        ("DET", 2, 0, "fewer games"),
        ("TOR", 2, 2, None),
    ]


def test_nhl_head_to_head_drops_the_first_game_in_the_city_that_hosted_more():
    games = [("BOS", "BUF", 9, 0), ("BOS", "BUF", 9, 0), ("BUF", "BOS", 1, 0), ("BOS", "BUF", 0, 1)]
    table = table_of(knowing(games, "nhl"))
    assert column(table, "division_rank")["BUF"] == 1
    assert column(table, "division_tiebreak")["BUF"] == "head to head points"


def test_mlb_looks_at_the_later_half_and_then_one_game_at_a_time():
    def tie(yankees, red_sox):
        games = [
            (team, "SEA", int(result == "W"), int(result == "L"))
            for team, results in (("NYY", yankees), ("BOS", red_sox))
            for result in results
        ]
        return column(table_of(knowing(games, "mlb")), "division_tiebreak")["NYY"]

    assert tie("LWWWWW", "WWWWWL") == "later half of league games"
    assert tie("LWWWWL", "WLWLWW") == "earlier league games"


def test_a_plain_table_counts_points_then_margin_then_goals():
    games = [("A", "D", 1, 0), ("B", "D", 3, 2), ("C", "D", 2, 0), ("E", "D", 0, 0), ("E", "D", 0, 0)]
    table = table_of(knowing(games))
    assert table.select("team", "points", "conference_tiebreak").rows()[:3] == [
        ("C", 3, "total margin"),
        ("B", 3, "total scored"),
        ("A", 3, None),
    ]
    assert table["seed"].is_null().all()
    assert column(table_of(knowing(games), win_points=2), "points")["A"] == 2


@given(league=st.sampled_from(["nfl", "nba", "nhl", "mlb"]), seed=st.integers(0, 10**6))
def test_places_are_whole_and_follow_the_record(league, seed):
    table = table_of(knowing(decided(full_season(league, length=6), seed), league))
    for _, division in table.sort("division_rank").group_by("division"):
        assert division["division_rank"].to_list() == list(range(1, division.height + 1))
        assert division["wins"].is_sorted(descending=True)
    for _, conference in table.group_by("conference"):
        assert conference["conference_rank"].to_list() == list(range(1, conference.height + 1))


@pytest.mark.parametrize("league", ["nfl", "nba", "nhl", "mlb"])
def test_the_latest_alignment_has_each_present_team_once(league):
    assert sorted(league_format(get_league(league), 2026, GAMES.to_frame()).teams) == sorted(
        get_league(league).teams
    )


@pytest.mark.parametrize(
    ("league", "season"),
    [("nfl", 2001), ("nba", 2015), ("nba", 2020), ("nhl", 2020), ("nhl", 2021), ("mlb", 2020)],
)
def test_a_format_that_is_not_covered_is_refused(league, season):
    with pytest.raises(PriorlineError, match=f"{season} is not covered"):
        league_format(get_league(league), season, GAMES.to_frame())
