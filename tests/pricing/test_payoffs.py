import itertools

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from priorline.core.bets import Selection
from priorline.market.parlays import Parlay, parlay_payout
from priorline.market.payoffs import chances, grades, grades_of, payout
from priorline.scores.distribution import FinalScores


def hockey(seed):
    """Random chances for every score to 6-6, with some one-goal games decided in overtime."""
    cells = [(h, a, e) for h in range(7) for a in range(7) for e in (0, 1) if not e or abs(h - a) == 1]
    return FinalScores(*np.array(cells).T, np.random.default_rng(seed).dirichlet(np.ones(len(cells))))


games = st.integers(0, 1000).map(hockey)
quarters = st.integers(-16, 16).map(lambda n: n / 4)


def p(scores, *fields):
    return chances([Selection(*fields)], scores)[0][0]


@pytest.mark.parametrize(
    ("selection", "score", "paid"),
    [
        (("moneyline", "home"), (3, 2, 1), 3),
        (("moneyline", "away"), (2, 2, 0), 1),
        (("moneyline_3way", "home"), (3, 2, 1), 0),
        (("moneyline_3way", "away"), (2, 2, 0), 0),
        (("moneyline_3way", "draw"), (3, 2, 1), 3),
        (("spread", "home", -3), (27, 24, 0), 1),
        (("spread", "away", 3.5), (27, 24, 0), 3),
        (("spread", "away", 2.5), (27, 24, 0), 0),
        (("spread", "home", -0.25), (1, 1, 0), 0.5),
        (("spread", "away", 0.25), (1, 1, 0), 2),
        (("spread", "home", -0.75), (2, 1, 0), 2),
        (("total", "over", 2.75), (2, 1, 0), 2),
        (("total", "under", 2.75), (2, 1, 0), 0.5),
        (("total", "over", 4.5), (3, 2, 2), 3),
        (("total", "over", 4.5, None, True), (3, 2, 2), 0),
        (("away_total", "over", 23.5), (10, 24, 0), 3),
        (("home_total", "over", 23.5), (10, 24, 0), 0),
        (("winning_margin", "away", 1, 6), (10, 16, 0), 3),
        (("winning_margin", "away", 1, 6), (10, 17, 0), 0),
        (("winning_margin", "home", 7), (40, 17, 0), 3),
        (("correct_score", "away", 2, 1), (1, 2, 0), 3),
        (("correct_score", "away", 2, 1), (2, 1, 0), 0),
        (("both_score", "yes"), (2, 0, 0), 0),
        (("both_score", "no"), (2, 0, 0), 3),
    ],
)
def test_what_a_unit_at_two_to_one_returns(selection, score, paid):
    home, away, ending = score
    assert payout(grades(Selection(*selection), home, away, ending), 3.0) == paid
    assert payout(grades(Selection(*selection).mirrored(), away, home, ending), 3.0) == paid


@given(games, quarters)
def test_a_markets_outcomes_sum_to_one(scores, line):
    for pair in (
        [Selection("spread", "home", line), Selection("spread", "away", -line)],
        [Selection("total", side, 5 + line) for side in ("over", "under")],
        [Selection("both_score", side) for side in ("yes", "no")],
    ):
        win, push = chances(pair, scores)
        assert win.sum() + push[0] == pytest.approx(1)
    assert sum(p(scores, "moneyline_3way", side) for side in ("home", "draw", "away")) == pytest.approx(1)
    every_score = [
        Selection("correct_score", "home", *score) for score in itertools.product(range(7), repeat=2)
    ]
    assert chances(every_score, scores)[0].sum() == pytest.approx(1)


@given(games, quarters)
def test_chances_fall_as_a_line_gets_harder_and_a_quarter_line_is_two_bets(scores, line):
    harder, middle, easier = (p(scores, "spread", "away", line + step) for step in (-0.25, 0, 0.25))
    assert harder <= middle + 1e-12 <= easier + 2e-12
    if line % 0.5:
        assert middle == pytest.approx((harder + easier) / 2)


@given(games, games)
def test_a_win_with_a_cover_is_the_cover_and_different_games_multiply(first, second):
    win, cover = Selection("moneyline", "home"), Selection("spread", "home", -1.5)
    assert Parlay.of([([win, cover], first)]).p_win == pytest.approx(p(first, *cover))
    across = Parlay.of([([win], first), ([cover], second)])
    assert across.p_win == pytest.approx(p(first, *win) * p(second, *cover))


@given(games, games, quarters)
def test_a_parlay_of_fair_legs_is_fair_whatever_pushes(first, second, line):
    legs = [([Selection("spread", "home", line)], first), ([Selection("total", "over", 6)], second)]
    fair = [(1 - push[0]) / win[0] for win, push in (chances(*leg) for leg in legs)]
    parlay = Parlay.of(legs)
    assert parlay.price_for() == pytest.approx(np.prod(fair))
    assert parlay.ev(parlay.price_for(0.05)) == pytest.approx(0.05)


def test_a_two_leg_teaser_is_returned_on_a_push_unless_the_other_leg_loses():
    legs = [([Selection("spread", "home", 1)], hockey(1)), ([Selection("total", "under", 7)], hockey(2))]
    (win, push), (other_win, other_push) = (np.ravel(chances(*leg)) for leg in legs)
    returned = (win + push) * (other_win + other_push) - win * other_win
    teaser = Parlay.of(legs, teaser=True)
    assert teaser.p_push == pytest.approx(returned)
    assert teaser.ev(1.8) == pytest.approx(1.8 * win * other_win + returned - 1)


def test_a_pushed_leg_drops_out():
    graded, prices = np.array([[1, 0, 1], [1, 0, 0], [1, 0, -1]]), np.array([2.0, 5.0, 3.0])
    assert parlay_payout(graded, prices).tolist() == [6, 2, 0]
    assert parlay_payout(graded, prices, teaser=True).tolist() == [6, 1, 0]


def test_each_row_of_a_table_is_graded_by_its_own_score():
    rows = [
        ("spread", "away", 3.0, 27, 24, None),
        ("moneyline_3way", "home", None, 3, 2, "OT"),
        ("total", "over", 5.5, None, None, None),
        ("moneyline_3way", "home", None, 3, 2, None),
    ]
    bets = pl.DataFrame(
        rows, ["market", "side", "line", "home_score", "away_score", "overtime"], orient="row"
    )
    assert grades_of(bets).to_list() == [0, -1, None, 1]
