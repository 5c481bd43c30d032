"""Each publisher's layout, on made-up rows."""

import datetime

import pytest

from priorline.errors import PriorlineError, PriorlineWarning
from priorline.readers.read import read_games

pytestmark = pytest.mark.filterwarnings("error")

SCORES = ("home", "away", "home_score", "away_score")


def test_nflverse(save):
    games = read_games(
        save(
            "season,game_type,gameday,gametime,away_team,away_score,home_team,home_score,location,total,overtime,"
            "spread_line,total_line,over_odds,under_odds,away_qb_name,home_qb_name",
            "2010,SB,2011-02-06,18:30,SD,11,STL,17,Neutral,28,1,3.5,44,-105,-115,Al Away,Hal Home",
        )
    )
    assert games.select(*SCORES, "stage", "neutral", "overtime").row(0) == (
        "LA",
        "LAC",
        17,
        11,
        "playoff",
        True,
        "OT",
    )
    assert games.select("home_spread", "total_line", "over_price", "home_starter").row(0) == (
        -3.5,
        44,
        -105,
        "Hal Home",
    )
    assert games["start_time"][0] == datetime.datetime(2011, 2, 6, 23, 30, tzinfo=datetime.UTC)


def test_a_starter_has_one_name_and_namesakes_have_two(save):
    games = read_games(
        save(
            "gameday,away_team,away_score,home_team,home_score,spread_line,"
            "away_qb_id,away_qb_name,home_qb_id,home_qb_name",
            "2020-09-13,KC,1,GB,2,,a,Al Away,b,Hal Home",
            "2020-09-20,KC,1,GB,2,,c,Hal Home,a,Al Away II",
            "2020-09-27,KC,1,GB,2,,,Nat New,,",
        )
    )
    starters = games.select("away_starter", "home_starter").rows()
    assert starters == [("Al Away", "Hal Home"), ("Hal Home (c)", "Al Away"), ("Nat New", None)]


def test_spreadspoke(save):
    path = save(
        "schedule_date,schedule_season,schedule_playoff,team_home,score_home,score_away,team_away,"
        "team_favorite_id,spread_favorite",
        "9/1/1990,1990,FALSE,Houston Oilers,1,2,Phoenix Cardinals,TEN,-3",
        "9/2/1990,1990,FALSE,Houston Oilers,1,2,Phoenix Cardinals,ARI,-4",
        "9/3/1990,1990,FALSE,Houston Oilers,1,2,Phoenix Cardinals,PICK,0",
        "9/4/1990,1990,TRUE,Houston Oilers,1,2,Phoenix Cardinals,XYZ,-5",
    )
    with pytest.warns(PriorlineWarning, match="line 5: team_favorite_id is 'XYZ'"):
        games = read_games(path)
    assert games["home_spread"].to_list() == [-3, 4, 0, None]
    assert games.select("date", "stage").row(-1) == (datetime.date(1990, 9, 4), "playoff")


def test_pro_football_reference(save):
    games = read_games(
        save(
            "Week,Day,Date,Time,Winner/tie,,Loser/tie,,PtsW,PtsL",
            "1,Sun,2020-09-13,1:00PM,Detroit Lions,,Miami Dolphins,boxscore,9,5",
            "WildCard,Sun,2021-01-10,1:00PM,Detroit Lions,@,Chicago Bears,boxscore,8,4",
            "SuperBowl,Sun,2021-02-07,6:30PM,Miami Dolphins,N,Detroit Lions,boxscore,7,2",
        )
    )
    assert games.select(*SCORES, "season", "stage", "neutral").rows() == [
        ("DET", "MIA", 9, 5, 2020, "regular", False),
        ("CHI", "DET", 4, 8, 2020, "playoff", False),
        ("DET", "MIA", 2, 7, 2020, "playoff", True),
    ]


def test_basketball_reference_and_the_cup(save):
    game = "Dec {} 2024,7:30p,Utah Jazz,90,Miami Heat,99,Box Score,{},1000,{}"
    cup = [game.format(day, "", "NBA Cup") for day in range(1, 8)]
    header = "Date,Start (ET),Visitor/Neutral,PTS,Home/Neutral,PTS,,,Attend.,Notes"
    path = save(header, *cup, game.format(8, "2OT", "at Paris France"), game.format(9, "", "Play-In Game"))
    games = read_games(path)
    assert games.select(*SCORES, "season").unique().rows() == [("MIA", "UTA", 99, 90, 2025)]
    assert games["neutral"].to_list() == [False] * 5 + [True, True, True, False]
    assert games.select("overtime", "stage").rows()[-3:] == [
        (None, "playoff"),
        ("OT", "regular"),
        (None, "playoff"),
    ]


def test_hockey_reference(save):
    games = read_games(
        save(
            "Date,Visitor,G,Home,G,,Att.,LOG,Notes",
            "2015-11-01,Arizona Coyotes,1,Montréal Canadiens,2,SO,1,2:30,at Big Stadium (Montreal QC)",
            "2015-11-02,Arizona Coyotes,4,Montréal Canadiens,2,,1,2:30,at Globe Arena (Stockholm SE)",
        )
    )
    assert games.select(*SCORES, "overtime", "neutral").rows() == [
        ("MTL", "UTA", 2, 1, "SO", False),
        ("MTL", "UTA", 2, 4, None, True),
    ]


def test_retrosheet(save):
    fields = {1: "20190704", 2: "2", 4: "CHA", 7: "NYN", 10: "1", 11: "6", 17: "LON01", 103: "Al", 105: "Hal"}
    games = read_games(save(",".join(f'"{fields.get(number, "")}"' for number in range(1, 162))))
    details = games.select(*SCORES, "game_number", "neutral", "home_starter", "away_starter")
    assert details.row(0) == ("NYM", "CHW", 6, 1, 2, True, "Hal", "Al")


def test_football_data(save):
    games = read_games(
        save(
            "Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,AvgH,AvgD,AvgA,AvgCH,AvgCD,AvgCA,AvgC<2.5,AvgC>2.5",
            "E9,01/08/2024,15:00,Ayr,Bath,1,1,2.0,3.5,4.0,1.8,3.6,5.0,2.5,1.5",
        )
    )
    assert games["start_time"][0] == datetime.datetime(2024, 8, 1, 14, tzinfo=datetime.UTC)
    lines = games.select(
        "home_moneyline_open", "home_moneyline", "draw_moneyline", "total_line", "over_price"
    )
    assert lines.row(0) == (100, -125, 260, 2.5, -200)


def test_kaggle_with_its_look_up_tables_beside_it_or_passed(save):
    results = save("Season,DayNum,WTeamID,WScore,LTeamID,LScore,WLoc,NumOT", "2020,10,3001,70,3002,60,A,2")
    with pytest.warns(PriorlineWarning, match="no Seasons table"):
        assert read_games(results)["home"][0] == "3002"
    expected = (datetime.date(2019, 11, 14), "West", "East", 60, 70, "OT")
    for names in (["a.csv", "b.csv"], ["WTeams.csv", "WSeasons.csv"]):
        teams = save("TeamID,TeamName", "3001,East", "3002,West", name=names[0])
        seasons = save("Season,DayZero", "2020,11/04/2019", name=names[1])
        source = results if names[0] == "WTeams.csv" else [teams, results, seasons]
        assert read_games(source).select("date", *SCORES, "overtime").row(0) == expected
    with pytest.raises(PriorlineError, match="look-up table"):
        read_games(teams)
