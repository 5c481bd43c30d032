"""priorline's filter by itself, for comparisons that the public functions cannot make."""

from typing import NamedTuple

import polars as pl
from harness import best_time

from priorline.api.inputs import gather
from priorline.strength.course import Setting
from priorline.strength.library import Library
from priorline.strength.tracker import Stance, Tracker


class Pass(NamedTuple):
    whole: float  # seconds from the validated games table to the last posterior
    filtering: float  # the same, with the rows already laid out


def time_one_pass(results: pl.DataFrame, params: pl.DataFrame | None = None) -> Pass:
    """Margins alone, over every season. `ratings` reads only the latest, and `backtest` adds totals."""
    snapshot = gather(results, {"inputs": "scores"})
    family = Library(snapshot, params, refit=False).live(snapshot, "margin")

    def whole() -> None:
        setting = Setting.of(results, snapshot)
        Tracker(setting, "margin", family, Stance()).play(setting.history("margin", family))

    setting = Setting.of(results, snapshot)
    course = setting.history("margin", family)
    filtering = best_time(lambda: Tracker(setting, "margin", family, Stance()).play(course), 20)
    return Pass(best_time(whole, 20), filtering)
