"""Parameters as a table of names and values, to print, save, ship and read back."""

import datetime
import io
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, get_args

import polars as pl

from priorline.core.league import League
from priorline.errors import PriorlineError
from priorline.strength.design import EFFECTS
from priorline.strength.parameters import DIETS, PARAMETERS, Family, Kind, Target

FORMAT = 1
TARGETS: tuple[Target, ...] = get_args(Target)
MEANINGS = {name: parameter.meaning for name, parameter in PARAMETERS.items()} | {
    "format": "the version of this file's layout",
    "last_game": "the date of the last game that the fit saw",
    "unit": "a typical score's distance from the level",
    "level": "the usual score",
    "width": "the latest scatter of scores, as a share of the fitted one",
}


class Fit(NamedTuple):
    families: Mapping[Target, Family]
    last_game: datetime.date


def to_table(fit: Fit) -> pl.DataFrame:
    values = {"format": float(FORMAT), "last_game": float(f"{fit.last_game:%Y%m%d}")}
    for target, family in fit.families.items():
        values |= {
            f"{target}.unit": family.unit,
            f"{target}.level": family.level,
            f"{target}.width": family.width,
        }
        groups: dict[Any, Mapping[Any, float]] = {
            **family.sets,
            "effect": family.effects,
            "key": family.key_numbers,
        }
        values |= {
            f"{target}.{group}.{name}": value for group in groups for name, value in groups[group].items()
        }
    meanings = [MEANINGS.get(name.rpartition(".")[2]) for name in values]
    return pl.DataFrame({"parameter": list(values), "value": list(values.values()), "meaning": meanings})


def to_toml(table: pl.DataFrame) -> str:
    lines = [
        f'"{name}" = {value!r}' + (f"  # {meaning}" if meaning else "")
        for name, value, meaning in table.rows()
    ]
    return "\n".join(["# Parameters of priorline's strength model. Pass this file as --params.", *lines, ""])


def read_fit(source: str | Path | pl.DataFrame) -> Fit:
    """What `priorline fit` printed, in any of its three formats."""
    name = "The table of parameters" if isinstance(source, pl.DataFrame) else source
    try:
        return _from_values(_values(source))
    except (ValueError, KeyError, TypeError, OverflowError, pl.exceptions.PolarsError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).partition("\n")[0]
        raise PriorlineError(
            f"{name} does not hold parameters ({cause}). Make it with `priorline fit`."
        ) from None


@cache
def shipped_fit(league: League, season: int) -> Fit | None:
    """The defaults for a season, fitted on earlier seasons only. None before the first that ships."""
    table = _shipped(league)
    seasons = [column for column in table.columns[1:] if int(column) <= season]
    return _from_values(dict(table.select("parameter", seasons[-1]).drop_nulls().rows())) if seasons else None


@cache
def _shipped(league: League) -> pl.DataFrame:
    file = league.file("parameters.csv")
    return pl.read_csv(file.read_bytes(), infer_schema=False) if file else pl.DataFrame()


def _values(source: str | Path | pl.DataFrame) -> dict[str, float]:
    if not isinstance(source, pl.DataFrame):
        text = Path(source).read_text("utf-8-sig").lstrip()
        if text.startswith(("#", '"format"')):
            return tomllib.loads(text)
        source = pl.read_json(io.StringIO(text)) if text.startswith("[") else pl.read_csv(text.encode())
    return dict(source.select("parameter", "value").rows())


def _from_values(values: Mapping[str, float]) -> Fit:
    if float(values["format"]) != FORMAT:
        raise ValueError(f"its format, {values['format']}, is from a later priorline")
    groups: dict[str, dict[str, float]] = {
        f"{target}.{group}": {} for target in TARGETS for group in (*DIETS, "effect", "key")
    }
    for key, value in values.items():
        group, _, name = key.rpartition(".")
        if not _is_possible(group, name, float(value)):
            raise ValueError(f"{key} cannot be {value}")
        if name not in ("format", "last_game", "unit", "level", "width"):
            groups[group][name] = float(value)
    families = {
        target: Family(
            unit=float(values[f"{target}.unit"]),
            level=float(values[f"{target}.level"]),
            width=float(values[f"{target}.width"]),
            sets={diet: groups[f"{target}.{diet}"] for diet in DIETS if groups[f"{target}.{diet}"]},
            effects=groups[f"{target}.effect"],
            key_numbers={int(number): weight for number, weight in groups[f"{target}.key"].items()},
        )
        for target in TARGETS
    }
    return Fit(families, datetime.date.fromisoformat(f"{float(values['last_game']):08.0f}"))


def _is_possible(group: str, name: str, value: float) -> bool:
    target, _, kind = group.partition(".")
    if not abs(value) < 1e9 or (group and target not in TARGETS):
        return False
    if kind in DIETS and name in PARAMETERS:
        lowest = -1e9 if PARAMETERS[name].kind in (Kind.SHIFT, Kind.SIGNED) else 0
        return lowest < value < (1 if PARAMETERS[name].kind is Kind.SHARE else 1e9)
    if kind == "key":
        return value > 0 and abs(int(name)) < 1e6
    if kind == "effect":
        return name in EFFECTS
    return not kind and (
        name in ("format", "last_game", "level") or (name in ("unit", "width") and value > 0)
    )
