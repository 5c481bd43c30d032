"""What a team is drawn from, where a league's teams are unlike and come and go.

A college returns to the level of its conference and division, not to the league's. A side that is new, or
seldom seen, starts from what such sides have been: it is promoted, or a guest from a lower division.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl

from priorline.arrays import Flags, Floats, Integers
from priorline.strength.history import History, both_sides
from priorline.strength.priors import SHARE, SIZE, Parameter
from priorline.strength.situation import Situation
from priorline.strength.terms.term import (
    SIDE_SIGNS,
    Effect,
    Entries,
    Part,
    Sharing,
    Term,
    of_covariate,
)

SEASONS_REMEMBERED = 3  # before the last one
REGULAR_SHARE = 0.6  # of the usual number of games, from which a team counts as a full member
LOWER_LEVELS = (2, 3)


def _entries(situation: Situation) -> Iterator[Entries]:
    history, fixtures = situation.history, situation.fixtures
    season = np.minimum(fixtures.season, history.fixtures.season.max()) - history.fixtures.season.min()

    def of_sides(by_season_and_team: Flags | Floats | Integers) -> Floats:
        values: Floats = by_season_and_team[season[:, None], fixtures.team] * (1.0 * situation.present)
        return values

    absence, level = _absence(history), _by_season_and_team(history, "level", default=1)
    # Where a lower level is stated, it says all that being a guest would.
    earlier = [_seasons_back(absence, back) * (level == 1) for back in range(1, SEASONS_REMEMBERED + 2)]
    yield of_covariate("newcomer", of_sides(earlier[0]))
    yield of_covariate("recent_newcomer", of_sides(np.mean(earlier[1:], axis=0)))
    for lower in LOWER_LEVELS:
        yield of_covariate(f"level_{lower}", of_sides(level >= lower))
    conference = of_sides(_by_season_and_team(history, "conference", default=0)).astype(np.int64)
    game, side = np.nonzero(conference)
    yield Entries("conference", game, conference[game, side] - 1, SIDE_SIGNS[side], np.ones(len(game)))


def _absence(history: History) -> Floats:
    """By season and team: 1 if the team was not there, falling to 0 if it was a full member."""
    fixtures = history.fixtures
    seasons = fixtures.season.max() - fixtures.season.min() + 1
    sides = history.team_season(fixtures.team, history.seasons).ravel()
    games = np.bincount(sides, minlength=seasons * len(history.teams)).reshape(seasons, -1)
    usual = (games**2).sum(axis=1) / np.maximum(games.sum(axis=1), 1)  # for the side of a random game
    membership = np.minimum(games / np.maximum(REGULAR_SHARE * usual, 1e-9)[:, None], 1)
    absence: Floats = (1 - membership) * (usual > 0)[:, None]
    return absence


def _seasons_back(by_season: Floats, back: int) -> Floats:
    """Nothing is known of the seasons before the first, so everyone counts as a member of them."""
    return np.concatenate([np.zeros((back, by_season.shape[1])), by_season])[: len(by_season)]


def _by_season_and_team(history: History, column: str, default: int) -> Integers:
    """What the games say of each team in each season. Conferences are numbered from 1."""
    seasons = history.fixtures.season - history.fixtures.season.min()
    table = np.full((seasons.max() + 1, len(history.teams)), default)
    values = both_sides(history.games, f"_{column}")
    values = values.rank("dense") if values.dtype == pl.String else values
    stated = values.is_not_null().to_numpy()
    table[np.tile(seasons, 2)[stated], history.fixtures.team.T.ravel()[stated]] = values.drop_nulls()
    return table


TERM = Term(
    "teams",
    _entries,
    effects={
        "newcomer": Effect(0.3, mean=-0.1),
        "recent_newcomer": Effect(0.2),
        **{f"level_{lower}": Effect(0.5, mean=-0.5) for lower in LOWER_LEVELS},
    },
    parts={
        "conference": Part(
            lambda history: both_sides(history.games, "_conference").drop_nulls().n_unique(),
            {"margin": Sharing.ALWAYS},
        ),
    },
    parameters={
        "conference_sd": Parameter(SIZE, 0.25, 0.25, "spread of conferences", target="margin"),
        "conference_carry": Parameter(SHARE, 0.95, 0.95, "their level kept between seasons", target="margin"),
    },
    applies=lambda history: not history.league.teams,
)
