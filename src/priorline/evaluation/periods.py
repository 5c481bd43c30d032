"""Seasons and their parts."""

import polars as pl

from priorline.core.league import league_of
from priorline.core.schema import PLAYED
from priorline.errors import PriorlineError
from priorline.readers.names import appearances

PARTS = pl.Enum(["first quarter", "second quarter", "third quarter", "last quarter", "playoffs"])


def with_part(games: pl.DataFrame) -> pl.DataFrame:
    """The whole schedule with `part`: the playoffs, or the quarter of the season that holds its day."""
    season = ("season", "stage")
    length = pl.len().over(season)
    last = games["season"][-1]
    if games_each := league_of(games).season_length(last):
        # A file of results can stop in the middle of its last season.
        whole = len(appearances(games.filter(season=last))) * games_each // 2
        length = pl.when(season=last).then(pl.max_horizontal(length, whole)).otherwise(length)
    quarter = (4 * (pl.col("date").rank("average").over(season) - 0.5) // length).cast(pl.Int64)
    index = pl.when(stage="regular").then(quarter).otherwise(4)
    return games.with_columns(
        part=index.replace_strict(dict(enumerate(PARTS.categories)), return_dtype=PARTS)
    )


def played_seasons(games: pl.DataFrame, first: int | None, last: int | None) -> list[int]:
    """The seasons from `first` to `last` that have results. Either end may be open."""
    if first is not None and last is not None and first > last:
        raise PriorlineError(f"The first season, {first}, is after the last, {last}. Swap them.")
    played: list[int] = games.filter(PLAYED)["season"].unique().sort().to_list()
    if not played:
        raise PriorlineError("No game has a result yet. Give games with scores, or a later --as-of.")
    chosen = [s for s in played if (first is None or s >= first) and (last is None or s <= last)]
    if not chosen:
        raise PriorlineError(
            f"The seasons asked for have no results. Choose among {played[0]} to {played[-1]}."
        )
    return chosen
