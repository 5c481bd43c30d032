"""What every question to a model has at hand."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import polars as pl

from priorline.api.inputs import Options, gather, warn_if_stale
from priorline.api.results import Answer, Result
from priorline.core.snapshot import Snapshot
from priorline.core.teams import Aliases
from priorline.errors import PriorlineError
from priorline.readers.read import Source
from priorline.scores.forecaster import Forecaster

if TYPE_CHECKING:
    from priorline.api.model import Model
    from priorline.strength.model import StrengthModel


@dataclass(frozen=True, repr=False)
class ModelBase:
    forecaster: Forecaster
    source: Source
    options: Options
    notices: tuple[str, ...] = ()
    """What was noticed in reading the games. Each was also given as a `PriorlineWarning`."""

    @property
    def snapshot(self) -> Snapshot:
        """The games, the league and the day that the model stands at."""
        return self.forecaster.snapshot

    @property
    def _aliases(self) -> Aliases:
        return self.options.get("aliases")

    def _result(self, frame: pl.DataFrame) -> Result:
        return Result.of(frame, self.snapshot.league)

    def _chances(self, fixtures: pl.DataFrame) -> pl.DataFrame:
        """Coming games with the centres that `forecast` gives them: blended where a price is known."""
        return self._blended(self.forecaster.centres(fixtures))

    def _blended(self, forecasts: pl.DataFrame) -> pl.DataFrame:
        from priorline.api.quotes import stored_slate
        from priorline.market.fair import with_fair_odds

        model = self.options.get("model", "strength")
        return with_fair_odds(forecasts, self.forecaster, model, stored_slate(self, forecasts))

    def _strength(self, purpose: str) -> "StrengthModel":
        from priorline.strength.model import StrengthModel

        if not isinstance(self.forecaster, StrengthModel):
            raise PriorlineError(f"{purpose} needs the model 'strength'.")
        return self.forecaster


def ask(
    question: Callable[..., Answer], arguments: Mapping[str, Any], *, of_the_past: bool = False
) -> Answer:
    """Put one question to a new model. The arguments that the question does not take are those of `fit`."""
    own = inspect.signature(question).parameters
    options = {name: value for name, value in arguments.items() if name not in own}
    model = open_model(options.pop("source"), cast(Options, options))
    if not of_the_past:
        warn_if_stale(model.snapshot)
    return question(model, **{name: value for name, value in arguments.items() if name in own})


def open_model(source: Source, options: Options) -> "Model":
    from priorline.api.model import Model

    return Model(build_forecaster(gather(source, options), options), source, options)


def build_forecaster(snapshot: Snapshot, options: Options) -> Forecaster:
    # Each model is imported only when chosen: the strength model loads the compiler.
    match options.get("model", "strength"):
        case "strength":
            from priorline.strength.model import StrengthModel

            return StrengthModel.build(snapshot, options.get("params"), refit=options.get("refit", False))
        case "record":
            from priorline.record.model import RecordModel

            if options.get("params") is not None:
                raise PriorlineError(
                    "Saved parameters are the strength model's. Drop them, or use that model."
                )
            return RecordModel(snapshot, refit=options.get("refit", False))
        case other:
            raise PriorlineError(f"There is no model {other!r}. Use 'strength' or 'record'.")
