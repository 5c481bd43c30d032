import subprocess
import sys

import pytest

import priorline


@pytest.mark.parametrize(
    ("record", "league", "worth", "estimate"),
    [
        ("4-1", "nfl", 11.55, 0.591),
        ("1-4", "NFL", 11.55, 0.409),
        ("17-3", "mlb", 52.15, 0.597),
        (" 6 \N{EN DASH} 14 ", "mlb", 52.15, 0.445),
        ("0-0", "nba", 12.57, 0.5),
        ("3-1-1", "nfl", 11.55, (3.5 + 11.55 / 2) / 16.55),
        ("5-3-2", "nhl", 24.09, 0.5),
    ],
)
def test_the_leagues_priors(run, record, league, worth, estimate):
    row = run("shrink", record, "--league", league, "--format", "csv").frame.row(0, named=True)
    assert row["prior_games"] == pytest.approx(worth, abs=0.005)
    assert row["estimate"] == pytest.approx(estimate, abs=0.0005)
    assert row["low"] < row["estimate"] < row["high"]


def test_your_own_prior_beside_a_weaker_a_stronger_and_a_flat_one():
    row = priorline.shrink("4-1", prior_mean=0.6, prior_games=10).row(0, named=True)
    names = ("record", "estimate", "prior_weight", "weaker", "stronger", "flat")
    assert [row[name] for name in names] == pytest.approx([0.8, 10 / 15, 10 / 15, 7 / 10, 16 / 25, 9 / 15])


def test_the_table_shows_the_working(run):
    assert "(4 + 6) / (5 + 10) = .667" in run("shrink", "4-1", "--prior-mean", 0.6, "--prior-games", 10).out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["four-one", "--league", "nfl"], "Cannot read the record"),
        (["4", "--league", "nfl"], "Cannot read the record"),
        (["4.5-1", "--league", "nfl"], "Cannot read the record"),
        (["4-1-1-1", "--league", "nfl"], "Cannot read the record"),
        (["4-1"], "--league"),
        (["4-1", "--league", "xfl"], "Unknown league"),
        (["4-1", "--league", "nfl", "--prior-mean", "1"], "between 0 and 1"),
        (["4-1", "--league", "nfl", "--prior-mean", "nan"], "between 0 and 1"),
        (["4-1", "--league", "nfl", "--prior-games", "0"], "above 0"),
        (["4-1", "--prior-games", "inf"], "out of range"),
        (["4-1", "--league", "nfl", "--level", "90"], "such as 0.9"),
    ],
)
def test_mistakes_are_named(run, arguments, cause):
    outcome = run("shrink", *arguments)
    assert outcome.failed
    assert cause in outcome.err


def test_no_compiler_is_loaded():
    script = "import sys, priorline.cli as c; c.main(['shrink', '4-1', '--league=nfl']); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "priorline.record.beta" in modules
    assert not {"numba", "llvmlite", "scipy.stats"} & set(modules)
