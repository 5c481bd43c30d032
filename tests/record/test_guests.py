import polars as pl

from priorline.record.parameters import fit_prior_games


def test_guests_of_one_game_leave_the_leagues_prior_alone():
    members = pl.DataFrame({"season": 2024, "games": 30, "wins": [6.0, 12.0, 18.0, 24.0] * 20})
    guests = pl.DataFrame({"season": 2024, "games": 1, "wins": [0.0] * 100})
    assert fit_prior_games(pl.concat([members, guests])) == fit_prior_games(members) < 5
