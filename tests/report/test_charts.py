import csv
import datetime
import io
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from report.leagues import HOSTILE, nfl_season

import priorline
from priorline.strength.synthetic import simulated_league

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    nfl_season(datetime.date(2025, 9, 7)).write_csv(folder / "nfl.csv")
    simulated_league(teams=12, seasons=4, rounds=16).games.write_csv(folder / "own.csv")
    return {"NFL": (folder / "nfl.csv", "--as-of", "2025-11-02"), "OWN": (folder / "own.csv",)}


def texts(svg):
    return [element.text for element in ElementTree.parse(svg).findall(".//{*}text")]


@pytest.mark.parametrize(
    ("command", "label"),
    [
        ("ratings NFL", "Buffalo Bills"),
        ("ratings NFL --model record", "True win rate"),
        ("ratings NFL --history bills", "Buffalo Bills: rating over the seasons"),
        ("forecast NFL", "Market"),
        ("matchup NFL --home KC --away BUF", "Kansas City Chiefs over Buffalo Bills"),
        ("track NFL", "Seattle Seahawks"),
        ("track NFL --team KC", "Games played"),
        ("shrink 4-1 --league nfl", "After the record"),
        ("backtest NFL --from 2025", "Log loss above closing line (lower is better)"),
        ("backtest NFL --from 2025 --games", "Home side won"),
        ("backtest NFL --from 2025 --bets --naive", "Claimed"),
        ("backtest NFL --from 2025 --bets --naive --games", "naive"),
        ("simulate NFL --runs 500", "Playoffs"),
        ("simulate NFL --runs 500 --view seeds", "7"),
        ("simulate NFL --runs 500 --view wins --team KC", "Final wins"),
        ("simulate NFL --runs 500 --view totals", "Over"),
        ("simulate NFL --runs 5000 --view swings --team KC", "If the home side wins"),
        ("study prior OWN", "Talent"),
        ("study starts OWN --after 3", "Actual"),
        ("study misses OWN --after 3 --from 2004", "record"),
        ("study synthetic --seasons 5", "Week"),
        ("study synthetic --seasons 1 --stories", "Truth"),
    ],
)
def test_a_command_draws_its_result_and_prints_the_same(run, files, tmp_path, command, label):
    arguments = [part for word in command.split() for part in files.get(word, [word])]
    outcome = run(*arguments, "--plot", tmp_path / "chart.svg")
    assert not outcome.failed, outcome.err
    assert label in texts(tmp_path / "chart.svg")
    assert "NaN" not in (tmp_path / "chart.svg").read_text("utf-8")
    if "misses" not in command:  # which is slow
        assert outcome.out == run(*arguments).out


def test_a_dot_stands_where_its_rating_is(own_model, tmp_path):
    ratings = own_model.ratings()
    priorline.save_chart(priorline.chart(ratings), tmp_path / "chart.svg")
    assert [text for text in texts(tmp_path / "chart.svg") if text in HOSTILE] == ratings["team"].to_list()
    groups = ElementTree.parse(tmp_path / "chart.svg").findall(".//{*}g")
    dots = next(group for group in groups if "mark-symbol" in group.get("class", ""))
    across = [float(dot.get("transform").removeprefix("translate(").split(",")[0]) for dot in dots]
    expected = (ratings["rating"] - ratings["rating"][0]) / (ratings["rating"][-1] - ratings["rating"][0])
    assert [(x - across[0]) / (across[-1] - across[0]) for x in across] == pytest.approx(
        list(expected), abs=1e-4
    )


def test_a_chart_is_a_png_by_its_ending_and_shows_in_a_notebook(own_model, tmp_path):
    chart = priorline.chart(own_model.forecast())
    priorline.save_chart(chart, tmp_path / "chart.PNG")
    assert (tmp_path / "chart.PNG").read_bytes().startswith(b"\x89PNG")
    for table in (own_model.ratings(), priorline.rating_history(own_model)):
        shown = priorline.chart(table)._repr_mimebundle_()
        assert list(shown) == ["image/svg+xml"]
        assert set(HOSTILE) <= set(texts(io.StringIO(shown["image/svg+xml"])))


def test_what_cannot_be_drawn_is_named(run, files, tmp_path):
    assert (
        ".png, .svg, .html" in run("shrink", "4-1", "--league", "nfl", "--plot", tmp_path / "chart.csv").err
    )
    finished = run("forecast", files["NFL"][0], "--plot", tmp_path / "chart.svg")
    assert "nothing to draw" in finished.err
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(priorline.PriorlineError, match="no chart"):
        priorline.chart(priorline.load(files["OWN"][0]))


def test_a_formula_stays_text_in_a_csv(run, own_games, tmp_path):
    own_games.write_csv(tmp_path / "games.csv")
    rows = csv.DictReader(
        io.StringIO(run("ratings", tmp_path / "games.csv", "--model", "record", "--format", "csv").out)
    )
    assert {row["team"] for row in rows} == set(HOSTILE) - {"=1+1"} | {"'=1+1"}


def test_commands_do_not_load_the_charting_libraries():
    modules = ", ".join(
        f"priorline.cli.{name}" for name in ("forecasts", "backtest", "study", "season", "report")
    )
    script = f"import sys, {modules}; print({{'altair', 'jinja2', 'vl_convert'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
