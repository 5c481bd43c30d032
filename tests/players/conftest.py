import pytest
from players.made_up_players import DAY, made_up_nba

import priorline


@pytest.fixture(scope="session")
def nba():
    return made_up_nba()


@pytest.fixture(scope="session")
def fit(nba):
    """The made-up league on the morning of DAY."""

    def fit(**options):
        return priorline.fit(nba.games, **{"league": "nba", "players": nba.players, "as_of": DAY} | options)

    return fit


@pytest.fixture(scope="session")
def model(fit):
    return fit()
