"""A fitted model, and the questions that it answers."""

from dataclasses import dataclass
from typing import Unpack

from priorline.api.inputs import Options, gather, warn_if_stale
from priorline.errors import PriorlineError
from priorline.forecaster import Forecaster, Knowledge
from priorline.games.read import Source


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

            return StrengthModel.build(knowledge, options.get("params"))
        case "record":
            from priorline.record.model import RecordModel

            return RecordModel(knowledge)
        case other:
            raise PriorlineError(f"There is no model {other!r}. Use 'strength' or 'record'.")
