"""From results to places and seeds. Real standings and simulated ones run this same code."""

import math

from priorline.arrays import Integers
from priorline.compiled import inner
from priorline.season.formats import Restart, Step
from priorline.season.table import CONFERENCE, DIVISION, REGULATION, Table
from priorline.season.tiebreaks import games_of, measure


@inner
def rank_teams(table: Table) -> None:
    """Fill in each team's totals and places, and the orders of the divisions and conferences."""
    teams = table.teams
    for team in range(len(teams)):
        _add_up(table, team)
    for team in range(len(teams)):
        if teams[team].division == team:
            _rank_division(table, table.division_order[team : team + teams[team].division_size])
    for team in range(len(teams)):
        if teams[team].conference == team:
            _seed_conference(table, team)


@inner
def rank(table: Table, group: Integers, contest: int, berths: int) -> None:
    """Sort the teams of a group, best first. The first `berths` of them win what is at stake."""
    teams, cuts, size = table.teams, table.cuts, len(group)
    for place in range(size):
        teams[group[place]].value = teams[group[place]].standing
        teams[group[place]].next_step = 0
        cuts[place] = Step.NOTHING if place < size - 1 else Step.RECORD
    _separate(table, group, cuts, Step.RECORD.value)

    for place in range(size if contest == DIVISION or table.rules.every_place else berths):
        while cuts[place] == Step.NOTHING:
            end = place + 2
            while cuts[end - 1] == Step.NOTHING:
                end += 1
            played_off = table.rules.tiebreak_games and place < berths < end
            _break_tie(table, group[place:end], cuts[place:end], contest, played_off)
        teams[group[place]].last_step = cuts[place]
        if table.rules.restart == Restart.EACH_PLACE:
            later = place + 1
            while later < size and cuts[later] != Step.RECORD:
                cuts[later] = Step.NOTHING
                later += 1


@inner
def sort_by_value(table: Table, group: Integers) -> None:
    """An insertion sort, highest first: groups are small."""
    for unsorted in range(1, len(group)):
        team, place = group[unsorted], unsorted
        while place > 0 and table.teams[group[place - 1]].value < table.teams[team].value:
            group[place] = group[place - 1]
            place -= 1
        group[place] = team


@inner
def _add_up(table: Table, team: int) -> None:
    rules = table.rules
    wins = draws = points = scored = allowed = 0
    for result in table.results[games_of(table, team)]:
        won, drew = result.scored > result.allowed, result.scored == result.allowed
        lost_late = (result.scored < result.allowed) & (result.ending != REGULATION)
        result.points = won * rules.win + drew * rules.draw + lost_late * rules.overtime_loss
        wins += won
        draws += drew
        points += result.points
        scored += result.scored
        allowed += result.allowed
    own = table.teams[team]
    own.wins, own.draws, own.points, own.scored, own.allowed = wins, draws, points, scored, allowed
    own.standing = points if rules.by_points else points / (rules.win * own.games) if own.games else 0.5
    own.division_rank = 0


@inner
def _rank_division(table: Table, division: Integers) -> None:
    rank(table, division, DIVISION, 1)
    for place in range(len(division)):
        own = table.teams[division[place]]
        own.division_rank, own.division_step = place + 1, own.last_step


@inner
def _seed_conference(table: Table, first: int) -> None:
    """Division winners, then any others with a division's berth, then the rest by record."""
    teams, berths = table.teams, table.rules.division_berths
    order = table.conference_order[first : first + teams[first].conference_size]
    winners, rest = 0, len(order)
    for position in range(first + len(order) - 1, first - 1, -1):
        team = table.division_order[position]
        if teams[team].division_rank > berths:
            rest -= 1
            order[rest] = team
        elif teams[team].division_rank == 1:
            order[winners] = team
            winners += 1
    rank(table, order[:winners], CONFERENCE, winners)
    rank(table, order[rest:], CONFERENCE, table.rules.entrants - rest)

    # Seeds snake through the divisions, so that the usual bracket of 1-8 and 4-5 keeps a division together.
    for place in range(1, berths):
        for winner in range(winners):
            seed = place * winners + (winners - 1 - winner if place % 2 else winner)
            order[seed] = table.division_order[teams[order[winner]].division + place]
    for place in range(len(order)):
        teams[order[place]].conference_rank = place + 1


@inner
def _break_tie(table: Table, tied: Integers, cuts: Integers, contest: int, played_off: bool) -> None:
    """Sort teams that are level by the first step that tells any of them apart."""
    teams = table.teams
    position = teams[tied[0]].next_step if table.rules.restart == Restart.NEVER else 0
    while True:
        step = Step.LOT.value if played_off else table.steps[contest, int(len(tied) > 2), position]
        position += 1
        applies = True
        for team in tied:
            teams[team].value = measure(table, step, tied, team)
            teams[team].next_step = position
            applies &= not math.isnan(teams[team].value)
        if applies and _separate(table, tied, cuts, step):
            return


@inner
def _separate(table: Table, group: Integers, cuts: Integers, step: int) -> bool:
    """Sort by value, and name the step wherever neighbours differ. Tells whether any do."""
    sort_by_value(table, group)
    separated = False
    for place in range(len(group) - 1):
        if table.teams[group[place]].value != table.teams[group[place + 1]].value:
            cuts[place] = step
            separated = True
    return separated
