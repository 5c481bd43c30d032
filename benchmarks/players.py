"""What knowing the players is worth: the figures on players in docs/accuracy.md.

python benchmarks/players.py [gaps] [coarse_news] [hockey_slope] [LEAGUE ...]
"""

import sys
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import polars as pl
from harness import DATA, league_file
from scipy.special import expit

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


def log_odds(games: pl.DataFrame) -> pl.DataFrame:
    """Ours and the line's for each game that has a line and a winner."""
    home, away = (implied_chance(pl.col(f"{side}_moneyline")) for side in ("home", "away"))
    ours, theirs = (pl.col("p_home") / pl.col("p_away")).log(), (home / away).log()
    return (
        games.with_columns(ours=ours, theirs=theirs, won=MARGIN > 0).filter(MARGIN != 0).drop_nulls("theirs")
    )


def scores(games: pl.DataFrame) -> str:
    """The gap, the distance in log-odds, and the result's slope on the disagreement with the line."""
    ours, theirs, won = log_odds(games).select("ours", "theirs", "won").to_numpy().T
    gap, se = mean_of(np.logaddexp(0, (1 - 2 * won) * ours) - np.logaddexp(0, (1 - 2 * won) * theirs))
    market, disagreement = expit(theirs), ours - theirs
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


def beyond_the_line(games: pl.DataFrame, **covariates: pl.Expr) -> str:
    """A logistic regression of results on the covariates, the line and a constant."""
    design = games.select(**covariates, line="theirs", constant=1.0).to_numpy()
    weights = np.zeros(design.shape[1])
    for _ in range(8):
        chance = expit(design @ weights)
        information = design.T * (chance * (1 - chance)) @ design
        weights += np.linalg.solve(information, design.T @ (games["won"].to_numpy() - chance))
    errors = np.sqrt(np.linalg.inv(information).diagonal())
    return "  ".join(
        f"{it[0]} {it[1]:+.2f} ({it[2]:.2f})" for it in zip(covariates, weights, errors, strict=False)
    )


def hockey_slope(league: str) -> None:
    """Where the NHL's slope comes from: each kind of knowledge in turn, and then shots without any model."""
    if league != "nhl":
        return
    snapshot = snapshot_of(league)
    games = log_odds(forecasts(replace(snapshot, players=PlayerData()))).with_columns(
        **{known: log_odds(forecasts(replace(snapshot, known=known)))["ours"] for known in KNOWN}
    )
    steps = pairwise(("theirs", "ours", *KNOWN))
    names = ("teams", "earlier_box_scores", "goalies", "skaters")
    gains = {name: pl.col(more) - pl.col(less) for name, (less, more) in zip(names, steps, strict=True)}
    print(league, beyond_the_line(games, **gains))

    sides = pl.read_parquet(DATA / "players" / league / "team_games.parquet").sort("date")
    form = {
        name: (pl.col(name) - pl.col(f"{name}_against")).ewm_mean(half_life=10).shift().over("team")
        for name in ("shots", "goals")
    }
    for side in ("home", "away"):
        own = sides.select(
            "date", pl.col("team").alias(side), **{f"{side}_{name}": it for name, it in form.items()}
        )
        games = games.join(own.drop_nulls(), ["date", side])
    leads = {name: pl.col(f"home_{name}") - pl.col(f"away_{name}") for name in form}
    print(league, beyond_the_line(games, **{name: lead / lead.std() for name, lead in leads.items()}))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (gaps, coarse_news, hockey_slope)}
    for code in [it for it in sys.argv if it in MAJOR_LEAGUES] or MAJOR_LEAGUES:
        for chosen in [it for it in sys.argv if it in parts] or parts:
            parts[chosen](code)
