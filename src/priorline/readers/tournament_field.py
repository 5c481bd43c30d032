"""The field of a knockout tournament: teams with seeds and regions, or Kaggle's seeds and slots."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from priorline.core.league import League
from priorline.core.names import fold
from priorline.core.teams import resolve_team
from priorline.errors import PriorlineError
from priorline.readers.schools import same_schools
from priorline.readers.sheets import Source
from priorline.readers.tables import Table, read_fields
from priorline.readers.values import seasons

MAX_TEAMS = 256
SEED = re.compile(r"([A-Za-z]?)#?0*([1-9]\d{0,2})(?:\.0)?[a-z]?")  # as in 4, 11a, or Kaggle's W16b
FIELD = {
    "team": "team teamname school teamid",
    "seed": "seed",
    "region": "region conference",
    "season": "season",
}
SLOTS = {"slot": "slot", "strong": "strongseed", "weak": "weakseed", "season": "season"}


class Entrant(NamedTuple):
    team: str
    seed: int
    region: str | None
    label: str  # the seed as it was written, by which Kaggle's slots know it


def read_field(source: Source, teams: Sequence[str], league: League, season: int) -> list[Entrant]:
    """The entrants in the order of their rows. A file of several seasons gives those of `season`."""
    table, *_ = read_fields(source, FIELD, needs="team seed", advice="Give each row a team and a seed")
    rows = _of_season(table, ("team", "seed", "region"), league, season)
    if not 2 <= len(rows) <= MAX_TEAMS:
        when = f" in {season}, the season that the model stands in" if "season" in table else ""
        raise PriorlineError(f"The field has {len(rows):,} teams{when}. It needs 2 to {MAX_TEAMS}.")
    names = {} if all(row[0] in teams for row in rows) else _kaggle_names(table)
    rows = [(names.get(name, name), *rest) for name, *rest in rows]
    schools = same_schools((name for name, *_ in rows if name), teams)
    regions = {fold(region): region for *_, region in rows[::-1] if region}  # each as it is first written
    entrants: dict[str, Entrant] = {}
    for name, label, region in rows:
        if not name or not (seed := SEED.fullmatch(label or "")):
            raise PriorlineError(
                f"Cannot read {name!r:.60} with the seed {label!r:.20}. Give a team and a seed from 1."
            )
        team = resolve_team(schools.get(name, name), teams, league)
        if team in entrants:
            raise PriorlineError(f"{league.team_name(team)} is in the field twice. Keep one of its rows.")
        entrants[team] = Entrant(
            team, int(seed[2]), regions.get(fold(region or "")) or seed[1].upper() or None, seed[0]
        )
    return list(entrants.values())


def read_slots(source: Source, league: League, season: int) -> dict[str, tuple[str, str]]:
    """Kaggle's slots: for each game, the two seeds or earlier games whose teams meet in it."""
    table, *_ = read_fields(
        source, SLOTS, needs="slot strong weak", advice="Give Slot, StrongSeed and WeakSeed"
    )
    rows = _of_season(table, ("slot", "strong", "weak"), league, season)
    return {slot: (strong, weak) for slot, strong, weak in rows}


def _of_season(table: Table, fields: Sequence[str], league: League, season: int) -> list[tuple[str, ...]]:
    rows = pl.DataFrame({field: table.text(field).str.strip_chars() for field in fields})
    return (rows.filter(seasons(table, league) == season) if "season" in table else rows).rows()


def _kaggle_names(field: Table) -> dict[str, str]:
    """The names of Kaggle's team numbers, from MTeams.csv or WTeams.csv beside the seeds."""
    if not (path := field.sheet.path):
        return {}
    names: dict[str, str] = {}
    for file in sorted(path.expanduser().parent.glob("[MW]Teams.csv*")):
        table, *_ = read_fields(
            file, {"id": "teamid", "name": "teamname"}, needs="id name", advice="Use Kaggle's file"
        )
        names |= dict(zip(table.text("id"), table.text("name"), strict=True))
    return names
