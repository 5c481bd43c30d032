"""A bracket with its teams in place, and how far its games have got."""

import datetime
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from priorline.arrays import Flags, Floats, Integers
from priorline.core.schema import MARGIN
from priorline.season.bracket import PLAY_IN, Advantage, Bracket, Round


class Series(NamedTuple):
    """A match whose two teams are known. A single game is a series of one."""

    round: int
    teams: tuple[int, int]  # the one with home advantage first
    wins: tuple[int, int]
    winner: int | None
    played: list[int]  # rows of the knockout's games
    scheduled: list[int]


class Progress(NamedTuple):
    series: dict[int, Series]  # by the index of the match
    furthest: list[int]  # the last round that each team is sure to reach; one past the final is the title
    is_out: list[bool]
    strays: list[int]  # rows of results that fit no series


@dataclass(frozen=True)
class Knockout:
    bracket: Bracket
    teams: list[str]
    slots: Integers  # the team that starts in each
    seeds: Integers  # of each team
    has_better_record: Callable[[Integers, Integers], Flags]  # whether each first team's is
    games: pl.DataFrame  # played or not, oldest first
    first_day: datetime.date  # on which a game could be played

    def advantage(self, round: Round, first: Integers, second: Integers) -> Floats:
        """The chance that each first team has home advantage."""
        if round.advantage == Advantage.LOT:
            return np.full(len(first), 0.5)
        if round.advantage == Advantage.RECORD:
            return self.has_better_record(first, second).astype(np.float64)
        return (self.seeds[first] <= self.seeds[second]).astype(np.float64)

    @cached_property
    def progress(self) -> Progress:
        """Follow the results through the bracket."""
        meetings: dict[frozenset[str], deque[int]] = defaultdict(deque)
        for row, pair in enumerate(self.games.select("home", "away").rows()):
            meetings[frozenset(pair)].append(row)
        holders: list[int | None] = self.slots.tolist()
        series, furthest, is_out = {}, [-1] * len(self.teams), [True] * len(self.teams)
        for index, match in enumerate(self.bracket.matches):
            involved = match.reseeded or (match.high, match.low)
            known = [team for slot in involved if (team := holders[slot]) is not None]
            for team in known:
                furthest[team], is_out[team] = match.round, False
            if len(known) < len(involved):
                holders = [None if slot in involved else team for slot, team in enumerate(holders)]
                continue
            for slot, team in zip(match.reseeded, sorted(known, key=self.seeds.__getitem__), strict=False):
                holders[slot] = team
            high, low = holders[match.high], holders[match.low]
            assert high is not None
            assert low is not None
            rows = meetings[frozenset((self.teams[high], self.teams[low]))]
            series[index] = self._series(match.round, high, low, rows)
            winner = holders[match.high] = series[index].winner
            loser = holders[match.low] = None if winner is None else high + low - winner
            if loser is not None:
                is_out[loser] = match.eliminates
        if (champion := holders[self.bracket.matches[-1].high]) is not None:
            furthest[champion] += 1
        strays = sorted(row for rows in meetings.values() for row in rows if self._winners[row])
        return Progress(series, furthest, is_out, strays)

    def playoff_seeds(self) -> list[int | None]:
        """Each team's seed after any play-in. None while it plays in it, and 0 if it has no seed."""
        furthest, is_out = self.progress[1:3]
        seeds: list[int | None] = [
            seed if reached > PLAY_IN else 0 if out else None
            for seed, reached, out in zip(self.seeds.tolist(), furthest, is_out, strict=True)
        ]
        for index, series in self.progress.series.items():
            if series.round == PLAY_IN and series.winner is not None and furthest[series.winner] > PLAY_IN:
                seeds[series.winner] = int(self.seeds[self.slots[self.bracket.matches[index].high]])
        return seeds

    def seeds_in(self, round: int) -> list[int]:
        """Each team's seed in a round. The play-in's winners take the seeds that were at stake."""
        first: list[int] = self.seeds.tolist()
        if round == PLAY_IN:
            return first
        return [won or seed for won, seed in zip(self.playoff_seeds(), first, strict=True)]

    @cached_property
    def _winners(self) -> Sequence[str | None]:
        return (
            self.games.select(pl.when(MARGIN > 0).then("home").when(MARGIN < 0).then("away"))
            .to_series()
            .to_list()
        )

    def _series(self, number: int, first: int, second: int, rows: deque[int]) -> Series:
        """The series of two teams, which takes its games from the front of their meetings."""
        round = self.bracket.rounds[number]
        if rows and round.sites[0] != "N" and not self.games["neutral"][rows[0]]:
            keeps_order = (self.games["home"][rows[0]] == self.teams[first]) == (round.sites[0] == "H")
        else:
            keeps_order = self.advantage(round, np.array([first]), np.array([second]))[0] > 0
        teams = (first, second) if keeps_order else (second, first)
        wins, played = [0, 0], []
        # A game with no winner that comes before a result was put off or replayed.
        while max(wins) < round.wins_needed and any(self._winners[row] for row in rows):
            if winner := self._winners[row := rows.popleft()]:
                wins[winner == self.teams[teams[1]]] += 1
                played.append(row)
        if max(wins) == round.wins_needed:
            return Series(number, teams, (wins[0], wins[1]), teams[wins[1] > wins[0]], played, [])
        coming = [row for row in rows if self.games["home_score"][row] is None]
        return Series(number, teams, (wins[0], wins[1]), None, played, coming[: len(round.sites) - sum(wins)])
