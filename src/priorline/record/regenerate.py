"""Rewrite the shipped league priors: `python -m priorline.record.regenerate FOLDER`.

FOLDER holds nfl.csv, nba.csv, nhl.csv and mlb.csv, each a history of games whose seasons are all complete.
"""

import sys
from pathlib import Path

import polars as pl

from priorline.core.league import FOLDERS
from priorline.core.schema import PLAYED
from priorline.readers.read import read_games
from priorline.record.parameters import SHIPPED, fit_record_parameters

SEASONS_FITTED = {"nfl": 5, "nba": 4, "nhl": 4, "mlb": 6}


def league_priors(folder: Path) -> pl.DataFrame:
    """One row of parameters for each league and each run of seasons."""
    rows = []
    for league, count in SEASONS_FITTED.items():
        games = read_games(folder / f"{league}.csv", league=league).filter(PLAYED)
        seasons = games["season"].unique().sort().to_list()
        rows += [
            {"league": league, "first_season": max(seasons[0], last - count + 1), "last_season": last}
            | fit_record_parameters(games, last + 1, count)._asdict()
            for last in seasons
        ]
    return pl.DataFrame(rows).with_columns(pl.col(pl.Float64).round(4))


if __name__ == "__main__":
    for (code,), priors in league_priors(Path(sys.argv[1])).group_by("league"):
        priors.drop("league").write_csv(str(FOLDERS / code / SHIPPED))
