"""The players of shared roles. Each is worth what his box scores say, plus an effect of his own."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from priorline.strength.history import History
from priorline.strength.players.ageing import ageing_effects
from priorline.strength.players.lineups import lineups_of
from priorline.strength.priors import NUMBER, SHARE, SIZE, TARGETS, Parameter
from priorline.strength.situation import Situation
from priorline.strength.terms.term import SIDE_SIGNS, Effect, Entries, Part, Sharing, Term, of_covariate

TRAIT = Effect(0.03)


def trait_effects(history: History, *, starts: bool) -> dict[str, Effect]:
    roles = [role for role in history.squads.roles if role.starts == starts] if history.squads else []
    traits = (f"{role.name}_{name}" for role in roles for name in role.traits)
    return dict.fromkeys([*traits, *(name for role in roles for name in ageing_effects(role))], TRAIT)


def _entries(situation: Situation) -> Iterator[Entries]:
    team, sums = situation.fixtures.team.ravel(), dict[str, Any]()
    for likely in lineups_of(situation):
        side, share = likely.side, likely.expected_share
        for name, values in likely.covariates.items():
            sums[name] = sums.get(name, 0) + np.bincount(side, share * values, len(team))
        presence = likely.chance * (1 - likely.chance) * likely.share**2
        doubt = likely.doubt(situation.news.learned) if situation.news else None
        margin = share * SIDE_SIGNS[side % 2]
        yield Entries(
            "player",
            side // 2,
            likely.player,
            margin,
            share,
            presence,
            (team[side], likely.usual, side % 2),
            doubt,
        )
    for name, total in sums.items():
        yield of_covariate(name, total.reshape(-1, 2))


TERM = Term(
    "players",
    _entries,
    effects={"player_new": TRAIT, "player_rust": TRAIT},
    parts={
        "player": Part(
            lambda history: len(history.squads.directory.names) if history.squads else 0,
            dict.fromkeys(TARGETS, Sharing.NEVER),
        )
    },
    parameters={
        "player_sd": Parameter(SIZE, 0.03, 0.02, "spread of players, beyond their box scores"),
        "player_carry": Parameter(SHARE, 0.8, 0.8, "the part of that kept from one season to the next"),
        "player_hidden": Parameter(SIZE, 0.0, 0.008, "the market's own doubt about a player"),
        "player_turnover": Parameter(NUMBER, 0.03, 0.08, "how much a changed line-up unsettles a team"),
    },
    fixed={"player_days": 2000.0},
    applies=lambda history: history.squads is not None,
    league_effects=lambda history: trait_effects(history, starts=False),
)
