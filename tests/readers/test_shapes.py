"""The shapes and headings of public files, on made-up rows."""

import datetime
import json

import polars as pl
import pytest

from priorline.errors import PriorlineError, PriorlineWarning
from priorline.readers.read import read_games, read_quotes

pytestmark = pytest.mark.filterwarnings("ignore::priorline.errors.PriorlineWarning")

HEADER = "date,home,away,home_score,away_score"
DAY = "2024-03-01"


def read(text, **options):
    return read_games(text.replace("DAY", DAY).replace(" / ", "\n").encode(), league="other", **options)


def scores(games):
    return games.select("home", "away", "home_score", "away_score").rows()


@pytest.mark.parametrize(
    "text",
    [
        "Date,Team,,Opp,W/L,Tm,Opp,PF,,PF / DAY,B,@,A,L,1,3,22,,19",
        "Team,Date,,Opp,Result,Pts,PtsO / B,DAY,@,A,L 1-3,1,3",
        "date,game_id,team,is_home,PTS,PF / DAY,7,B,0,1,25 / DAY,7,A,1,3,14",
        "date,team,opponent,venue,GF,GA / DAY,A,B,Home,3 (4),1 (2)",
        "SEASON_ID,TEAM_NAME,GAME_ID,GAME_DATE,MATCHUP,WL,PTS,PLUS_MINUS / 22023,B,5,DAY,B @ A,L,1,-2",
        "date,team_name,team_display_name,home_away,team_score,opponent_name,opponent_display_name,opponent_score"
        " / DAY,Cats,A,home,3,Cats,B,1",
        "utcDate,homeTeam.name,awayTeam.name,score.halfTime.home,score.fullTime.home,score.fullTime.away"
        " / DAYT19:00:00Z,A,B,0,3,1",
        "date,home,away,hs,as / DAY,A,B,3,1",
        "Date,HomeTeam,AwayTeam,HS,AS,FTHG,FTAG / DAY,A,B,9,14,3,1",
        "Date,Match,Score / DAY,B @ A,1-3",
        "Date,Winner,Pts,,Loser,Pts / DAY,(5) A,3,vs,B,1",
        "Wann,Heim,Gast,Ergebnis / 1 Mar 2024,A,B,3:1",
        "year,month,day,home_team_id,away_team_id,home_team_score,away_team_score / 2024,3,1,A,B,3,1",
        '{"matches": [{"date": "DAY", "team1": "A", "team2": "B", "score": {"ht": [0, 1], "ft": [3, 1]}}]}',
    ],
)
def test_one_game_in_many_shapes(text):
    games = read(text)
    assert (scores(games), str(games["date"].item()), games["neutral"].item()) == (
        [("A", "B", 3, 1)],
        DAY,
        False,
    )


@pytest.mark.parametrize(
    ("columns", "cells", "expected"),
    [
        ("last_period", "SO", {"overtime": "SO"}),
        ("kind", "Postseason", {"stage": "playoff"}),
        ("stage", "Grunddurchgang", {"stage": "regular"}),
        ("season", "Cup-2023", {"season": 2023}),
        ("1,X,2", "1.5,4,6", {"home_moneyline": -200, "draw_moneyline": 300}),
        ("spread,home_ml,away_ml", "3,-150,130", {"home_spread": -3}),
        ("whos_favored,spread,total", "away,3,44.5", {"home_spread": 3, "total_line": 44.5}),
        ("total,over_line,under_line", "8.5,-105,-115", {"total_line": 8.5, "over_price": -105}),
        ("total", "4", {"total_line": None}),
        ("home_conference,away_division", "East,fcs", {"home_conference": "East", "away_level": 2}),
        ("game_number", "45", {"game_number": 1}),
    ],
)
def test_other_columns(columns, cells, expected):
    games = read(f"{HEADER},{columns} / DAY,A,B,3,1,{cells}")
    assert games.select(list(expected)).row(0, named=True) == expected


def test_two_rows_a_game_with_moneylines():
    games = read(
        "Date,VH,Team,Final,Open,Close,PuckLine,,OpenOU,,CloseOU,CloseOUOdds"
        " / 1012.0,V,B,1,120,220,1.5,-120,6,-120,5.5,-130 / 1012.0,H,A,3,-140,-250,-1.5,100,6,100,5.5,110",
        year=2021,
    )
    lines = (
        "home_moneyline_open",
        "away_moneyline",
        "home_spread",
        "away_spread_price",
        "total_line",
        "under_price",
    )
    assert games.select(lines).rows() == [(-140, 220, -1.5, -120, 5.5, 110)]


def test_rounds_or_rows_stand_in_for_dates():
    by_round = read("week,home,away,score / 2,A,B,1-0 / 10,A,C, / 1,C,B,2-2 / 9,B,A,0-3")
    assert scores(by_round) == [("C", "B", 2, 2), ("A", "B", 1, 0), ("B", "A", 0, 3), ("A", "C", None, None)]
    assert by_round["date"][2] < datetime.date.today() < by_round["date"][3]
    by_row = read("winner,loser / B,A / B,A / A,B")
    assert by_row["home_score"].to_list() == [0, 0, 1]
    assert by_round["season"].n_unique() == by_row["season"].n_unique() == 1


def test_two_seasons_of_one_year_stay_apart():
    games = read(f"{HEADER},season / 2024-09-01,A,B,1,0,Fall 2024 / DAY,A,B,1,0,Spring 2024")
    assert games["season"].to_list() == [1, 2]


def rounds(teams, first_day, score="1,0"):
    pairs = [(home, away) for home in teams for away in teams if home != away]
    start = datetime.date.fromisoformat(first_day)
    return [
        f"{start + datetime.timedelta(day)},{home},{away},{score}" for day, (home, away) in enumerate(pairs)
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([*rounds("ABC", DAY), *rounds("XYZ", DAY)], "do not meet.*Group of A, Group of X"),
        ([*rounds("ABC", DAY), "DAY,X,Y,1,0"], "No games link.*X"),
        ([*rounds("ABCDEFGH", DAY), "DAY,C,A,1,0"], "(?s)two games in one day.*line 2.*line 58"),
        ([*rounds("ABCD", "2023-03-01"), "DAY,A,B,1,0", "2024-03-02,B,A,1,0"], "Season 2024.*just 2 games"),
        ([*rounds(["Ash", "Elm"], DAY), *rounds(["Ash FC", "Elm"], "2024-03-09")], "apart from.*--aliases"),
    ],
)
def test_games_that_look_wrong_together_are_pointed_out(rows, message):
    with pytest.warns(PriorlineWarning, match=message):
        read("\n".join([HEADER, *rows]))


@pytest.mark.parametrize(
    ("header", "cells", "message"),
    [
        ("home_points,away_points", "3,0", "look like league points"),
        (
            "home_points,away_points,home_goals,away_goals",
            "70,9,10,1",
            "though home_goals and away_goals could be",
        ),
        ("home_score,away_score,Pinnacle odds 1", "3,0,1.5", "not read: Pinnacle odds 1"),
        ("home_score,away_score,Playoff round name", "3,0,", "not read: Playoff round name"),
        ("home_score,away_score,spread", "3,0,-2.5", "sign is unclear"),
    ],
)
def test_doubtful_columns_are_pointed_out(header, cells, message):
    with pytest.warns(PriorlineWarning, match=message):
        read("\n".join([f"date,home,away,{header}", *rounds("ABCD", DAY, cells)]))


def test_games_a_day_later_in_another_file_count_once(save):
    local, utc = (save(HEADER, *rounds("ABC", day, "5,2"), name=f"{day}.csv") for day in (DAY, "2024-03-02"))
    assert read_games([local, utc]).equals(read_games(local))


def test_another_countrys_serie_a_is_not_italys():
    assert read_games(f"{HEADER},league\n{DAY},Remo,Bahia,1,0,Serie A".encode())["league"][0] is None


SCHEDULE = read_games(b"date,home,away\n2025-11-04,OTT,BUF", league="nhl")
OFFER = {"home_moneyline": -140, "away_moneyline": 120, "home_spread": -1.5, "away_spread_price": -200}


@pytest.mark.parametrize(
    "text",
    [
        "date,team,opponent,book,ml,spread,spread_odds"
        " / 2025-11-04,Sabres,Senators,A,120,1.5,-200 / 2025-11-04,Senators,Sabres,A,-140,-1.5,170",
        "Game,Time,Book,Away ML,Home ML,Away Spread,Away Spread Odds"
        " / Sabres @ Senators,11/4/2025 7:10 PM ET,A,120,-140,1.5,-200",
        "home,away,a_home_ml,a_away_ml,a_home_spread,a_away_spread_odds,model_home_ml"
        " / OTT,BUF,-140,120,-1.5,-200,-900",
        "date,team,opponent,market,line,odds / 2025-11-04,Sabres,Senators,spread,1.5,-200"
        " / 2025-11-04,Sabres,Senators,ml,,120 / 2025-11-04,Senators,Sabres,ml,,-140",
        "date,home,away,book,bet type,side,line,odds / 2025-11-04,OTT,BUF,A,Spread,Sabres,+1.5,-200"
        " / 2025-11-04,OTT,BUF,A,Moneyline,away,,+120 / 2025-11-04,OTT,BUF,A,Moneyline,OTT,,-140",
    ],
)
def test_one_offer_in_many_shapes(text):
    quotes = read_quotes(SCHEDULE, text.replace(" / ", "\n").encode())
    assert {name: quotes[name].drop_nulls().item() for name in OFFER} == OFFER


def test_the_odds_apis_json_keeps_alternate_lines_and_names_other_markets():
    def market(key, *outcomes):
        return {
            "key": key,
            "outcomes": [dict(zip(("name", "price", "point"), each, strict=False)) for each in outcomes],
        }

    markets = [
        market("h2h", ("Buffalo Sabres", 2.2), ("Ottawa Senators", 1.5)),
        market(
            "alternate_totals", ("Over", 2, 6.5), ("Over", 1.5, 5.5), ("Under", 1.8, 6.5), ("Under", 2.5, 5.5)
        ),
        market("h2h_lay", ("Buffalo Sabres", 9)),
    ]
    book = {"key": "north", "title": "North", "last_update": "2025-11-04T12:00:00Z", "markets": markets}
    game = {
        "commence_time": "2025-11-05T05:40:00+05:30",
        "home_team": "Ottawa Senators",
        "away_team": "Buffalo Sabres",
    }
    with pytest.warns(PriorlineWarning, match="h2h_lay"):
        quotes = read_quotes(SCHEDULE, json.dumps([game | {"bookmakers": [book]}]).encode())
    assert quotes.select(
        "home_moneyline", "away_moneyline", "total_line", "over_price", "under_price"
    ).rows() == [
        (-200, 120, None, None, None),
        (None, None, 6.5, 100, -125),
        (None, None, 5.5, -200, 150),
    ]
    assert quotes.select("book", pl.col("seen_at").dt.hour()).unique().rows() == [("north", 12)]


def test_odds_without_a_date_need_a_game_to_come():
    with pytest.raises(PriorlineError, match="next game of BOS at OTT is not on the schedule"):
        read_quotes(SCHEDULE, b"home,away,home_ml\nOTT,BOS,120")
