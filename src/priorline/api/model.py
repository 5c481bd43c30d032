"""A fitted model, and the questions that it answers."""

import datetime
from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import polars as pl

from priorline.api.inputs import Options, gather, warn_if_stale
from priorline.errors import PriorlineError
from priorline.forecaster import Forecaster, Knowledge
from priorline.games.read import Source
from priorline.games.schema import GAMES, PLAYED

if TYPE_CHECKING:
    from priorline.strength.model import StrengthModel


@dataclass(frozen=True)
class Model:
    forecaster: Forecaster


def fit(source: Source, **options: Unpack[Options]) -> Model:
    """The model of a league as it stands today, or on the morning of `as_of`."""
    knowledge = gather(source, options)
    warn_if_stale(knowledge)
    return Model(build_forecaster(knowledge, options))


def build_forecaster(knowledge: Knowledge, options: Options) -> Forecaster:
    # Each model is imported only when chosen: the strength model loads the compiler.
    match options.get("model", "strength"):
        case "strength":
            from priorline.strength.model import StrengthModel

            return StrengthModel.build(knowledge, options.get("params"), refit=options.get("refit", False))
        case "record":
            from priorline.record.model import RecordModel

            return RecordModel(knowledge, refit=options.get("refit", False))
        case other:
            raise PriorlineError(f"There is no model {other!r}. Use 'strength' or 'record'.")
