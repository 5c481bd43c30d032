"""The strength model's parameters, fitted to a user's games."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import polars as pl

from priorline.api.inputs import Day, snapshot_of
from priorline.api.results import Result, public
from priorline.core.snapshot import InputSet
from priorline.core.writing import write_whole
from priorline.errors import PriorlineError
from priorline.readers.read import Source
from priorline.strength.parameter_files import holds_parameters, to_toml
from priorline.strength.parameter_tables import fit_all, fit_by_season


@public
def fit_parameters(
    source: Source,
    *,
    by_season: bool = False,
    as_of: Day | None = None,
    inputs: InputSet = "all",
    lines: Source | None = None,
    players: Source | None = None,
    league: str | None = None,
    columns: Mapping[str, str] | None = None,
    competition: str | None = None,
    aliases: Mapping[str, str] | None = None,
    year: int | None = None,
    offline: bool = False,
) -> Result:
    """The strength model's parameters, fitted to all known results, to pass as `params`.

    `by_season` gives a column for each season instead, fitted on the seasons before it.

    >>> params = priorline.fit_parameters("nfl", as_of="2024-08-01", inputs="scores")
    >>> priorline.fit("nfl", params=params, inputs="scores").ratings()
    """
    snapshot = snapshot_of(locals())
    return Result.of(fit_by_season(snapshot) if by_season else fit_all(snapshot), snapshot.league)


@public
def parameters_text(table: pl.DataFrame, *, format: Literal["toml", "csv", "json"] = "toml") -> str:
    """A table from `fit_parameters` as the text of a file. One by season has no TOML form, and gives CSV.

    >>> print(priorline.parameters_text(priorline.fit_parameters("nfl", inputs="scores")))
    """
    if format == "json":
        return table.write_json() + "\n"
    return to_toml(table) if format == "toml" and "value" in table else table.write_csv()


@public
def save_parameters(
    table: pl.DataFrame, path: str | Path, *, format: Literal["toml", "csv", "json"] = "toml"
) -> None:
    """Write a table from `fit_parameters`. It replaces only a file of parameters.

    >>> priorline.save_parameters(priorline.fit_parameters("nfl", inputs="scores"), "nfl.toml")
    """
    path = Path(path).expanduser()
    if path.is_file() and path.stat().st_size and not holds_parameters(path):
        raise PriorlineError(
            f"{path} holds something other than parameters, so it is kept. Name another file."
        )
    write_whole(path, parameters_text(table, format=format))
