"""Where a game is played. In a margin that is home advantage; in a total, the league's level and the park."""

from collections.abc import Iterator

import numpy as np

from priorline.strength.priors import NUMBER, SIZE, TARGETS, Parameter
from priorline.strength.situation import Situation
from priorline.strength.terms.term import (
    Effect,
    Entries,
    Part,
    Sharing,
    Term,
    each_team,
    of_games,
    of_teams,
    one,
)


def _entries(situation: Situation) -> Iterator[Entries]:
    fixtures = situation.fixtures
    hosted, always = fixtures.hosted.astype(float), np.ones(len(fixtures.day))
    yield of_games("home", hosted, always)
    yield of_games("playoff_home", hosted * fixtures.playoff, always * fixtures.playoff)
    for name in ("drift", "trend"):
        yield of_games(name, hosted, always)
    for name in ("venue", "weather"):
        yield of_teams(name, situation, np.outer(hosted, [1.0, 0.0]))


TERM = Term(
    "home",
    _entries,
    effects={"home": Effect(0.1, mean=0.1), "playoff_home": Effect(0.05)},
    parts={
        "drift": Part(one, dict.fromkeys(TARGETS, Sharing.ALWAYS)),
        "trend": Part(one, {"total": Sharing.ALWAYS}),
        "venue": Part(each_team, {"margin": Sharing.NEVER, "total": Sharing.IN_SMALL_LEAGUES}),
        "weather": Part(each_team, {"total": Sharing.NEVER}),
    },
    parameters={
        "drift_sd": Parameter(SIZE, 0.02, 0.02, "drift in home advantage, or in the level of scoring"),
        "drift_days": Parameter(NUMBER, 1000, 700, "days in which that drift fades"),
        "trend_sd": Parameter(SIZE, 0.05, 0.05, "league-wide swings in scoring", target="total"),
        "trend_days": Parameter(NUMBER, 60, 60, "days in which such a swing fades", target="total"),
        "venue_sd": Parameter(SIZE, 0.025, 0.025, "spread of home advantage, or of scoring, among venues"),
        "weather_sd": Parameter(SIZE, 0.0, 0.03, "spells of high or low scoring at a venue", target="total"),
        "weather_days": Parameter(NUMBER, 10, 10, "days in which such a spell fades", 0.7, "total", True),
    },
    fixed={"venue_days": 3000.0},
)
