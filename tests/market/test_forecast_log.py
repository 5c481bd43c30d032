import datetime
import sqlite3

import polars as pl
import pytest

from priorline import PriorlineWarning
from priorline.api.forecast_log import log_forecasts, logged_forecasts
from priorline.core.schema import GAMES, conform
from priorline.store.database import home, open_database
from priorline.store.forecast_log import MIGRATIONS, read_log


def games(hours_ahead):
    start = datetime.datetime.now(datetime.UTC) + datetime.timedelta(hours=hours_ahead)
    game = {"league": "nba", "season": 2027, "home": "BOS", "away": "NYK", "game_number": 1}
    return conform(pl.DataFrame([game | {"date": start.date(), "start_time": start}]), GAMES)


def forecast(games, p_home=0.6):
    return games.with_columns(p_home=p_home, p_away=1 - p_home, p_tie=0.0, margin=3.0, p_market=None)


def test_the_last_forecast_before_the_start_is_the_one_of_record():
    coming = games(5)
    for p_home in (0.6, 0.7, 0.7, 0.6, 0.55):
        log_forecasts("nba", forecast(coming, p_home), {})
    assert read_log()["p_home"].to_list() == [0.6, 0.7, 0.6, 0.55]
    assert logged_forecasts(coming)["p_home"].to_list() == [0.55]
    assert logged_forecasts(coming, model="record").is_empty()
    brought_forward = coming.with_columns(pl.col("start_time") - datetime.timedelta(hours=6))
    assert logged_forecasts(brought_forward).is_empty()


@pytest.mark.parametrize(
    ("source", "hours_ahead", "options"),
    [
        ("nba", -1, {}),
        ("games.csv", 5, {}),
        ("nba", 5, {"as_of": "2020-01-01"}),
        ("nba", 5, {"adjust": "news.csv"}),
        ("nba", 5, {"win_totals": "totals.csv"}),
        ("nba", 5, {"out": ["Jayson Tatum"]}),
        ("nba", 5, {"playing": "Jayson Tatum"}),
    ],
)
def test_started_games_looks_back_and_what_ifs_are_not_frozen(source, hours_ahead, options):
    log_forecasts(source, forecast(games(hours_ahead)), options)
    assert read_log().is_empty()


@pytest.mark.parametrize("rewrite", ["UPDATE forecasts SET p_home = 1", "DELETE FROM forecasts"])
def test_the_record_cannot_be_rewritten(rewrite):
    log_forecasts("nba", forecast(games(5)), {})
    with (
        pytest.raises(sqlite3.IntegrityError, match="frozen"),
        open_database("forecasts", MIGRATIONS) as database,
    ):
        database.execute(rewrite)


def test_a_damaged_file_does_not_stop_a_forecast():
    home().mkdir()
    (home() / "forecasts.sqlite").write_text("not a database, but long enough to be read as one")
    with pytest.warns(PriorlineWarning, match="not added to the track record"):
        log_forecasts("nba", forecast(games(5)), {})
