"""What each team has clinched, what it is out of, and how far it is from either."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from priorline.core.races import DIVISION_TITLE, FIRST_SEED, Goal
from priorline.season.formats import SeasonFormat, Zone
from priorline.season.proofs import Prover
from priorline.season.ranking import rank_results
from priorline.season.schedule import Schedule
from priorline.season.series import league_knockout

Certainties = list[bool | None]  # for each team: sure, impossible, or None if neither is proved


def certainties(schedule: Schedule) -> pl.DataFrame:
    """team, and for each chance of a simulation but seeds and places: true, false, or null if still open."""
    columns = pl.DataFrame(settled_columns(Prover(schedule))).cast(pl.Boolean)
    return schedule.format.labels.select("team").hstack(columns)


def settled_columns(prover: Prover) -> dict[str, Certainties]:
    format = prover.format
    columns = {"first_seed": _of_goal(prover, FIRST_SEED)}
    columns |= {zone.column: _of_zone(prover, zone) for zone in format.zones}
    if format.has_divisions:
        columns["division"] = _of_goal(prover, DIVISION_TITLE)
    if format.play_in:
        columns["play_in"] = _of_zone(prover, Zone("play-in", format.sure_seeds + 1, format.entrants))
    if format.rounds:
        return columns | _of_rounds(prover)
    return columns if format.conference_games_only else columns | {"title": columns["first_seed"]}


def settled_places(prover: Prover, places: int) -> list[Certainties]:
    """For each of the first seeds or places, who is sure to have it and who cannot."""
    format, teams = prover.format, range(len(prover.format.teams))
    if prover.schedule.may_go_on:
        return [[None for _ in teams]] * places
    if prover.schedule.is_final and (prover.schedule.playoffs_begun or not format.rounds):
        seeds: list[int | None] = (
            rank_results(format, prover.schedule.played)[1].placings["conference_rank"][0].tolist()
        )
        if format.rounds:
            seeds = league_knockout(prover.schedule).playoff_seeds()
        return [[None if seed is None else seed == place + 1 for seed in seeds] for place in range(places)]
    first = _of_goal(prover, FIRST_SEED)
    if format.rounds:
        entered = _of_goal(prover, format.top_seeds(format.entrants))
        lower: Certainties = [False if first[team] or entered[team] is False else None for team in teams]
        return [first, *[lower] * (places - 1)]
    worst, best = prover.low / prover.available, prover.high / prover.available
    rivals = format.race.rivals(np.array(teams), FIRST_SEED)
    highest = 1 + (rivals & (worst > best[:, None])).sum(axis=1)
    lowest = 1 + (rivals & (best >= worst[:, None])).sum(axis=1)
    return [first] + [
        [
            True if high == low == place else None if high <= place <= low else False
            for high, low in zip(highest, lowest, strict=True)
        ]
        for place in range(2, places + 1)
    ]


def marks(prover: Prover) -> pl.DataFrame:
    """`clinched`, and in a table with zones `clinched_zone`: the narrowest that a team is sure to end in."""
    format = prover.format
    qualified = _of_rounds(prover)["playoffs"] if format.rounds else _of_goal(prover, FIRST_SEED)

    def mark(team: int) -> str | None:
        if not format.has_first_place:
            return None
        if not qualified[team]:
            # A committee can still pick a college team that does not finish first.
            return None if qualified[team] is None or format.conference_games_only else "eliminated"
        if prover.certainty(team, FIRST_SEED):
            return "first_seed"
        return "division" if format.has_divisions and prover.certainty(team, DIVISION_TITLE) else "playoffs"

    frame = pl.DataFrame({"clinched": map(mark, range(len(qualified)))}, {"clinched": pl.String})
    zones = sorted(format.zones, key=lambda zone: zone.last - zone.first)
    names = [pl.when(_flags(_of_zone(prover, zone))).then(pl.lit(zone.name)) for zone in zones]
    return frame.with_columns(clinched_zone=pl.coalesce(names)) if zones else frame


def magic_numbers(prover: Prover) -> pl.DataFrame:
    """The wins or points by which a team's gains and its rivals' misses together settle each race.

    A magic number clinches and an elimination number ends the race, without the help of a tiebreak. Each is
    0 once it has happened, and null once it cannot.
    """
    format = prover.format
    entering = format.top_seeds(format.entrants)
    races = {"division": (DIVISION_TITLE,) * 2, "playoff": (format.top_seeds(format.sure_seeds), entering)}
    columns = {}
    for name, (won, alive) in races.items():
        columns[f"{name}_magic"] = _countdown(prover, won, claim=True)
        columns[f"{name}_elimination"] = _countdown(prover, alive, claim=False)
    return pl.DataFrame(columns, dict.fromkeys(columns, pl.Int64))


def _countdown(prover: Prover, goal: Goal, *, claim: bool) -> list[int | None]:
    format = prover.format
    unit = 1 if format.by_points else format.points.win
    numbers: list[int | None] = []
    for team, certainty in enumerate(_of_goal(prover, goal)):
        if certainty is not None:
            numbers.append(0 if certainty == claim else None)
            continue
        # Each row supposes that the team ends just above one rival's most points, or just below its fewest.
        if claim:
            enough = format.race.reaches(team, goal, prover.high > prover.high[:, None])
            needed = prover.high[enough].min() - prover.low[team]
        else:
            enough = ~format.race.reaches(team, goal, prover.low >= prover.low[:, None])
            needed = prover.high[team] - prover.low[enough].max()
        numbers.append(max(int(needed) // unit + 1, 1))
    return numbers


def _of_goal(prover: Prover, goal: Goal) -> Certainties:
    return [prover.certainty(team, goal) for team in range(len(prover.format.teams))]


def _of_zone(prover: Prover, zone: Zone) -> Certainties:
    within = _of_goal(prover, prover.format.top_seeds(zone.last))
    above = _of_goal(prover, prover.format.top_seeds(zone.first - 1))
    return [
        False if is_above or is_within is False else True if is_within and is_above is False else None
        for is_within, is_above in zip(within, above, strict=True)
    ]


def _of_rounds(prover: Prover) -> dict[str, Certainties]:
    """Whether each team reaches each round, and the title."""
    format = prover.format
    if prover.schedule.is_final and prover.schedule.playoffs_begun:
        furthest, is_out = league_knockout(prover.schedule).progress[1:3]
    else:
        qualified = _of_goal(prover, format.top_seeds(format.sure_seeds))
        entered = _of_goal(prover, format.top_seeds(format.entrants))
        furthest = [
            _opening_round(format) if sure and prover.certainty(team, FIRST_SEED) else int(bool(sure))
            for team, sure in enumerate(qualified)
        ]
        is_out = [team is False for team in entered]
    return {
        name: [
            True if reached >= round else False if out else None
            for reached, out in zip(furthest, is_out, strict=True)
        ]
        for round, name in enumerate(format.bracket.stages("playoffs"), 1)
    }


def _opening_round(format: SeasonFormat) -> int:
    """The round in which a first seed begins."""
    return next(match.round for match in format.bracket.matches if match.high == 0)


def _flags(values: Iterable[bool | None]) -> pl.Series:
    return pl.Series(list(values), dtype=pl.Boolean)
