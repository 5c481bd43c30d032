"""Gaps to the closing line from 2016, and checks of the distributions: the figures of docs/accuracy.md.

python benchmarks/closing_line.py [gaps] [distributions] [missing_lines]
"""

import sys
import warnings

import numpy as np
import polars as pl
from harness import DATA

import priorline
from priorline.core.league import MAJOR_LEAGUES
from priorline.core.schema import GAME_KEY, LINES, MARGIN
from priorline.evaluation.scoring import mean_of
from priorline.odds.margin import fair_chances

FIRST, LAST = 2016, 2025
BEST_PEER = {"nfl": "nfelo", "nba": "fivethirtyeight", "nhl": "fivethirtyeight", "mlb": "fivethirtyeight"}
OURS = pl.col("p_home") / (pl.col("p_home") + pl.col("p_away"))


def games_of(league: str) -> pl.DataFrame:
    return priorline.load(
        DATA / "games" / f"{league}.csv", lines=next((DATA / "lines").glob(f"{league}.csv*"), None)
    )


def forecasts(games: pl.DataFrame, first: int = FIRST, last: int = LAST, **options: object) -> pl.DataFrame:
    return priorline.fit(games, **options).forecaster.walk_forward(first, last)


def gap(games: pl.DataFrame, chance: pl.Expr = OURS) -> str:
    """The mean log loss less the closing line's, with its standard error."""
    games = games.filter(MARGIN != 0)
    market = fair_chances(games["home_moneyline"], games["away_moneyline"], method="proportional")[0]
    won, ours = games.select(MARGIN > 0, chance.alias("chance")).cast(pl.Float64).to_numpy().T
    value, se = mean_of(np.log(np.where(won, market / ours, (1 - market) / (1 - ours))))
    return f"{value:+.4f} ({se:.4f})"


def with_real_lines(predicted: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    return predicted.drop(LINES).join(games.select(*GAME_KEY, *LINES), on=GAME_KEY)


def gaps() -> None:
    for league in MAJOR_LEAGUES:
        games, peer = games_of(league), BEST_PEER[league]
        theirs = pl.read_csv(DATA / "peers" / f"{league}.csv", try_parse_dates=True, infer_schema_length=None)
        theirs = theirs.drop_nulls(peer)
        key = [name for name in GAME_KEY if name in theirs]
        runs = {"scores": forecasts(games, inputs="scores"), "all": forecasts(games)}
        runs["players"] = forecasts(games, players=DATA / "players" / league)
        if league == "nfl":
            runs["win totals"] = forecasts(games, win_totals=DATA / "nfl" / "win_totals.csv")
        for name, run in runs.items():
            print(f"{league} {name:11} all games {gap(run)}  on {peer}'s {gap(run.join(theirs, on=key))}")
        print(f"{league} {peer} {gap(runs['all'].join(theirs, on=key), pl.col(peer))}")


def distributions() -> None:
    for league in MAJOR_LEAGUES:
        row = priorline.backtest(
            games_of(league), players=DATA / "players" / league, first=FIRST, last=LAST
        ).row(-1, named=True)
        print(
            league, *(f"{name} {row[name]:.3f} ({row[f'{name}_se']:.3f})" for name in ("slope", "coverage"))
        )
    nfl = forecasts(games_of("nfl"), players=DATA / "players" / "nfl")
    for spread in (3, 7):
        at = nfl.filter(pl.col("home_spread").abs() == spread)
        real, se = mean_of(at.select(MARGIN + pl.col("home_spread") == 0).to_series().cast(float).to_numpy())
        print(
            f"nfl pushes at {spread}: predicted {at['p_spread_push'].mean():.3f}, real {real:.3f} ({se:.3f})"
        )
    errors = pl.col("total", "total_line") - pl.col("home_score") - pl.col("away_score")
    print(
        "nfl RMSE of our total and the closing one:", *np.sqrt(nfl.select((errors**2).mean()).row(0)).round(2)
    )


def missing_lines() -> None:
    """No game has a line."""
    for league in MAJOR_LEAGUES:
        games = games_of(league)
        bare = games.with_columns(pl.when(False).then(pl.col(LINES)))
        runs = {"teams": forecasts(bare), "players": forecasts(bare, players=DATA / "players" / league)}
        print(league, *(f"{name} {gap(with_real_lines(run, games))}" for name, run in runs.items()))


if __name__ == "__main__":
    warnings.simplefilter("ignore", priorline.PriorlineWarning)
    parts = {part.__name__: part for part in (gaps, distributions, missing_lines)}
    for name in sys.argv[1:] or parts:
        parts[name]()
