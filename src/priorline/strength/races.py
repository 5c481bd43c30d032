"""What a team still has to play for, late in a regular season.

A normal approximation to the final standings gives each state, and the filter learns what it is worth. The
bounds that prove the standings' marks overrule it in a team's last game.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from priorline.arrays import Flags, Floats, Integers
from priorline.compiled import compiled, inlined
from priorline.core.league import League
from priorline.core.races import DIVISION_TITLE, Goal, Race, could_finish_ahead, must_finish_ahead
from priorline.strength.history import Fixtures, History, season_lengths

EVEN_GAMES = 12  # games of .500 added to a record to project it
OUT_OF_REACH = 12.0  # half a squared distance in sds, beyond which a rival does not matter


class Stakes(NamedTuple):
    """Each between 0 and 1."""

    locked: Floats  # in the playoffs, with no rival close enough to change its seed
    eliminated: Floats
    qualified: Floats  # in the playoffs, whatever its seed


class Seeding(NamedTuple):
    """Who competes with whom. Each team has the number of its conference and of its division."""

    conference: Integers
    division: Integers
    places: int
    titles_count: bool  # whether a division title earns a better seed
    entry: Goal  # to reach the playoffs or the play-in


def stakes(history: History, fixtures: Fixtures, wanted: Flags) -> Stakes:
    """The stakes of each side of the wanted fixtures, and 0 for the others."""
    league = history.league
    if not any("divisions" in era for era in league.format_document.get("eras", {}).values()):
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
    sides = fixtures.team[games]
    is_last = remaining[morning_of[:, None], sides] == 1
    in_a_race = np.zeros_like(is_last)
    for season in np.unique(seasons).tolist():
        these = seasons == season
        seeding = _seeding(league, season, tuple(history.teams))
        by_morning[:, these] = _stakes_in(seeding, final[these], variance[these], np.argsort(-final[these]))
        game, side = np.nonzero(is_last & these[morning_of, None])
        then = morning_of[game]
        in_a_race[game, side] = _is_in_a_race(seeding, sides[game, side], wins[then], remaining[then])
    by_side = np.zeros((len(by_morning), *fixtures.team.shape))
    by_side[:, games] = by_morning[:, morning_of[:, None], sides] * ~in_a_race
    return Stakes._make(by_side)


def _is_in_a_race(seeding: Seeding, teams: Integers, wins: Floats, remaining: Floats) -> Flags:
    """Whether each team could still win and still lose its division or its place. Each has its own table."""
    race = Race(*(np.unique(it, return_inverse=True)[1] for it in (seeding.conference, seeding.division)))
    own, most = (np.arange(len(teams)), teams), wins + remaining
    could_pass, must_pass = could_finish_ahead(most, wins[own]), must_finish_ahead(wins, most[own])
    is_open = np.zeros(len(teams), np.bool_)
    for goal in (seeding.entry, DIVISION_TITLE) if seeding.titles_count else (seeding.entry,):
        is_open |= race.reaches(teams, goal, must_pass) & ~race.reaches(teams, goal, could_pass)
    return is_open


@lru_cache
def _seeding(league: League, season: int, teams: tuple[str, ...]) -> Seeding:
    rules = league.era_rules(season)
    homes = {
        team: (conference, division)
        for conference, divisions in enumerate(rules["divisions"].values())
        for division, members in enumerate(divisions.values(), start=100 * conference)
        for team in members.split()
    }
    conference, division = np.array([homes.get(team, (-1, -1)) for team in teams], np.int64).T.copy()
    berths, divisions = rules.get("division_berths", 0), len(next(iter(rules["divisions"].values())))
    entrants = max([rules["seeds"], *map(max, rules.get("play_in", ()))])
    entry = Goal.top(entrants, divisions=divisions, division_berths=berths)
    return Seeding(conference, division, rules["seeds"] + ("play_in" in rules), berths == 1, entry)


@compiled
def _stakes_in(race: Seeding, final: Floats, variance: Floats, ranking: Integers) -> Floats:
    """Each of the stakes, by morning and team, from the mean and variance of each team's final wins."""
    mornings, teams = final.shape
    result, title = np.zeros((3, mornings, teams)), np.zeros(teams)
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
            result[2, morning, team] = max(2 * qualifies - 1, 0) ** 4
    return result


@inlined
def _ahead(lead: float, variance: float) -> float:
    return math.erfc(-lead / math.sqrt(2 * variance)) / 2
