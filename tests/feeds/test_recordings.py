"""Real replies and files, checked against other accounts of the same games."""

import datetime
import gzip
import json
import re

import polars as pl
import pytest
from feeds.made_up import games_table, latest, parquet

import priorline
from priorline.core.league import get_league
from priorline.sources.players import current_players

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")


def at(text):
    return datetime.datetime.fromisoformat(text).replace(tzinfo=datetime.UTC)


def one_game(league, date, home, away, **result):
    facts = {"season": int(date[:4]), "date": datetime.date.fromisoformat(date), "game_number": 1}
    return games_table(league, [facts | {"stage": "regular", "home": home, "away": away} | result])


def read(league, games):
    return current_players(get_league(league), games, offline=False)


@pytest.mark.parametrize(
    ("file", "teams", "expected"),
    [
        ("nba_injuries_20260523_first1", ("ATL", "BOS"), ("espn:4585618", "Keshon Gilbert", "G", "out")),
        ("nhl_injuries_20260928_first1", ("ANA", "BOS"), ("espn:3648015", "A.J. Greer", "LW", "day_to_day")),
    ],
)
def test_injury_lists(shared, mirror, time, file, teams, expected):
    time.now = at("2026-09-29")
    mirror.serve("/injuries", (shared / "replies" / "espn-site" / f"{file}.json").read_bytes())
    reports = read(file[:3], one_game(file[:3], "2026-10-01", *teams)).reports.filter(team=teams[0])
    assert reports.select("player_id", "player", "position", "status").rows() == [expected]


def test_a_player_listed_as_out_whose_team_calls_her_questionable(shared, mirror, time):
    time.now = at("2026-07-09")
    mirror.serve("/injuries", (shared / "replies/espn-site/wnba_injuries_20260708_cut.json").read_bytes())
    players = read("wnba", one_game("wnba", "2026-07-09", "ATL", "SEA"))
    assert sorted(latest(players, "ATL").values()) == ["out", "questionable"]


def test_basketball_minutes_add_up_to_a_game(shared, mirror, time):
    time.now, files = at("2026-08-21"), shared / "replies" / "sportsdataverse"
    mirror.serve(
        "wnba_player_boxscores/player_box_2026", (files / "wnba_player_box_2026.parquet").read_bytes()
    )
    games = priorline.load(shared / "data/games/wnba.csv.gz", league="wnba").filter(season=2026)
    sides = read("wnba", games).appearances.group_by("date", "team").agg(pl.col("playing_time").sum())
    assert sides.height > 500
    assert sides["playing_time"].median() == pytest.approx(5 * 40, abs=1)
    assert sides["playing_time"].min() > 190


def test_probable_goalies(shared, mirror, time):
    time.now = at("2025-11-26")
    file = shared / "replies/espn-site/regrouped_nhl_202511_moneylines.json.gz"
    matches = json.loads(gzip.decompress(file.read_bytes()))["matches"]
    mirror.serve("/scoreboard", {"events": [event for events in matches.values() for event in events]})
    goalies = read("nhl", one_game("nhl", "2025-11-26", "BOS", "NYI")).reports
    assert goalies.select("status", "position").rows() == [("expected_to_start", "G")] * 68


def test_hockey_files_without_dates_are_refused(shared, mirror):
    mirror.serve(
        "player_box", (shared / "replies/sportsdataverse/nhl_goalie_box_2026_may.parquet").read_bytes()
    )
    with pytest.warns(priorline.PriorlineWarning, match="no column 'game_date'"):
        read("nhl", one_game("nhl", "2026-04-09", "BOS", "NYI", home_score=1, away_score=0))


@pytest.mark.parametrize("season", [2021, 2025])
def test_each_nfl_week_is_put_on_the_game_that_nflverse_names(shared, mirror, time, season):
    """Season 2021 had games put off to a Tuesday."""
    time.now = at("2026-03-01")
    snaps = pl.read_parquet(shared / "data/players/nfl/snap_counts.parquet").filter(season=season)
    mirror.serve(f"snap_counts_{season}", parquet(snaps))
    games = priorline.load(shared / "data/games/nfl.csv").filter(season=season)
    days = pl.read_csv(shared / "data/games/nfl.csv", columns=["game_id", "gameday"], try_parse_dates=True)
    expected = snaps.join(days, on="game_id").select("gameday", "pfr:" + pl.col("pfr_player_id"))
    assert set(read("nfl", games).appearances.select("date", "player_id").rows()) == set(expected.rows())


def test_nfl_passers_and_reports(shared, mirror, time):
    time.now, files = at("2026-03-01"), shared / "replies" / "nflverse"
    mirror.serve("stats_player_week_2025", (files / "stats_player_week_2025_weeks1-2.parquet").read_bytes())
    mirror.serve("injuries_2025", (files / "injuries_2025.parquet").read_bytes())
    mirror.serve("injuries_2023", (files / "injuries_2023.csv.gz").read_bytes())
    games = priorline.load(shared / "data/games/nfl.csv").filter(pl.col("season") <= 2025)
    players = read("nfl", games)
    busiest = players.appearances.sort("attempts").unique(["date", "team"], keep="last")
    both = games.join(busiest, left_on=["date", "home"], right_on=["date", "team"])
    assert both.height == 32
    assert (both["home_starter"] == both["player"]).sum() >= 30
    assert players.reports.filter(pl.col("date") > datetime.date(2025, 8, 1)).height == 6068
    assert players.reports.filter(pl.col("date") < datetime.date(2024, 8, 1)).height > 5000


def only(fields, value):
    """What MLB's `fields` leaves of a reply."""
    if isinstance(value, dict):
        return {key: only(fields, part) for key, part in value.items() if key in fields}
    return [only(fields, part) for part in value] if isinstance(value, list) else value


def test_pitchers_lines_survive_the_fields_that_are_asked_for(shared, mirror, time):
    time.now = at("2026-04-22")
    reply = json.loads((shared / "replies/mlb-statsapi/20260420_final_probable_pitchers.json").read_bytes())
    mirror.serve(
        "statsapi",
        lambda request: request.answer(only(re.search("fields=(.*)", request.path)[1].split(","), reply)),
    )
    starts = read("mlb", one_game("mlb", "2026-04-20", "BOS", "DET", home_score=1, away_score=0)).appearances
    assert starts.height == 20
    boston = starts.filter(team="BOS").select("playing_time", "outs", "strikeouts", "walks")
    assert boston.rows() == [(11, 8, 2, 1)]  # its summary reads 2.2 innings, 2 strikeouts and a walk
