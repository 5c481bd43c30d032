"""Leagues to make pages of."""

import datetime

import polars as pl
from season.made_up import decided, full_season

from priorline.strength.synthetic import simulated_league

SCRIPT = "</script><b>x"
HOSTILE = [SCRIPT, "=1+1", 'Say "when", O\'Neil', "{{ 7 * 7 }}", "007", "Zürich", "<!--", "constructor"]
TODAY = datetime.date(2002, 12, 1)
LAST_WEEK = "2025-12-28"  # of `priced_season`


def league_of(teams):
    """Two seasons of 30 rounds, with no lines."""
    games = simulated_league(teams, seasons=2, rounds=30).games
    return games.with_columns(
        pl.lit(None, pl.Float64).alias(name)
        for name in games.columns
        if "_moneyline" in name or "_spread" in name
    )


def nfl_season(opening):
    """A whole regular season, a round each week, with every result and even prices."""
    games = pl.DataFrame(
        decided(full_season("nfl")), ["home", "away", "home_score", "away_score"], orient="row"
    )
    date = pl.lit(opening) + pl.duration(weeks=pl.int_range(pl.len()) // 16)
    return games.with_columns(
        date=date, season=2025, stage=pl.lit("regular"), home_moneyline=-115, away_moneyline=-105
    )


def priced_season():
    spread = {"home_spread": -1.0, "home_spread_price": -110, "away_spread_price": -110}
    total = {"total_line": 44.5, "over_price": -110, "under_price": -110}
    return nfl_season(datetime.date(2025, 9, 7)).with_columns(**spread, **total)


def soft_odds(games, day):
    """Three books' prices on the day's first game. One pays too much for the home side."""
    game = games.filter(date=datetime.date.fromisoformat(day)).head(1).select("date", "home", "away")
    prices = {
        "book": ["one", "two", "soft"],
        "home_moneyline": [-110, -110, 115],
        "away_moneyline": [-110, -110, -140],
    }
    return game.join(pl.DataFrame(prices), how="cross")
