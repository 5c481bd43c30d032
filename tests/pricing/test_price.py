import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import priorline
from priorline import PriorlineError
from priorline.odds.prices import decimal_from_american

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")

GAMES = """\
date,home,away,home_score,away_score,home_spread,home_spread_price,away_spread_price,total_line,over_price,under_price
2025-09-07,KC,BUF,27,24,,,,,,
2025-09-14,KC,DET,,,-3.5,-110,-110,44.5,-110,-110
2025-09-14,BUF,MIA,,,-7,-110,-110,48,-110,-110
2025-09-14,DAL,GB,,,,,,,,
"""
LINES = {"spread": -3.5, "total": 44.5}


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    path = tmp_path_factory.mktemp("price") / "games.csv"
    path.write_text(GAMES)
    return path


@pytest.fixture(scope="module")
def nfl(games):
    return priorline.fit(games, league="nfl", as_of="2025-09-14")


def league_of(code, home, away):
    game = {"date": ["2025-10-20"], "home": [home], "away": [away], "home_score": None, "away_score": None}
    return priorline.fit(pl.DataFrame(game), league=code, as_of="2025-10-20")


def test_the_market_comes_from_the_games_a_file_or_the_keyboard(nfl):
    bets, odds = (
        ["Lions +10.5", "Lions at Chiefs over 44.5"],
        pl.DataFrame(
            {"date": "2025-09-14", "home": "KC", "away": "DET", "home_spread": -10.5}
            | {"home_spread_price": -110, "away_spread_price": -110}
        ),
    )
    own = nfl.price(bets, singles=True)
    typed = nfl.price(bets, singles=True, spread=-10.5)
    assert own["p"][0] > 0.65
    assert typed["p"].to_list() == pytest.approx([0.5, own["p"][1]], abs=0.015)
    assert nfl.price(bets[0], odds=odds)["p"].item() == pytest.approx(0.5, abs=0.04)
    assert typed["p_model"].equals(own["p_model"])


def test_a_typed_moneyline_loses_its_margin(nfl):
    row = nfl.price("Chiefs", moneyline="-220,+180").row(0, named=True)
    fair = 220 / 320 - (220 / 320 + 100 / 280 - 1) / 2
    assert row["p"] / (1 - row["p_push"]) == pytest.approx(fair, abs=0.01)


def test_value_worst_price_and_stake_have_their_closed_forms(nfl):
    row = nfl.price("Chiefs -3", at="2.0", bankroll=1000, bet_cap=1, **LINES).row(0, named=True)
    win, lose = row["p"], 1 - row["p"] - row["p_push"]
    assert row["p_push"] > 0.06  # three is football's key number
    assert row["ev"] == pytest.approx(win - lose)
    assert win * (decimal_from_american(row["fair_price"]) - 1) == pytest.approx(lose)
    assert win * (decimal_from_american(row["worst_price"]) - 1) - lose == pytest.approx(0.01)
    assert row["stake"] == pytest.approx(1000 * 0.25 * (win - lose) / (win + lose), rel=1e-3)
    assert nfl.price("Chiefs -3", at=-200, **LINES)["stake"].item() == 0
    assert nfl.price("Chiefs -3", at=100, commission=0.05, **LINES)["price"].item() == pytest.approx(
        -100 / 0.95
    )


def test_bets_that_win_together_share_one_stake(nfl):
    def staked(*bets):
        return nfl.price(bets, singles=True, bet_cap=1)["stake"].sum()

    one = staked("Chiefs -3.5 @ +115")
    assert staked("Chiefs -3.5 @ +115", "Chiefs -4.5 @ +125") < 1.3 * one
    assert staked("Chiefs -3.5 @ +115", "Bills -7 @ +115") > 1.5 * one


def test_the_model_alone_earns_no_stake(nfl):
    for bets in ("Cowboys", ["Cowboys", "Chiefs"]):
        prices = nfl.price(bets, at=900)
        assert prices["ev"][-1] > 0 == prices["stake"][-1]
        assert any(
            "Packers at Cowboys has no moneyline or spread and no total" in notice
            for notice in prices.notices
        )


def test_parlays_share_a_games_score_and_multiply_across_games(nfl):
    _, cover, both = nfl.price(["Chiefs", "Chiefs -6.5"])["p"]
    assert both == pytest.approx(cover)
    side, team_total, both = nfl.price(["Chiefs -3.5", "Chiefs team over 23.5"])["p"]
    assert both > 1.3 * side * team_total
    parlay = nfl.price("Chiefs -3.5 + Bills -6.5", at=350, bet_cap=1)
    first, second, both = parlay["p"]
    assert both == pytest.approx(first * second)
    assert parlay["ev"][-1] == pytest.approx(4.5 * both - 1)
    assert parlay["stake"][-1] == pytest.approx(0.25 * (4.5 * both - 1) / 3.5, rel=1e-3)


def test_a_teaser_is_priced_at_its_moved_lines(nfl):
    teaser = nfl.price(["Lions +3.5", "Bills -7.5"], teaser=6)
    assert teaser["bet"][-1] == "Lions +9.5 + Bills -1.5"
    assert teaser["p"].equals(nfl.price(["Lions +9.5", "Bills -1.5"])["p"])


@settings(max_examples=15)
@given(st.integers(-28, 28), st.integers(70, 115))
def test_identities_hold_at_any_lines(nfl, half_spread, half_total):
    spread, total = half_spread / 2, half_total / 2
    margins = ["Chiefs by 1-6", "Chiefs by 7+", "Lions by 1+", "Chiefs", "Lions"]
    totals = [f"Chiefs game over {total + more}" for more in (-3, -0.25, 0, 0.5, 7)]
    prices = nfl.price([*margins, *totals], singles=True, spread=spread, total=total)
    p, push = prices["p"].to_numpy(), prices["p_push"].to_numpy()
    assert p[:3].sum() + push[3] == pytest.approx(1) == p[3:5].sum() + push[3]
    assert (np.diff(p[5:] / (1 - push[5:])) < 0).all()


def test_a_ladder_has_both_sides_of_lines_that_read_back(nfl):
    ladder = nfl.price("Lions at Chiefs", ladder=True)
    assert {"Chiefs -3", "Lions +6.5", "Lions at Chiefs under 44", "Chiefs team over 23.5"} < {*ladder["bet"]}
    assert (ladder["p"][::2] + ladder["p"][1::2] + ladder["p_push"][::2]).to_numpy() == pytest.approx(1)
    assert nfl.price(ladder["bet"].to_list(), singles=True)["p"].to_list() == pytest.approx(
        ladder["p"].to_list()
    )


def test_hockey_has_regulation_time_and_its_handicap_needs_prices():
    nhl = league_of("nhl", "BOS", "TOR")
    bets = ["Bruins in regulation", "Maple Leafs in regulation", "Maple Leafs at Bruins draw", "Bruins"]
    *three_ways, win = nhl.price(bets, singles=True, moneyline=(-150, 130), total=6)["p"]
    assert sum(three_ways) == pytest.approx(1)
    assert 0.17 < three_ways[2] < 0.27
    assert 0.5 < (win - three_ways[0]) / three_ways[2] < 0.6
    with pytest.raises(PriorlineError, match="--spread-prices"):
        nhl.price("Bruins", spread=-1.5)


@pytest.mark.parametrize(
    ("bets", "options", "advice"),
    [
        ([], {}, "Name a bet"),
        (["Chiefs", "Lions"], {}, "cannot all win"),
        (["Chiefs", "Bills"], {"singles": True, "at": 100}, "Chiefs @ -150"),
        (["Chiefs", "Bills"], {"spread": -3}, "one game at a time"),
        ("Chiefs", {"moneyline": "150,130"}, "lost minus sign"),
        ("Chiefs", {"moneyline": "-150"}, "home,away"),
        ("Chiefs", {"spread": -110}, "not a spread"),
        ("Chiefs", {"total": float("nan")}, "not a total"),
        ("Chiefs", {"total_prices": "-110,-110"}, "Give --total too"),
        ("Chiefs game over 44.5 in regulation", {}, "Leave out"),
        ("Chiefs title", {"spread": -3}, "bets on games"),
        ("Chiefs at Lions: Chiefs", {}, "The nearest is Lions at Chiefs"),
    ],
)
def test_what_cannot_be_priced_is_refused(nfl, bets, options, advice):
    with pytest.raises(PriorlineError, match=advice):
        nfl.price(bets, **options)


def test_a_bet_may_follow_the_options(run, games):
    options = ("--league", "nfl", "--as-of", "2025-09-14", "--format", "csv")
    assert run("price", games, *options, "Chiefs").frame.equals(run("price", games, "Chiefs", *options).frame)
    assert "Name a league" in run("price").err


def test_the_command(run, games):
    options = ("--league", "nfl", "--as-of", "2025-09-14", "--moneyline", "-180,+155")
    parlay = run("price", games, "Chiefs", "Chiefs -6.5", "--at", "-110", *options, "--format", "csv").frame
    assert parlay.columns[:7] == ["bet", "p", "p_push", "p_model", "fair_price", "price", "ev"]
    assert parlay["price"].to_list() == [None, None, -110]
    hopeless = run("price", games, "Lions -60.5", *options, "--format", "csv").frame
    assert hopeless["fair_price"].item() is None
    lines = run("price", games, "Chiefs", "--ladder", *options).out.splitlines()
    assert any(line.startswith("Chiefs -7 ") and "Lions +7 " in line for line in lines)


@pytest.mark.parametrize("line", [{"spread": 20.5}, {"total": 70.5}, {"spread": 1e12}])
def test_a_line_that_a_matchup_asks_about_is_not_taken_for_the_markets(nfl, line):
    for teams in (("KC", "DET"), ("DAL", "GB")):
        plain, asked = (nfl.matchup(*teams, **lines)["p_market", "p_blend"] for lines in ({}, line))
        assert asked.rows() == plain.rows()
    assert max(nfl.matchup("KC", "DET", **line).select("p_cover", 1 - pl.col("p_over")).row(0)) > 0.9
