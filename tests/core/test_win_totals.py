import numpy as np
import pytest
from scipy.stats import norm

from priorline import PriorlineError
from priorline.core.win_totals import expected_share


def share(line, over, under, games=17):
    return expected_share(np.array([line]), np.array([over]), np.array([under]), games, 0.14)


@pytest.mark.parametrize("prices", [(-110, -110), (np.nan, np.nan), (-150, np.nan)])
def test_even_or_missing_prices_leave_the_line(prices):
    assert share(10.5, *prices)[0] == pytest.approx([10.5 / 17])


@pytest.mark.parametrize(("line", "over_from", "under_to"), [(9.5, 9.5, 9.5), (9.0, 9.5, 8.5)])
def test_the_share_gives_the_over_its_price(line, over_from, under_to):
    (mean,), sd = share(line, -150, 150)
    wins = norm(17 * mean, np.hypot(17**0.5 / 2, 17 * sd))
    over, under = wins.sf(over_from), wins.cdf(under_to)
    assert over / (over + under) == pytest.approx(0.6, abs=0.001)


def test_a_total_in_points_is_refused():
    with pytest.raises(PriorlineError, match="in wins, not in standings points"):
        share(95.5, -110, -110, games=82)
