"""The publishers' own files, against the reference games."""

import polars as pl
import pytest

from priorline.core.league import MAJOR_LEAGUES
from priorline.core.schema import GAME_KEY
from priorline.readers.read import join_lines, read_forecasts, read_games
from priorline.readers.views import read_views

pytestmark = pytest.mark.filterwarnings("ignore::priorline.errors.PriorlineWarning")


@pytest.fixture(scope="module")
def reference(shared):
    return {code: read_games(shared / f"data/games/{code}.csv") for code in MAJOR_LEAGUES}


@pytest.mark.parametrize(
    ("name", "league", "matched", "unmatched", "other_scores"),
    [
        ("pro-football-reference_2025.csv", "nfl", 282, 2, 0),
        ("spreadspoke_scores.csv", "nfl", 7057, 10, 3),
        ("basketball-reference_2024.csv", "nba", 1230, 0, 0),
        ("hockey-reference_2019.csv", "nhl", 1271, 0, 0),
        ("retrosheet_gl2023.txt", "mlb", 2430, 0, 0),
    ],
)
def test_an_export_gives_the_reference_games(
    shared, reference, name, league, matched, unmatched, other_scores
):
    games = read_games(shared / "data/files" / name).filter(pl.col("season") >= 1999)
    both = games.join(reference[league], on=GAME_KEY)

    def differing(*names):
        return both.filter(
            pl.any_horizontal(pl.col(name) != pl.col(f"{name}_right") for name in names)
        ).height

    assert (both.height, games.height - both.height) == (matched, unmatched)
    assert differing("home_score", "away_score") == other_scores
    assert differing("league", "season", "stage", "overtime") == 0


@pytest.mark.parametrize(
    ("names", "size", "teams", "seasons"),
    [
        (["football-data_E0_2324.csv", "football-data_E0_2425.csv"], 760, 23, 2),
        (["hockey-reference_2027_schedule.csv"], 1344, 32, 1),
        (["WRegularSeasonCompactResults.csv"], 135_948, 369, 28),
    ],
)
def test_the_other_files_load_whole(shared, names, size, teams, seasons):
    games = read_games([shared / "data/files" / name for name in names])
    assert (games.height, len({*games["home"], *games["away"]}), games["season"].n_unique()) == (
        size,
        teams,
        seasons,
    )
    assert set(games["stage"]) == {"regular"}


@pytest.mark.parametrize("league", MAJOR_LEAGUES)
def test_league_season_and_stage_are_recovered_from_bare_results(reference, league):
    games = reference[league]
    bare = read_games(games.select(*GAME_KEY, "home_score", "away_score"))
    told = ["league", "season", "stage"]
    assert bare.select(*GAME_KEY, *told).join(games, on=[*GAME_KEY, *told], how="anti").rows() == []


def test_lines_win_totals_and_forecasts_join_whole(shared, reference):
    data, nfl = shared / "data", reference["nfl"]
    openers = pl.read_csv(data / "nfl/opening_lines.csv")["home_spread_open"]
    assert join_lines(nfl, data / "nfl/opening_lines.csv")["home_spread_open"].count() == openers.count()
    assert read_views(nfl, win_totals=data / "nfl/win_totals.csv").win_totals.height == 24 * 32
    for league, games in reference.items():
        path = data / f"peers/{league}.csv"
        assert read_forecasts(games, path).height == pl.read_csv(path, infer_schema=False).height
