"""Fit the parameters that ship for the model with players, each season's on earlier seasons only.

python scripts/fit_player_defaults.py ../shared/data [LEAGUE ...]
"""

import argparse
from pathlib import Path

import polars as pl

import priorline
from priorline.core.league import MAJOR_LEAGUES
from priorline.strength.parameter_files import WITH_PLAYERS, Fit
from priorline.strength.parameter_source import ParameterSource
from priorline.strength.parameter_tables import by_season
from priorline.strength.players.parameter_source import PlayerParameterSource
from priorline.strength.priors import TARGETS

LEAGUE_FOLDERS = Path(priorline.__file__).parent / "leagues"
# One more season changes little, so a fit serves until the next of these.
SEASONS = (2016, 2019, 2022, 2024, 2026)


def fitted(data: Path, league: str) -> pl.DataFrame:
    lines = next((data / "lines").glob(f"{league}.csv*"), None)
    snapshot = priorline.fit(
        data / "games" / f"{league}.csv", lines=lines, players=data / "players" / league
    ).snapshot
    teams = ParameterSource(snapshot, None, refit=False)
    players, fits = PlayerParameterSource(snapshot, teams, refit=True), {}
    for season in SEASONS:
        by_target = {target: teams.before(season, target) for target in TARGETS}
        with_players = players.fitted_before(season, by_target["total"].table)
        fits[season] = Fit(
            by_target, snapshot.results.filter(pl.col("season") < season)["date"][-1], with_players
        )
    name = pl.col("parameter")
    return by_season(fits).filter(name.str.starts_with(WITH_PLAYERS) | (name == "last_game"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("leagues", nargs="*", default=MAJOR_LEAGUES)
    arguments = parser.parse_args()
    for league in arguments.leagues:
        fitted(arguments.data, league).write_csv(LEAGUE_FOLDERS / league / "player_parameters.csv")


if __name__ == "__main__":
    main()
