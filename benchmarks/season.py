"""Speed and memory of the season simulation, beside `nfl_simulations` of sportsdataverse.

That package needs an older Polars, so it runs in its own environment, whose interpreter is named in
SPORTSDATAVERSE_PYTHON.
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from harness import DATA, IMPORT, PRIORLINE, Row, best_processes, best_time, run_process

import priorline

OPENING_DAYS = {"nfl": "2025-09-04", "nba": "2024-10-22", "nhl": "2024-10-04", "mlb": "2025-03-18"}
GAMES = 30_000_000  # played in one timing, whatever the league
PEER_RUNS = 5000

# The same season, to the end of the playoffs, without the draft order that the peer adds by default.
PEER = """
import sys, timeit
import polars as pl
from sportsdataverse.nfl import nfl_simulations

games = pl.read_csv(sys.argv[1], infer_schema_length=None).filter(season=2025, game_type="REG")
games = games.with_columns(result=pl.lit(None, pl.Int64))
play = lambda: nfl_simulations(games, simulations=int(sys.argv[2]), sim_include="POST", seed=0)
print(min(timeit.repeat(play, number=1, repeat=2)))
"""


def measure() -> Iterator[Row]:
    seasons_a_second, nfl_games_a_second = rates("nfl")
    yield against_peer(seasons_a_second)
    for league in ("nba", "nhl", "mlb"):
        seasons_a_second, games_a_second = rates(league)
        ratio = games_a_second / nfl_games_a_second
        measured = f"{ratio:.1f}x ({seasons_a_second:,.0f} seasons a second)"
        yield Row(f"{league.upper()} games a second, against the NFL's", measured, ">= 0.5x", ratio >= 0.5)

    command = ("simulate", DATA / "games" / "nfl.csv", "--as-of", OPENING_DAYS["nfl"], "--runs", 1_000_000)
    seconds, megabytes = run_process((*PRIORLINE, *command))
    measured = f"{megabytes:.0f} MB ({seconds:.1f} s)"
    yield Row("A million NFL seasons, as a process", measured, "<= 500 MB", megabytes <= 500)
    yield largest_league()


def largest_league() -> Row:
    """The most teams allowed, halfway through 20 rounds of random pairings."""
    random, teams = np.random.default_rng(0), 2000
    sides = np.concatenate([random.permutation(teams) for _ in range(20)]).reshape(-1, 2)
    round = pl.int_range(pl.len()) // (teams // 2)
    games = (
        pl.DataFrame(
            np.hstack([sides, random.poisson(1.5, sides.shape)]), ["home", "away", "home_score", "away_score"]
        )
        .with_columns(date=pl.date(2025, 1, 1) + pl.duration(weeks=round))
        .with_columns(
            *(pl.format("Team {}", side).alias(side) for side in ("home", "away")),
            pl.when(round < 10).then(pl.col("^.*_score$")),
        )
    )
    with tempfile.TemporaryDirectory() as folder:
        games.write_csv(path := Path(folder) / "games.csv")
        ours, imports = best_processes(
            (*PRIORLINE, "simulate", path, "--as-of", "2025-03-10"), IMPORT, repeats=2
        )
    measured = f"{ours.seconds / imports.seconds:.0f}x ({ours.megabytes:.0f} MB)"
    return Row("`simulate` with 2,000 teams, against the bare imports", measured)


def rates(league: str) -> tuple[float, float]:
    """Whole seasons with their playoffs a second, and regular-season games for a second of CPU time."""
    model = priorline.fit(DATA / "games" / f"{league}.csv", as_of=OPENING_DAYS[league])
    games = model.snapshot.games.filter(season=model.snapshot.season, stage="regular").height
    runs = GAMES // games
    seconds = best_time(lambda: model.simulate(runs=runs), repeats=2)
    start = time.process_time()
    model.simulate(runs=runs)
    return runs / seconds, runs * games / (time.process_time() - start)


def against_peer(ours: float) -> Row:
    what = "NFL seasons a second, against sportsdataverse"
    if not (python := os.environ.get("SPORTSDATAVERSE_PYTHON")):
        return Row(what, f"{ours:,.0f}; set SPORTSDATAVERSE_PYTHON to compare", ">= 200x")
    command = [python, "-c", PEER, DATA / "games" / "nfl.csv", str(PEER_RUNS)]
    theirs = PEER_RUNS / float(subprocess.run(command, capture_output=True, check=True).stdout)
    return Row(
        what, f"{ours / theirs:,.0f}x ({ours:,.0f} against {theirs:,.0f})", ">= 200x", ours >= 200 * theirs
    )


if __name__ == "__main__":
    for row in measure():
        print(*row[:3], sep=" | ", flush=True)
