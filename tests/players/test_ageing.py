"""Players get better and then worse from one season to the next."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from players.made_up_players import name

import priorline
from priorline.strength.players.ageing import USUAL_EXPERIENCE, debuts

pytestmark = pytest.mark.filterwarnings("ignore::priorline.PriorlineWarning")


def test_a_player_of_the_first_box_scores_is_not_taken_for_a_rookie():
    season, is_first = np.array([2020, 2021, 2022, 2021, 2022, 2022]), np.array([1, 0, 0, 1, 0, 1], bool)
    assert debuts(season, is_first).tolist() == [2020 - USUAL_EXPERIENCE] * 3 + [2021, 2021, 2022]


def test_the_same_box_scores_are_worth_more_from_a_second_year_player(nba):
    """Boston's star is replaced by a twin after the first season."""
    twin = (pl.col("name") == name("BOS")) & (pl.col("date") > pl.date(2023, 7, 1))
    box_scores = nba.box_scores.with_columns(name=pl.when(twin).then(pl.lit("Young Twin")).otherwise("name"))
    model = priorline.fit(nba.games, league="nba", players=box_scores, as_of="2024-11-01").forecaster
    fitted = model.player_source.before(2025)

    def lead(improving):
        margin = replace(
            fitted["margin"], effects={**fitted["margin"].effects, "player_improving": improving}
        )
        model.player_source._by_season[2025] = {**fitted, "margin": margin}
        ratings = dict(replace(model).players().select("player", "rating").rows())
        return ratings["Young Twin"] - ratings[name("DEN")]

    assert lead(1.0) - lead(0.0) == pytest.approx(0.9, abs=0.2)
