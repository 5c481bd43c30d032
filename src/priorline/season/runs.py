"""The kernel that plays seasons. It draws nothing itself: a run is a function of the luck it is given."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from priorline.arrays import Floats, Integers
from priorline.compiled import compiled, inner
from priorline.season.playoffs import Bracket, play_series
from priorline.season.ranking import rank_teams
from priorline.season.table import Records, Table

Draws = NDArray[np.float32]

FIXTURE = np.dtype(
    [
        ("home", "i4"),
        ("away", "i4"),
        ("home_result", "i4"),  # where the table keeps it
        ("away_result", "i4"),
        ("edge", "f8"),
        ("period", "i4"),
        ("is_forced", "?"),
        ("forced_sign", "i1"),  # 1 for a home win, 0 for a draw, -1 for an away win
    ],
    align=True,
)

# How a win ends, by how far ahead the winner's performance was, in steps of 1 / FINISHES_PER_SD.
FINISH = np.dtype([("margin", "i4"), ("ending", "i1")], align=True)
FINISHES_PER_SD = 512


class Strengths(NamedTuple):
    """Each run's error in every team's rating. It holds for a period, and the playoffs are the last one."""

    ratings: Floats
    root: Floats  # the lower Cholesky factor of the errors' covariance in the first period
    drift_sds: Floats  # of the step into each later period
    errors: Floats  # [period, team], in the run being played


class Games(NamedTuple):
    fixtures: Records
    finishes: Records
    game_sd: float
    draw_width: float
    losing_score: int


class Luck(NamedTuple):
    """Standard normal draws, and lots that are all different. The first axis is the run."""

    strengths: Draws  # [run, period, team]
    games: Draws
    playoffs: Draws
    lots: Floats


class Tally(NamedTuple):
    """Counts of runs. The first axis is the team, but for `swings`."""

    wins: Integers
    points: Integers
    draws: Integers  # summed over the runs
    division_titles: Integers
    seeds: Integers  # after any play-in
    last_rounds: Integers  # 0 is the play-in, and one past the final is the title
    open_rounds: Integers  # rounds in which a game of the team's was left to chance
    swings: Integers  # [fixture, away win or draw or home win, whether the watched team reached its goal]
    misfits: Integers  # known playoff games that no series used, summed over the runs


class World(NamedTuple):
    table: Table
    strengths: Strengths
    games: Games
    bracket: Bracket
    watched: int  # a team, or -1
    goal: int  # the seed that the watched team needs


@compiled
def play_runs(world: World, luck: Luck, tally: Tally) -> None:
    for run in range(len(luck.lots)):
        _draw_strengths(world.strengths, luck.strengths[run])
        _play_fixtures(world.table, world.games, world.strengths.errors, luck.games[run])
        for team in range(len(world.table.teams)):
            world.table.teams[team].lot = luck.lots[run, team]
            world.bracket.strengths[team] = world.strengths.ratings[team] + world.strengths.errors[-1, team]
        rank_teams(world.table)
        _play_postseason(world.table, world.bracket, luck.playoffs[run], tally)
        _count(world, tally)


@inner
def _draw_strengths(strengths: Strengths, luck: Draws) -> None:
    errors = strengths.errors
    periods, teams = errors.shape
    for team in range(teams):
        error = 0.0
        for other in range(team + 1):
            error += strengths.root[team, other] * luck[0, other]
        errors[0, team] = error
    for period in range(1, periods):
        for team in range(teams):
            errors[period, team] = (
                errors[period - 1, team] + strengths.drift_sds[period - 1] * luck[period, team]
            )


@inner
def _play_fixtures(table: Table, games: Games, errors: Floats, luck: Draws) -> None:
    to_finish = FINISHES_PER_SD / games.game_sd
    for index in range(len(games.fixtures)):
        fixture = games.fixtures[index]
        edge = fixture.edge + errors[fixture.period, fixture.home] - errors[fixture.period, fixture.away]
        lead = edge + games.game_sd * luck[index]
        home_won, away_won = lead > games.draw_width, lead < -games.draw_width
        if fixture.is_forced:
            lead = games.draw_width + games.game_sd * abs(luck[index])
            home_won, away_won = fixture.forced_sign > 0, fixture.forced_sign < 0
        finish = games.finishes[min(int(abs(lead) * to_finish), len(games.finishes) - 1)]
        home, away = table.results[fixture.home_result], table.results[fixture.away_result]
        home.scored = away.allowed = games.losing_score + home_won * finish.margin
        away.scored = home.allowed = games.losing_score + away_won * finish.margin
        home.ending = away.ending = finish.ending


@inner
def _play_postseason(table: Table, bracket: Bracket, luck: Draws, tally: Tally) -> None:
    teams, slots = table.teams, table.conference_order
    for own in teams:
        own.last_round, own.seed = -1, own.conference_rank
    for game in bracket.known:
        game.used = False
    for index in range(len(bracket.matches)):
        match = bracket.matches[index]
        is_open = play_series(table, bracket, index, luck)
        for slot in (match.high, match.low):
            own = teams[slots[slot]]
            own.last_round = match.round
            tally.open_rounds[slots[slot], match.round] += is_open
            if match.round == 0:
                own.seed = slot - own.conference + 1
    if len(bracket.matches):
        teams[slots[0]].last_round += 1
    for game in bracket.known:
        tally.misfits[0] += not game.used


@inner
def _count(world: World, tally: Tally) -> None:
    teams = world.table.teams
    for team in range(len(teams)):
        own = teams[team]
        tally.wins[team, own.wins] += 1
        tally.points[team, own.points] += 1
        tally.draws[team] += own.draws
        tally.division_titles[team] += own.division_rank == 1
        if own.seed <= tally.seeds.shape[1]:
            tally.seeds[team, own.seed - 1] += 1
        if own.last_round >= 0:
            tally.last_rounds[team, own.last_round] += 1
    if world.watched >= 0:
        succeeded = int(teams[world.watched].seed <= world.goal)
        for index in range(len(world.games.fixtures)):
            home = world.table.results[world.games.fixtures[index].home_result]
            tally.swings[index, 1 + np.sign(home.scored - home.allowed), succeeded] += 1
