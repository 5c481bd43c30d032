"""The play-in and the playoffs of one run."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from priorline.arrays import Floats, Integers
from priorline.compiled import inner
from priorline.season.formats import Advantage, Format, Round
from priorline.season.ranking import rank, sort_by_value
from priorline.season.table import CONFERENCE, Records, Table

LONGEST_SERIES = 7
SITES = {"H": 1, "N": 0, "A": -1}

MATCH = np.dtype(
    [
        ("round", "i8"),  # 0 is the play-in
        ("high", "i8"),  # slots in the table's conference order
        ("low", "i8"),
        ("reseed", "?"),
        ("advantage", "i8"),
        ("wins_needed", "i8"),
        ("first_draw", "i8"),  # where its games start among a run's random draws
        ("sites", "i1", LONGEST_SERIES),
    ],
    align=True,
)

# A playoff game that has been played, or that the user has decided.
KNOWN = np.dtype([("winner", "i4"), ("loser", "i4"), ("used", "?")], align=True)


class Bracket(NamedTuple):
    matches: Records
    known: Records  # oldest first
    home_advantage: float
    game_sd: float
    strengths: Floats  # in the run being played
    pair: Integers  # the two sides of the series being played, the one with home advantage first


def build_matches(format: Format, table: Table) -> Records:
    """Every series in the order of play."""
    conferences = np.unique(table.teams["conference"])
    rows, draws = [], 0
    for number, round in enumerate([Round("Play-in", format.play_in, "H"), *format.rounds]):
        slots = [(first + high - 1, first + low - 1) for first in conferences for high, low in round.pairs]
        sites = [SITES[site] for site in round.sites.ljust(LONGEST_SERIES, "N")]
        for high, low in slots if slots or number == 0 else [tuple(conferences)]:
            rows.append(
                (number, high, low, round.reseed, round.advantage, len(round.sites) // 2 + 1, draws, sites)
            )
            draws += len(round.sites)
    return np.array(rows, MATCH)


@inner
def play_series(table: Table, bracket: Bracket, index: int, luck: NDArray[np.float32]) -> bool:
    """Play one series, and move its winner to the better slot. Tells whether any game was left to chance."""
    match, slots, pair = bracket.matches[index], table.conference_order, bracket.pair
    if match.reseed:
        _order_by(table, slots[match.high : match.low + 1], Advantage.SEED.value)
    pair[0], pair[1] = slots[match.high], slots[match.low]
    _order_by(table, pair, match.advantage)
    favoured, other = pair[0], pair[1]

    wins = losses = 0
    for game in bracket.known:
        is_ours = min(game.winner, game.loser) == min(favoured, other) and max(
            game.winner, game.loser
        ) == max(favoured, other)
        if is_ours and not game.used and max(wins, losses) < match.wins_needed:
            game.used = True
            wins += game.winner == favoured
            losses += game.winner == other
    is_open: bool = max(wins, losses) < match.wins_needed
    while max(wins, losses) < match.wins_needed:
        edge = (
            bracket.strengths[favoured]
            - bracket.strengths[other]
            + match.sites[wins + losses] * bracket.home_advantage
        )
        won = edge + bracket.game_sd * luck[match.first_draw + wins + losses] > 0
        wins += won
        losses += not won

    slots[match.high], slots[match.low] = (favoured, other) if wins > losses else (other, favoured)
    return is_open


@inner
def _order_by(table: Table, group: Integers, advantage: int) -> None:
    if advantage == Advantage.RECORD:
        rank(table, group, CONFERENCE, len(group))
        return
    for team in group:
        own = table.teams[team]
        own.value = own.lot if advantage == Advantage.LOT else -own.conference_rank
    sort_by_value(table, group)
