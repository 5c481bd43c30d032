"""Brackets against simulation, and fields as users give them."""

from itertools import product

import numpy as np
import polars as pl
import pytest
from season.made_up import column, decided, full_season, knowing, outlook_of, played_out, wins

import priorline
from priorline.readers.schools import same_schools
from priorline.season.bracket_odds import BracketOdds
from priorline.season.bracket_tables import Tournament
from priorline.season.schedule import season_schedule
from priorline.season.series import league_knockout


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
    field = pl.DataFrame({"team": ["A", "B", "C"], "seed": [1, 2, 3], "region": ["East", "EAST", "east."]})
    fitted = priorline.fit(tmp_path / "own.csv")
    odds, game = fitted.bracket(field=field), fitted.matchup("B", "C", neutral=True).row(0, named=True)
    assert (column(odds, "final")["A"], odds["title"].sum()) == pytest.approx((1, 1))
    assert column(odds, "final")["B"] == pytest.approx(game["p_home"] / (1 - game["p_tie"]), abs=0.02)
    assert fitted.tournament(field=field).picks()["team"].to_list() == ["B", "A"]


def test_a_field_of_76_has_twelve_opening_games():
    playing_in = {(region, seed) for region in "WXYZ" for seed in (12, 16)} | {
        ("W", 11),
        ("X", 11),
        ("Y", 15),
        ("Z", 15),
    }
    rows = [
        (f"{region} {seed}{letter}", seed, region)
        for region, seed in product("WXYZ", range(1, 17))
        for letter in ("ab" if (region, seed) in playing_in else "a")
    ]
    field = pl.DataFrame(rows, ["team", "seed", "region"], orient="row")
    pairs = [(field["team"][index], field["team"][index - step]) for step in (1, 9) for index in range(76)]
    games = knowing(decided(pairs)).games.select("date", "^(home|away)(_score)?$")
    tournament = priorline.fit(games).tournament(field=field)
    odds = tournament.odds()
    assert odds.select(list(tournament.headings)).sum().row(0) == pytest.approx((64, 32, 16, 8, 4, 2, 1))
    assert odds.filter(pl.col("round_1") < 1).height == 24
    assert tournament.picks().height == 75


def test_a_school_is_known_by_any_publishers_name():
    teams = ["UConn", "Ole Miss", "Mississippi State", "Miami", "Miami (OH)", "Team 2"]
    names = ["Connecticut", "Mississippi", "Mississippi St", "Miami FL", "Miami OH", "Team 1"]
    assert same_schools(names, teams) == dict(zip(names[:-1], teams, strict=False))


def test_kaggles_seeds_and_slots_fit_espns_games(shared):
    ncaa = shared / "data" / "ncaa"
    games = priorline.load(shared / "data/games/ncaam.csv.gz").filter(season=2024)
    odds = priorline.fit(games, inputs="scores").bracket(
        field=ncaa / "MNCAATourneySeeds.csv.gz", slots=ncaa / "MNCAATourneySlots.csv.gz"
    )
    assert set(odds["title"]) == {0, 1}
    assert odds.filter(round_5=1)["team"].to_list()[:2] == ["UConn", "Purdue"]
    assert set(odds.filter(round_5=1)["team"]) == {"UConn", "Purdue", "Alabama", "NC State"}
