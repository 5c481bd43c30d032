"""What a team still has to play for, late in a regular season.

A normal approximation to the final standings gives each state, and the filter learns what it is worth. The
bounds that prove the standings' marks overrule it where one game could settle a race.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from priorline.arrays import Flags, Floats, Integers
from priorline.compiled import compiled, inlined
from priorline.core.league import League
from priorline.core.races import DIVISION_TITLE, Race, could_finish_ahead, must_finish_ahead
from priorline.strength.history import Fixtures, History, season_lengths

EVEN_GAMES = 12  # games of .500 added to a record to project it
OUT_OF_REACH = 12.0  # half a squared distance in sds, beyond which a rival does not matter


class Stakes(NamedTuple):
    """Each between 0 and 1."""

    locked: Floats  # in the playoffs, with no rival close enough to change its seed
    eliminated: Floats


class Seeding(NamedTuple):
    """Who competes with whom. Each team has the number of its conference and of its division."""

    conference: Integers
    division: Integers
    places: int
    titles_count: bool  # whether a division title earns a better seed


def stakes(history: History, league: League, fixtures: Fixtures, wanted: Flags) -> Stakes:
    """The stakes of each side of the wanted fixtures, and 0 for the others."""
    if not any("divisions" in era for era in league.format_document["eras"].values()):
        return Stakes._make(np.zeros((len(Stakes._fields), *fixtures.team.shape)))
    games = np.flatnonzero(wanted)
    mornings = fixtures.season[games] << 32 | (fixtures.known_before[games] & 0xFFFFFFFF)
    _, examples, morning_of = np.unique(mornings, return_index=True, return_inverse=True)
    seasons, days = fixtures.season[games[examples]], fixtures.known_before[games[examples]]
    everyone = history.team_season(np.arange(len(history.teams)), seasons[:, None])
    earlier = history.season_games.before(everyone, days[:, None])
    wins = history.season_games.total(earlier, np.nan_to_num(history.outcomes + 1) / 2)
    played = history.season_games.total(earlier, np.isfinite(history.outcomes).astype(float))

    remaining = np.maximum(season_lengths(league, seasons)[:, None] - played, 0)
    rate = (wins + EVEN_GAMES / 2) / (played + EVEN_GAMES)
    final = wins + remaining * rate
    variance = remaining * rate * (1 - rate) * (1 + remaining / (played + EVEN_GAMES)) + 0.02
    by_morning = np.zeros((len(Stakes._fields), *wins.shape))
    sides, decides = fixtures.team[games], np.zeros(len(games), np.bool_)
    for season in np.unique(seasons).tolist():
        these = seasons == season
        race = _race(league, season, tuple(history.teams))
        by_morning[:, these] = _stakes_in(race, final[these], variance[these], np.argsort(-final[these]))
        last = (seasons[morning_of] == season) & (remaining[morning_of[:, None], sides] == 1).all(axis=1)
        if race.titles_count:
            mornings = morning_of[last]
            decides[last] = _could_decide_a_division(race, sides[last], wins[mornings], remaining[mornings])
    by_side = np.zeros((len(by_morning), *fixtures.team.shape))
    by_side[:, games] = by_morning[:, morning_of[:, None], sides] * ~decides[:, None]
    return Stakes._make(by_side)


def _could_decide_a_division(race: Seeding, sides: Integers, wins: Floats, remaining: Floats) -> Flags:
    """Whether each game is between rivals for a division title that neither has clinched or is out of."""
    groups = (np.unique(numbers, return_inverse=True)[1] for numbers in (race.conference, race.division))
    alignment, game, most = Race(*groups), np.arange(len(sides))[:, None], wins + remaining
    won = alignment.reaches(sides, DIVISION_TITLE, could_finish_ahead(most[:, None], wins[game, sides]))
    alive = alignment.reaches(sides, DIVISION_TITLE, must_finish_ahead(wins[:, None], most[game, sides]))
    decides: Flags = (alive & ~won).all(axis=1) & np.equal(*race.division[sides].T)
    return decides


@lru_cache
def _race(league: League, season: int, teams: tuple[str, ...]) -> Seeding:
    rules = league.era_rules(season)
    homes = {
        team: (conference, division)
        for conference, divisions in enumerate(rules["divisions"].values())
        for division, members in enumerate(divisions.values(), start=100 * conference)
        for team in members.split()
    }
    conference, division = np.array([homes.get(team, (-1, -1)) for team in teams], np.int64).T.copy()
    return Seeding(
        conference, division, rules["seeds"] + ("play_in" in rules), rules.get("division_berths") == 1
    )


@compiled
def _stakes_in(race: Seeding, final: Floats, variance: Floats, ranking: Integers) -> Floats:
    """Locked and eliminated, by morning and team, from the mean and variance of each team's final wins."""
    mornings, teams = final.shape
    result, title = np.zeros((2, mornings, teams)), np.zeros(teams)
    for morning in range(mornings):
        wins, doubt = final[morning], variance[morning]
        for team in range(teams if race.titles_count else 0):
            title[team] = 1
            for rival in range(teams):
                if rival != team and race.division[rival] == race.division[team]:
                    title[team] *= _ahead(wins[team] - wins[rival], doubt[team] + doubt[rival])
        for team in range(teams):
            last_place, rivals, unmoved = -1.0, 0, 1.0
            for rival in ranking[morning]:
                if rival == team or race.conference[rival] != race.conference[team]:
                    continue
                rivals += 1
                last_place = wins[rival] if rivals == race.places else last_place
                # Two teams contest a seed if they share a division, or if both or neither win one.
                alike = title[team] * title[rival] + (1 - title[team]) * (1 - title[rival])
                contest = 1.0 if race.division[rival] == race.division[team] else alike
                distance = (wins[team] - wins[rival]) ** 2 / (2 * (doubt[team] + doubt[rival]))
                if distance < OUT_OF_REACH:
                    unmoved *= 1 - contest * math.exp(-distance)
            qualifies = title[team] + (1 - title[team]) * _ahead(wins[team] - last_place, 2 * doubt[team])
            result[0, morning, team] = qualifies * unmoved
            result[1, morning, team] = max(1 - 2 * qualifies, 0) ** 4
    return result


@inlined
def _ahead(lead: float, variance: float) -> float:
    return math.erfc(-lead / math.sqrt(2 * variance)) / 2
