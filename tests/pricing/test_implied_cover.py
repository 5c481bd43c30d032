import polars as pl
import pytest

import priorline
from priorline.market.implied_cover import implied_cover
from priorline.odds.margin import fair_chances


def test_only_the_moneyline_and_the_total_count():
    games = pl.DataFrame(
        {
            "date": [f"2024-05-0{day}" for day in range(1, 6)],
            "home_spread": [-1.5, -1.5, -0.5, 1.5, -1.5],
            "home_spread_price": [130, 190, -150, -250, 130],
            "away_spread_price": [-150, -220, 130, 210, -150],
            "total_line": [8.5, 8.5, 8.5, 8.5, None],
        }
    ).with_columns(home=pl.lit("LAD"), away=pl.lit("COL"), home_moneyline=-150, away_moneyline=130)
    model = priorline.fit(games.with_columns(home_score=4, away_score=2), league="mlb", as_of="2024-05-06")
    laying, repriced, to_win, taking, no_total = implied_cover(model.snapshot.games, model.forecaster)
    assert to_win == pytest.approx(fair_chances(-150, 130)[0], abs=1e-4)
    assert 0.37 < laying == pytest.approx(repriced)
    assert laying < 0.43 < 0.66 < taking < 0.72
    assert no_total is None
