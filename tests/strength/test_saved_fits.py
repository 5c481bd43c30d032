"""A named league with no shipped parameters is fitted once."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import priorline
from priorline.strength import saved_fits


@pytest.fixture
def fits(monkeypatch):
    made, fitting = [], saved_fits.Fitting
    monkeypatch.setattr(saved_fits, "Fitting", lambda *given: made.append(given) or fitting(*given))
    return made


def ratings(games, league="ncaaw"):
    return priorline.fit(games, league=league, as_of=games["date"][-1], inputs="scores").ratings()


def test_the_second_use_reads_the_first_ones_fit(league, fits):
    assert_frame_equal(ratings(league), ratings(league))
    assert len(fits) == 1


def test_a_corrected_result_or_a_damaged_file_means_a_new_fit(league, fits):
    first = ratings(league)
    (file,) = (priorline.store_folder() / "parameters").iterdir()
    file.write_bytes(file.read_bytes()[:100])
    assert_frame_equal(ratings(league), first)
    ratings(league.with_columns(pl.col("home_score") + 2 * (pl.int_range(pl.len()) == 0)))
    assert len(fits) == 3


def test_nothing_is_kept_of_a_users_own_league(league):
    ratings(league, "other")
    assert not (priorline.store_folder() / "parameters").exists()
