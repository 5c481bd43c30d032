"""The simulator against enumeration and closed forms."""

import math
from collections import Counter
from itertools import product

import numpy as np
import polars as pl
import pytest
from scipy.special import ndtr
from season.made_up import column, decided, full_season, knowing, played_out, round_robin, table_of, wins

from priorline import PriorlineError
from priorline.season.simulation import central_interval

PLACES = {
    "nfl": {"playoffs": 14, "division": 8},
    "nba": {"playoffs": 16, "division": 6, "play_in": 8},
    "nhl": {"playoffs": 16, "division": 4},
    "mlb": {"playoffs": 12, "division": 6},
}


@pytest.mark.parametrize("league", PLACES)
def test_chances_sum_to_the_places(league):
    pairs = full_season(league)
    odds = played_out(knowing(pairs, league), runs=500, drift_variance=1e-4).odds()
    places = PLACES[league] | {"round_2": 8, "round_3": 4, "final": 2, "title": 1, "wins": len(pairs)}
    places |= {name: 2 for name in odds.columns if name.startswith("seed_")}
    assert odds.select(*places).sum().row(0, named=True) == pytest.approx(places)
    assert odds.select(pl.sum_horizontal("^seed_.*$")).to_series().to_list() == pytest.approx(
        odds["playoffs"].to_list()
    )


def test_a_small_league_agrees_with_exact_enumeration():
    # The played games leave goal differences so far apart that they settle every tie on points.
    played = [("A", "B", 0, 30), ("C", "D", 10, 0)]
    fixtures = [("A", "C"), ("B", "D"), ("D", "A"), ("C", "B"), ("B", "A")]
    ratings, sd_of_a, home, width = {"A": 0.6, "B": -0.4, "C": 0.1, "D": 0.0}, 0.8, 0.25, 0.3
    margins = {"A": -30, "B": 30, "C": 10, "D": -10}

    exact = Counter()
    nodes, weights = np.polynomial.hermite_e.hermegauss(20)
    truth = ratings | {"A": ratings["A"] + sd_of_a * nodes}
    for outcomes in product((3, 1, 0), repeat=len(fixtures)):
        chance, points = weights / weights.sum(), Counter({"B": 3, "C": 3})
        for (host, guest), earned in zip(fixtures, outcomes, strict=True):
            edge = truth[host] - truth[guest] + home
            win, loss = ndtr(edge - width), ndtr(-edge - width)
            chance = chance * {3: win, 1: 1 - win - loss, 0: loss}[earned]
            points.update({host: earned, guest: {3: 0, 1: 1, 0: 3}[earned]})
        for place, team in enumerate(sorted(ratings, key=lambda team: (-points[team], -margins[team])), 1):
            exact[team, place] += chance.sum()

    outlook = {
        "ratings": ratings,
        "variances": {"A": sd_of_a**2},
        "home_advantage": home,
        "draw_width": width,
    }
    odds = played_out(knowing(played + fixtures), runs=400_000, **outlook).odds()
    ours = {(team, place): column(odds, f"place_{place}")[team] for team, place in exact}
    assert ours == pytest.approx(dict(exact), abs=0.003)


def test_drift_makes_late_games_less_certain_and_alike():
    snapshot = knowing([("C", "D")] * 100 + [("A", "B")] * 2)
    spread = 2 * 0.01 * 100
    sweep = (
        played_out(snapshot, 100_000, drift_variance=0.01).distribution().filter(team="A", wins=2)["p"].item()
    )
    assert sweep == pytest.approx(0.25 + math.asin(spread / (1 + spread)) / (2 * math.pi), abs=0.01)


def test_margins_have_the_outlooks_chances():
    # After a loss by 5, B comes first only by winning the return game by 7.
    snapshot = knowing([("A", "B", 5, 0), ("B", "A")])
    odds = played_out(snapshot, 100_000, finishes=[(3, 0)] * 7 + [(7, 0)] * 3).odds()
    assert column(odds, "title")["B"] == pytest.approx(0.5 * 0.3, abs=0.004)


def test_hockey_games_go_to_overtime_as_often_as_the_scores_say():
    pairs = full_season("nhl")
    played = [(*pair, 2, 1, "OT" if index % 4 == 0 else None) for index, pair in enumerate(pairs[:800])]
    odds = played_out(
        knowing(played + pairs[800:], "nhl"), 2000, finishes=[(1, 1), (1, 0), (2, 0), (2, 0)]
    ).odds()
    assert odds["points"].sum() / len(pairs) == pytest.approx(2.25, abs=0.003)


def test_the_seed_alone_decides_the_answer(monkeypatch):
    def odds(seed, cores):
        monkeypatch.setattr("os.cpu_count", lambda: cores)
        return played_out(knowing(full_season("nfl"), "nfl"), 4000, seed).odds()

    assert odds(1, cores=1).equals(odds(1, cores=5))
    assert not odds(1, cores=1).equals(odds(2, cores=1))


def postseason(league, games_by_seed):
    """A finished regular season and playoff games of the first conference, given as (winner, loser) seeds."""
    regular = decided(full_season(league))
    table = table_of(knowing(regular, league))
    seeded = dict(table.filter(conference=table["conference"][0]).select("seed", "team").rows())
    playoffs = [(seeded[winner], seeded[loser], 1, 0, None, "playoff") for winner, loser in games_by_seed]
    return knowing(regular + playoffs, league), seeded


def test_a_series_goes_on_from_where_it_stands_with_the_right_hosts():
    snapshot, seeded = postseason("nba", [(4, 5), (5, 4), (5, 4)])
    home = ndtr(0.5)
    games_left = [1 - home, home, 1 - home, home]
    exact = sum(
        math.prod(chance if won else 1 - chance for chance, won in zip(games_left, results, strict=True))
        for results in product((True, False), repeat=4)
        if sum(results) >= 3
    )
    odds = played_out(snapshot, 40_000, home_advantage=0.5).odds()
    assert column(odds, "round_2")[seeded[4]] == pytest.approx(exact, abs=0.01)


def test_the_play_in_gives_seventh_two_chances_and_tenth_needs_two_wins():
    snapshot, seeded = postseason("nba", [])
    playoffs, home = column(played_out(snapshot, home_advantage=0.5).odds(), "playoffs"), ndtr(0.5)
    expected = [1, home + (1 - home) * home, 1 - home + home**2, home * (1 - home), (1 - home) ** 2]
    assert [playoffs[seeded[seed]] for seed in range(6, 11)] == pytest.approx(expected, abs=0.012)


def test_the_nfl_pairs_its_survivors_again():
    snapshot, seeded = postseason("nfl", [(7, 2), (3, 6), (5, 4)])
    odds = played_out(snapshot, 100, home_advantage=100.0).odds()
    assert [column(odds, "round_3")[seeded[seed]] for seed in (1, 3, 5, 7)] == [1, 1, 0, 0]
    assert column(odds, "title")[seeded[1]] == pytest.approx(0.5, abs=0.2)


def test_playoff_games_that_fit_no_series_are_refused():
    snapshot, _ = postseason("nfl", [(2, 5)])
    with pytest.raises(PriorlineError, match="do not fit the bracket"):
        played_out(snapshot, 100)


def test_only_what_is_settled_is_certain():
    snapshot, seeded = postseason("nfl", [(7, 2)])
    odds = played_out(snapshot, 100, home_advantage=100.0).hedged_odds()
    chances = column(odds, "round_2")
    assert [chances[seeded[seed]] for seed in (1, 7, 2)] == [1, 1, 0]
    assert 0 < chances[seeded[6]] < 1e-6 < 1 - 1e-6 < chances[seeded[3]] < 1


def test_win_totals_are_binomial_between_known_teams():
    simulation = played_out(knowing([("A", "B")] * 4), 200_000)
    lines = pl.DataFrame({"team": ["A", "A"], "line": [3.0, 2.5]})
    whole, half = simulation.over_under(lines).rows(named=True)
    assert [whole["p_over"], whole["p_push"], half["p_over"]] == pytest.approx(
        [1 / 16, 4 / 16, 5 / 16], abs=0.004
    )
    assert [whole["fair_over_price"], half["fair_under_price"]] == pytest.approx([1100, -220], rel=0.03)


def test_intervals_hold_their_level_with_no_end_to_spare():
    shares = np.array([[0.02, 0.09, 0.39, 0.39, 0.1, 0.01], [0, 0, 0, 1, 0, 0], [0.19, 0, 0.62, 0, 0, 0.19]])
    assert [bound.tolist() for bound in central_interval(shares[:2], 0.8)] == [[2, 3], [4, 3]]
    low, high = (bound[2] for bound in central_interval(shares, 0.8))
    assert shares[2, low : high + 1].sum() >= 0.8


def test_a_forced_result_agrees_with_the_runs_that_gave_it():
    snapshot = knowing(round_robin("ABCD") * 2)
    outlook = {"variances": dict.fromkeys("ABCD", 0.3), "draw_width": 0.2, "runs": 200_000}
    swings = played_out(snapshot, team="A", **outlook).swings()
    game = swings.filter(date=snapshot.day).row(0, named=True)
    for text, name in {
        "A over B": "if_home_wins",
        "a ties b": "if_tie",
        "B over A on 2025-01-01": "if_away_wins",
    }.items():
        assert column(played_out(snapshot, forced=[text], **outlook).odds(), "title")["A"] == pytest.approx(
            game[name], abs=0.01
        )
    assert swings["home"].head(6).to_list() == ["A"] * 6


def test_a_playoff_game_can_be_forced():
    snapshot, seeded = postseason("nfl", [])
    odds = played_out(snapshot, 100, forced=[f"{seeded[7]} over {seeded[2]}"]).odds()
    assert column(odds, "round_2")[seeded[7]] == 1


def test_swings_are_not_said_to_be_nil_in_the_play_in():
    snapshot, seeded = postseason("nba", [])
    with pytest.raises(PriorlineError, match="none is left"):
        played_out(snapshot, 10, team=seeded[7]).swings()


@pytest.mark.filterwarnings("ignore:These odds are of the table")
@pytest.mark.parametrize(
    ("forced", "message"),
    [
        (["A-B"], "Cannot read"),
        (["A over Z"], "Unknown team"),
        (["A over C"], "no regular-season game left"),
        (["A over B", "B over A"], "no regular-season game left"),
        (["A over B on 2025-06-01"], "on 2025-06-01"),
    ],
)
def test_a_result_that_cannot_be_forced_is_refused(forced, message):
    with pytest.raises(PriorlineError, match=message):
        played_out(knowing([*wins("A>C"), ("A", "B")]), 10, forced=forced)
