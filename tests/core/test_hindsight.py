import datetime

import polars as pl
import pytest

import priorline

# A and B have byes, and A meets the worst seed left. The final is a series.
BRACKET = """date,season,stage,home,away,home_score,away_score
2024-03-01,2024,regular,A,B,3,1
2024-03-01,2024,regular,C,D,4,2
2024-03-02,2024,regular,E,F,5,2
2024-03-09,2024,playoff,C,F,4,1
2024-03-10,2024,playoff,D,E,3,2
2024-03-16,2024,playoff,B,C,6,2
2024-03-17,2024,playoff,A,D,3,0
2024-03-23,2024,playoff,A,B,2,1
2024-03-25,2024,playoff,B,A,4,3
2024-03-27,2024,playoff,A,B,5,1
"""


def listed(source, day):
    forecast = priorline.fit(source, as_of=day, inputs="scores").forecast(days=60)
    return ["-".join(pair) for pair in forecast.filter(stage="playoff").select("home", "away").rows()]


@pytest.mark.parametrize(
    ("day", "known"),
    [
        (2, []),
        (3, ["C-F", "D-E"]),
        (10, ["D-E"]),
        (11, ["B-C", "A-D"]),
        (17, ["A-D"]),
        (18, ["A-B"]),
        (24, ["B-A"]),
        (26, ["A-B"]),
    ],
)
def test_a_past_morning_lists_only_the_playoff_games_then_certain(tmp_path, day, known):
    (tmp_path / "games.csv").write_text(BRACKET)
    assert listed(tmp_path / "games.csv", datetime.date(2024, 3, day)) == known


def test_a_live_schedule_keeps_every_announced_game(tmp_path):
    (tmp_path / "games.csv").write_text(BRACKET)
    games = priorline.load(tmp_path / "games.csv")
    shift = datetime.date.today() - datetime.date(2024, 3, 20)
    scores = pl.when(pl.col("date") < datetime.date(2024, 3, 20)).then(pl.col("home_score", "away_score"))
    assert listed(games.with_columns(scores, date=pl.col("date") + shift), None) == ["A-B", "B-A", "A-B"]


@pytest.mark.parametrize(
    ("league", "day", "known"),
    [
        ("nfl", "2025-01-01", []),
        ("nfl", "2025-01-19", ["PHI-LA", "BUF-BAL"]),
        ("nfl", "2025-01-27", ["PHI-KC"]),
        ("nba", "2024-06-07", ["BOS-DAL"]),
    ],
)
def test_real_playoffs(shared, league, day, known):
    assert sorted(listed(shared / "data" / "games" / f"{league}.csv", day)) == sorted(known)
