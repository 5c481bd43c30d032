"""priorline's filter by itself, for comparisons that the public functions cannot make."""

from typing import NamedTuple

import polars as pl
from harness import best_time

from priorline.api.inputs import gather
from priorline.strength.filter_inputs import StateSpace
from priorline.strength.history import History
from priorline.strength.parameter_source import ParameterSource
from priorline.strength.tracker import PriorVariant, Tracker


class Pass(NamedTuple):
    whole: float  # seconds from the validated games table to the last posterior
    filtering: float  # the same, with the rows already laid out


def time_one_pass(results: pl.DataFrame, params: pl.DataFrame | None = None) -> Pass:
    """Margins alone, over every season. `ratings` reads only the latest, and `backtest` adds totals."""
    snapshot = gather(results, {"inputs": "scores"})
    parameters = ParameterSource(snapshot, params, refit=False).live(snapshot, "margin")

    def whole() -> None:
        space = StateSpace.both(History.of(results, snapshot))["margin"]
        Tracker(space, parameters, PriorVariant()).play(space.played(parameters))

    space = StateSpace.both(History.of(results, snapshot))["margin"]
    inputs = space.played(parameters)
    filtering = best_time(lambda: Tracker(space, parameters, PriorVariant()).play(inputs), 20)
    return Pass(best_time(whole, 20), filtering)
