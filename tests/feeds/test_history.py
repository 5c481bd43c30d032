"""Box scores: what is read from each feed, and what is asked for when."""

import polars as pl
import pytest
from feeds.made_up import DAY, HOUR, MINUTE, PAIRINGS, TODAY, parquet
from sources.mirror import status

from priorline.core.league import LEAGUE_CODES, get_league
from priorline.core.players import REPORTS, STATUSES, appearance_schema, player_rules
from priorline.sources.players import update
from priorline.sources.players.current import feed_settings

LAST_WEEK = TODAY - 7 * DAY


def rows(players, team, *columns):
    return players.appearances.filter(date=LAST_WEEK, team=team).select(columns).rows()


@pytest.mark.parametrize("league", PAIRINGS)
def test_a_first_run_has_every_side_and_every_measure_of_four_seasons(feeds, league):
    world = feeds(league)
    players, said = world.read()
    expected = {(game["date"], team) for year in range(2023, 2027) for game, team in world.sides(year)}
    assert set(players.appearances.select("date", "team").rows()) == expected
    assert all(players.appearances[measure].count() for measure in player_rules(world.league)["measures"])
    assert (players.appearances.schema, players.reports.schema) == (appearance_schema(world.league), REPORTS)
    assert set(players.reports["status"].drop_nulls()) <= set(STATUSES)
    assert "could not" not in said


@pytest.mark.parametrize("league", LEAGUE_CODES)
def test_each_league_names_feeds_that_exist(league):
    assert feed_settings(get_league(league)).keys() <= update.FEEDS.keys()


def test_only_those_who_played_appear(feeds):
    assert rows(feeds("nba").read()[0], "GSW", "player_id", "playing_time", "plus_minus") == [
        ("espn:0", 30, 5),
        ("espn:1", 12, 5),
    ]
    assert rows(feeds("nhl").read()[0], "BOS", "position", "playing_time", "starter", "shots") == [
        ("C", 18.5, None, 1),
        ("G", 60, True, None),
    ]
    assert set(rows(feeds("nfl").read()[0], "KC", "player_id", "playing_time", "attempts")) == {
        ("pfr:KC", 0.75, None),
        ("gsis:KCQB", None, 3),
    }
    assert rows(feeds("mlb").read()[0], "BOS", "slot", "playing_time", "strikeouts", "home_runs")[-2:] == [
        (9, None, None, None),
        (None, 24, 7, 1),
    ]


def test_a_csv_file_serves_when_the_parquet_file_is_missing(feeds, mirror):
    nba = feeds("nba")
    table = pl.DataFrame(nba.basketball(2026)).write_csv(null_value="NA").replace("true", "TRUE")
    mirror.serve("2026.parquet", status(404))
    mirror.serve("2026.csv", table.encode())
    assert rows(nba.read()[0], "GSW", "player_id", "starter") == [("espn:0", True), ("espn:1", True)]


def test_a_playoff_game_dated_in_utc_is_put_on_its_own_day(feeds, mirror):
    nhl = feeds("nhl")
    nhl.rows[2]["stage"] = "playoff"
    late = [
        row | {"game_date": str(LAST_WEEK + DAY)} if row["game_date"] == str(LAST_WEEK) else row
        for row in nhl.hockey(2026)
    ]
    mirror.serve("player_box_2026", parquet(late))
    assert set(nhl.read()[0].appearances.filter(date=LAST_WEEK)["team"]) == {"BOS", "LAK"}


def test_what_has_settled_is_not_asked_for_again(feeds, mirror, time):
    nba = feeds("nba")
    nba.read()
    for wait, expected in ((5 * MINUTE, (1, 4)), (6 * MINUTE, (2, 4))):
        time.now += wait
        nba.read()
        assert (mirror.count("/injuries"), mirror.count("player_box")) == expected
    time.now += DAY
    nba.rows[0] |= {"home_score": 1, "away_score": 0}
    assert nba.read()[0].appearances["date"].max() == TODAY
    assert (mirror.count("player_box_2026"), mirror.count("player_box")) == (2, 5)


def test_offline_asks_nothing(feeds, mirror):
    players, _ = feeds("nba").read(offline=True)
    assert (mirror.asked, players.appearances.height) == ([], 0)


def test_a_command_that_runs_out_of_time_has_the_news_and_the_next_goes_on(feeds, mirror, monkeypatch):
    mlb = feeds("mlb")
    with monkeypatch.context() as hurried:
        hurried.setattr(update, "COMMAND_SECONDS", -1)
        players, said = mlb.read()
    assert (set(players.reports["kind"]), players.appearances.height) == ({"injuries", "lineup"}, 0)
    assert "still to come" in said
    players, said = mlb.read()
    assert (players.appearances["date"].dt.year().n_unique(), said) == (4, "")


def test_the_latest_games_are_asked_for_first(feeds, mirror, monkeypatch):
    monkeypatch.setattr(update, "AT_ONCE", 1)
    feeds("nba").read()
    assert [path.rpartition("/")[2] for path in mirror.asked] == [
        "injuries",
        *(f"player_box_{year}.parquet" for year in (2026, 2025, 2024, 2023)),
    ]


def test_a_file_that_stalls_is_named_and_one_that_loses_games_loses_none(feeds, mirror, time):
    nba = feeds("nba")
    before, _ = nba.read()
    mirror.serve(
        "player_box_2026", parquet([row for row in nba.basketball(2026) if row["game_date"] < LAST_WEEK])
    )
    nba.rows[0] |= {"home_score": 1, "away_score": 0}
    time.now += 4 * DAY + HOUR
    after, said = nba.read()
    assert mirror.count("player_box_2026") == 2
    assert sorted(after.appearances.rows()) == sorted(before.appearances.rows())
    assert f"box scores end on {LAST_WEEK}" in said


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda table: table.rename({"minutes": "mins"}), "has no column 'minutes'"),
        (lambda table: table.with_columns(minutes=pl.lit("30:00")), "has nobody who played"),
        (lambda table: table.with_columns(pl.col("game_date").dt.offset_by("-1y")), "has nobody who played"),
        (
            lambda table: table.with_columns(pl.col("team_abbreviation").replace("GS", "SFW")),
            "no players of GSW",
        ),
        (lambda table: table.with_columns(points=pl.lit("many")), "has no numbers for points"),
    ],
)
def test_a_changed_file_is_named(feeds, mirror, change, cause):
    nba = feeds("nba")
    mirror.serve("player_box_2026", parquet(change(pl.DataFrame(nba.basketball(2026)))))
    players, said = nba.read()
    assert cause in said
    assert rows(players, "GSW", "player") == []
