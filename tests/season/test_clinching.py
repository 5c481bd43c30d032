"""Marks and scenarios against final standings and brute force."""

import datetime
from itertools import product

import numpy as np
import polars as pl
import pytest
from season.made_up import column, decided, full_season, knowing, table_of

import priorline
from priorline.core.races import FIRST_SEED
from priorline.season.proofs import Prover
from priorline.season.ranking import rank_runs
from priorline.season.scenarios import find_paths
from priorline.season.schedule import season_schedule
from priorline.season.standings import standings
from priorline.season.table import build_table


def model(shared, league, day):
    return priorline.fit(shared / "data" / "games" / f"{league}.csv", as_of=day)


def test_the_marks_are_complete_before_the_last_nfl_week(shared):
    marks = model(shared, "nfl", "2025-12-30").standings()["clinched"].to_list()
    assert (32 - marks.count(None) - marks.count("eliminated"), marks.count("eliminated")) == (12, 16)


@pytest.mark.parametrize(
    ("day", "team", "mark"),
    [("2025-12-16", "KC", "eliminated"), ("2025-12-16", "LA", "playoffs"), ("2024-12-03", "BUF", "division")],
)
def test_a_mark_that_rests_on_a_tiebreak_comes_when_the_nfl_announced_it(shared, day, team, mark):
    assert column(model(shared, "nfl", day).standings(), "clinched")[team] == mark


@pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")
@pytest.mark.parametrize(("league", "season"), [("nfl", 2023), ("nba", 2024), ("nhl", 2024), ("mlb", 2018)])
def test_no_mark_is_contradicted(shared, league, season):
    snapshot = model(shared, league, f"{season + 1}-06-01").snapshot
    schedule = season_schedule(snapshot, season)
    final = standings(schedule)
    holds = {
        "first_seed": pl.col("seed") == 1,
        "division": pl.col("division_rank") == 1,
        "playoffs": pl.col("seed") <= schedule.format.sure_seeds,
        "eliminated": pl.col("seed").is_null(),
    }
    for back in (0, 1, 3, 8):
        then = table_of(snapshot.before(schedule.played["date"][-1] - datetime.timedelta(back)))
        assert then["clinched"].count()
        for mark, is_true in holds.items():
            assert set(then.filter(clinched=mark)["team"]) <= set(final.filter(is_true)["team"])


@pytest.mark.parametrize("seed", range(3))
def test_paths_agree_with_brute_force(seed):
    pairs = full_season("nfl")
    schedule = season_schedule(knowing(decided(pairs[:-6], seed) + pairs[-6:], "nfl"), 2025)
    prover, format = Prover(schedule), schedule.format
    outcomes = np.array(list(product(range(3), repeat=6)), np.uint16)
    table = build_table(format, schedule.played, schedule.fixtures, prover.results)
    placings = rank_runs(table, outcomes.T, np.tile(np.arange(32.0), (len(outcomes), 1))).placings
    for team, goal, claim in product(range(32), (format.top_seeds(7), FIRST_SEED), (True, False)):
        covered = np.zeros(len(outcomes), bool)
        for path in find_paths(prover, team, goal, claim, 6).proved:
            covered |= (np.array(path) >> outcomes & 1).all(axis=1)
        assert (covered == (prover.is_reached(goal, placings[:, team]) == claim)).all()


def test_deductions_tiebreaks_and_zones_change_a_table():
    snapshot = knowing([("A", "B", 1, 0), ("B", "C", 9, 0), ("D", "C", 1, 0), ("D", "C", 1, 0)])
    table = table_of(
        snapshot, deductions={"D": 4}, tiebreaks=["head to head", "goal difference"], zones={"down": (3, 4)}
    )
    assert table.select("team", "points", "zone").rows() == [
        ("A", 3, None),
        ("B", 3, None),
        ("D", 2, "down"),
        ("C", 0, "down"),
    ]


def test_paths_are_told_as_leagues_publish_them(shared):
    def paths(league, day, team, goal):
        rows = model(shared, league, day).scenarios(team).filter(goal=goal, outcome="clinches")
        return rows["path"].to_list()

    assert paths("nfl", "2025-12-30", "TB", "division") == ["a win and a Falcons loss or tie"]
    assert paths("mlb", "2025-09-28", "NYM", "playoffs") == ["a win and a Reds loss"]
    assert paths("nhl", "2025-04-15", "MTL", "playoffs") == ["anything but a Blue Jackets win in regulation"]
