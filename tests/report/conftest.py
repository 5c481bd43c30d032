import datetime
import os
import shutil
from pathlib import Path

import polars as pl
import pytest
from report.leagues import HOSTILE, LAST_WEEK, TODAY, league_of, priced_season, soft_odds
from selenium import webdriver

import priorline
from priorline.api.pages import write_board
from priorline.store.forecast_log import append_to_log

QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


@pytest.fixture(scope="session")
def own_games():
    return league_of(HOSTILE)


@pytest.fixture(scope="session")
def own_params(own_games):
    return priorline.fit_parameters(own_games.filter(season=2001))


@pytest.fixture(scope="session")
def own_model(own_games, own_params):
    return priorline.fit(own_games, as_of=TODAY, params=own_params)


@pytest.fixture(scope="session")
def own_page(own_games, own_params, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "own.html"
    with pytest.warns(priorline.PriorlineWarning, match="scored here"):
        return priorline.write_report(own_games, path, as_of=TODAY, params=own_params, runs=2000)


@pytest.fixture(scope="session")
def priced_model():
    return priorline.fit(priced_season(), as_of=LAST_WEEK)


@pytest.fixture(scope="session")
def priced_page(tmp_path_factory):
    """A stored league before its last week, with 32 frozen forecasts."""
    folder, games = tmp_path_factory.mktemp("page"), priorline.load(priced_season())
    coin_tosses = {"p_home": 0.5, "p_away": 0.5, "p_tie": 0.0, "margin": 0.0, "p_market": 0.5}
    kept = {"model": pl.lit("strength"), "inputs": pl.lit("all")}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PRIORLINE_HOME", str(folder))
        patch.setattr("priorline.sources.current.current_games", lambda *_, **__: games)
        now = datetime.datetime.now(datetime.UTC)
        append_to_log(games.head(32).with_columns(**coin_tosses, **kept, frozen_at=now))
        return priorline.write_report("nfl", folder / "nfl.html", as_of=LAST_WEEK, runs=500, offline=True)


@pytest.fixture(scope="session")
def playoff_page(own_games, own_params, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "playoffs.html"
    with pytest.warns(priorline.PriorlineWarning, match="scored here"):
        return priorline.write_report(
            own_games, path, params=own_params, runs=500, playoff_teams=6, best_of=3
        )


@pytest.fixture
def board_page(tmp_path):
    games = priced_season()
    board = priorline.today(games, odds=soft_odds(games, LAST_WEEK), as_of=LAST_WEEK, bankroll=1000)
    write_board(board, tmp_path / "today.html", (), [games], None)
    return tmp_path / "today.html"


def needs(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"this needs {what}")


@pytest.fixture(scope="session")
def axe():
    script = os.environ.get("AXE_SCRIPT")
    needs(script, "the path of axe-core's axe.min.js in AXE_SCRIPT")
    return Path(script).read_text("utf-8")


@pytest.fixture(scope="session")
def firefox():
    driver = shutil.which("geckodriver")
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    needs(program and driver, "firefox and geckodriver on the PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        yield browser


@pytest.fixture(scope="session")
def chromium():
    program, driver = shutil.which("chromium") or shutil.which("google-chrome"), shutil.which("chromedriver")
    needs(program and driver, "chromium and chromedriver on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in QUIET.split() + ["--no-sandbox"] * as_root:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser
