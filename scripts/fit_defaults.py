"""Fit the strength parameters that ship, each season's on earlier seasons only.

python scripts/fit_defaults.py ../shared/data [LEAGUE ...]
"""

import argparse
from pathlib import Path

import polars as pl

import priorline

LEAGUE_FOLDERS = Path(priorline.__file__).parent / "leagues"
FIRST_WOMENS_SEASON = 2014


def history(data: Path, league: str) -> Path | pl.DataFrame | None:
    if league == "ncaaw":
        games = priorline.load(data / "files" / "WRegularSeasonCompactResults.csv", league=league)
        return games.filter(pl.col("season") >= FIRST_WOMENS_SEASON)
    soccer = pl.read_csv(data / "peers" / "soccer.csv.gz").filter(league=league)
    if soccer.height:
        return soccer.select("season", "date", "home", "away", "home_score", "away_score")
    return next((data / "games").glob(f"{league}.csv*"), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("leagues", nargs="*", default=priorline.LEAGUE_CODES)
    arguments = parser.parse_args()
    for league in arguments.leagues:
        if (games := history(arguments.data, league)) is not None:
            lines = next((arguments.data / "lines").glob(f"{league}.csv*"), None)
            table = priorline.fit_parameters(games, lines=lines, league=league, by_season=True)
            table.write_csv(LEAGUE_FOLDERS / league / "parameters.csv")


if __name__ == "__main__":
    main()
