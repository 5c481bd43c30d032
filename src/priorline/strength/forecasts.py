"""From the filter's edges to forecasts of games."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import ndtr

from priorline.arrays import Floats, Integers
from priorline.scores.table import ScoreTable
from priorline.strength.design import Design
from priorline.strength.filter_inputs import FilterInputs
from priorline.strength.tracker import Edges, Tracker

LOGITS_PER_PROBIT = 1.6  # the ratio of the two curves' slopes at even chances: 4 / sqrt(2 pi)


class Results(NamedTuple):
    loss: Floats
    tie: Floats
    win: Floats


class Predictive(NamedTuple):
    """The predictive distribution of one target, in each of some games."""

    mean: Floats
    sd: Floats
    results: Results
    probit_sd: Floats  # the posterior sd of the edge, on the scale of the win chance


def result_chances(edge: Floats, scale: Floats, draw_width: Floats) -> Results:
    """An ordered probit. With the posterior's variance in `scale`, this integrates over it exactly."""
    win, loss = ndtr((edge - draw_width) / scale), ndtr((-edge - draw_width) / scale)
    return Results(loss, np.where(draw_width > 0, np.maximum(1 - win - loss, 0), 0), win)


def predictive(tracker: Tracker, inputs: FilterInputs, edges: Edges, games: slice | Integers) -> Predictive:
    """The forecasts of these games of the inputs, whose edges the tracker gave."""

    def value(name: str) -> Floats:
        return tracker.value(name, edges.priced)

    fixtures, variance = inputs.design.fixtures, edges.variance
    lineup_variance = inputs.design.lineup_variance[games] * (tracker.space.target == "margin")
    variance = variance + lineup_variance
    for part, count in inputs.design.presence_variances.items():
        variance = variance + count[games] * value(f"{part}_sd") ** 2
    scale = np.sqrt(value("win_scale") ** 2 + variance)
    draw_width = value("draw_width") * tracker.space.history.can_tie(fixtures)[games]
    return Predictive(
        mean=edges.mean + value("home_offset") * fixtures.hosted[games] + tracker.parameters.level,
        sd=tracker.parameters.width * np.sqrt(value("game_sd") ** 2 + variance),
        results=result_chances(edges.mean, scale, draw_width),
        probit_sd=np.sqrt(variance + 2 * value("slow_hidden") ** 2) / scale,
    )


def centre_columns(
    margin: Predictive, total: Predictive, table: ScoreTable, design: Design | None
) -> pl.DataFrame:
    """The columns from which a game's distribution of scores follows, and what was known of its players."""
    loss, tie, win = margin.results
    return pl.DataFrame(
        {
            "p_home": win,
            "p_away": loss,
            "p_tie": tie,
            "margin": margin.mean,
            "margin_scale": margin.sd,
            "edge_sd": LOGITS_PER_PROBIT * margin.probit_sd,
            "total": table.possible_total(total.mean, margin.mean),
            "lineup_sd": np.sqrt(design.lineup_variance) if design else 0.0,
            "player_news": design.has_player_news if design else False,
        }
    )
