"""How close to the closing line a new user's forecasts are: the figures of docs/first-sync.md.

python benchmarks/first_sync.py [gaps] [line_days] [LEAGUE ...]
"""

import datetime
import sys
from dataclasses import replace

import numpy as np
import polars as pl
from players import FIRST, LAST, forecasts, show, snapshot_of

from priorline.core.league import MAJOR_LEAGUES
from priorline.core.players import PlayerData
from priorline.core.schema import GAME_KEY, LINES, PLAYED, REGULAR
from priorline.core.snapshot import Snapshot
from priorline.odds.margin import fair_chances
from priorline.sources.clock import PAST_SEASONS
from priorline.sources.players.current import feed_settings
from priorline.sources.players.feed import KEPT_SEASONS

WEEK = datetime.timedelta(days=7)
DATE, SEASON = pl.col("date"), pl.col("season")
EARLY, TRIED_DAYS = (2013, 2015), (7, 14, 30, 60)  # the seasons on which the default days were chosen
# ESPN's list says only Out or Day-To-Day.
COARSE = dict.fromkeys(("doubtful", "questionable", "probable"), "day_to_day")


def stored_games(whole: Snapshot, season: int, monday: datetime.date, line_days: int | None) -> pl.DataFrame:
    games = whole.games.filter(monday + WEEK > DATE)
    if line_days is None:  # the league's own file has all of its games and lines
        return games
    days = games.filter(REGULAR, monday > DATE)["date"].unique().sort()
    since = days[-line_days] if line_days else datetime.date.max
    return games.filter(season - PAST_SEASONS <= SEASON).with_columns(
        pl.when(since <= DATE).then(pl.col(LINES))
    )


def stored_players(whole: Snapshot, monday: datetime.date) -> PlayerData:
    kept = whole.results.filter(monday > DATE).filter(SEASON.max() - KEPT_SEASONS < SEASON)["date"].min()
    appearances = whole.players.appearances.filter(DATE.is_between(kept, monday + WEEK))
    reports = whole.players.reports.filter(DATE.is_between(kept, monday + WEEK))
    if "nflverse_injuries" not in feed_settings(whole.league):
        reports = reports.filter(monday <= DATE).with_columns(pl.col("status").replace(COARSE))
    return PlayerData(appearances, reports)


def after_first_sync(whole: Snapshot, line_days: int | None, first: int, last: int) -> pl.DataFrame:
    """Each week's forecasts, from a store that was first filled on its Monday."""
    scored, weeks = whole.games.filter(PLAYED, SEASON.is_between(first, last)), []
    for season, monday in scored.select("season", DATE.dt.truncate("1w")).unique().sort("date").rows():
        games, players = stored_games(whole, season, monday, line_days), stored_players(whole, monday)
        weeks.append(
            forecasts(replace(whole, games=games, players=players), season, season).filter(monday <= DATE)
        )
    return pl.concat(weeks).drop(LINES).join(scored.select(*GAME_KEY, *LINES), on=GAME_KEY)


def divergence(games: pl.DataFrame) -> float:
    """From the closing line. It is the gap without the luck."""
    market = fair_chances(games["home_moneyline"], games["away_moneyline"])
    ours = games.select("p_home", "p_away").to_numpy().T
    return np.nanmean((market * np.log(market / ours)).sum(axis=0))


def gaps(league: str) -> None:
    whole = snapshot_of(league)
    show(league, "a first sync", after_first_sync(whole, whole.league.sources.get("line_days"), FIRST, LAST))


def line_days(league: str) -> None:
    """The share of the gain from all past lines that a few days of them give the model of teams alone."""
    whole = replace(snapshot_of(league), players=PlayerData())
    if "line_days" in whole.league.sources:
        none, *some = (divergence(after_first_sync(whole, days, *EARLY)) for days in (0, *TRIED_DAYS))
        gain = none - divergence(forecasts(whole, *EARLY))
        print(
            league,
            *(f"{days} days {(none - one) / gain:.0%}" for days, one in zip(TRIED_DAYS, some, strict=True)),
            flush=True,
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (gaps, line_days)}
    for code in [it for it in sys.argv if it in MAJOR_LEAGUES] or MAJOR_LEAGUES:
        for chosen in [it for it in sys.argv if it in parts] or parts:
            parts[chosen](code)
