"""Marks and scenarios against final standings and brute force, and the model's games in the simulator."""

import datetime
from itertools import product

import numpy as np
import polars as pl
import pytest
from season.made_up import column, decided, full_season, knowing, outlook_of, played_out, table_of, wins

import priorline
from priorline.core.races import FIRST_SEED
from priorline.season.bracket_odds import BracketOdds
from priorline.season.bracket_tables import Tournament
from priorline.season.proofs import Prover
from priorline.season.ranking import rank_runs
from priorline.season.scenarios import find_paths
from priorline.season.schedule import season_schedule
from priorline.season.series import league_knockout
from priorline.season.standings import standings
from priorline.season.table import build_table


def model(shared, league, day):
    return priorline.fit(shared / "data" / "games" / f"{league}.csv", as_of=day)


def test_the_marks_are_complete_before_the_last_nfl_week(shared):
    marks = model(shared, "nfl", "2025-12-30").standings()["clinched"].to_list()
    assert (32 - marks.count(None) - marks.count("eliminated"), marks.count("eliminated")) == (12, 16)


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


@pytest.mark.parametrize(
    ("league", "day"),
    [("mlb", "2016-11-02"), ("nba", "2025-06-22"), ("nhl", "2024-06-24"), ("nfl", "2025-02-09")],
)
def test_a_deciding_game_is_the_forecast_game(shared, league, day):
    fitted = model(shared, league, day)
    home, chance = fitted.forecast().select("home", pl.coalesce("p_blend", "p_home")).row(0)
    assert column(fitted.simulate(), "title")[home] == pytest.approx(chance, abs=0.008)
    assert column(fitted.bracket(), "title")[home] == pytest.approx(chance, abs=1e-4)


def test_expected_wins_are_the_sum_of_the_forecasts(tmp_path):
    games = wins("A>B B>C A>C C>D B>D A>D") * 3 + [("A", "D"), ("D", "A"), ("B", "C"), ("C", "B")]
    knowing(games).games.select("date", "^(home|away)(_score)?$").write_csv(tmp_path / "own.csv")
    fitted = priorline.fit(tmp_path / "own.csv", as_of="2025-01-19")
    there, back = fitted.forecast().head(2).rows(named=True)
    expected = 9 + there["p_home"] + back["p_away"]
    assert column(fitted.simulate(), "wins")["A"] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(("day", "home", "away"), [("2025-12-30", "PIT", "BAL"), ("2019-12-29", "SEA", "SF")])
def test_a_game_for_the_division_is_not_meaningless(shared, day, home, away):
    assert abs(model(shared, "nfl", day).matchup(home, away)["from_stakes"].item()) < 1.5


@pytest.mark.parametrize("league", ["nfl", "nba", "mlb"])
def test_a_bracket_agrees_with_simulation(league):
    snapshot = knowing(decided(full_season(league)), league)
    ratings = dict(zip(snapshot.teams, np.random.default_rng(0).normal(0, 0.3, 32), strict=False))
    facts = {"ratings": ratings, "variances": dict.fromkeys(ratings, 0.1), "home_advantage": 0.2}
    knockout = league_knockout(season_schedule(snapshot, 2025))
    odds = BracketOdds(knockout, snapshot, outlook_of(snapshot.teams, **facts))
    exact, runs = Tournament(odds, [None] * len(ratings)).odds(), played_out(snapshot, 40_000, **facts).odds()
    for name in ("round_2", "final", "title"):
        assert column(exact, name) == pytest.approx(
            {team: column(runs, name)[team] for team in exact["team"]}, abs=0.01
        )


def test_a_fields_top_seed_has_the_bye(tmp_path):
    knowing(wins("A>B B>C A>C")).games.select("date", "^(home|away)(_score)?$").write_csv(
        tmp_path / "own.csv"
    )
    field = pl.DataFrame({"team": ["A", "B", "C"], "seed": [1, 2, 3]})
    fitted = priorline.fit(tmp_path / "own.csv")
    odds, game = fitted.bracket(field=field), fitted.matchup("B", "C", neutral=True).row(0, named=True)
    assert (column(odds, "final")["A"], odds["title"].sum()) == pytest.approx((1, 1))
    assert column(odds, "final")["B"] == pytest.approx(game["p_home"] / (1 - game["p_tie"]), abs=0.02)
    assert fitted.tournament(field=field).picks()["team"].to_list() == ["B", "A"]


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
