import itertools

import numpy as np
import pytest
from scipy.optimize import minimize

from priorline.market.kelly import Gamble, kelly_stakes


def backing_high(win, decimal, push=0.0):
    return [1 - win - push, push, win], [-1, 0, decimal - 1]


def stakes(bets, **limits):
    """For bets on different games."""
    return kelly_stakes(
        [Gamble(np.array(chances), np.array([pays], float)) for chances, pays in bets], **limits
    )


def brute_force(chances, returns, bet_cap=1.0, total_cap=0.99):
    """The best stakes, given every joint outcome."""
    return minimize(
        lambda shares: -np.dot(chances, np.log1p(np.array(returns) @ shares)),
        np.full(len(returns[0]), 1e-3),
        method="SLSQP",
        bounds=[(0, bet_cap)] * len(returns[0]),
        constraints={"type": "ineq", "fun": lambda shares: total_cap - shares.sum()},
        tol=1e-15,
    ).x


@pytest.mark.parametrize(
    ("win", "decimal", "push"),
    [
        (0.55, 2, 0),
        (0.1, 12, 0),
        (0.9, 1.2, 0),
        (0.5, 1.95, 0.08),
        (0.4, 2, 0),
        (0.011, 101, 0),
        (0.97, 2, 0),
    ],
)
def test_one_bet_has_the_closed_form(win, decimal, push):
    expected = max(0, (win * decimal + push - 1) / ((decimal - 1) * (1 - push)))
    assert stakes([backing_high(win, decimal, push)], fraction=0.25) == pytest.approx(
        [expected / 4], abs=1e-6
    )


def test_two_even_money_bets_have_thorps_closed_form():
    first, second = 0.2, 0.4
    expected = np.array([first * (1 - second**2), second * (1 - first**2)]) / (1 - (first * second) ** 2)
    assert stakes([backing_high(0.6, 2), backing_high(0.7, 2)]) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_a_slate_agrees_with_listing_every_outcome(seed):
    random = np.random.default_rng(seed)
    bets = [
        backing_high(win, (1 - push + random.uniform(-0.02, 0.15)) / win, push)
        for win, push in zip(random.uniform(0.15, 0.8, 5), random.choice([0, 0.07], 5), strict=True)
    ]
    caps = {"bet_cap": 0.06, "total_cap": 0.15} if seed % 2 else {}
    chances = [np.prod(outcome) for outcome in itertools.product(*(bet[0] for bet in bets))]
    returns = list(itertools.product(*(bet[1] for bet in bets)))
    assert stakes(bets, **caps) == pytest.approx(brute_force(chances, returns, **caps), abs=2e-5)


def test_bets_on_one_game_agree_with_listing_its_margins():
    margins, chances = np.array([-7, 0, 2, 3, 10]), np.array([0.3, 0.05, 0.15, 0.1, 0.4])
    payoffs = [(0, [-1, 0, 0.55]), (3, [-1, 0, 1.35]), (6.5, [0.75, 0, -1]), (0, [-1, 20, -1])]
    bands = [np.sign(margins - line).astype(int) + 1 for line, _ in payoffs]
    returns = np.transpose([np.take(pays, band) for band, (_, pays) in zip(bands, payoffs, strict=True)])
    expected = brute_force(chances, returns, bet_cap=0.2)
    assert kelly_stakes([Gamble(chances, returns.T)], bet_cap=0.2) == pytest.approx(expected, abs=2e-5)


def test_the_same_bet_twice_is_not_staked_twice():
    twice = Gamble(np.array([0.45, 0.55]), np.array([[-1.0, 1.0]] * 2))
    assert kelly_stakes([twice]).sum() == pytest.approx(0.1, abs=1e-6)


def test_caps_hold_on_a_slate_too_large_to_list():
    shares = stakes(
        [backing_high(0.53 + n / 1000, 2) for n in range(60)], fraction=0.25, bet_cap=0.005, total_cap=0.1
    )
    assert shares.sum() == pytest.approx(0.1)
    assert shares.max() == pytest.approx(0.005)
    assert (np.diff(shares) > -1e-7).all()
