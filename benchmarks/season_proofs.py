"""Marks against the final standings, and scenarios against every outcome of an NFL last week."""

import datetime
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
import polars as pl
from harness import IMPORT, PRIORLINE, Row, best_processes, league_file
from season_odds import regular_seasons

import priorline
from priorline.season.clinching import marks
from priorline.season.proofs import Prover
from priorline.season.ranking import rank_runs
from priorline.season.scenarios import find_paths, goals_of
from priorline.season.schedule import season_schedule
from priorline.season.table import build_table

LAST_DAYS = 31
BRUTE_FORCE_SEASONS = range(2019, 2026)
WITH_TIES = 30_000  # random outcomes with ties, beside all 65,536 without


def measure() -> Iterator[Row]:
    for league in ("nfl", "nba", "nhl", "mlb"):
        yield contradictions(league)
    yield against_brute_force()
    command = (*PRIORLINE, "scenarios", league_file("nfl"), "--as-of", "2025-12-30", "--team", "DEN")
    ours, imports = best_processes(command, IMPORT)
    ratio = ours.seconds / imports.seconds
    yield Row("`scenarios`, against the bare imports", f"{ratio:.1f}x", "<= 5x", ratio <= 5)


def contradictions(league: str) -> Row:
    """Each morning of the last month on which the results had changed."""
    model = priorline.fit(league_file(league))
    seasons, given, wrong = regular_seasons(model), 0, 0
    for season, last in seasons.select("season", "last").rows():
        final = model.standings(season=season)
        format, snapshot = final.schedule.format, model.snapshot
        holds = {
            "first_seed": pl.col("seed") == 1,
            "division": pl.col("division_rank") == 1,
            "playoffs": pl.col("seed") <= format.sure_seeds,
            "eliminated": pl.col("seed").is_null(),
        }
        days = final.schedule.played["date"].unique()
        for day in days.filter(days > last - datetime.timedelta(LAST_DAYS)):
            schedule = season_schedule(snapshot.before(day + datetime.timedelta(1)), season)
            then = final.drop("clinched").join(format.labels.hstack(marks(Prover(schedule))), "team")
            given += then["clinched"].count()
            wrong += sum(
                then.filter(~it.fill_null(False), clinched=mark).height for mark, it in holds.items()
            )
    what = f"{league.upper()} marks contradicted, in the last month of {seasons.height} seasons"
    return Row(what, f"{wrong} of {given:,}", "0", wrong == 0)


def against_brute_force() -> Row:
    """Each outcome is ranked with the home sides winning big and then the away sides, and with both lots.

    A path must hold in them all. One that is missing is an outcome that settles a goal in them all.
    """
    model, random = priorline.fit(league_file("nfl")), np.random.default_rng(0)
    cases = wrong = missed = cut_short = 0
    for season, last in regular_seasons(model).select("season", "last").rows():
        if season not in BRUTE_FORCE_SEASONS:
            continue
        schedule = season_schedule(model.snapshot.before(last - datetime.timedelta(3)), season)
        schedule = replace(schedule, unlisted=Counter())  # the game that was cancelled in 2022 stays so
        prover, format, games = Prover(schedule), schedule.format, schedule.fixtures.height
        outcomes = np.vstack(
            [list(product((0, 2), repeat=games)), random.integers(3, size=(WITH_TIES, games))]
        )
        rankings = []
        for sign in (1, -1):
            scores = prover.results * np.array([[50], [1], [1]])[::sign]
            table = build_table(format, schedule.played, schedule.fixtures, scores)
            lots = np.tile(sign * np.arange(32.0), (len(outcomes), 1))
            rankings.append(rank_runs(table, outcomes.T.astype(np.uint16), lots).placings)
        for team, goal in product(range(32), goals_of(format).values()):
            reached = np.array([prover.is_reached(goal, placings[:, team]) for placings in rankings])
            for claim in (True, False):
                paths, complete = find_paths(prover, team, goal, claim, games)
                covered, settled = np.zeros(len(outcomes), np.bool_), (reached == claim).all(axis=0)
                for path in map(np.array, paths):
                    named = np.flatnonzero(path != prover.any_result)
                    covered |= (path[named] >> outcomes[:, named] & 1).all(axis=1)
                cases, cut_short = cases + 1, cut_short + (not complete)
                wrong += bool((covered & ~settled).any())
                missed += bool((settled & ~covered).any())
    measured = f"{wrong} with a wrong path, {missed} with one missing and {cut_short} cut short, of {cases:,}"
    return Row(
        "NFL last weeks' scenarios against brute force", measured, "0 wrong or missing", not wrong + missed
    )


if __name__ == "__main__":
    for row in measure():
        print(*row[:3], sep=" | ", flush=True)
