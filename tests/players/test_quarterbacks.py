"""A schedule's quarterbacks, beside the box scores."""

import datetime

import numpy as np
import polars as pl
import pytest

import priorline
from priorline.core.league import get_league

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")

TEAMS = sorted(get_league("nfl").teams)
DAY = datetime.date(2024, 11, 10)


@pytest.fixture(scope="module")
def nfl():
    random, games, passing = np.random.default_rng(0), [], []
    for season in (2023, 2024):
        for week in range(10):
            date = datetime.date(season, 9, 8) + datetime.timedelta(weeks=week)
            for home, away in random.permutation(TEAMS).reshape(-1, 2).tolist():
                scores = random.integers(10, 35, 2).tolist()
                games.append((season, date, home, away, *scores, f"Al {home}man", f"Al {away}man"))
                passing += [(date, team, f"Al {team}man", 30, 240) for team in (home, away)]
    columns = ["season", "date", "home", "away", "home_score", "away_score", "home_starter", "away_starter"]
    return (
        pl.DataFrame(games, columns, orient="row"),
        pl.DataFrame(passing, ["date", "team", "player", "attempts", "passing_yards"], orient="row"),
    )


def margins(nfl, misnamed_on):
    games, passing = nfl
    games = games.with_columns(
        pl.when(pl.col("date").is_in(misnamed_on), pl.col(side) == "BUF")
        .then(pl.lit("Bo Reserve"))
        .otherwise(f"{side}_starter")
        .alias(f"{side}_starter")
        for side in ("home", "away")
    )
    return priorline.fit(games, league="nfl", players=passing, as_of=DAY).forecast()["margin"].to_numpy()


def test_the_box_score_corrects_a_wrongly_named_quarterback(nfl):
    last_week, two_weeks_ago = (DAY - datetime.timedelta(weeks=weeks) for weeks in (1, 2))
    right = margins(nfl, [])
    assert margins(nfl, [two_weeks_ago, last_week]) == pytest.approx(right)
    # A change is believed, unless the schedule had the same wrong name last week.
    assert np.abs(margins(nfl, [DAY]) - right).max() > 1
    assert margins(nfl, [last_week, DAY]) == pytest.approx(right, abs=0.01)
