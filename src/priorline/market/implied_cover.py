"""The chance of covering the spread that a game's moneyline and total imply."""

import numpy as np
import polars as pl

from priorline.market.closing import closing_scores, market_chances, with_even_lines
from priorline.market.game_finder import can_tie
from priorline.scores.columns import GAMES_AT_ONCE, floats
from priorline.scores.forecaster import Forecaster


def implied_cover(games: pl.DataFrame, forecaster: Forecaster) -> pl.Series:
    """Each row's chance that the home side covers `home_spread`. It is null without all three lines."""
    ties = can_tie(forecaster.snapshot.games, forecaster.snapshot.league)
    p_cover = np.full(games.height, np.nan)
    lined = games.with_row_index("row").drop_nulls(["home_moneyline", "home_spread", "total_line"])
    for (season,), of_season in lined.partition_by("season", as_dict=True).items():
        if (table := forecaster.score_table(season)).scored:
            for part in of_season.iter_slices(GAMES_AT_ONCE):
                market = with_even_lines(market_chances(part.with_columns(home_spread=None)), table)
                covers = closing_scores(part, table, market, ties).split_margin(-floats(part, "home_spread"))
                p_cover[part["row"].to_numpy()] = np.where(np.isnan(market.p_home), np.nan, covers.above)
    return pl.Series("p_cover_implied", p_cover, nan_to_null=True)
