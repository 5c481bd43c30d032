import os
import shutil
from pathlib import Path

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
