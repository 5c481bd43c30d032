"""What knowing the players is worth: the figures on players in docs/accuracy.md.

python benchmarks/players.py [gaps] [coarse_news] [LEAGUE ...]
"""

import sys
from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl
from harness import DATA, league_file

import priorline
from priorline.core.league import MAJOR_LEAGUES
from priorline.core.players import PlayerData
from priorline.core.reports import KNOWN
from priorline.core.schema import MARGIN
from priorline.core.snapshot import Snapshot
from priorline.evaluation.scoring import mean_of
from priorline.odds.prices import implied_chance
from priorline.strength.model import StrengthModel

FIRST, FIRST_HELD_OUT, FIRST_REPORTS, LAST = 2016, 2022, 2023, 2025


@cache
def snapshot_of(league: str) -> Snapshot:
    lines = next((DATA / "lines").glob(f"{league}.csv*"), None)
    return priorline.fit(league_file(league), lines=lines, players=DATA / "players" / league).snapshot


def forecasts(snapshot: Snapshot, first: int = FIRST, last: int = LAST) -> pl.DataFrame:
    return StrengthModel.build(snapshot).walk_forward(first, last)


def scores(games: pl.DataFrame) -> str:
    """The gap, the distance in log-odds, and the result's slope on the disagreement with the line."""
    home, away = (implied_chance(pl.col(f"{side}_moneyline")) for side in ("home", "away"))
    ours, theirs, won = (
        games.filter(MARGIN != 0)
        .select(ours=(pl.col("p_home") / pl.col("p_away")).log(), theirs=(home / away).log(), won=MARGIN > 0)
        .drop_nulls()
        .to_numpy()
        .T
    )
    gap, se = mean_of(np.logaddexp(0, (1 - 2 * won) * ours) - np.logaddexp(0, (1 - 2 * won) * theirs))
    market, disagreement = 1 / (1 + np.exp(-theirs)), ours - theirs
    information = disagreement**2 @ (market * (1 - market))
    return (
        f"gap {gap:+.4f} ({se:.4f})  distance {np.sqrt(np.mean(disagreement**2)):.3f}  "
        f"slope {disagreement @ (won - market) / information:+.2f} ({information**-0.5:.2f})"
    )


def show(league: str, name: str, games: pl.DataFrame) -> None:
    periods = [(FIRST, LAST), (FIRST, FIRST_HELD_OUT - 1), (FIRST_HELD_OUT, LAST)]
    for first, last in [*periods, (FIRST_REPORTS, LAST)] if league == "nba" else periods:
        if (period := games.filter(pl.col("season").is_between(first, last)))["season"].min() == first:
            print(f"{league} {name:24} {first}-{last}  {scores(period)}", flush=True)


def gaps(league: str) -> None:
    snapshot = snapshot_of(league)
    show(league, "no players", forecasts(replace(snapshot, players=PlayerData())))
    for known in KNOWN:
        show(league, known, forecasts(replace(snapshot, known=known)))


def coarse_news(league: str) -> None:
    """The NBA's reports as ESPN's list words them: out, or else day-to-day."""
    if league == "nba":
        snapshot, status = snapshot_of(league), pl.col("status")
        coarse = status.replace(dict.fromkeys(("doubtful", "questionable", "probable"), "day_to_day"))
        players = replace(snapshot.players, reports=snapshot.players.reports.with_columns(coarse))
        show(league, "out or day-to-day", forecasts(replace(snapshot, players=players), FIRST_REPORTS))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (gaps, coarse_news)}
    for code in [it for it in sys.argv if it in MAJOR_LEAGUES] or MAJOR_LEAGUES:
        for chosen in [it for it in sys.argv if it in parts] or parts:
            parts[chosen](code)
