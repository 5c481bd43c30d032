import numpy as np
import pytest

from priorline.scores.learning import PastGames, learn_table
from priorline.scores.table import Ending, ScoreTable

GAMES = 20_000
SMOOTH = ScoreTable(mean_total=6, margin_sd=6**0.5, total_sd=6**0.5)


def learned(home, away, ending=0):
    even = np.zeros(GAMES)
    games = PastGames(
        home, away, ending + 0 * home, even, even + (home + away).mean(), even, even == 0, even + 1
    )
    table = learn_table(SMOOTH, games)
    grid = table.grid(even[:1], even[:1] + 6)
    return table, dict(zip(grid.margins.tolist(), table.chances(grid).sum(axis=1), strict=True))


def test_luck_is_not_learned():
    table, _ = learned(*np.random.default_rng(0).poisson(3, (2, GAMES)))
    assert [table.margin_weights.get(margin, 1) for margin in range(-4, 5)] == pytest.approx(
        [1] * 9, abs=0.05
    )
    assert table.win_premium == 0


def test_a_key_number_and_overtime_are_learned():
    random = np.random.default_rng(0)
    home, away = random.poisson(3, (2, GAMES))
    extended = (home == away) & (random.random(GAMES) < 0.8)
    home_wins = random.random(GAMES) < 0.5
    home, away = home + (extended & home_wins), away + (extended & ~home_wins)
    table, chances = learned(home, away, Ending.OVERTIME * extended)
    for margin in range(-3, 4):
        assert chances[margin] == pytest.approx((home - away == margin).mean(), abs=0.006)
    assert table.overtime_shares == pytest.approx({1: extended[np.abs(home - away) == 1].mean()}, abs=1e-3)
