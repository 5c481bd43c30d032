"""A figure is the same wherever it is shown: in each part of a page, and by the command that owns it."""

import io
import json
import re

import polars as pl
import pytest
from report.leagues import LAST_WEEK, priced_season, soft_odds
from report.reading import data, text_of, words

import priorline
from priorline.core.league import get_league
from priorline.report.wording import MINUS, dashed, percent, signed

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")
TEAMS = get_league("nfl").teams


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, games = tmp_path_factory.mktemp("same"), priced_season()
    games.write_csv(folder / "games.csv")
    soft_odds(games, LAST_WEEK).write_csv(folder / "odds.csv")
    return folder


@pytest.fixture(scope="module")
def page(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PRIORLINE_HOME", str(folder))
        return priorline.write_report(folder / "games.csv", folder / "page.html", as_of=LAST_WEEK)


@pytest.fixture
def command(run, folder):
    """The rows that a command prints, with its default options."""

    def command(name, *arguments):
        outcome = run(name, folder / "games.csv", *arguments, "--as-of", LAST_WEEK, "--format", "json")
        assert not outcome.failed, outcome.err
        rows = json.loads(outcome.out)
        assert rows
        return rows

    return command


def part(page, pattern):
    return text_of(re.search(pattern, page.read_text("utf-8"), re.DOTALL)[0])


def panel(page, team):
    return part(page, f'<div data-panel="{team}".*?</dl>')


def test_ratings_and_records(page, command):
    rows, table = command("ratings"), words(page, "ratings")
    history = pl.read_csv(io.StringIO(*data(page)["charts"]["history"]["datasets"].values()))
    today = dict(history.filter(date=LAST_WEEK)["team", "rating"].rows())
    for row in rows:
        team, rating, record = TEAMS[row["team"]], signed(row["rating"]), dashed(row["won_lost"])
        assert f"{row['rank']} {team.name} {team.nickname} {rating} {record} {signed(row['change'])}" in table
        interval = f"{signed(row['low'])} to {signed(row['high'])}"
        assert f"Rating {rating} No. {row['rank']}, likely {interval} Record {record}" in panel(
            page, row["team"]
        )
        assert f"{team.nickname} {record}" in words(page, "games")
        assert re.search(rf"{team.nickname} \D*{record.replace(dashed('-'), ' ')} ", words(page, "standings"))
        assert today[row["team"]] == pytest.approx(row["rating"], abs=1e-4)
    assert f"Strongest team {TEAMS[rows[0]['team']].nickname} {signed(rows[0]['rating'])}" in words(page)
    riser = max(rows, key=lambda row: row["change"])
    assert f"Biggest riser {TEAMS[riser['team']].nickname} {signed(riser['change'])}" in words(page)


def test_forecasts_on_cards_in_panels_and_in_the_calculator(page, command):
    teams, answers = data(page)["matchups"].values()
    for game in command("forecast"):
        home, away = game["home"], game["away"]
        card = part(page, f'id="game/{game["date"]}/{home}/{away}".*?</article>')
        for side in ("home", "away"):
            chance = percent(game[f"p_{side}"])
            assert f"{game[f'{side}_projected']:.1f} {chance}" in card
            assert f"{chance} to win, Dec 28" in panel(page, game[side])
        own = (percent(game["p_home"]), signed(game["fair_home"], ".0f"), signed(-game["margin"]))
        assert f"Model {' '.join(own)} {game['total']:.1f} Market {percent(game['p_market'])}" in card
        answer = answers[0][teams.index(home)][teams.index(away)]
        assert answer[:2] == [percent(game["p_home"]), percent(game["p_away"])]
        assert answer[4:] == [f"{game['home_projected']:.1f}", f"{game['away_projected']:.1f}", "Dec 28"]


def test_season_odds(page, command):
    rows, table = command("simulate"), words(page, "odds")
    for row in rows:
        line = re.search(rf"{TEAMS[row['team']].name} \S+ ((?:\S+ ){{6}})(\S+) (\S+)", table)
        assert line.groups()[1:] == (f"{row['wins']:.1f}", dashed(f"{row['wins_low']}-{row['wins_high']}"))
        likely = f"{row['wins']:.1f} likely {row['wins_low']} to {row['wins_high']}"
        assert f"Projected wins {likely}" in panel(page, row["team"])
        for name, shown in zip(
            ("division", "playoffs", "round_2", "round_3", "final", "title"), line[1].split(), strict=True
        ):
            if 0 < row[name] < 1:
                assert shown == percent(row[name])
        if 0 < row["title"] < 1:
            assert re.search(f"{percent(row['title'])} to win", panel(page, row["team"]))
    assert f"{TEAMS[rows[0]['team']].nickname} {percent(rows[0]['title'])} to win it all" in words(page)


def test_scenarios(page, priced_model):
    """The page gives up sooner than the command on an outcome that turns on many games."""
    paths = pl.concat(priced_model.scenarios(team) for team in sorted(TEAMS)[:8])
    simple = paths.filter(pl.col("goal") == "division", pl.col("path") != "already", "complete")
    assert simple.height > 5
    for team, path, chance, any_path in simple["team", "path", "p", "p_any"].rows():
        card = part(page, f'<h4><a href="#team/{team}".*?</li>')
        assert f" {path} {percent(chance)}" in card
        assert chance == any_path or f"division {percent(any_path)} with" in card


def test_other_lines(page, command):
    address, markets = next(iter(data(page)["lines"].items()))
    home, away = (TEAMS[team].nickname for team in address.split("/")[2:])
    bets, shown = [], []
    for line, high, low in markets["spread"]["rows"][::7]:
        bets += [f"{home} {line:+g}", f"{away} {0 - line:+g}"]
        shown += [high, low]
    for line, high, low in markets["total"]["rows"][::7]:
        bets += [f"{away} at {home} {side} {line:g}" for side in ("over", "under")]
        shown += [high, low]
    for row, (chance, fair, by_model) in zip(command("price", *bets, "--singles"), shown, strict=True):
        assert (chance, by_model) == (pytest.approx(row["p"], abs=6e-6), round(row["p_model"], 3))
        assert fair == signed(row["fair_price"], ".0f")
    assert any(abs(chance - by_model) > 0.01 for chance, _, by_model in shown)


def test_accuracy(page, command):
    total = command("backtest", "--from", 2025)[-1]
    assert (
        f"{total['games']} {total['accuracy']:.1%} ± {total['accuracy_se']:.1%} "
        f"{total['log_loss']:.3f} ± {total['log_loss_se']:.3f} {total['shared_games']} "
        f"{total['model_log_loss']:.4f} {total['their_log_loss']:.4f} {signed(total['gap'], '.4f')}"
    ) in words(page, "accuracy")


def test_a_bet_on_both_pages(folder, command, board_page, tmp_path):
    options = {"as_of": LAST_WEEK, "odds": folder / "odds.csv", "bankroll": 1000, "runs": 100}
    page = priorline.write_report(folder / "games.csv", tmp_path / "page.html", **options)
    (bet,) = command("bets", "--odds", folder / "odds.csv", "--bankroll", 1000)
    figures = (
        f"Model {bet['p_model']:.1%} Market {bet['p_market']:.1%} Blend {bet['p']:.1%} "
        f"Push {bet['p_push']:.1%} Expected profit {bet['ev']:+.1%} Edge is real {percent(bet['p_positive'])}"
    )
    for text in (words(page), words(board_page)):
        assert f"{bet['bet']} at +115 (soft)" in text
        assert bet["reason"].replace(" -", f" {MINUS}") in text
        assert figures in text
        assert f"Stake {bet['stake']:,.2f} of 1,000" in text
    assert f"Market {percent(bet['p_market'])} +115" in words(page)
    for game in command("today", "--odds", folder / "odds.csv"):
        home, away = (TEAMS[game[side]].nickname for side in ("home", "away"))
        assert f"{away} {percent(game['p_away'])} {home} Home {percent(game['p_home'])}" in words(board_page)
