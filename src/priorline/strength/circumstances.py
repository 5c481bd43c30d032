"""Covariates of a game that follow from dates, venues and earlier results."""

from typing import NamedTuple

import numpy as np

from priorline.arrays import Floats
from priorline.strength.schedule import Fixtures, Schedule
from priorline.strength.stakes import stakes

LONGEST_REST = 14


class Circumstances(NamedTuple):
    sides: dict[str, Floats]  # covariates, with a column for each side
    late: Floats  # for each side: 1 in its last regular-season game, fading to 0 before that


def circumstances(schedule: Schedule, fixtures: Fixtures) -> Circumstances:
    games = schedule.season_games
    earlier = games.before(
        schedule.team_season(fixtures.team, fixtures.season[:, None]), fixtures.day[:, None]
    )

    def days_since(back: int) -> Floats:
        return np.nan_to_num(fixtures.day[:, None] - games.latest(earlier, schedule.days, back), nan=np.inf)

    rest = days_since(1)
    sides = {"rest": np.log(np.minimum(rest, LONGEST_REST) / 7), "back_to_back": (rest == 1) * 1.0}
    left = schedule.share_left(fixtures, earlier.games)
    if schedule.league.format_document:
        known = fixtures.day[:, None] - rest < fixtures.known_before[:, None]
        overtime = schedule.games["overtime"].is_not_null().to_numpy().repeat(2)
        met_last = games.latest(earlier, schedule.fixtures.team[:, ::-1]) == fixtures.team[:, ::-1]
        last_result = np.nan_to_num(games.latest(earlier, schedule.outcomes)) * known
        sides["third_in_four_days"] = (days_since(2) <= 3) * 1.0
        sides["overtime_yesterday"] = (games.latest(earlier, overtime) == 1) * (rest == 1) * known * 1.0
        sides["won_last_playoff_game"] = last_result * met_last * fixtures.playoff[:, None] / 2
        sides["won_last_meeting"] = last_result * met_last * ~fixtures.playoff[:, None] / 2
        locked, eliminated = stakes(schedule, schedule.league, fixtures, wanted=left.min(axis=1) < 0.25)
        sides["locked_at_the_end"] = locked * _fade(left, 0.015)
        sides["locked"] = locked * _fade(left, 0.04)
        sides["eliminated"] = eliminated * _fade(left, 0.1)
    sides = {name: values * fixtures.scheduled[:, None] for name, values in sides.items()}
    return Circumstances(sides, late=_fade(left, 0.06))


def _fade(left: Floats, scale: float) -> Floats:
    """Exponential decay, cut off where it no longer matters so that rows stay sparse."""
    return np.where(left < 4 * scale, np.exp(-left / scale), 0)
