import datetime

import polars as pl
import pytest

from priorline.scores.table import ScoreTable
from priorline.strength.parameter_files import Fit, to_table
from priorline.strength.parameters import FittedParameters
from priorline.strength.synthetic import simulated_league


@pytest.fixture(scope="session")
def league():
    """Four seasons of twelve teams, with lines, overtime and two starters a team."""
    games = simulated_league(12, 4, 18, seed=3).games.with_row_index()
    starters = {
        f"{side}_starter": "Starter "
        + pl.col(side)
        + pl.when(pl.col("index") % 5 == 0).then(pl.lit("b")).otherwise(pl.lit("a"))
        for side in ("home", "away")
    }
    total = pl.col("home_score") + pl.col("away_score")
    return games.with_columns(**starters, total_line=(total.mean() + pl.col("index") % 3).round()).drop(
        "index"
    )


@pytest.fixture(scope="session")
def params():
    """A table of parameters, with any given here in place of the priors' centres."""

    def params(unit=14.0, **values):
        by_target = {
            "margin": FittedParameters(unit, 0.0, {"scores": values, "lines": {"line_sd": 1.0}}),
            "total": FittedParameters(unit, 45.0, {}, table=ScoreTable(45.0, unit, unit)),
        }
        return to_table(Fit(by_target, datetime.date(1900, 1, 1)))

    return params
