"""Who starts each game, or is likely to, and what is known of them apart from their own effects."""

from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
import polars as pl

from priorline.arrays import Floats, Integers
from priorline.core.league import fold
from priorline.errors import warn
from priorline.strength.schedule import NOBODY, Fixtures, Schedule

RECENT_STARTS = 10
ROTATION = 0.93  # each older start's weight, as a share of the next one's
RECENCY = {"quarterback": 0.5}  # the same during a season, for a job that one player holds
FINALE = 0.1  # the weight of a start in a regular season's last game, where reserves often play
LAYOFF_DAYS = 25
RECENT_DAYS = 300
NEWCOMER = "new"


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
    recency = RECENCY.get(schedule.league.starter or "", ROTATION)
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


def recent_starters(schedule: Schedule, day: int) -> tuple[Integers, Integers, Integers]:
    """Who started in about the last season before a day, for which team last, and how often."""
    everyone = np.arange(len(schedule.starters))
    career = schedule.careers.before(everyone, np.full_like(everyone, day))
    since = np.nanmax(schedule.careers.latest(career, schedule.days), initial=day - 10**6) - RECENT_DAYS
    starts = career.games - schedule.careers.before(everyone, np.full_like(everyone, since)).games
    team = schedule.careers.latest(career, schedule.fixtures.team)[starts > 0].astype(np.int64)
    return everyone[starts > 0], team, starts[starts > 0]


def with_known_names(schedule: Schedule, games: pl.DataFrame) -> pl.DataFrame:
    """Coming games with short forms of known starters' names spelled out. Anyone else is named as new."""
    for side in ("home", "away") if schedule.starters else ():
        column = f"{side}_starter"
        for team, name in games.select(side, column).drop_nulls().unique(maintain_order=True).rows():
            if name == NEWCOMER or schedule.starter_number(name) < len(schedule.starters):
                continue
            if known := _meant(schedule, name, team):
                this = (pl.col(side) == team) & (pl.col(column) == name)
                games = games.with_columns(pl.when(this).then(pl.lit(known)).otherwise(column).alias(column))
                continue
            near = get_close_matches(name[:100], schedule.starters, n=1, cutoff=0.85)
            hint = f" If this is {near[0]}, spell it so." if near else ""
            warn(f"{name!r:.60} of {team} has no start on record, and is rated as a newcomer.{hint}")
    return games


def _meant(schedule: Schedule, name: str, team: str) -> str | None:
    """The one starter of the team with this surname, if the name is just that, or that and an initial."""
    *initial, surname = [fold(word) for word in name.replace(".", " ").split()] or [""]
    own = schedule.fixtures.starter[schedule.fixtures.team == schedule.teams.index(team)]
    names = [schedule.starters[number] for number in np.unique(own) if 0 <= number < len(schedule.starters)]
    fitting = [
        known
        for known in names
        if surname in map(fold, known.split()[1:]) and initial in ([], [fold(known)[:1]])
    ]
    return fitting[0] if len(fitting) == 1 else None


def by_side(fixtures: Fixtures, lineups: Lineups, values: Floats) -> Floats:
    """The sum of the lineups' values for each side of each game."""
    sums = np.bincount(2 * lineups.game + lineups.side, values, fixtures.team.size)
    return sums.astype(float).reshape(-1, 2)
