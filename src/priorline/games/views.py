"""Read what the user knows: preseason views, win totals and news."""

import polars as pl

from priorline.games.schema import WIN_TOTALS, Views


def read_views(games, *, priors=None, win_totals=None, adjust=None):
    if win_totals is None:
        return Views()
    totals = pl.read_csv(win_totals, new_columns=list(WIN_TOTALS), schema=WIN_TOTALS)
    codes = {"STL": "LA", "LAR": "LA", "SD": "LAC", "OAK": "LV"}
    return Views(win_totals=totals.with_columns(pl.col("team").replace(codes)))
