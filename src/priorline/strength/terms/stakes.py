"""What a game means to each side: a settled season, a rematch, the last weeks and the playoffs."""

from collections.abc import Iterator

import numpy as np

from priorline.strength.priors import NUMBER, SIZE, TARGETS, Parameter
from priorline.strength.situation import LAST_GAME, Situation
from priorline.strength.terms.term import (
    Effect,
    Entries,
    Part,
    Sharing,
    Term,
    each_team,
    of_covariate,
    of_teams,
)

LOCKED, ELIMINATED = 0.04, 0.1  # the shares of a regular season over which these effects fade


def _entries(situation: Situation) -> Iterator[Entries]:
    history, fixtures = situation.history, situation.fixtures
    playoff = fixtures.playoff[:, None]
    yield of_teams("stretch", situation, situation.late)
    yield of_teams("playoff", situation, playoff)
    if not history.league.format_document:
        return
    games, earlier = history.season_games, situation.earlier
    met_last = games.latest(earlier, history.fixtures.team[:, ::-1]) == fixtures.team[:, ::-1]
    won_last = np.nan_to_num(games.latest(earlier, history.outcomes)) * situation.last_result_known * met_last
    locked, eliminated, _ = situation.stakes
    for name, values in {
        "won_last_playoff_game": won_last * playoff / 2,
        "won_last_meeting": won_last * ~playoff / 2,
        "qualified_at_the_end": situation.may_rest,
        "locked_at_the_end": locked * situation.near_the_end(LAST_GAME),
        "locked": locked * situation.near_the_end(LOCKED),
        "eliminated": eliminated * situation.near_the_end(ELIMINATED),
    }.items():
        yield of_covariate(name, values * situation.scheduled)


TERM = Term(
    "stakes",
    _entries,
    effects={
        "won_last_playoff_game": Effect(0.05),
        "won_last_meeting": Effect(0.03),
        "qualified_at_the_end": Effect(0.1),
        "locked_at_the_end": Effect(0.15),
        "locked": Effect(0.1),
        "eliminated": Effect(0.05),
    },
    parts=dict.fromkeys(("stretch", "playoff"), Part(each_team, dict.fromkeys(TARGETS, Sharing.NEVER))),
    parameters={
        "stretch_sd": Parameter(SIZE, 0.0, 0.06, "spread of effort in a season's last games"),
        "stretch_days": Parameter(NUMBER, 10, 10, "days in which that effort fades", needs_lines=True),
        "playoff_sd": Parameter(SIZE, 0.0, 0.04, "spread of teams' rise in the playoffs"),
    },
    fixed={"stretch_carry": 0.0, "playoff_carry": 0.0},
)
