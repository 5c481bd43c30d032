"""One name for each starter, since the models follow starters by name."""

import polars as pl

from priorline.readers.names import SIDES

STARTERS = ("home_starter", "away_starter", "home_starter_id", "away_starter_id")


def player_names(starts: pl.DataFrame) -> dict[str, str]:
    """Each id's commonest spelling in rows of date, id and name. A later namesake has the id added."""
    spellings = starts.drop_nulls(["id", "name"]).group_by("id", "name").agg(pl.len(), pl.min("date"))
    players = (
        spellings.sort(-pl.col("len").cast(pl.Int64), "date", "name")
        .group_by("id")
        .agg(pl.first("name"), pl.min("date"))
        .sort("date", "id")
    )
    name = pl.col("name")
    distinct = pl.when(name.is_first_distinct()).then(name).otherwise(pl.format("{} ({})", "name", "id"))
    return dict(players.select("id", distinct).iter_rows())


def with_starter_names(games: pl.DataFrame) -> pl.DataFrame:
    """The games with each starter who has an id under that id's one name."""
    if not all(field in games for field in STARTERS):
        return games
    starts = (games.select("date", id=f"{side}_starter_id", name=f"{side}_starter") for side in SIDES)
    names = player_names(pl.concat(starts))
    return games.with_columns(
        pl.col(f"{side}_starter_id")
        .replace_strict(names, default=pl.col(f"{side}_starter"), return_dtype=pl.String)
        .alias(f"{side}_starter")
        for side in SIDES
    )
