"""From results to places and seeds. Real standings, simulated ones and proofs all run this same code."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from priorline.arrays import Flags, Floats, Integers
from priorline.compiled import compiled, inner
from priorline.season.formats import Restart, SeasonFormat
from priorline.season.steps import Kind, Stat, Step
from priorline.season.table import CONFERENCE, DIVISION, SUMMED, LeagueTable, Records, build_table
from priorline.season.tiebreaks import measure

Outcomes = NDArray[np.uint16]  # [fixture, run]: which of the table's final scores each game had

POINTS, WINS, DRAWS, SCORED, ALLOWED = (Stat[name.upper()].value for name in SUMMED)
NOTHING, RECORD, LOT, COUNTED = Step.NOTHING.value, Step.RECORD.value, Step.LOT.value, Kind.COUNTED.value

# A team at the end of one run.
PLACING = np.dtype(
    [
        ("standing", "f8"),  # what ranks teams before any tiebreak
        ("lot", "f8"),  # the higher wins when every step has failed
        ("value", "f8"),  # at the step being applied
        *((name, "i4") for name in SUMMED),
        ("division_rank", "i4"),
        ("conference_rank", "i4"),
        ("next_step", "i1"),
        ("division_step", "i1"),  # what put the team ahead of the next one in its division
        ("last_step", "i1"),  # the same, in the latest ranking that it was part of
        ("drew_lots", "?"),
        ("is_tied", "?"),  # whether it is one of the teams that a step is being applied to
    ],
    align=True,
)


class Ranking(NamedTuple):
    placings: Records  # [run, team]
    order: Integers  # [run, slot]: each conference's teams, best first


def rank_runs(table: LeagueTable, outcomes: Outcomes, lots: Floats, pairs: Integers | None = None) -> Ranking:
    """Rank the teams in each run. `lots` are by run and team, and all different.

    `pairs` has two teams for each run, which are then swapped if the second has the better record.
    """
    placings, order = np.zeros(lots.shape, PLACING), np.empty(lots.shape, np.int64)
    placings["lot"] = lots
    pairs = np.empty((len(lots), 0), np.int64) if pairs is None else pairs
    division_order, cuts = np.empty((2, lots.shape[1]), np.int64)
    _rank_runs(table, np.ascontiguousarray(outcomes.T), placings, order, pairs, division_order, cuts)
    return Ranking(placings, order)


def rank_results(format: SeasonFormat, played: pl.DataFrame) -> tuple[LeagueTable, Ranking]:
    """The table of the games played, and its ranking as one run. Lots favour the teams listed first."""
    table = build_table(format, played, played.clear(), np.empty((0, 3), np.int64))
    # A tiebreak game is among the results once it has been played.
    table = table._replace(rules=table.rules._replace(every_place=True, tiebreak_games=False))
    lots = -np.arange(len(format.teams), dtype=np.float64)
    return table, rank_runs(table, np.empty((0, 1), np.uint16), lots[None])


def has_better_record(
    table: LeagueTable, outcomes: Outcomes, placings: Records, first: Integers, second: Integers
) -> Flags:
    """Whether each run's first team is ahead of its second, by record and then by a conference's steps."""
    runs = np.arange(len(placings))
    lead = placings["standing"][runs, first] - placings["standing"][runs, second]
    level = np.flatnonzero(lead == 0)
    pairs = np.column_stack([first[level], second[level]])
    rank_runs(table, outcomes[:, level], placings["lot"][level], pairs)
    lead[level] = pairs[:, 0] == first[level]
    ahead: Flags = lead > 0
    return ahead


# Numba optimises a step again in each function above it, so these are few and shallow.
@compiled
def _rank_runs(
    table: LeagueTable,
    outcomes_by_run: Outcomes,
    every_placing: Records,
    orders: Integers,
    pairs: Integers,
    division_order: Integers,
    cuts: Integers,
) -> None:
    teams, rules, stats = table.teams, table.rules, table.stats
    for run in range(len(orders)):
        placings, order, outcomes = every_placing[run], orders[run], outcomes_by_run[run]
        for team in range(len(teams)):
            own, placing = teams[team], placings[team]
            points, wins, draws, scored, allowed = own.points, own.wins, own.draws, own.scored, own.allowed
            for index in range(own.first_open_game, own.games_end):
                game = table.games[np.uint64(index)]  # unsigned indices need no test for wrapping
                game.stats = 2 * outcomes[np.uint64(game.fixture)] + game.side
                row = np.uint64(game.stats)
                points += stats[row, POINTS] * (game.kind & COUNTED)
                wins += stats[row, WINS]
                draws += stats[row, DRAWS]
                scored += stats[row, SCORED]
                allowed += stats[row, ALLOWED]
            placing.points, placing.wins, placing.draws = points, wins, draws
            placing.scored, placing.allowed = scored, allowed
            available = rules.win_points * own.counted_games
            placing.standing = points if rules.by_points else points / available if available > 0 else 0.5
            division_order[team] = team

        for team in range(len(teams)):
            if teams[team].division == team and team < rules.ranked_teams:
                _rank(table, placings, division_order[team : teams[team].division_end], cuts, DIVISION, 1)
            placing = placings[division_order[team]]
            placing.division_rank, placing.division_step = team + 1 - teams[team].division, placing.last_step
            order[team] = division_order[team]

        for first in range(len(teams)):
            own = teams[first]
            if own.conference == first and own.division_end < own.conference_end:
                # Division winners, then any others with a division's berth, then the rest by record.
                winners, rest = 0, own.conference_end
                for position in range(first, own.conference_end):
                    team = division_order[position]
                    if placings[team].division_rank > rules.division_berths:
                        rest -= 1
                        order[rest] = team
                    elif placings[team].division_rank == 1:
                        order[first + winners] = team
                        winners += 1
                _rank(table, placings, order[first : first + winners], cuts, CONFERENCE, winners)
                wild_cards = first + rules.entrants - rest
                _rank(table, placings, order[rest : own.conference_end], cuts, CONFERENCE, wild_cards)
                # Seeds snake through the divisions, so that a bracket of 1-8 and 4-5 keeps each together.
                for seed in range(winners, rest - first):
                    place, turn = seed // winners, seed % winners
                    winner = order[first + (winners - 1 - turn if place % 2 else turn)]
                    order[first + seed] = division_order[teams[winner].division + place]
            placings[order[first]].conference_rank = first + 1 - own.conference
        _rank(table, placings, pairs[run], cuts, CONFERENCE, len(pairs[run]))


@inner
def _rank(
    table: LeagueTable, placings: Records, group: Integers, cuts: Integers, contest: int, berths: int
) -> None:
    """Sort the teams of a group, best first. The first `berths` of them win what is at stake.

    `cuts` holds the step that separates each place from the next, once one does.
    """
    rules, size = table.rules, len(group)
    for place in range(size):
        placing = placings[group[place]]
        placing.value, placing.next_step = placing.standing, 0
        cuts[place] = NOTHING if place < size - 1 else RECORD
    _separate(placings, group, cuts, RECORD)

    for place in range(size if contest == DIVISION or rules.every_place else berths):
        position = placings[group[place]].next_step if rules.restart == Restart.NEVER else 0
        while cuts[place] == NOTHING:
            end = place + 2
            while cuts[end - 1] == NOTHING:
                end += 1
            tied, rule = group[place:end], table.steps[contest, 1 if end - place > 2 else 0, position]
            is_for_a_berth = place < berths < end or place < rules.last_safe_place < end
            step = LOT if rules.tiebreak_games and is_for_a_berth else rule.step
            position += 1
            applies = True
            for team in tied:
                placings[team].is_tied = True
            for team in tied:
                placing = placings[team]
                placing.value = placing.lot if step == LOT else measure(table, placings, rule, tied, team)
                placing.next_step = position
                placing.drew_lots |= step == LOT
                applies &= placing.value == placing.value  # NaN is not
            for team in tied:
                placings[team].is_tied = False
            if (
                applies
                and _separate(placings, tied, cuts[place:end], step)
                and rules.restart != Restart.NEVER
            ):
                position = 0
        placings[group[place]].last_step = cuts[place]
        later = place + 1
        while rules.restart == Restart.EACH_PLACE and later < size and cuts[later] != RECORD:
            cuts[later] = NOTHING
            later += 1


@inner
def _separate(placings: Records, group: Integers, cuts: Integers, step: int) -> bool:
    """Shell sort by value, and name the step wherever neighbours differ. Tells whether any do."""
    gap = len(group)
    while gap > 1:
        gap = gap // 5 if gap > 10 else 1
        for unsorted in range(gap, len(group)):
            team, place = group[unsorted], unsorted
            while place >= gap and placings[group[place - gap]].value < placings[team].value:
                group[place] = group[place - gap]
                place -= gap
            group[place] = team
    separated = False
    for place in range(len(group) - 1):
        if placings[group[place]].value != placings[group[place + 1]].value:
            cuts[place] = step
            separated = True
    return separated
