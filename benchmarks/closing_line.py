"""Gaps to the closing line from 2016, and checks of the distributions: the figures of docs/accuracy.md.

python benchmarks/closing_line.py [gaps] [distributions] [missing_lines] [line_days]
"""

import datetime
import sys
import warnings

import numpy as np
import polars as pl
from harness import DATA

import priorline
from priorline.core.league import LEAGUE_CODES
from priorline.core.schema import GAME_KEY, LINES, MARGIN, PLAYED
from priorline.evaluation.scoring import mean_of
from priorline.odds.margin import fair_chances
from priorline.sources.update import LINE_DAYS

FIRST = 2016
BEST_PEER = {"nfl": "nfelo", "nba": "fivethirtyeight", "nhl": "fivethirtyeight", "mlb": "fivethirtyeight"}
STORED_SEASONS = 8
OURS = pl.col("p_home") / (pl.col("p_home") + pl.col("p_away"))


def games_of(league: str) -> pl.DataFrame:
    return priorline.load(DATA / "games" / f"{league}.csv")


def forecasts(games: pl.DataFrame, first: int = FIRST, last: int = 9999, **options: object) -> pl.DataFrame:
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


def after_first_sync(games: pl.DataFrame, line_days: int, first: int, last: int) -> pl.DataFrame:
    """Each week's forecasts, from a store filled that Monday with so many days of regular-season lines."""
    weeks = []
    scored = games.filter(PLAYED, pl.col("season").is_between(first, last))
    for season, monday in scored.select("season", pl.col("date").dt.truncate("1w")).unique().rows():
        earlier = games.filter(pl.col("date") < monday, stage="regular")["date"].unique().sort()
        since = pl.col("date") >= (earlier.tail(line_days)[0] if line_days else datetime.date.max)
        stored = games.filter(
            pl.col("season") > season - STORED_SEASONS, pl.col("date") < monday + datetime.timedelta(days=7)
        )
        predicted = forecasts(stored.with_columns(pl.when(since).then(pl.col(LINES))), season, season)
        weeks.append(predicted.filter(pl.col("date") >= monday))
    return with_real_lines(pl.concat(weeks), games)


def gaps() -> None:
    for league in LEAGUE_CODES:
        games, peer = games_of(league), BEST_PEER[league]
        theirs = pl.read_csv(DATA / "peers" / f"{league}.csv", try_parse_dates=True, infer_schema_length=None)
        theirs = theirs.drop_nulls(peer)
        key = [name for name in GAME_KEY if name in theirs]
        runs = {"scores": forecasts(games, inputs="scores"), "all": forecasts(games)}
        if league == "nfl":
            runs["win totals"] = forecasts(games, win_totals=DATA / "nfl" / "win_totals.csv")
        else:
            runs["first sync"] = after_first_sync(games, LINE_DAYS[league], FIRST, 9999)
        for name, run in runs.items():
            print(f"{league} {name:11} all games {gap(run)}  on {peer}'s {gap(run.join(theirs, on=key))}")
        print(f"{league} {peer} {gap(runs['all'].join(theirs, on=key), pl.col(peer))}")


def distributions() -> None:
    for league in LEAGUE_CODES:
        row = priorline.backtest(games_of(league), first=FIRST).row(-1, named=True)
        print(
            league, *(f"{name} {row[name]:.3f} ({row[f'{name}_se']:.3f})" for name in ("slope", "coverage"))
        )
    nfl = forecasts(games_of("nfl"))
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
    """Each season by itself loses its lines."""
    loss = -pl.when(MARGIN > 0).then(OURS).otherwise(1 - OURS).log().mean()
    for league in LEAGUE_CODES:
        games = games_of(league)
        without = pl.concat(
            forecasts(games.with_columns(pl.when(pl.col("season") != year).then(pl.col(LINES))), year, year)
            for year in games.filter(PLAYED, pl.col("season") >= FIRST)["season"].unique()
        )
        scores = forecasts(games, inputs="scores")
        ours, theirs = (run.group_by("season").agg(x=loss).sort("season")["x"] for run in (without, scores))
        print(league, "all", gap(with_real_lines(without, games)), "scores", gap(scores), end="; ")
        print("all less scores, by season:", *(f"{value:+.4f}" for value in ours - theirs))


def line_days() -> None:
    """The divergence from the closing line, which is the gap without the luck, on seasons before 2016."""
    for league in ("nba", "nhl", "mlb"):
        games = games_of(league)
        runs = {days: after_first_sync(games, days, 2013, FIRST - 1) for days in (0, 7, 14, 30, 60)}
        for days, run in {**runs, "all": forecasts(games, 2013, FIRST - 1)}.items():
            market = fair_chances(run["home_moneyline"], run["away_moneyline"])
            ours = run.select("p_home", "p_away").to_numpy().T
            print(f"{league} {days:>3} days: {np.nanmean((market * np.log(market / ours)).sum(axis=0)):.5f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", priorline.PriorlineWarning)
    parts = {part.__name__: part for part in (gaps, distributions, missing_lines, line_days)}
    for name in sys.argv[1:] or parts:
        parts[name]()
