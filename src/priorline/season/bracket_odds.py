"""Exact odds of a bracket and of its series.

A team that is better than its rating is so in every round. So each team's error takes the values of a
Gauss-Hermite rule, and each slot holds a joint distribution of its team and that team's error.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from priorline.arrays import Floats, Integers
from priorline.core.snapshot import Snapshot
from priorline.season.bracket import Match
from priorline.season.knockout import Knockout
from priorline.season.outlook import Outlook
from priorline.season.playoff_games import forecast_playoffs, playoff_covariance

NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(9)
WEIGHTS /= WEIGHTS.sum()


class Holder(NamedTuple):
    """Who may be in a slot."""

    teams: Integers
    chances: Floats  # [team, error]


Slots = dict[int, Holder]


class BracketOdds:
    def __init__(self, knockout: Knockout, snapshot: Snapshot, outlook: Outlook) -> None:
        self.knockout, self.series, self.game_sd = knockout, knockout.progress.series, outlook.game_sd
        self.forecasts = forecast_playoffs(knockout, snapshot, outlook, seeded=True)
        entrants = knockout.slots[knockout.bracket.slots]
        covariance = playoff_covariance(knockout, snapshot, outlook)
        # What all the entrants' errors share bears on no game.
        shared = covariance[:, entrants].mean(axis=1)
        variances = covariance.diagonal() - 2 * shared + shared[entrants].mean()
        self.sds = np.sqrt(np.maximum(variances, 0) * len(entrants) / (len(entrants) - 1))

    def series_lengths(self, match: int) -> Floats:
        """[side, game]: the chance that each team of a known series wins it in that game."""
        series = self.series[match]
        round = self.knockout.bracket.rounds[series.round]
        lengths = np.zeros((2, len(round.sites)))
        if series.winner is not None:
            lengths[series.teams.index(series.winner), sum(series.wins) - 1] = 1
            return lengths
        games = self._game_chances(self.forecasts.under_way[match][:, None], *np.array(series.teams)[:, None])
        for side, chances in enumerate((games, 1 - games)):
            clinching = _clinching(chances, round.wins_needed - series.wins[side])
            lengths[side, sum(series.wins) :] = clinching[:, 0] @ WEIGHTS @ WEIGHTS
        return lengths

    @cached_property
    def reaching(self) -> Floats:
        """[round, team]: the chance of reaching each round from the play-in on, and then the title."""
        knockout = self.knockout
        going_out = np.zeros((len(knockout.bracket.rounds) + 1, len(knockout.teams)))
        start = {slot: Holder(knockout.slots[[slot]], WEIGHTS[None]) for slot in knockout.bracket.slots}
        branches = [(1.0, start)]
        for index, match in enumerate(knockout.bracket.matches):
            played = []
            for weight, slots in branches:
                for chance, after, losers in self._play(index, match, self._reseeded(match, slots)):
                    played.append((weight * chance, after))
                    going_out[match.round, losers.teams] += (
                        match.eliminates * weight * chance * losers.chances.sum(axis=1)
                    )
            branches = played
        for weight, slots in branches:
            champions = slots[knockout.bracket.matches[-1].high]
            going_out[-1, champions.teams] += weight * champions.chances.sum(axis=1)
        reaching: Floats = going_out[::-1].cumsum(axis=0)[::-1]
        is_sure = np.arange(len(reaching))[:, None] <= knockout.progress.furthest
        return np.where(is_sure, 1, reaching.clip(max=np.nextafter(1, 0)))

    def _reseeded(self, match: Match, slots: Slots) -> Slots:
        holders = sorted(
            (slots[slot] for slot in match.reseeded), key=lambda it: self.knockout.seeds[it.teams[0]]
        )
        return slots | dict(zip(match.reseeded, holders, strict=True))

    def _play(self, index: int, match: Match, slots: Slots) -> Iterator[tuple[float, Slots, Holder]]:
        """The slots after a match, and its losers. If who won bears on later pairings, each case is apart."""
        high, low = slots[match.high], slots[match.low]
        win = self._series_chances(index, high.teams, low.teams)
        cases = [_decided(high, low, win), _decided(low, high, 1 - win.transpose(1, 0, 3, 2))]
        if not self.knockout.bracket.changes_pairings(index):
            winners, losers = (
                Holder(*map(np.concatenate, zip(*sides, strict=True))) for sides in zip(*cases, strict=True)
            )
            yield 1.0, slots | {match.high: winners}, losers
            return
        for winner, loser in cases:
            if (chance := float(winner.chances.sum())) > 0:
                winner, loser = (Holder(teams, chances / chance) for teams, chances in (winner, loser))
                yield chance, slots | {match.high: winner, match.low: loser}, loser

    def _series_chances(self, index: int, high: Integers, low: Integers) -> Floats:
        """[team, opponent, team's error, opponent's error]: the chance of winning the match."""
        number = self.knockout.bracket.matches[index].round
        round = self.knockout.bracket.rounds[number]
        one, other = high.repeat(len(low)), np.tile(low, len(high))
        if series := self.series.get(index):
            first, second = np.array(series.teams)[:, None]
            if series.winner is None:
                games = self._game_chances(self.forecasts.under_way[index][:, None], first, second)
                win = _clinching(games, round.wins_needed - series.wins[0]).sum(axis=0)
            else:
                win = np.full((1, len(NODES), len(NODES)), float(series.winner == first[0]))
            chances = np.where((one == first)[:, None, None], win, 1 - np.transpose(win, (0, 2, 1)))
        else:
            advantage = self.knockout.advantage(round, one, other)[:, None, None]
            with_it, without = (self._with_advantage(number, *pair) for pair in ((one, other), (other, one)))
            chances = advantage * with_it + (1 - advantage) * (1 - without.transpose(0, 2, 1))
        return np.asarray(chances).reshape(len(high), len(low), len(NODES), len(NODES))

    def _with_advantage(self, round: int, first: Integers, second: Integers) -> Floats:
        probits = self.forecasts.of_series(round, first, second, self.knockout.seeds[first])
        games = self._game_chances(probits, first, second)
        wins: Floats = np.sum(_clinching(games, self.knockout.bracket.rounds[round].wins_needed), axis=0)
        return wins

    def _game_chances(self, probits: Floats, first: Integers, second: Integers) -> Floats:
        """[game, pairing, first team's error, second team's]. Their mean is the forecast's chance."""
        one, other = self.sds[first, None, None], self.sds[second, None, None]
        edges = probits[..., None, None] * np.sqrt(one**2 + other**2 + self.game_sd**2)
        chances: Floats = ndtr((edges + one * NODES[:, None] - other * NODES) / self.game_sd)
        return chances


def _decided(winners: Holder, losers: Holder, win: Floats) -> tuple[Holder, Holder]:
    """Both sides' distributions, each times the chance that the first beats the second."""
    return (
        Holder(winners.teams, winners.chances * np.einsum("abij,bj->ai", win, losers.chances)),
        Holder(losers.teams, losers.chances * np.einsum("abij,ai->bj", win, winners.chances)),
    )


def _clinching(games: Floats, wins_needed: int) -> Floats:
    """For each of the games, the chance of getting the last of the needed wins in it."""
    by_wins = [np.ones_like(games[0]), *[np.zeros_like(games[0])] * (wins_needed - 1)]
    clinching = []
    for win in games:
        clinching.append(by_wins[-1] * win)
        by_wins = [
            same * (1 - win) + fewer * win for same, fewer in zip(by_wins, [0, *by_wins], strict=False)
        ]
    return np.array(clinching)
