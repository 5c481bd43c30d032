"""Small files as people type them, with the headings that they guess."""

import polars as pl
import pytest

from priorline.errors import PriorlineError, PriorlineWarning
from priorline.readers.read import read_forecasts, read_games, read_quotes
from priorline.readers.views import read_views

pytestmark = pytest.mark.filterwarnings("error")

HEADER = "date,home,away,home_score,away_score"
NFL = read_games(f"{HEADER}\n2024-09-08,KC,BUF,20,17\n2024-09-15,GB,KC,,".encode())


def read(*lines, **options):
    return read_games("\n".join(lines).encode(), **options)


def scores(games):
    return games.select("home", "away", "home_score", "away_score").rows()


@pytest.mark.parametrize(
    ("header", "row", "game"),
    [
        ("home,away,home_win", "A,B,no", ("A", "B", 0, 1)),
        ("home,away,home_win", "A,B,", ("A", "B", None, None)),
        ("home,score,away", "A,v,B", ("A", "B", None, None)),
        ("white,black,result", "A,B,1/2-1/2", ("A", "B", 0, 0)),
        ("team,opponent,is_home,points_for,points_against", "A,B,0,3,1", ("B", "A", 1, 3)),
        ("winner,loser,score,site", "A,B,21-15,A", ("B", "A", 15, 21)),
        ("home_team_abbr,away_team_abbr,home_team_points,away_team_points", "A,B,3,1", ("A", "B", 3, 1)),
    ],
)
def test_other_ways_to_write_a_game(header, row, game):
    assert scores(read(f"date,{header}", f"2024-09-08,{row}")) == [game]


@pytest.mark.parametrize("header", ["team1,team2,score1,score2", "Player A,Player B,Score A,Score B"])
def test_two_sides_with_no_host_meet_at_a_neutral_site(header):
    with pytest.warns(PriorlineWarning, match="taken as neutral"):
        games = read(f"date,{header}", "2024-09-08,Zoe,Ann,3,1")
    assert games.select("home", "home_score", "neutral").rows() == [("Ann", 1, True)]


def test_each_score_follows_its_team_when_the_user_names_the_home_side():
    rows = "date,team1,team2,score1,score2", "2024-09-08,A,B,3,1"
    assert scores(read(*rows, columns={"home": "team1", "away": "team2"})) == [("A", "B", 3, 1)]
    games = read(*rows, columns={"home": "team2", "away": "team1"})
    assert (scores(games), games["neutral"].item()) == ([("B", "A", 1, 3)], False)


def test_overtime_is_read_from_a_score():
    games = read(
        "date,home,away,score", "2024-09-08,A,B,3-2 (OT)", "2024-09-09,A,B,1-12 SO", "2024-09-10,A,B,1-0"
    )
    assert games.select("away_score", "overtime").rows() == [(2, "OT"), (12, "SO"), (0, None)]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("home,away,home_score,away_score,winner", "A,B,3,1,B"),
        ("winner,loser,winner_score,loser_score,site", "A,B,15,21,H"),
        ("team a,team b,result,site", "X,Y,A,H"),
    ],
)
def test_a_contradictory_or_unclear_result_is_refused(header, row):
    with pytest.raises(PriorlineError, match="line 2"):
        read(f"date,{header}", f"2024-09-08,{row}")


def test_only_a_final_score_is_a_result():
    rows = ["3,1,Final", "1,0,In Progress", "0,0,Postponed", "0,0,STATUS_SCHEDULED", "0,0,FT"]
    with pytest.warns(PriorlineWarning) as warned:
        games = read(f"{HEADER},status", *(f"2024-09-1{day},A,B,{row}" for day, row in enumerate(rows)))
    assert games["home_score"].to_list() == [3, None, None, 0]
    assert ["line 4" in str(warned[0].message), "line 3" in str(warned[1].message)] == [True, True]


@pytest.mark.parametrize(
    "notes",
    [['"snow', "", ""], ['5" of snow', "", ""], ['5" of snow', '3" more', ""], ['"snow', "", 'rain"']],
)
def test_a_stray_quotation_mark_is_refused_with_its_line(notes):
    rows = (f"2024-09-1{day},A,B,1,0,{note}" for day, note in enumerate(['"two\nlines"', *notes]))
    with pytest.raises(PriorlineError, match="line 4: a quotation mark"):
        read(f"{HEADER},notes", *rows)


def test_a_quoted_cell_may_hold_line_breaks():
    rows = ['2024-09-08,A,B,1,0,"wet,\n""very"" wet\n"', '2024-09-09,"B, the",A,1,0,']
    assert read(f"{HEADER},notes", *rows)["home"].to_list() == ["A", "B, the"]


def test_a_misspelt_club_is_pointed_out_and_a_reserve_side_is_not():
    rows = ["2024-09-01,Rovers,United,1,0", "2024-09-08,United,Rovers,1,0"]
    with pytest.warns(PriorlineWarning, match="'Rovres' has one game.*'Rovers'"):
        read(HEADER, *rows, "2024-09-15,Rovres,United,1,0")
    assert read(HEADER, *rows, "2024-09-15,Rovers B,United,,").height == 3


def test_a_result_in_the_future_is_pointed_out():
    with pytest.warns(PriorlineWarning, match="line 3.*dated 2124-09-15"):
        read(HEADER, "2024-09-08,A,B,1,0", "2124-09-15,A,B,1,0")


def test_a_few_scores_tell_which_league_the_codes_belong_to():
    for league, score in (("nfl", "27,20"), ("mlb", "5,3")):
        assert read(HEADER, *(f"2024-09-1{day},KC,BAL,{score}" for day in range(3)))["league"][0] == league


def test_nicknames_that_could_be_a_leagues_get_a_hint():
    row = "2024-09-08,Chiefs,Ravens,27,20"
    with pytest.warns(PriorlineWarning, match="--league nfl or --league other"):
        assert read(HEADER, row)["league"][0] is None
    assert read(HEADER, row, league="other")["home"][0] == "Chiefs"
    assert read(HEADER, row, league="nfl")["home"][0] == "KC"


def test_calendar_years_and_short_years_become_the_leagues_seasons():
    rows = ["2023-12-31,KC,BUF,21,20", "2024-01-07,KC,BUF,21,20"]
    with pytest.warns(PriorlineWarning, match="calendar years"):
        games = read(f"{HEADER},season", *(f"{row},{row[:4]}" for row in rows))
    assert games["season"].to_list() == [2023, 2023]
    assert read(f"{HEADER},season", *(f"{row},23" for row in rows)).equals(games)


def test_a_start_at_midnight_in_utc_is_the_evening_before():
    quotes = read_quotes(NFL, b"commence_time,home,away,home_ml\n2024-09-16T00:00:00Z,GB,KC,120")
    assert str(quotes["date"][0]) == "2024-09-15"


def test_an_odds_file_may_have_a_bare_total():
    quotes = read_quotes(NFL, b"date,home,away,total,over,under\n2024-09-15,GB,KC,o44.5,-105,-115")
    assert quotes.select("total_line", "over_price", "under_price").rows() == [(44.5, -105, -115)]


@pytest.mark.parametrize(("spreads", "cause"), [("3.5,3.5", "minus the other"), ("-110,", "impossible")])
def test_an_impossible_spread_on_offer_is_named(spreads, cause):
    with pytest.warns(PriorlineWarning, match=cause):
        read_quotes(NFL, f"date,home,away,home_spread,away_spread\n2024-09-15,GB,KC,{spreads}".encode())


def test_chances_may_have_exponents():
    forecasts = read_forecasts(NFL, b"date,home,away,elo\n2024-09-08,KC,BUF,6.25E-01")
    assert forecasts["elo"].to_list() == [0.625]


def test_a_file_of_views_is_told_what_it_lacks():
    with pytest.raises(PriorlineError, match=r"win share.*--win-totals"):
        read_views(NFL, priors=pl.DataFrame({"team": ["KC"], "wins": [11]}))
