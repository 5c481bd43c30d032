"""Well-known absences, and the gain on real games."""

import polars as pl
import pytest

import priorline
from priorline.odds.prices import implied_chance

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")


def real(shared, league, since):
    games = priorline.load(shared / "data" / "games" / f"{league}.csv").filter(pl.col("season") >= since)
    return {"source": games, "players": shared / "data" / "players" / league}


@pytest.mark.parametrize(("league", "most"), [("nfl", 0.95), ("nba", 0.65), ("nhl", 0.92), ("mlb", 0.92)])
def test_lineups_bring_forecasts_nearer_to_the_closing_line(shared, league, most):
    inputs = real(shared, league, 2018)

    def distance(**options):
        games = priorline.backtest(**inputs | options, first=2021, last=2021, games=True)
        home, away = (implied_chance(pl.col(f"{side}_moneyline")) for side in ("home", "away"))
        return games.select((pl.col("p_home") / pl.col("p_away") * away / home).log().std()).item()

    assert distance(known="lineups") < most * distance(players=None)


def test_a_quarterback_who_is_out_for_the_season_stays_out(shared):
    inputs = real(shared, "nfl", 2021) | {"as_of": "2024-10-09"}
    lost = pl.DataFrame({"team": "BUF", "player": "Josh Allen", "position": "QB", "status": "out for season"})
    usual, hurt = (
        priorline.fit(**inputs | {"players": [inputs["players"], *news]}).forecast(days=80).filter(home="BUF")
        for news in ([], [lost])
    )
    assert (usual["margin"] - hurt["margin"]).min() > 3


def test_a_pitcher_who_bats_is_worth_his_pitching_only_on_his_day(shared):
    inputs = real(shared, "mlb", 2021)
    pitches, bats = (
        priorline.fit(**inputs, as_of=day).players().filter(player="Shohei Ohtani").row(0, named=True)
        for day in ("2022-08-09", "2022-08-10")
    )
    assert bats["position"] == "DH"
    assert 0 < bats["worth"] < 0.2 < pitches["worth"]
