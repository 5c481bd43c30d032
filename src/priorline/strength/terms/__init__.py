"""The terms that add up to a game's expected margin and total. A new term is a file, and a name here."""

from priorline.strength.terms import (
    adjustments,
    doubleheaders,
    home,
    players,
    pools,
    rest,
    stakes,
    starters,
    teams,
)

TERMS = (
    teams.TERM,
    pools.TERM,
    home.TERM,
    doubleheaders.TERM,
    rest.TERM,
    stakes.TERM,
    starters.TERM,
    players.TERM,
    adjustments.TERM,
)
EFFECTS = {name: effect for term in TERMS for name, effect in term.effects.items()}
PARTS = {name: part for term in TERMS for name, part in term.parts.items()}
