import os
import shutil

import pytest
from report.leagues import HOSTILE, TODAY, league_of
from selenium import webdriver

import priorline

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
def chromium():
    program, driver = shutil.which("chromium") or shutil.which("google-chrome"), shutil.which("chromedriver")
    if not (program and driver):
        reason = "chromium and chromedriver are not on the PATH"
        pytest.fail(reason) if os.environ.get("CI") == "true" else pytest.skip(reason)
    options = webdriver.ChromeOptions()
    options.binary_location = program
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in QUIET.split() + ["--no-sandbox"] * as_root:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser
