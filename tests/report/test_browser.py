import json

import pytest
from report.leagues import HOSTILE, SCRIPT, TODAY
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

import priorline
from priorline.report.palette import PALETTE

READY = "body[data-ready]"


class Page:
    def __init__(self, browser):
        self.browser = browser

    def open(self, path, *, width=1280, scheme="light", until=READY):
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.browser.get(path.as_uri())
        self.wait(lambda: self.all(until))

    def wait(self, condition):
        WebDriverWait(self.browser, 30, 0.05).until(lambda _: condition())

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        """Those of the elements that are on show."""
        script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        return self.browser.execute_script(script + ".map(e => e.innerText ?? e.textContent)", selector)

    def type(self, selector, text):
        self.one(selector).clear()
        self.one(selector).send_keys(text)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()


@pytest.fixture
def page(chromium):
    """Whatever a test does, the console stays empty and nothing is asked of the network."""
    yield Page(chromium)
    assert chromium.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in chromium.get_log("performance")]
    asked = [it["params"]["request"]["url"] for it in events if it["method"] == "Network.requestWillBeSent"]
    assert any(url.startswith("file:") for url in asked)
    assert [url for url in asked if url.startswith(("http", "ws", "ftp"))] == []


def test_the_ratings_sort_both_ways(page, own_page, own_model):
    page.open(own_page)
    ratings = own_model.ratings()
    assert page.texts(".ratings tbody a") == ratings["team"].to_list()
    page.one(".ratings th[aria-sort] button").click()
    assert page.texts(".ratings tbody a") == ratings["team"].reverse().to_list()
    record = page.browser.find_element(By.XPATH, "//table[contains(@class, 'ratings')]//button[. = 'Record']")
    record.click()
    wins = [int(text.split("\N{EN DASH}")[0]) for text in page.texts(".ratings tbody .plot + td")]
    assert wins == sorted(wins, reverse=True) != sorted(wins)
    assert [it.text for it in page.all(".ratings [aria-sort=descending]")] == ["Record"]


def test_choosing_a_team_changes_its_figures_charts_and_games(page, own_page, own_model):
    page.open(own_page)
    drawings = set()
    for team in HOSTILE:
        Select(page.one("#team")).select_by_visible_text(team)
        assert page.texts("#teams h3") == [team]
        row = own_model.ratings().filter(team=team).row(0, named=True)
        assert f"{abs(row['rating']):.1f}" in page.texts("#teams .tiles strong")[0]
        assert len(page.texts("[aria-label=Results] tbody tr")) == row["games"]
        assert len(page.texts("[aria-label='Still to play'] tbody tr")) == 30 - row["games"]
        page.wait(lambda: page.one("[data-chart=history] .mark-line path").get_attribute("d") not in drawings)
        drawings.add(page.one("[data-chart=history] .mark-line path").get_attribute("d"))
        assert page.one("[data-chart=track] .mark-line path").get_attribute("d").count("L") == row["games"]
        assert page.all("[data-chart=distribution] .mark-rect path")


@pytest.mark.parametrize("neutral", [False, True])
def test_the_matchup_calculator_agrees_with_the_model(page, own_page, own_model, neutral):
    page.open(own_page)
    coming = set(own_model.forecast().select("home", "away").rows())
    away = next(team for team in HOSTILE[1:] if (SCRIPT, team) not in coming)
    Select(page.one("[name=home]")).select_by_visible_text(SCRIPT)
    Select(page.one("[name=away]")).select_by_visible_text(away)
    if neutral:
        page.one("[name=neutral]").click()
    game = own_model.matchup(SCRIPT, away, neutral=neutral).row(0, named=True)
    assert page.texts("#matchup .who") == [away, SCRIPT]
    assert page.texts("#matchup .chance") == [f"{game['p_away']:.0%}", f"{game['p_home']:.0%}"]
    assert page.texts("#matchup .score") == [f"{game['away_projected']:.1f}", f"{game['home_projected']:.1f}"]
    Select(page.one("[name=away]")).select_by_visible_text(SCRIPT)
    assert page.texts("#matchup .answer") == ["Choose two different teams."]


def test_the_record_calculator_agrees_with_shrink(page, own_page, own_games):
    page.open(own_page)
    prior_games = priorline.track(own_games, as_of=TODAY)["prior_games"][0]
    page.type("[name=wins]", "9")
    page.type("[name=losses]", "2")
    answer = page.texts("#record .answer")[0]
    for figure in priorline.shrink("9-2", prior_games=prior_games).select("estimate", "low", "high").row(0):
        assert f"{figure:.3f}"[1:] in answer
    for wins in ("29", "-1", "1.5"):
        page.type("[name=wins]", wins)
        assert page.texts("#record .answer") == ["Give whole numbers that add up to at most 30 games."]


def test_the_keyboard_alone_sorts_and_opens_a_team(page, own_page):
    page.open(own_page)

    def tab_to(element):
        for _ in range(60):
            page.press(Keys.TAB)
            if page.browser.switch_to.active_element == element:
                return
        pytest.fail("the keyboard never reached it")

    worst = page.texts(".ratings tbody a")[-1]
    tab_to(page.one(".ratings th[aria-sort] button"))
    page.press(Keys.ENTER)
    tab_to(page.one(".ratings tbody a"))
    page.press(Keys.ENTER)
    assert page.texts("#teams h3") == [worst]
    assert page.browser.switch_to.active_element == page.one("#team")


@pytest.mark.parametrize(("width", "scheme"), [(375, "dark"), (1280, "light")])
def test_the_page_fits_the_screen_and_its_charts_follow_the_theme(page, own_page, width, scheme):
    page.open(own_page, width=width, scheme=scheme)
    assert page.browser.execute_script("return document.documentElement.scrollWidth") <= width
    for chart in page.all("[data-chart]"):
        assert 250 < chart.find_element(By.TAG_NAME, "svg").size["width"] <= chart.size["width"] + 1
    blue = tuple(bytes.fromhex(getattr(PALETTE["blue"], scheme)[1:]))
    assert page.one("[data-chart=track] .mark-line path").value_of_css_property("stroke") == f"rgb{blue}"


def test_a_name_stays_text_in_a_saved_chart(page, own_model, tmp_path):
    priorline.save_chart(priorline.chart(own_model.ratings(), title=SCRIPT), tmp_path / "chart.html")
    page.open(tmp_path / "chart.html", until="svg text")
    assert set(HOSTILE) <= set(page.texts("svg text"))
    assert page.all("b") == []
