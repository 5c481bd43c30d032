"""What a year does to a player. Box scores have no birth dates, so seasons of experience stand in for age."""

import numpy as np

from priorline.arrays import Flags, Floats, Integers
from priorline.core.roles import Role

PEAK = 5  # seasons after his first, which is about the age of 27
USUAL_EXPERIENCE = 4  # of a player who is already there when the box scores begin


def ageing_effects(role: Role) -> tuple[str, str]:
    whose = "starter" if role.starts else "player"
    return f"{whose}_improving", f"{whose}_declining"


def ageing(role: Role, experience: Integers) -> dict[str, Floats]:
    """How far each player is before his peak, and past it. A rookie has no last season to improve on."""
    from_peak = (experience - PEAK) / (PEAK - 1)
    before, past = np.maximum(-from_peak, 0) * (experience > 0), np.maximum(from_peak, 0)
    return dict(zip(ageing_effects(role), (before, past), strict=True))


def debuts(season: Integers, is_first: Flags) -> Integers:
    """Each appearance's player's first season. They are in order of player and then day."""
    debut: Integers = season[is_first][np.cumsum(is_first) - 1]
    debut[debut == debut.min(initial=debut.max(initial=0))] -= USUAL_EXPERIENCE
    return debut
