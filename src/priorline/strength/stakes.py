"""What a team still has to play for, late in a regular season.

A normal approximation to the final standings is enough here: the filter learns what each state is worth.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr

from priorline.arrays import Flags, Floats
from priorline.leagues import League
from priorline.leagues.eras import era_rules
from priorline.strength.schedule import Fixtures, Schedule

EVEN_GAMES = 12  # games of .500 added to a record to project it


class Stakes(NamedTuple):
    """Each between 0 and 1."""

    locked: Floats  # in the playoffs, with no rival close enough to change its seed
    eliminated: Floats


def stakes(schedule: Schedule, league: League, fixtures: Fixtures, wanted: Flags) -> Stakes:
    """The stakes of each side of the wanted fixtures, and 0 for the others."""
    result = Stakes(np.zeros(fixtures.team.shape), np.zeros(fixtures.team.shape))
    games = np.flatnonzero(wanted)
    mornings = fixtures.season[games] << 32 | (fixtures.known_before[games] & 0xFFFFFFFF)
    _, examples, morning_of = np.unique(mornings, return_index=True, return_inverse=True)
    seasons, days = fixtures.season[games[examples]], fixtures.known_before[games[examples]]
    everyone = schedule.team_season(np.arange(len(schedule.teams)), seasons[:, None])
    earlier = schedule.season_games.before(everyone, days[:, None])
    wins = schedule.season_games.total(earlier, np.nan_to_num(schedule.outcomes + 1) / 2)
    played = schedule.season_games.total(earlier, np.isfinite(schedule.outcomes).astype(float))
    tables = np.zeros((len(result), *wins.shape))
    for season in np.unique(seasons).tolist():
        these = seasons == season
        remaining = np.maximum(league.season_length(season) - played[these], 0)
        tables[:, these] = _race(
            wins[these], played[these], remaining, schedule.teams, era_rules(league, season)
        )
    for values, table in zip(result, tables, strict=True):
        values[games] = table[morning_of[:, None], fixtures.team[games]]
    return result


def _race(wins: Floats, played: Floats, remaining: Floats, teams: list[str], rules: dict[str, Any]) -> Stakes:
    """Stakes by morning and team, from records by morning and team."""
    rivals, neighbours = _alignment(teams, rules)
    rate = (wins + EVEN_GAMES / 2) / (played + EVEN_GAMES)
    final = wins + remaining * rate
    variance = remaining * rate * (1 - rate) * (1 + remaining / (played + EVEN_GAMES)) + 0.02
    lead = (final[:, :, None] - final[:, None, :]) / np.sqrt(variance[:, :, None] + variance[:, None, :])
    titles_count = rules.get("division_berths") == 1
    title = ndtr(np.where(neighbours, lead, np.inf)).prod(axis=2) if titles_count else np.zeros_like(final)
    places = min(rules["seeds"] + ("play_in" in rules), len(teams))
    last_place = -np.sort(-np.where(rivals, final[:, None, :], -1), axis=2)[:, :, places - 1]
    qualifies = title + (1 - title) * ndtr((final - last_place) / np.sqrt(2 * variance))
    # Two teams contest a seed if both or neither win a division, or if they contest the division itself.
    alike = title[:, :, None] * title[:, None, :] + (1 - title[:, :, None]) * (1 - title[:, None, :])
    contest = np.where(neighbours & titles_count, 1, alike) * rivals * np.exp(-(lead**2) / 2)
    return Stakes(qualifies * (1 - contest).prod(axis=2), np.maximum(1 - 2 * qualifies, 0) ** 4)


def _alignment(teams: list[str], rules: dict[str, Any]) -> tuple[Flags, Flags]:
    """Which pairs of different teams share a conference, and which a division."""
    places = {
        team: (conference, division)
        for conference, divisions in rules["divisions"].items()
        for division, members in divisions.items()
        for team in members.split()
    }
    groups = np.array([places.get(team, ("", "")) for team in teams]).T
    conference, division = (groups[:, :, None] == groups[:, None, :]) & ~np.eye(len(teams), dtype=bool)
    return conference, division
