"""Parameters as a table of names and values, to print, save, ship and read back."""

import datetime
import io
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from priorline.core.league import League
from priorline.errors import PriorlineError
from priorline.scores.table import ScoreTable, looked_up
from priorline.scores.table_values import SCALES, table_from, table_values
from priorline.strength.parameters import PARAMETERS, FittedParameters
from priorline.strength.priors import PARAMETER_SETS, SHARE, SHIFT, SIGNED, TARGETS, Target
from priorline.strength.terms import EFFECTS

FORMAT = 2
WITH_PLAYERS = "players."  # before the name of a parameter of the model with players
TOML_HEADING = "# Parameters of priorline's strength model. Pass this file as --params."
MEANINGS = (
    {name: parameter.meaning for name, parameter in PARAMETERS.items()}
    | SCALES
    | {
        "format": "the version of this file's layout",
        "last_game": "the date of the last game that the fit saw",
        "unit": "a typical score's distance from the level",
        "level": "the usual score",
        "width": "the latest scatter of scores, as a share of the fitted one",
    }
)


class Fit(NamedTuple):
    by_target: Mapping[Target, FittedParameters]
    last_game: datetime.date
    with_players: Mapping[Target, FittedParameters] = {}  # those of the model with players, if it was fitted


def to_table(fit: Fit) -> pl.DataFrame:
    values = {"format": float(FORMAT), "last_game": float(f"{fit.last_game:%Y%m%d}")}
    with_players = {WITH_PLAYERS + target: parameters for target, parameters in fit.with_players.items()}
    for target, parameters in [*fit.by_target.items(), *with_players.items()]:
        values |= {
            f"{target}.unit": parameters.unit,
            f"{target}.level": parameters.level,
            f"{target}.width": parameters.width,
        }
        groups: dict[Any, Mapping[Any, float]] = {
            **parameters.sets,
            "effect": parameters.effects,
            "availability": parameters.availability,
        }
        values |= {
            f"{target}.{group}.{name}": value for group in groups for name, value in groups[group].items()
        }
    values |= {f"scores.{name}": value for name, value in table_values(fit.by_target["total"].table).items()}
    meanings = [MEANINGS.get(name.rpartition(".")[2]) for name in values]
    return pl.DataFrame({"parameter": list(values), "value": list(values.values()), "meaning": meanings})


def to_toml(table: pl.DataFrame) -> str:
    lines = [
        f'"{name}" = {value!r}' + (f"  # {meaning}" if meaning else "")
        for name, value, meaning in table.rows()
    ]
    return "\n".join([TOML_HEADING, *lines, ""])


def holds_parameters(path: Path) -> bool:
    """Whether a file starts as those that `priorline fit` writes do."""
    with path.open("rb") as file:
        return file.read(len(TOML_HEADING)).startswith(
            (TOML_HEADING.encode(), b"parameter,", b'[{"parameter"')
        )


def read_fit(source: str | Path | pl.DataFrame, league: League) -> Fit:
    """What `priorline fit` printed, in any of its three formats."""
    name = "The table of parameters" if isinstance(source, pl.DataFrame) else source
    try:
        return _from_values(_values(source), league)
    except (ValueError, KeyError, TypeError, OverflowError, pl.exceptions.PolarsError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).partition("\n")[0]
        raise PriorlineError(
            f"{name} does not hold parameters ({cause}). Make it with `priorline fit`."
        ) from None


@cache
def shipped_fit(league: League, season: int) -> Fit | None:
    """The defaults for a season, fitted on earlier seasons only. None before the first that ships."""
    values = _shipped(league, "parameters.csv", season)
    return _from_values(values, league) if values else None


@cache
def shipped_with_players(league: League, season: int) -> Mapping[Target, FittedParameters]:
    """The same for the model with players. Empty before the first that ships."""
    return _by_target(_shipped(league, "player_parameters.csv", season), WITH_PLAYERS)


def _shipped(league: League, name: str, season: int) -> dict[str, float]:
    table = _shipped_table(league, name)
    seasons = [column for column in table.columns[1:] if int(column) <= season]
    return (
        dict(table.select("parameter", pl.col(seasons[-1]).cast(pl.Float64)).drop_nulls().rows())
        if seasons
        else {}
    )


@cache
def _shipped_table(league: League, name: str) -> pl.DataFrame:
    file = league.file(name)
    return pl.read_csv(file.read_bytes(), infer_schema=False) if file else pl.DataFrame()


def _values(source: str | Path | pl.DataFrame) -> dict[str, float]:
    if not isinstance(source, pl.DataFrame):
        text = Path(source).read_text("utf-8-sig").lstrip()
        if text.startswith(("#", '"format"')):
            return tomllib.loads(text)
        source = pl.read_json(io.StringIO(text)) if text.startswith("[") else pl.read_csv(text.encode())
    return dict(source.select("parameter", "value").rows())


def _from_values(texts: Mapping[str, float], league: League) -> Fit:
    values = {key: float(value) for key, value in texts.items()}
    if values["format"] not in (1, FORMAT):
        raise ValueError(f"its format, {texts['format']}, is from a later priorline")
    for key, value in values.items():
        if not _is_possible(key, value):
            raise ValueError(f"{key} cannot be {texts[key]}")

    group, by_target = partial(_group, values), _by_target(values, "")
    if not by_target:
        raise KeyError("margin.unit")
    if values["format"] == 1:
        table = _table_of_format_1(by_target, group("margin.key."), group("total.key."), league)
    else:
        table = table_from(group("scores."))
    by_target["total"] = replace(by_target["total"], table=table)
    return Fit(
        by_target,
        datetime.date.fromisoformat(f"{values['last_game']:08.0f}"),
        _by_target(values, WITH_PLAYERS),
    )


def _group(values: Mapping[str, float], prefix: str) -> dict[str, float]:
    return {key.removeprefix(prefix): value for key, value in values.items() if key.startswith(prefix)}


def _by_target(values: Mapping[str, float], model: str) -> dict[Target, FittedParameters]:
    return {
        target: FittedParameters(
            unit=values[f"{model}{target}.unit"],
            level=values[f"{model}{target}.level"],
            width=values[f"{model}{target}.width"],
            sets={
                kind: found
                for kind in PARAMETER_SETS
                if (found := _group(values, f"{model}{target}.{kind}."))
            },
            effects=_group(values, f"{model}{target}.effect."),
            availability=_group(values, f"{model}{target}.availability."),
        )
        for target in TARGETS
        if f"{model}margin.unit" in values
    }


def _table_of_format_1(
    by_target: Mapping[Target, FittedParameters],
    margin_keys: Mapping[str, float],
    total_keys: Mapping[str, float],
    league: League,
) -> ScoreTable:
    """Format 1 had key numbers on two normal curves, and no endings. Those are the league's latest."""
    margin_sd, total_sd = (it.width * it.values("scores")["game_sd"] for it in by_target.values())
    smooth = ScoreTable(max(by_target["total"].level, margin_sd), margin_sd, total_sd)
    grid = smooth.grid(np.zeros(1), np.array([smooth.mean_total]))
    normal = np.exp(-(((grid.totals - smooth.mean_total) / total_sd) ** 2) / 2)
    keys = {int(number): weight for number, weight in total_keys.items()}
    weights = looked_up(keys, grid.totals, 1) * normal / normal.sum() / smooth.chances(grid).sum(axis=0)
    shipped = shipped_fit(league, datetime.MAXYEAR)
    endings = shipped.by_target["total"].table if shipped else smooth
    return replace(
        smooth,
        margin_weights={int(number): weight for number, weight in margin_keys.items()},
        total_weights={
            n: w for n, w in zip(grid.totals.tolist(), weights.tolist(), strict=True) if n in keys
        },
        overtime_shares=endings.overtime_shares,
        shootout_shares=endings.shootout_shares,
    )


def _is_possible(key: str, value: float) -> bool:
    if not abs(value) < 1e9:
        return False
    match key.split("."):
        case ["players", "margin" | "total", "effect" | "availability", _]:
            return True
        case ["players", "margin" | "total", *_]:
            return _is_possible(key.removeprefix(WITH_PLAYERS), value)
        case ["format" | "last_game"] | ["margin" | "total", "level"] | ["scores", *_]:
            return True
        case ["margin" | "total", "unit" | "width"] | ["margin" | "total", "key", _]:
            return value > 0
        case ["margin" | "total", "effect", name]:
            return name in EFFECTS
        case ["margin" | "total", kind, name] if kind in PARAMETER_SETS and name in PARAMETERS:
            domain = PARAMETERS[name].domain
            return domain in (SHIFT, SIGNED) or 0 < value < (1 if domain is SHARE else np.inf)
    return False
