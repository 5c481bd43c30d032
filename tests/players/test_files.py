"""Player files as users save them, and who is who in them."""

import datetime

import polars as pl
import pytest
from players.made_up_players import DAY
from polars.testing import assert_frame_equal

import priorline
from priorline import PriorlineError, PriorlineWarning
from priorline.core.player_names import Directory, Mention
from priorline.readers.players import read_players

NOW = datetime.datetime(2024, 12, 11, 12, tzinfo=datetime.UTC)
CLEAN = "date,team,player,minutes,points\n2024-12-11,DEN,Al Ames,30.5,20\n2024-12-11,BOS,Bo Bell,12,0\n"


@pytest.fixture(scope="module")
def read(nba):
    games = priorline.load(nba.games, league="nba")
    return lambda text: read_players(text.encode(), games, NOW)


@pytest.mark.parametrize(
    "text",
    [
        "Box scores\n\nDate;Tm;Name;MP;PTS\nDec 11, 2024;Denver Nuggets;Al  Ames;30:30;20\n"
        ";;;;\nDec 11, 2024;Celtics;Bo Bell;12:00;0\n",
        CLEAN + "2024-12-11,BOS,Cy Cole,Did Not Play,\n2024-12-11,BOS,Di Dunn,0,0\n2024-12-11,BOS,Ed Eng,,\n",
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(read, text):
    clean = read(CLEAN).appearances
    assert clean["player", "playing_time", "points"].rows() == [("Al Ames", 30.5, 20), ("Bo Bell", 12, 0)]
    assert_frame_equal(read(text).appearances, clean)


def test_times_are_eastern_and_a_repeated_status_is_kept_once(read):
    rows = [
        f"{DAY},DEN,Al Ames,{status},{DAY} {hour}:30" for hour, status in ((11, "Q"), (12, "Q"), (13, "Out"))
    ]
    reports = read("\n".join(["date,team,player,status,reported", *rows])).reports
    assert reports.select("status", pl.col("known_at").dt.hour()).rows() == [
        ("questionable", 16),
        ("out", 18),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("30.5", "1830"), "line 2: minutes is '1830'"),
        (CLEAN.replace("BOS", "Bostonn"), "line 3.*Bostonn"),
        (CLEAN.replace("2024-12-11,BOS", ",BOS"), "line 3.*date of the game"),
        (CLEAN.replace("2024", "1999"), "no row for any of these games"),
        ("team,player,minutes\nDEN,Al Ames,30", "no column for the date"),
        ("team,player,status\nDEN,Al Ames,poorly", "status is 'poorly'"),
        ("team,player,status\nDEN,Al Ames,starting", "needs a column for its game's date"),
    ],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(PriorlineError, match=message):
        read(text)


def test_rows_of_a_game_that_is_not_in_the_schedule_are_named(read):
    with pytest.warns(PriorlineWarning, match="the first of DEN on 2024-12-10"):
        assert read(CLEAN.replace("11,DEN", "10,DEN")).appearances["team"].to_list() == ["BOS"]


def test_sources_are_linked_by_name_team_and_role():
    directory = Directory()
    forward, defender, knight, walker = (
        directory.add(Mention(*it))
        for it in [
            ("a:1", "E. Berg", "VAN", 0),
            ("a:2", "E. Berg", "VAN", 1),
            ("a:3", "S. Knight", "CHI", 2),
            ("a:4", "Luka Žarić Jr.", "DAL", 0),
        ]
    )
    assert forward != defender
    assert directory.find(Mention("b:9", "Elias Berg", "VAN", 1)) == defender
    assert directory.find(Mention("b:9", "Elias Berg", "VAN", None)) is None
    assert directory.find(Mention("b:8", "Spencer Knight", "CHI", 2)) == knight
    assert directory.find(Mention("b:8", "Spencer Knight", "FLA", 2)) is None
    assert directory.find(Mention(None, "Zaric, Luka", "LAL", 0)) == walker
    assert directory.find(Mention("a:5", "Luka Zaric", "DAL", 0)) is None


def test_a_player_with_points_but_no_minutes_played(read):
    rows = read(CLEAN + "2024-12-11,BOS,Cy Cole,,8\n").appearances
    assert rows["player", "playing_time", "points"].row(-1) == ("Cy Cole", None, 8)


def test_aliases_reach_the_player_files(nba, fit, model):
    renamed = nba.box_scores.with_columns(pl.col("team").replace("DEN", "Mile High"))
    players = fit(players=[renamed, nba.reports], aliases={"Mile High": "DEN"}).players()
    assert_frame_equal(players, model.players())
