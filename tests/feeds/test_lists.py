"""Injury lists, goalies and batting orders: what is kept, and when it was known."""

import datetime

import polars as pl
import pytest
from feeds.made_up import DAY, HOUR, MINUTE, NOW, TODAY, injury, latest
from sources.mirror import status

FIRST = {"Ann Star": "out", "Bo Sore": "day_to_day"}


def times(players, team):
    return players.reports.filter(team=team)["known_at"].drop_nulls().unique().sort().to_list()


def test_a_player_who_drops_off_is_off_from_the_time_that_was_seen(feeds, time):
    nba = feeds("nba")
    players, _ = nba.read()
    assert (latest(players, "GSW"), latest(players, "BOS")) == (FIRST, {})
    time.now += HOUR
    nba.read()
    time.now += HOUR
    nba.injuries = {"BOS": [injury("Cy Late", number=77, details={"returnDate": "2026-04-20"})]}
    players, _ = nba.read()
    assert latest(players, "GSW") == {}
    assert players.reports.filter(player="Ann Star")["known_at"].sort().to_list() == [NOW, NOW + HOUR]
    late = players.reports.filter(player="Cy Late").select("player_id", "known_at", "return_date")
    assert late.rows() == [("espn:77", NOW + 2 * HOUR, datetime.date(2026, 4, 20))]


def test_an_unchanged_list_is_kept_once_a_day(feeds, time):
    nba = feeds("nba")
    nba.rows[0]["date"] += 5 * DAY
    for hours in (0, 1, 2, 3, 30, 31):
        time.now = NOW + hours * HOUR
        players, _ = nba.read()
    assert times(players, "GSW") == [NOW + hours * HOUR for hours in (0, 3, 30, 31)]


def test_an_old_copy_of_the_list_keeps_its_own_time(feeds, mirror):
    nba = feeds("nba")
    mirror.serve("/injuries", nba.injury_list() | {"timestamp": "2026-04-01T12:00:00Z"})
    assert times(nba.read()[0], "GSW") == [datetime.datetime(2026, 4, 1, 12, tzinfo=datetime.UTC)]


def test_an_empty_reply_never_means_that_a_whole_league_is_fit(feeds, time):
    nba = feeds("nba")
    nba.injuries = {}
    players, said = nba.read()
    assert players.reports.is_empty()
    assert "injury list (ESPN lists no players at all" in said

    time.now += HOUR
    nba.injuries = {team: [injury(f"{team} {k}") for k in range(3)] for team in nba.teams}
    nba.read()
    time.now += HOUR
    nba.injuries = {"GSW": [injury("GSW 0")]}
    players, said = nba.read()
    assert "lists 1 players where it had 12" in said
    assert times(players, "BOS") == [NOW + HOUR]


@pytest.mark.parametrize(
    "entry",
    [injury("Cy", "Resting"), injury("Cy\x1b[2J"), injury("Cy", details={"returnDate": "soon"}), {}, None],
)
def test_a_list_with_an_unreadable_entry_is_not_taken_for_whole(feeds, entry):
    nba = feeds("nba")
    nba.injuries["BOS"] = [injury("Di Fine"), entry]
    players, said = nba.read()
    assert (latest(players, "GSW"), latest(players, "BOS"), latest(players, "UTA")) == (FIRST, None, {})
    assert "skipped the list of BOS" in said
    assert "\x1b" not in said


def test_an_unknown_team_could_be_any_that_seems_fit(feeds):
    nba = feeds("nba")
    nba.injuries["Renamed Team"] = [injury("Cy")]
    players, said = nba.read()
    assert (latest(players, "GSW"), latest(players, "BOS")) == (FIRST, None)
    assert "'Renamed Team'" in said


@pytest.mark.parametrize(
    ("listed", "comment", "written", "back", "expected"),
    [
        ("Day-To-Day", "Cy (knee) is questionable for Friday's game.", 1, "04-10", "questionable"),
        ("Day-To-Day", "Cy (knee) is listed as probable for Friday's game.", 0, "04-10", "probable"),
        ("Day-To-Day", "Cy (knee) has been ruled out for Friday's game.", 0, "04-10", "out"),
        ("Day-To-Day", "Cy (knee) is available for Friday's game.", 0, "04-10", "available"),
        ("Out", "Cy (knee) is doubtful for Friday's game.", 1, "04-10", "doubtful"),
        ("Out", "Cy (knee) is questionable for Friday's game.", 1, "04-12", "out"),
        ("Day-To-Day", "Cy (knee) is out for Wednesday's game.", 2, "04-10", "day_to_day"),
        ("Day-To-Day", "Cy (knee) is out for Friday's game.", 7, "04-10", "day_to_day"),
        ("Day-To-Day", "Cy (knee) is not available for Friday's game.", 0, "04-10", "day_to_day"),
        ("Day-To-Day", "Cy (knee) will start, as Di is out for Friday's game.", 0, "04-10", "day_to_day"),
        ("Day-To-Day", "Cy will start because Di (knee) is out for Friday's game.", 0, "04-10", "day_to_day"),
        ("Suspension", "Cy is available for Friday's game.", 0, "04-10", "out"),
    ],
)
def test_a_comment_counts_only_for_the_game_that_it_names(feeds, listed, comment, written, back, expected):
    nba = feeds("nba")
    facts = {"date": (NOW - written * DAY).isoformat(), "details": {"returnDate": f"2026-{back}"}}
    nba.injuries = {"GSW": [injury("Al Cy", listed, shortComment=comment, **facts)]}
    assert latest(nba.read()[0], "GSW") == {"Al Cy": expected}


def test_a_long_absence_outlasts_a_list_that_is_cut_short(feeds, time):
    nfl = feeds("nfl")
    nfl.posted = set()
    reserve = [
        injury(name, "Injured Reserve", details={"returnDate": f"2026-{back}"})
        for name, back in (("Long", "06-01"), ("Due", "04-10"), ("Back", "06-01"))
    ]
    nfl.injuries = {"KC": reserve, "DET": reserve[:1]}
    nfl.read()
    time.now += HOUR
    nfl.injuries = {"KC": [injury(name, "Active") for name in ("Back", *(f"Fit {k}" for k in range(24)))]}
    players, _ = nfl.read()
    assert {name: word for name, word in latest(players, "KC").items() if word != "available"} == {
        "Long": "injured_list"
    }
    assert latest(players, "DET") == {}


def test_a_weekly_report_counts_once_it_has_designations(feeds, time):
    nfl = feeds("nfl")
    reports = nfl.read()[0].reports.drop_nulls("date")
    assert reports.filter(date=TODAY).select("team", "status", "known_at").rows() == [("LA", "out", NOW)]
    last_week = reports.filter(date=TODAY - 7 * DAY)
    assert dict(last_week.select("team", "status").rows()) == {"LA": "out"} | dict.fromkeys(
        nfl.teams[1:], "available"
    )
    assert last_week["known_at"].is_null().all()


def test_a_goalie_is_expected_then_confirmed_then_withdrawn(feeds, time):
    nhl, seen = feeds("nhl"), []
    for goalies in ({"BOS": "expected"}, {"BOS": "confirmed"}, {}):
        nhl.goalies = goalies
        players, _ = nhl.read()
        seen.append(latest(players, "BOS", "lineup"))
        time.now += 11 * MINUTE
    assert seen == [{"Bea Mask": "expected_to_start"}, {"Bea Mask": "starting"}, {}]
    assert players.reports.filter(kind="lineup").select("team", "date").unique().rows() == [("BOS", TODAY)]


def test_a_batting_order_belongs_to_its_game_of_a_doubleheader(feeds):
    mlb = feeds("mlb")
    mlb.rows[0]["game_number"] = 2
    orders = mlb.read()[0].reports.filter(kind="lineup")
    assert orders.select("team", "date", "game_number", "status").unique().rows() == [
        ("BOS", TODAY, 2, "starting")
    ]
    assert orders.sort("slot")["player_id"].to_list() == [f"mlbam:{1119 - k}" for k in range(9)]


def test_a_failed_request_leaves_the_list_as_old_as_it_is(feeds, mirror, time):
    nba = feeds("nba")
    nba.read()
    time.now += 5 * HOUR
    mirror.serve("/injuries", status(403))
    for _ in range(2):  # the second command asks nothing, and still says so
        players, said = nba.read()
        assert "injury list (site.api.espn.com refuses" in said
    assert mirror.count("/injuries") == 2
    assert players.reports.select(pl.col("known_at").max()).item() == NOW
