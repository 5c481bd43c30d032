"""The rules of soccer, the WNBA and the colleges."""

import datetime
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import polars as pl
import pytest
from season.made_up import column, decided, knowing, played_out, table_of, wins

import priorline
from priorline.season.schedule import season_schedule
from priorline.season.standings import standings

CLUBS = [f"Club {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]


def soccer_season(league, results=None, clubs=CLUBS, season=2025):
    """Each club beats those listed after it, but for the results given."""
    order = {club: place for place, club in enumerate(clubs)}
    games = {
        (home, away): (1, 0) if order[home] < order[away] else (0, 1) for home, away in permutations(clubs, 2)
    }
    return knowing([(*pair, *score) for pair, score in (games | (results or {})).items()], league, season)


@pytest.mark.parametrize(("league", "first"), [("epl", "Club B"), ("laliga", "Club A"), ("seriea", "Club A")])
def test_england_goes_by_goal_difference_and_spain_and_italy_by_head_to_head(league, first):
    a, b, c, d = CLUBS[:4]
    table = table_of(soccer_season(league, {(a, c): (0, 1), (a, d): (0, 1), (b, c): (9, 0)}))
    assert table["points"][0] == table["points"][1]
    assert table["team"][0] == first
    # Italy plays such a tie off.
    assert table["clinched"][0] == (None if league == "seriea" else "first_seed")


@pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")
def test_head_to_head_waits_for_the_second_meeting():
    games = [("A", "B", 1, 0), ("B", "C", 5, 0), ("C", "A", 0, 0), ("C", "B", 0, 0)]
    assert table_of(knowing(games, "laliga"))["team"].to_list()[:2] == ["B", "A"]
    assert table_of(knowing([*games, ("B", "A", 0, 0)], "laliga"))["team"].to_list()[:2] == ["A", "B"]


@pytest.mark.parametrize(
    ("league", "clubs", "relegated"), [("epl", 20, 3), ("bundesliga", 18, 2), ("ligue1", 18, 2)]
)
def test_title_top_four_and_relegation_odds_fill_their_places(league, clubs, relegated):
    pairs = sorted(
        permutations(CLUBS[:clubs], 2), key=lambda pair: (ord(pair[0][-1]) - ord(pair[1][-1])) % clubs
    )
    odds = played_out(knowing(decided(pairs[:100]) + pairs[100:], league), 500, draw_width=0.3).odds()
    assert odds.select("title", "top_four", "relegation").sum().row(0) == pytest.approx((1, 4, relegated))


@pytest.mark.parametrize(
    ("day", "deducted"), [("2023-11-17", 0), ("2023-11-18", 10), ("2024-03-01", 6), ("2024-06-01", 8)]
)
def test_a_deduction_counts_from_its_ruling(day, deducted):
    season = soccer_season("epl", clubs=["Everton", *CLUBS[1:]], season=2023)
    assert (
        column(table_of(replace(season, day=datetime.date.fromisoformat(day))), "points")["Everton"]
        == 114 - deducted
    )


def test_a_past_season_with_games_missing_proves_nothing():
    season = soccer_season("epl").games
    games = pl.concat([season.head(200), season.tail(1).with_columns(pl.col("season") + 1)])
    with pytest.warns(priorline.PriorlineWarning, match="180 games"):
        table = standings(season_schedule(replace(soccer_season("epl"), games=games), 2025))
    assert table["clinched_zone"].count() < 7


def college(games, outside=()):
    """A to D are one conference, and Z is of a lower division. Games `outside` do not count in it."""
    snapshot = knowing(games, "ncaaf")
    facts = {}
    for side in ("home", "away"):
        is_lower = pl.col(side) == "Z"
        facts[f"{side}_conference"] = pl.when(is_lower).then(pl.lit("Lower")).otherwise(pl.lit("Top"))
        facts[f"{side}_level"] = is_lower.cast(pl.Int64) + 1
    counts = ~pl.int_range(pl.len()).is_in(outside)
    return replace(snapshot, games=snapshot.games.with_columns(**facts, conference_game=counts))


def test_a_college_table_goes_by_conference_games_and_rules_out_nobody():
    table = table_of(college([*wins("A>Z A>Z B>C B>D A>C B>C"), ("A", "B")], outside=[0, 1]))
    assert table.select("team", "wins", "conference_wins").rows() == [
        ("B", 3, 3),
        ("A", 3, 1),
        ("D", 0, 0),
        ("C", 0, 0),
    ]
    assert table["clinched"].count() == 0


@pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")
def test_college_win_totals_leave_out_title_games_and_lower_divisions():
    snapshot = college([*wins("A>Z A>C B>D"), ("A", "B"), ("C", "D"), ("A", "B")], outside=[0, 5])
    simulation = played_out(snapshot, 2000)
    assert simulation.distribution().filter(team="A")["wins"].to_list() == [2, 3]
    for table in (simulation.odds(), simulation.distribution(), simulation.over_under()):
        assert set(table["team"]) == set("ABCD")
    assert simulation.odds()["playoffs"].count() == simulation.odds()["title"].count() == 0


def test_the_wnbas_playoffs_give_its_real_champions(shared):
    model = priorline.fit(shared / "data/games/wnba.csv.gz", league="wnba", as_of="2025-12-01")
    finals = [
        model.standings(season=season)
        .series.filter(round="Finals", won=True)
        .select("team", "opponent", "wins", "losses")
        .row(0)
        for season in range(2023, 2026)
    ]
    assert finals == [("LV", "NY", 3, 1), ("NY", "MIN", 3, 2), ("LV", "PHX", 4, 0)]


def test_groups_that_never_meet_have_a_table_each():
    path = Path(__file__).parents[1] / "readers" / "cases" / "two_divisions.csv"
    table = priorline.standings(path)
    assert table["conference_rank"].to_list() == [1, 2, 3, 1, 2, 3]
    assert (table["team"][0], table["competition"].n_unique()) == ("Ash", 2)
    with pytest.raises(priorline.PriorlineError, match="Choose one with --competition"):
        priorline.simulate(path)


def test_college_games_with_no_conferences_have_records_but_no_race():
    table = table_of(knowing([*wins("A>B B>C C>A A>C") * 5, *wins("Guest>A")], "ncaaf"))
    assert table["team"].to_list() == ["A", "B", "C"]
    assert table["clinched"].count() == 0
