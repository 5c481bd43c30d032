"""Reading users' files, against Polars reading the same text with no checks."""

import datetime
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from harness import DATA, Row, best_time, run_process

from priorline.readers.read import read_games

TEAMS = 1_000


def write_league(path: Path, games: int) -> None:
    """Every team plays every day."""
    random = np.random.default_rng(0)
    days = 2 * games // TEAMS
    home, away = random.permuted(np.tile(np.arange(TEAMS), (days, 1)), axis=1).reshape(-1, 2).T
    pl.select(
        date=datetime.date(2000, 1, 1) + pl.duration(days=pl.int_range(games) // (TEAMS // 2)),
        home=pl.format("Club {}", pl.Series(home)),
        away=pl.format("Club {}", pl.Series(away)),
        home_score=random.poisson(3, games),
        away_score=random.poisson(3, games),
    ).write_csv(path)


def against_polars(what: str, path: Path, repeats: int = 5) -> Row:
    ours = best_time(lambda: read_games(path), repeats)
    bare = best_time(lambda: pl.read_csv(path, infer_schema=False), repeats)
    return Row(f"Read and validate {what}", f"{ours * 1000:,.0f} ms, {ours / bare:.1f}x a bare parse")


def measure() -> Iterator[Row]:
    yield against_polars("52,728 MLB games", DATA / "games/mlb.csv")
    yield against_polars("135,948 college games", DATA / "files/WRegularSeasonCompactResults.csv")
    yield against_polars("380 games with 120 columns of prices", DATA / "files/football-data_E0_2425.csv")
    table = read_games(DATA / "games/mlb.csv")
    yield Row("Check the MLB games table again", f"{best_time(lambda: read_games(table)) * 1000:.1f} ms")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "league.csv"
        for games in (200_000, 2_000_000):
            write_league(path, games)
            yield against_polars(f"{games:,} games of {TEAMS:,} teams", path, repeats=2)
        script = "import sys; from priorline.readers.read import read_games; read_games(sys.argv[1])"
        process = run_process([sys.executable, "-c", script, path])
        yield Row("Peak memory for 2,000,000 games", f"{process.megabytes:,.0f} MB")
