"""The rules that a user gives a table: points, deductions, tiebreaks, zones and playoffs."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypedDict

from priorline.core.league import League
from priorline.core.teams import resolve_team
from priorline.errors import PriorlineError
from priorline.season.bracket import knockout, seeded_pairs
from priorline.season.formats import Points, SeasonFormat, Zone
from priorline.season.steps import step_named

MAX_POINTS = 100  # for a win
MAX_DEDUCTED = 1000
MAX_TEAMS_WITH_PLAYOFFS = 128  # every pair of them needs a forecast for each round
# The columns of a simulation's odds, which a zone's column may not replace.
TAKEN = ("team", "conference", "division", "title", "final", "playoffs", "wins", "losses", "ties", "points")
TAKEN_PREFIXES = ("place_", "first_seed", "clinched", "runs", *(f"{name}_" for name in TAKEN))


class TableOptions(TypedDict, total=False):
    """What a user can set in a table. A built-in league takes only `deductions` and `zones`."""

    win_points: int  # 3 unless given
    draw_points: int  # 1 unless given
    round_robin: bool  # complete it so that each team hosts each other once; by default if last season was
    deductions: Mapping[str, int]  # points taken away, by team
    tiebreaks: Sequence[str]  # such as "head to head", "goal difference" and "goals scored"
    zones: Mapping[str, Sequence[int]]  # the first and last place of each, by name
    playoff_teams: int  # so many of the best go on to a knockout, hosted by the better seed
    best_of: int | Sequence[int]  # the length of its series, or of each round's


def with_rules(
    format: SeasonFormat, rules: TableOptions, league: League, season: int, day: datetime.date
) -> SeasonFormat:
    """The format as the user's rules change it, with the deductions known on the morning of `day`."""
    if league.format_document:
        open_to_users = {"deductions"} if format.by_points else set()
        if refused := [name for name in rules if name not in open_to_users | {"zones"}]:
            raise PriorlineError(f"The {league.name} has its own rules. Leave out {' and '.join(refused)}.")
    else:
        format = replace(format, points=_points(rules, format.points))
    if (listed := rules.get("tiebreaks")) is not None:
        names = listed.split(",") if isinstance(listed, str) else listed
        format = replace(format, tiebreaks={"all": list(dict.fromkeys(map(step_named, names)))})
    if "playoff_teams" in rules:
        format = _with_playoffs(format, rules["playoff_teams"], rules.get("best_of", 1))
    elif "best_of" in rules:
        raise PriorlineError("The length of a series needs playoffs. Give the number of playoff teams too.")
    if "zones" in rules:
        format = replace(format, zones=_zones(rules["zones"], format))
    on_record = league.format_document.get("deductions", {}).get(str(season), {})
    as_listed = {league.team_code(team) or team: team for team in format.teams}
    deductions = {
        as_listed.get(league.team_code(team) or team, team): points
        for team, rulings in on_record.items()
        for date, points in sorted(rulings.items())
        if date < day.isoformat()
    }
    for team, points in rules.get("deductions", {}).items():
        if not isinstance(points, int) or not 0 <= points <= MAX_DEDUCTED:
            raise PriorlineError(
                f"Cannot take {points} points from {team}. Give a whole number from 0 to {MAX_DEDUCTED:,}."
            )
        deductions[resolve_team(team, format.teams, league)] = points
    return replace(format, deductions=deductions)


def _points(rules: TableOptions, usual: Points) -> Points:
    win = rules.get("win_points", usual.win)
    draw = rules.get("draw_points", usual.draw)
    if not 0 <= draw < win <= MAX_POINTS:
        raise PriorlineError(
            f"Cannot give {win} points for a win and {draw} for a draw. "
            f"A draw earns 0 or more, and a win more than that, up to {MAX_POINTS}."
        )
    return Points(win, draw)


def _with_playoffs(format: SeasonFormat, seeds: int, best_of: int | Sequence[int]) -> SeasonFormat:
    if not 2 <= seeds <= len(format.teams) <= MAX_TEAMS_WITH_PLAYOFFS:
        raise PriorlineError(
            f"Cannot hold playoffs for {seeds} of {len(format.teams):,} teams. They take 2 or more, "
            f"from a league of at most {MAX_TEAMS_WITH_PLAYOFFS}."
        )
    pairs = seeded_pairs(seeds)
    return replace(
        format, seeds=seeds, rounds=knockout(pairs, best_of=best_of, hosted_rounds=len(pairs)).rounds[1:]
    )


def _zones(places: Mapping[str, Sequence[int]], format: SeasonFormat) -> list[Zone]:
    if format.has_divisions:
        raise PriorlineError("Zones are places in one table, and this league has divisions. Leave them out.")
    zones: dict[str, Zone] = {}
    for name, ends in places.items():
        if len(ends) != 2 or not 1 <= ends[0] <= ends[1] <= format.places:
            raise PriorlineError(
                f"The zone {name!r:.60} needs a first and a last place, from 1 to {format.places}."
            )
        zone = Zone(name, *ends)
        if not zone.column or zone.column in (*TAKEN, *zones) or zone.column.startswith(TAKEN_PREFIXES):
            raise PriorlineError(f"The name {name!r:.60} is that of another column. Give the zone another.")
        zones[zone.column] = zone
    return list(zones.values())
