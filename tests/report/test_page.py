import datetime
import re
from itertools import product

import polars as pl
import pytest
from report.leagues import SCRIPT, TODAY, nfl_season, soft_odds
from report.reading import data, words

import priorline
from priorline.core.writing import write_whole
from priorline.report import wording
from priorline.report.palette import PALETTE
from priorline.store.forecast_log import append_to_log

OPENING = datetime.date(2025, 9, 7)
MIDWAY = "2025-11-02"

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")


@pytest.fixture
def write(tmp_path):
    def write(source, **options):
        return priorline.write_report(source, tmp_path / "page.html", **{"runs": 500} | options)

    return write


@pytest.fixture
def season():
    return nfl_season(OPENING)


def test_a_league_with_no_lines_or_playoffs_claims_neither(own_page):
    text = words(own_page)
    assert "Where will each team finish?" in text
    assert "no closing lines to compare with" in text
    assert not re.search("Market|Playoff|No bets|None(?!:)|nan", text)
    assert "this backtest flatters it" in text
    assert SCRIPT in text
    assert SCRIPT not in own_page.read_text("utf-8")


def test_the_page_shows_the_figures_of_the_api(write, season):
    page, model = write(season, as_of=MIDWAY), priorline.fit(season, as_of=MIDWAY)
    text, best = words(page), model.ratings().row(0, named=True)
    assert "November 2, 2025 Results through Oct 26, 2025" in text
    week_ago = priorline.fit(season, as_of="2025-10-26").ratings().filter(team=best["team"])["rating"][0]
    ratings = dict(model.ratings().select("team", "rating").rows())
    own = season.filter(pl.any_horizontal(pl.col("home", "away") == best["team"]))
    opponents = [
        ratings[home] + ratings[away] - best["rating"] for home, away in own.select("home", "away").rows()
    ]
    figures = (best["rating"] - week_ago, sum(opponents[:8]) / 8, sum(opponents[8:]) / 9)
    row = [wording.signed(best["rating"]), wording.dashed(best["won_lost"]), *map(wording.signed, figures)]
    assert " ".join(row) in text
    for game in model.forecast().iter_rows(named=True):
        assert f"{game['home_projected']:.1f} {game['p_home']:.0%}" in text
        assert f"Market {game['p_market']:.0%} \N{MINUS SIGN}115" in text
    favourite = model.simulate(runs=500)["title"][0]
    assert f"{favourite:.0%} to win it all" in text
    scores = priorline.backtest(season, first=2025, as_of=MIDWAY).row(-1, named=True)
    assert f"{wording.signed(scores['gap'], '.4f')} ± {scores['gap_se']:.4f}" in text


def test_a_look_back_holds_nothing_of_later_games(write, season):
    later = pl.col("date") >= datetime.date.fromisoformat(MIDWAY)
    other_results = season.with_columns(home_score=pl.when(later).then(99).otherwise("home_score"))
    playoff = season.tail(1).with_columns(date=datetime.date(2026, 1, 11), stage=pl.lit("playoff"))
    page = words(write(season, as_of=MIDWAY))
    assert words(write(pl.concat([other_results, playoff]), as_of=MIDWAY)) == page


def test_a_look_back_shows_no_playoff_game_that_gives_away_an_earlier_result(write, season):
    playoffs = pl.DataFrame(
        [(10, "KC", "BUF"), (11, "DAL", "SF"), (12, "KC", "DEN"), (13, "KC", "BUF")],
        ["date", "home", "away"],
        orient="row",
    ).with_columns(date=pl.date(2026, 1, "date"), season=2025, stage=pl.lit("playoff"))
    games = pl.concat([season, playoffs], how="diagonal_relaxed")

    def cards(day):
        page = write(games, as_of=day, days=30).read_text("utf-8")
        return re.findall(
            r'<article[^>]* aria-label="([^"]*)">\s*<p class="when">.*\n.*\n.*(?:Playoffs|Wild|Div)', page
        )

    assert cards("2026-01-09") == [
        "Bills at Chiefs",
        "49ers at Cowboys",
    ]
    assert cards("2025-12-28") == []


def test_a_card_tells_the_expected_margin_and_the_standings_are_those_of_the_api(write, season):
    text, model = words(write(season, as_of=MIDWAY)), priorline.fit(season, as_of=MIDWAY)
    teams = model.snapshot.league.teams
    game = model.forecast().sort("margin").row(-1, named=True)
    assert f"{teams[game['home']].nickname} by {game['margin']:.1f} points Tie" in text
    for row in model.standings().iter_rows(named=True):
        assert f"{row['conference_rank']} {teams[row['team']].nickname} {row['wins']} {row['losses']}" in text


@pytest.mark.parametrize(("margin", "told"), [(4.94, 4.9), (0.04, 0), (-0.2, 0)])
def test_a_margin_never_names_the_less_likely_winner(margin, told):
    assert wording.lead(margin, p_home=0.53, p_away=0.47) == told


def test_a_tables_zones_and_deductions_are_shown(write, own_games, own_params):
    rules = {"zones": {"relegation": (7, 8)}, "deductions": {"007": 4}}
    page = write(own_games, as_of=TODAY, params=own_params, **rules)
    assert "relegation (7\N{EN DASH}8). * 007: 4 points deducted" in words(page, "standings")
    assert page.read_text("utf-8").count('class="cut"') == 1
    assert "Title Relegation" in words(page, "odds")


def test_a_finished_table_has_its_champion(write, own_games, own_params):
    text = words(write(own_games, params=own_params))
    assert f"Champions {priorline.standings(own_games)['team'][0]} First in the final table" in text
    assert "Final standings" in text


@pytest.mark.parametrize("name", ["games.html", "games.svg", "games.png"])
def test_a_file_of_another_kind_is_not_replaced(own_model, tmp_path, name):
    path, chart = tmp_path / name, priorline.chart(own_model.ratings())
    path.write_text("<table><tr><td>Home")
    with pytest.raises(priorline.PriorlineError, match="exists and is not"):
        priorline.save_chart(chart, path)
    with pytest.raises(priorline.PriorlineError, match=r"exists and is not|End its name"):
        own_model.report(path)
    assert path.read_text() == "<table><tr><td>Home"


def test_a_bet_after_the_next_round_is_shown(write, season):
    odds = soft_odds(season, "2025-11-16")
    assert priorline.bets(season, as_of=MIDWAY, odds=odds).height
    assert "at +115 (soft)" in words(write(season, as_of=MIDWAY, odds=odds))


def test_a_suspect_price_is_explained_without_the_authors_folder(write, season, tmp_path):
    game = season.filter(date=datetime.date(2025, 11, 2)).head(1).select("date", "home", "away")
    prices = {"book": list("abc"), "home_moneyline": [-110, -110, 400], "away_moneyline": [-110, -110, -600]}
    game.join(pl.DataFrame(prices), how="cross").write_csv(tmp_path / "odds.csv")
    page = write(season, as_of=MIDWAY, odds=tmp_path / "odds.csv")
    assert re.search(r"No stake on these .* at \+400 \(c\) .* c pays \+400", words(page))
    assert str(tmp_path) not in page.read_text("utf-8")


def test_saved_settings_shape_the_bets_but_a_saved_bankroll_stays_private(write, season):
    priorline.settings(bankroll=70_000, bet_cap=0.003, prices="decimal")
    text = words(write(season, as_of=MIDWAY, odds=soft_odds(season, MIDWAY)))
    assert "at 2.15 (soft)" in text
    assert "0.30% of a bankroll" in text
    assert "70,000" not in text


def test_bets_listed_in_words_reach_the_page(write, season):
    home, away = season.filter(date=datetime.date(2025, 11, 2))["home", "away"].row(0)
    odds = pl.DataFrame({"bet": [home, away, f"{home} title"], "price": [-115, 110, 90_000], "book": "soft"})
    text = words(write(season, as_of=MIDWAY, odds=odds))
    advised = priorline.bets(season, as_of=MIDWAY, odds=odds)
    assert advised.height
    for bet, price in advised["bet", "price"].rows():
        assert f"{bet} at {wording.signed(price, '.0f')} (soft)" in text


def test_absences_and_players_are_those_of_the_model(write, shared):
    data = shared / "data"
    options = {"as_of": "2025-01-18", "players": data / "players" / "nba", "out": "Jayson Tatum"}
    model = priorline.fit(data / "games" / "nba.csv", **options)
    text = words(write(data / "games" / "nba.csv", **options))
    tatum = model.absences().filter(player="Jayson Tatum").row(0, named=True)
    assert f"Jayson Tatum: out worth {tatum['worth']:.1f}" in text
    best = model.players(team="Nuggets").row(0, named=True)
    assert re.search(rf"{best['player']} \D*\{best['rating']:+.1f} \{best['worth']:+.1f}", text)


def test_a_page_says_what_its_odds_assume(write, season):
    assert "lacks 1 of its games" in words(write(season.head(-1), as_of=MIDWAY))


def test_a_large_league_has_a_page_that_can_be_mailed(write, shared):
    assert write(shared / "data" / "files" / "WRegularSeasonCompactResults.csv").stat().st_size < 5e6


def test_the_record_table_is_shrink_with_ties(write, season):
    records = data(write(season))["records"]["answers"]
    prior_games = priorline.track(season)["prior_games"][0]
    for won, losses, ties in product((0, 4, 10), (0, 6), (0, 1)):
        answer = priorline.shrink(f"{won}-{losses}-{ties}", prior_games=prior_games)
        expected = 1000 * answer.select("estimate", "low", "high", "prior_weight").to_numpy()[0]
        assert records[won + losses + ties][2 * won + ties] == pytest.approx(expected, abs=0.5)


def test_opening_day_has_no_records_and_no_accuracy(write, season):
    text = words(write(season, as_of=OPENING))
    assert "No game of this season has a result yet" in text
    assert "no results to check them against" in text
    assert "Strongest team" not in text
    assert "0\N{EN DASH}0" not in text


def test_a_season_that_cannot_be_simulated_costs_only_the_odds(write, season):
    text = words(write(season.head(100)))
    assert "There are none for this season. 172 games" in text
    assert "No games are scheduled" in text


def test_missing_results_are_named_on_the_page(write, season):
    behind = season.with_columns(
        pl.when(pl.col("date") < datetime.date(2025, 10, 1)).then(pl.col("^.*_score$"))
    )
    text = words(write(behind, as_of=MIDWAY))
    assert "64 games scheduled since then have no result" in text
    assert "No bets. Recent results are missing" in text


def test_bankroll_and_ledger_appear_only_when_asked_for(run, season, tmp_path):
    games, odds, page = (tmp_path / name for name in ("games.csv", "odds.csv", "page.html"))
    season.write_csv(games)
    game = soft_odds(season, MIDWAY)
    game.write_csv(odds)
    priorline.Ledger().add(games, side=game["home"][0], date=MIDWAY, price=-110, stake=4321)
    command = ("report", games, "--as-of", MIDWAY, "--odds", odds, "--runs", 500, "--output", page)

    assert run(*command).out == f"{page}\n"
    bet = priorline.bets(games, as_of=MIDWAY, odds=odds, bankroll=70_000).row(0, named=True)
    assert "at +115 (soft)" in words(page)
    assert "soft pays +115; the books together make it" in words(page)
    assert "Other books: one \N{MINUS SIGN}110, two \N{MINUS SIGN}110." in words(page)
    assert f"{bet['share']:.2%} of a bankroll" in words(page)
    assert re.search(r"Market \d+% \+115", words(page))
    assert "4,321" not in words(page)
    assert str(tmp_path) not in page.read_text("utf-8")

    run(*command, "--bankroll", 70_000, "--ledger", "--credit", "Scores: <the club>.")
    assert f"{bet['stake']:,.2f}" in words(page)
    assert "4,321.00" in words(page)
    assert "Scores: <the club>." in words(page)


def test_live_forecasts_are_scored_apart_from_the_backtest(write, season, monkeypatch):
    games = priorline.load(season)
    monkeypatch.setattr("priorline.sources.current.current_games", lambda *_, **__: games)
    assert "None has been settled yet" in words(write("nfl", as_of=MIDWAY))
    coin_tosses = {"p_home": 0.5, "p_away": 0.5, "p_tie": 0.0, "margin": 0.0, "p_market": 0.5}
    kept = {
        "model": pl.lit("strength"),
        "inputs": pl.lit("all"),
        "frozen_at": datetime.datetime.now(datetime.UTC),
    }
    append_to_log(games.head(32).with_columns(**coin_tosses, **kept))
    page = write("nfl", as_of=MIDWAY)
    assert re.search(
        r"Backtest Sep 7, 2025 to Oct 26, 2025 128 .* Live, frozen .* 32 50.0% ± 0.0% 0.693", words(page)
    )
    assert "nflverse (CC BY 4.0)" in words(page)
    assert {"backtest-calibration", "live-calibration"} <= set(data(page)["charts"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--output", "games.csv"), "End its name in .html"),
        (("--output", "no/where.html"), "folder that exists"),
        (("--model", "record"), "both models"),
        (("--runs", "0"), "runs"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_lost(run, season, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    season.write_csv("games.csv")
    outcome = run("report", "games.csv", *arguments)
    assert outcome.failed
    assert cause in outcome.err
    assert [path.name for path in tmp_path.iterdir()] == ["games.csv"]
    assert pl.read_csv("games.csv").height == season.height


def test_a_misspelt_option_is_refused(write, season):
    with pytest.raises(priorline.PriorlineError, match="Did you mean 'as_of'"):
        write(season, asof=MIDWAY)


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path, monkeypatch):
    page, link = tmp_path / "page.html", tmp_path / "link.html"
    page.write_text("old")
    page.chmod(0o600)
    mode = page.stat().st_mode
    link.symlink_to(page)
    write_whole(link, "new")
    assert (page.read_text(), page.stat().st_mode, link.is_symlink()) == ("new", mode, True)

    def fill_the_disk(path, _):
        path.write_text("half")
        raise OSError("No space left on device")

    monkeypatch.setattr("pathlib.Path.write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        write_whole(page, "newer")
    assert page.read_text() == "new"
    assert set(tmp_path.iterdir()) == {page, link}


def test_a_live_page_does_not_read_the_ledger(write, season, monkeypatch):
    monkeypatch.setattr("priorline.api.board.read_bets", lambda: pytest.fail("the ledger was read"))
    coming = nfl_season(datetime.date.today() - datetime.timedelta(days=54))
    coming = coming.with_columns(pl.when(pl.col("date") < datetime.date.today()).then(pl.col("^.*_score$")))
    assert "prices checked" in words(write(coming))


def test_the_page_opens_only_from_a_terminal(run, season, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    season.write_csv("games.csv")
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    run("report", "games.csv", "--runs", 100)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    run("report", "games.csv", "--runs", 100, "--no-open")
    assert opened == []
    run("report", "games.csv", "--runs", 100)
    assert opened == [(tmp_path / "priorline-nfl.html").as_uri()]


def test_the_demo_is_labelled_and_its_estimates_follow_the_truth(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = run("demo")
    assert outcome.out.startswith("A simulated league")
    rows = re.findall(r"^\w+ +\d+-\d+ +(\S+) +\S+ +\S+ +(\S+)", outcome.out, re.MULTILINE)
    table = pl.DataFrame(rows, ["rating", "truth"], orient="row").cast(pl.Float64)
    assert table.height == 16
    assert table.select(pl.corr("rating", "truth")).item() > 0.8
    text = words(tmp_path / "priorline-demo.html")
    assert "Every team, game and price on this page is simulated" in text
    assert all(wording.signed(truth) in text for truth in table["truth"])
    assert [path.name for path in tmp_path.iterdir()] == ["priorline-demo.html"]


@pytest.mark.parametrize(
    ("league", "day", "phrase"),
    [
        ("mlb", "2025-07-20", "Reach World Series"),
        ("nhl", "2025-05-10", "Decided by games already played"),
        ("nhl", "2025-04-26", "First round Lead 2\N{EN DASH}1 against the Blues"),
        ("nba", "2025-07-01", "Thunder won 4\N{EN DASH}3"),
        ("nba", None, "Champions Thunder"),
        ("nfl", "2026-05-01", "The next games are 131 days away"),
    ],
)
def test_real_pages_suit_their_time_of_year_and_can_be_mailed(write, shared, league, day, phrase):
    page = write(shared / "data" / "games" / f"{league}.csv", as_of=day)
    assert phrase in words(page)
    assert page.stat().st_size < 3e6


@pytest.mark.parametrize(
    ("chance", "text"),
    [(0, "0%"), (1e-12, "<1%"), (0.0149, "1%"), (0.99, "99%"), (0.996, ">99%"), (1, "100%")],
)
def test_only_a_certainty_reads_as_one(chance, text):
    assert wording.percent(chance) == text


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_the_contrast_that_wcag_asks_for(scheme):
    def luminance(name):
        channels = (value / 255 for value in bytes.fromhex(getattr(PALETTE[name], scheme)[1:]))
        linear = (it / 12.92 if it <= 0.04045 else ((it + 0.055) / 1.055) ** 2.4 for it in channels)
        return sum(weight * it for weight, it in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    for pair in product(("ink", "muted", "blue", "orange"), ("paper", "card")):
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair
