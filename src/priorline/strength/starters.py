"""Who starts each game, or is likely to, and what is known of them apart from their own effects."""

from typing import NamedTuple

import numpy as np

from priorline.arrays import Floats, Integers
from priorline.strength.schedule import NOBODY, Fixtures, Schedule

RECENT_STARTS = 10
ROTATION = 0.93  # each older start's weight, as a share of the next one's
RECENCY = {"quarterback": 0.5}  # the same during a season, for a job that one player holds
FINALE = 0.1  # the weight of a start in a regular season's last game, where reserves often play
LAYOFF_DAYS = 25


class Lineups(NamedTuple):
    """The possible starters of each side of each game, with chances that sum to 1."""

    game: Integers
    side: Integers
    starter: Integers
    chance: Floats


def lineups(schedule: Schedule, fixtures: Fixtures) -> Lineups:
    """The named starter, or else those of the team's recent games who have not since moved on."""
    game, side = np.nonzero(fixtures.starter != NOBODY)
    named = Lineups(game, side, fixtures.starter[game, side], np.ones(len(game)))
    game, side = np.nonzero(
        (fixtures.starter == NOBODY) & (fixtures.team != NOBODY) & bool(schedule.starters)
    )
    if not len(game):
        return named
    team, day = fixtures.team[game, side], fixtures.known_before[game]
    earlier = schedule.team_starts.before(team, day)
    slot, age = np.nonzero(np.arange(RECENT_STARTS) < earlier.games[:, None])
    start = schedule.team_starts.order[earlier.stop[slot] - 1 - age]
    starter = schedule.fixtures.starter.ravel()[start]
    career = schedule.careers.before(starter, day[slot])
    stayed = schedule.careers.latest(career, schedule.fixtures.team) == team[slot]
    recency = RECENCY.get(schedule.league.starter or "", ROTATION) if schedule.league else ROTATION
    in_season = schedule.team_starts.latest(earlier, schedule.seasons) == fixtures.season[game]
    weight = np.where(in_season[slot], recency, ROTATION) ** age
    weight *= np.where(schedule.finales.ravel()[start], FINALE, 1)
    pairs, pair_of = np.unique((slot << 32 | starter)[stayed], return_inverse=True)
    slot, weight = pairs >> 32, np.bincount(pair_of, weight[stayed])
    likely = Lineups(game[slot], side[slot], pairs & 0xFFFFFFFF, weight / np.bincount(slot, weight)[slot])
    return Lineups(*(np.concatenate(both) for both in zip(named, likely, strict=True)))


def starter_covariates(schedule: Schedule, fixtures: Fixtures, lineups: Lineups) -> dict[str, Floats]:
    """Covariates with a column for each side. Those of experience give newcomers a learned prior."""
    if not schedule.starters:
        return {}
    team, day = fixtures.team[lineups.game, lineups.side], fixtures.known_before[lineups.game]
    career = schedule.careers.before(lineups.starter, day)
    team_games = schedule.team_starts.before(team, day)
    last_starter = schedule.team_starts.latest(team_games, schedule.fixtures.starter)
    team_last_played = schedule.team_starts.latest(team_games, schedule.days)
    last_season = schedule.team_starts.latest(team_games, schedule.seasons)
    in_season = last_season == fixtures.season[lineups.game]
    idle = team_last_played - schedule.careers.latest(career, schedule.days)
    values = {
        "starter_debut": career.games == 0,
        "starter_new": 1 / (1 + career.games / 8),
        "starter_young": 1 / (1 + career.games / 50),
        "starter_changed": in_season & (last_starter != lineups.starter),
        "starter_idle": in_season & (idle > LAYOFF_DAYS),
    }
    return {name: by_side(fixtures, lineups, value * lineups.chance) for name, value in values.items()}


def by_side(fixtures: Fixtures, lineups: Lineups, values: Floats) -> Floats:
    """The sum of the lineups' values for each side of each game."""
    sums = np.bincount(2 * lineups.game + lineups.side, values, fixtures.team.size)
    return sums.astype(float).reshape(-1, 2)
