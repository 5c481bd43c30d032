"""One batch of seasons, played side by side."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from priorline.arrays import Integers
from priorline.compiled import compiled
from priorline.season.bracket import PLAY_IN, Advantage
from priorline.season.inputs import SCORES_EACH, PlayoffInputs, SimulationInputs, Singles
from priorline.season.ranking import Outcomes, has_better_record, rank_runs
from priorline.season.table import LeagueTable, Records

QUANTILES = 2**16  # a normal draw is one of this many quantiles, which is several times as fast to make


class RandomDraws:
    """The random numbers of a batch. The last axis is the run."""

    def __init__(self, seed: int, first_run: int, runs: int) -> None:
        self.generator, self.runs = np.random.Generator(np.random.SFC64([seed, first_run])), runs

    def bits(self, rows: int) -> NDArray[np.uint16]:
        words = self.generator.bit_generator.random_raw(rows * self.runs // 4 + 1)
        return words.view(np.uint16)[: rows * self.runs].reshape(rows, self.runs)

    def normal(self, rows: int) -> Singles:
        return _quantiles().take(self.bits(rows))


class Runs(NamedTuple):
    results: NDArray[np.uint8]  # [fixture, run]: 0 for a home loss, 1 for a tie and 2 for a home win
    placings: Records  # [run, team]
    seeds: Integers  # [run, team]: places in the conference, after any play-in
    furthest: Integers  # [run, team]: the last round reached; one past the final is the title


def play_runs(inputs: SimulationInputs, draws: RandomDraws) -> Runs:
    teams = len(inputs.mean)
    first = inputs.mean[:, None] + inputs.root @ draws.normal(teams)
    errors = np.cumsum([first, *(sd * draws.normal(teams) for sd in inputs.drift_sds)], axis=0)
    games = len(inputs.sides)
    noise, outcomes, results = draws.bits(games), draws.bits(games), np.empty((games, draws.runs), np.uint8)
    _play_games(
        errors.reshape(-1, draws.runs),
        inputs.sides,
        inputs.game_sd * _quantiles(),
        noise,
        inputs.thresholds,
        inputs.first_scores,
        results,
        outcomes,
    )

    table = inputs.table._replace(games=inputs.table.games.copy())
    placings, order = rank_runs(table, outcomes, draws.generator.random((draws.runs, teams)))
    runs = Runs(results, placings, placings["conference_rank"].astype(np.int64), np.full(order.shape, -1))
    if playoffs := inputs.playoffs:
        if playoffs.is_seeded:
            order[:], runs.seeds[:] = playoffs.knockout.slots, playoffs.knockout.seeds
        _play_playoffs(playoffs, table, outcomes, order, errors[-1], inputs.game_sd, draws, runs)
    return runs


@compiled
def _play_games(
    errors: Singles,
    sides: Integers,
    noise_quantiles: Singles,
    noise: NDArray[np.uint16],
    thresholds: Singles,
    first_scores: NDArray[np.uint16],
    results: NDArray[np.uint8],
    outcomes: Outcomes,
) -> None:
    """Fill in each game's result. `outcomes` come in as random bits, which pick among its final scores."""
    for game in range(len(sides)):
        home, away = errors[sides[game, 0]], errors[sides[game, 1]]
        loss_below, win_above, first = thresholds[game, 0], thresholds[game, 1], first_scores[game]
        for run in range(noise.shape[1]):
            performance = noise_quantiles[noise[game, run]] + home[run] - away[run]
            result = results[game, run] = int(performance > loss_below) + int(performance > win_above)
            outcomes[game, run] = first + result * SCORES_EACH + outcomes[game, run] % SCORES_EACH


def _play_playoffs(
    playoffs: PlayoffInputs,
    table: LeagueTable,
    outcomes: Outcomes,
    slots: Integers,
    errors: Singles,
    game_sd: float,
    draws: RandomDraws,
    runs: Runs,
) -> None:
    """Fill in how far each team goes. Playing all of a series' games leaves its winner the same."""
    bracket, forecasts = playoffs.knockout.bracket, playoffs.forecasts
    known = playoffs.knockout.progress.series if playoffs.is_seeded else {}
    run, seeds = np.arange(draws.runs), runs.seeds.copy()
    for index, match in enumerate(bracket.matches):
        round, series = bracket.rounds[match.round], known.get(index)
        if pool := list(match.reseeded):
            by_seed = seeds[run[:, None], slots[:, pool]].argsort(axis=1)
            slots[:, pool] = np.take_along_axis(slots[:, pool], by_seed, axis=1)
        high, low = slots[:, match.high], slots[:, match.low]
        if series:
            keeps_order = high == series.teams[0]
        elif round.advantage == Advantage.RECORD:
            keeps_order = has_better_record(table, outcomes, runs.placings, high, low)
        elif round.advantage == Advantage.LOT:
            keeps_order = draws.generator.random(draws.runs) < 0.5
        else:
            keeps_order = seeds[run, high] <= seeds[run, low]
        first, second = np.where(keeps_order, high, low), np.where(keeps_order, low, high)
        if series:
            probits = forecasts.under_way.get(index, np.empty(0))[:, None]
        else:
            probits = forecasts.of_series(match.round, first, second, seeds[run, first])
        edges = probits * playoffs.scales[first, second] + errors[first, run] - errors[second, run]
        wins = (edges + game_sd * draws.normal(len(edges)) > 0).sum(axis=0) + (
            series.wins[0] if series else 0
        )
        winner = np.where(wins >= round.wins_needed, first, second)
        slots[:, match.high], slots[:, match.low] = winner, first + second - winner
        for slot in (match.high, match.low):
            runs.furthest[run, slots[:, slot]] = match.round
            if match.round == PLAY_IN:
                runs.seeds[run, slots[:, slot]] = slot - table.teams["conference"][slot] + 1
    runs.furthest[run, slots[:, bracket.matches[-1].high]] += 1


@cache
def _quantiles() -> Singles:
    return ndtri((np.arange(QUANTILES) + 0.5) / QUANTILES).astype(np.float32)
