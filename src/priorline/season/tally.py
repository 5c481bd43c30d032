"""Counts of runs."""

import datetime

import numpy as np
import polars as pl

from priorline.arrays import Flags, Integers
from priorline.season.runs import Runs
from priorline.season.schedule import Schedule


class Tally:
    """The first axis is the team, but for the swings."""

    def __init__(self, schedule: Schedule, team: str | None, swings_until: datetime.date | None) -> None:
        format = self.format = schedule.format
        teams, games = len(format.teams), max(schedule.games_each.values())
        self.least = {"wins": 0, "points": -max(format.deductions.values(), default=0)}
        self.wins = np.zeros((teams, games + 1), np.int64)
        self.points = np.zeros((teams, games * format.points.win + 1 - self.least["points"]), np.int64)
        self.draws = np.zeros(teams, np.int64)  # summed over the runs
        self.seeds = np.zeros((teams, format.seeds if format.rounds else format.places), np.int64)
        self.goals: dict[str, Integers] = {}

        self.team = team
        dated = schedule.fixtures.head(schedule.fixtures.height - schedule.stand_ins).with_row_index()
        last = datetime.date.max if team else swings_until or datetime.date.min
        self.swing_games = dated.filter(pl.col("date") <= last)
        self.results = np.zeros((3, self.swing_games.height))  # runs, by a game's result
        self.goals_by_result: dict[str, np.ndarray] = {}  # [result, game, team]: runs that reached the goal

    def add(self, runs: Runs) -> None:
        teams = np.broadcast_to(np.arange(len(self.wins)), runs.seeds.shape)
        seeded = runs.seeds <= self.seeds.shape[1]
        for counts, rows, values in (
            (self.wins, teams, runs.placings["wins"]),
            (self.points, teams, runs.placings["points"] - self.least["points"]),
            (self.seeds, teams[seeded], runs.seeds[seeded] - 1),
        ):
            np.add.at(counts.ravel(), (rows * counts.shape[1] + values).ravel(), 1)
        self.draws += runs.placings["draws"].sum(axis=0)
        goals = self._goals(runs)
        for name, reached in goals.items():
            self.goals[name] = self.goals.get(name, 0) + reached.sum(axis=0)
        if self.swing_games.height:
            self._add_swings(runs, goals)

    def _goals(self, runs: Runs) -> dict[str, Flags]:
        format, place = self.format, runs.placings["conference_rank"]
        goals = {"division": runs.placings["division_rank"] == 1} if format.has_divisions else {}
        if format.play_in:
            goals["play_in"] = (place > format.sure_seeds) & (place <= format.entrants)
        if format.rounds:
            stages = format.bracket.stages("playoffs")
            goals |= {name: runs.furthest >= round for round, name in enumerate(stages, 1)}
        elif not format.conference_games_only:
            goals["title"] = place == 1
        goals |= {zone.column: (zone.first <= place) & (place <= zone.last) for zone in format.zones}
        return goals | {"first_seed": runs.seeds == 1}

    def _add_swings(self, runs: Runs, goals: dict[str, Flags]) -> None:
        watched = slice(None) if self.team is None else [self.format.teams.index(self.team)]
        if self.team is not None and self.format.rounds:
            goals = goals | {f"seed_{seed}": runs.seeds == seed for seed in range(1, self.format.seeds + 1)}
        results = runs.results[self.swing_games["index"].to_numpy()]
        happened = (results == np.arange(3)[:, None, None]).astype(np.float32)
        self.results += happened.sum(axis=2)
        for name, reached in goals.items():
            counts = (happened @ reached[:, watched].astype(np.float32)).astype(np.float64)
            self.goals_by_result[name] = self.goals_by_result.get(name, 0) + counts
