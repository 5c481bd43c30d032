"""Leagues to make pages of."""

import datetime

import polars as pl
from season.made_up import decided, full_season

from priorline.strength.synthetic import simulated_league

SCRIPT = "</script><b>x"
HOSTILE = [SCRIPT, "=1+1", 'Say "when", O\'Neil', "{{ 7 * 7 }}", "007", "Zürich", "<!--", "constructor"]
TODAY = datetime.date(2002, 12, 1)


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
