"""Rewrite the shipped blend weights: `python -m priorline.market.regenerate FOLDER`.

FOLDER holds nfl.csv, nba.csv, nhl.csv and mlb.csv, each a history of games with their lines.
"""

import datetime
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import get_args

import polars as pl

from priorline.core.league import FOLDERS, MAJOR_LEAGUES, get_league
from priorline.core.snapshot import Snapshot
from priorline.market.blend import Moment, past_offers, weights_by_season
from priorline.market.weights import SHIPPED
from priorline.readers.read import read_games
from priorline.record.model import RecordModel
from priorline.scores.forecaster import Forecaster
from priorline.strength.model import StrengthModel


def league_weights(snapshot: Snapshot, code: str) -> Iterator[pl.DataFrame]:
    """The weights of each model and moment, for every season up to the one after the last results."""
    models: dict[tuple[str, str], Forecaster] = {
        ("strength", "all"): StrengthModel.build(snapshot, None),
        ("strength", "scores"): StrengthModel.build(replace(snapshot, inputs="scores"), None),
        ("record", "scores"): RecordModel(snapshot),
    }
    first, last = snapshot.results["season"][0] + 1, snapshot.results["season"][-1]
    for (model, inputs), forecaster in models.items():
        for at in get_args(Moment):
            weights = weights_by_season(
                past_offers(forecaster, first, last, at), list(range(first, last + 2))
            )
            labels = {"league": code, "model": model, "inputs": inputs, "at": at}
            yield weights.select(*(pl.lit(text).alias(name) for name, text in labels.items()), pl.all())


def shipped_weights(folder: Path) -> pl.DataFrame:
    tables = [
        table
        for code in MAJOR_LEAGUES
        for table in league_weights(
            Snapshot(
                read_games(folder / f"{code}.csv", league=code), get_league(code), datetime.date.today()
            ),
            code,
        )
    ]
    return pl.concat(tables).with_columns(pl.col(pl.Float64).round(4))


if __name__ == "__main__":
    for (code,), weights in shipped_weights(Path(sys.argv[1])).group_by("league"):
        weights.drop("league").write_csv(str(FOLDERS / code / SHIPPED))
