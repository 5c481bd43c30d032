"""A named league that ships no parameters is fitted on first use, and the fit is kept in the store."""

from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import polars as pl

from priorline.core.league import League
from priorline.core.snapshot import InputSet
from priorline.core.writing import write_whole
from priorline.errors import PriorlineError
from priorline.store.database import home
from priorline.strength.fitting import Fitting
from priorline.strength.parameter_files import Fit, read_fit, to_table, to_toml


def saved_fit(results: pl.DataFrame, league: League, inputs: InputSet) -> Fit:
    """The fit to these results. Any change to them, or a new release, means a new fit."""
    digest = results.hash_rows().sum()
    path = home() / "parameters" / f"{league.code}-{inputs}-{version('priorline')}-{digest:x}.toml"
    with suppress(OSError, PriorlineError):
        return read_fit(path, league)
    table = to_table(Fit(Fitting(results, league, inputs).by_target, results["date"][-1]))
    _keep(path, to_toml(table))
    return read_fit(table, league)


def _keep(path: Path, text: str) -> None:
    """A store that cannot be written costs only the time to fit again."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, text)
