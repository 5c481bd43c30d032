import json

import pytest
from report.leagues import HOSTILE, SCRIPT, TODAY
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

import priorline
from priorline.report.palette import PALETTE
from priorline.report.wording import MINUS, signed

READY = "body[data-ready]"


class Page:
    def __init__(self, browser):
        self.browser = browser

    def open(self, path, address="", *, width=1280, scheme="light", until=READY):
        if self.browser.name == "chrome":
            screen = {"width": width, "height": 667, "deviceScaleFactor": 1, "mobile": False}
            self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
            media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
            self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.browser.get("about:blank")
        self.browser.get(path.as_uri() + address)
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


@pytest.fixture(params=["chromium", "firefox"])
def any_page(request):
    return Page(request.getfixturevalue(request.param))


def test_addresses_survive_a_reload_and_back(any_page, own_page):
    page = any_page
    page.open(own_page, "#team/Z%C3%BCrich")
    assert page.texts("#teams h3") == ["Zürich"]
    Select(page.one("#team")).select_by_visible_text(SCRIPT)
    Select(page.one("[name=home]")).select_by_visible_text("007")
    Select(page.one("[name=away]")).select_by_visible_text("=1+1")
    page.type("[name=record]", "9-2")
    figures = "#teams h3, .answer"
    shown = page.texts(figures)
    page.browser.get("about:blank")
    for leave in (page.browser.back, page.browser.refresh):
        leave()
        page.wait(lambda: page.all(READY))
        assert page.texts(figures) == shown
    page.browser.back()
    page.wait(lambda: page.texts("#teams h3") == ["Zürich"])
    page.open(own_page, "#matchup/007/%3D1%2B1")
    assert page.texts("#matchup .answer") == shown[1:2]
    page.open(own_page, "#team/%E0")
    assert len(page.texts("#teams h3")) == 1


def test_a_bad_record_gets_no_answer(any_page, own_page):
    any_page.open(own_page)
    for text in ("abc", "4", "-1-2", "1.5-2", "1-2-3-4"):
        any_page.type("[name=record]", text)
        assert any_page.texts("#record .answer") == ["Write a record such as 4-1."]
    any_page.type("[name=record]", "29-2")
    assert any_page.texts("#record .answer") == ["Give a record of at most 30 games."]


def test_ones_own_team_is_remembered_and_its_game_comes_first(page, own_page):
    page.open(own_page)
    team = page.texts(".game [data-team]")[-1]
    Select(page.one("#my-team")).select_by_visible_text(team)
    page.open(own_page)
    assert page.texts("#my-summary a") == page.texts("#teams h3") == [team]
    assert team in page.texts(".game:first-child [data-team]")
    Select(page.one("#my-team")).select_by_value("")


@pytest.mark.filterwarnings("ignore:A value as large")
def test_other_lines_agree_with_price(any_page, priced_page, priced_model):
    page = any_page
    page.open(priced_page)
    away, home = page.texts(".game:last-child [data-team]")
    page.one(".game:last-child .checked > a").click()
    page.wait(lambda: [it.text for it in page.all("[name=side] option")[:2]] == [home, away])
    page.type("[name=price]", "+150")
    for side, bet in {"home": home, "away": away, "under": f"{away} at {home} under"}.items():
        Select(page.one("[name=side]")).select_by_value(side)
        Select(page.one("[name=line]")).select_by_index(12)
        line = Select(page.one("[name=line]")).first_selected_option.text.replace(MINUS, "-")
        row = priced_model.price(f"{bet} {line}", at=150).row(0, named=True)
        figures = (f"{row[name]:.1%}" for name in ("p", "p_model", "p_push"))
        wins, fair, *others = page.texts("#lines dd")
        assert [wins, *others] == list(figures)
        assert fair == signed(row["fair_price"], ".0f")
        verb = "profit" if row["ev"] > 0 else "loss"
        assert f"expected {verb} is {abs(row['ev']):.1%}" in page.texts("#lines [data-words]")[0]
    for text in ("abc", "-50", "+1.5", "1"):
        page.type("[name=price]", text)
        assert page.texts("#lines [data-words]")[0].startswith("Write a price such as")


def test_the_live_track_record_is_drawn(any_page, priced_page):
    any_page.open(priced_page)
    backtest, live = any_page.texts(".scores [data-label=Games]")
    assert (int(backtest) > 200, live) == (True, "32")
    assert any_page.all("[data-chart=live-calibration] .mark-symbol path")


def test_a_chart_gives_its_values_to_keys_and_taps(page, own_page, own_model):
    page.open(own_page)
    chart, readout = page.one("[data-chart=history]"), "[data-chart=history] + .readout"
    chart.send_keys(Keys.ARROW_LEFT)
    assert f"Rating {own_model.ratings()['rating'][0]:+.2f}" in page.texts(readout)[0]
    today = page.texts(readout)
    chart.click()
    assert "Rating" in page.texts(readout)[0]
    assert page.texts(readout) != today


@pytest.mark.parametrize(
    ("kind", "width", "scheme"),
    [("own", 375, "dark"), ("priced", 1280, "light"), ("playoff", 375, "light"), ("board", 375, "dark")],
)
def test_axe_finds_nothing_serious(page, request, axe, kind, width, scheme):
    page.open(request.getfixturevalue(f"{kind}_page"), width=width, scheme=scheme)
    assert page.browser.execute_script("return document.documentElement.scrollWidth") <= width
    page.browser.execute_script(axe)
    found = page.browser.execute_script("return axe.run({resultTypes: ['violations']})")
    assert found["passes"]
    serious = [it for it in found["violations"] if it["impact"] in ("serious", "critical")]
    assert [(it["id"], it["nodes"][0]["html"]) for it in serious] == []


def test_a_phone_shows_a_forecast_at_once(page, own_page):
    page.open(own_page, width=375)
    assert page.one(".game .expected").rect["y"] < 640


def test_a_phone_shows_the_odds_at_once_and_that_its_menu_goes_on(page, playoff_page):
    page.open(playoff_page, width=375)
    assert page.one("#odds td.heat").rect["x"] + page.one("#odds td.heat").rect["width"] < 375
    page.wait(lambda: page.all("nav .more-right"))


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
    page.type("[name=record]", "9 \N{EN DASH} 2")
    answer = page.texts("#record .answer")[0]
    for figure in priorline.shrink("9-2", prior_games=prior_games).select("estimate", "low", "high").row(0):
        assert f"{figure:.3f}"[1:] in answer


def test_the_keyboard_alone_sorts_and_opens_a_team(page, own_page):
    page.open(own_page)

    def tab_to(element):
        for _ in range(120):
            page.press(Keys.TAB)
            if page.browser.switch_to.active_element == element:
                return
        pytest.fail("the keyboard never reached it")

    worst = page.texts(".ratings tbody a")[-1]
    tab_to(page.one(".ratings th[aria-sort] button"))
    page.press(Keys.ENTER)
    tab_to(page.one(".ratings tbody a"))
    page.press(Keys.ENTER)
    page.wait(lambda: page.texts("#teams h3") == [worst])
    assert page.browser.switch_to.active_element == page.one("#team")


@pytest.mark.parametrize(("width", "scheme"), [(375, "dark"), (1280, "light")])
def test_the_page_fits_the_screen_and_its_charts_follow_the_theme(page, own_page, width, scheme):
    page.open(own_page, width=width, scheme=scheme)
    assert page.browser.execute_script("return document.documentElement.scrollWidth") <= width
    for chart in page.all("[data-chart]"):
        assert 250 < chart.find_element(By.TAG_NAME, "svg").size["width"] <= chart.size["width"] + 1
    blue = tuple(bytes.fromhex(getattr(PALETTE["blue"], scheme)[1:]))
    assert page.one("[data-chart=track] .mark-line path").value_of_css_property("stroke") == f"rgb{blue}"


@pytest.mark.parametrize("width", [375, 1280])
@pytest.mark.parametrize("kind", ["priced_page", "playoff_page"])
def test_in_a_wide_font_nothing_spills_and_no_axis_repeats_a_label(page, request, kind, width):
    page.open(request.getfixturevalue(kind), width=width)
    spilling, axes = page.browser.execute_script("""
        document.documentElement.style.fontFamily = "DejaVu Sans, Verdana";
        const all = (selector, root = document) => [...root.querySelectorAll(selector)];
        const boxes = all(".card, .tiles > div").filter((it) => getComputedStyle(it).overflowX === "visible");
        const labels = (axis) => all("text", axis).map((it) => it.textContent).filter(Boolean);
        return [
            boxes.filter((it) => it.scrollWidth > it.clientWidth + 1).map((it) => it.innerText),
            all(".role-axis-label").map(labels),
        ];
    """)
    assert spilling == []
    assert axes
    assert [labels for labels in axes if len(set(labels)) < len(labels)] == []


def test_a_name_stays_text_in_a_saved_chart(page, own_model, tmp_path):
    priorline.save_chart(priorline.chart(own_model.ratings(), title=SCRIPT), tmp_path / "chart.html")
    page.open(tmp_path / "chart.html", until="svg text")
    assert set(HOSTILE) <= set(page.texts("svg text"))
    assert page.all("b") == []
