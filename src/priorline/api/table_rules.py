"""The rules of a user's table, from the keywords of `fit` and of a question."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, cast

from priorline.api.base import ModelBase
from priorline.errors import PriorlineError
from priorline.season.schedule import Schedule, season_schedule
from priorline.season.table_rules import TableOptions


def schedule_of(model: ModelBase, arguments: Mapping[str, Any] = MappingProxyType({})) -> Schedule:
    """The model's season, under the rules given to a question or else to `fit`."""
    rules = table_options(model.options) | table_options(arguments)
    return season_schedule(model.snapshot, model.snapshot.season, **rules)


def table_options(options: Mapping[str, Any]) -> TableOptions:
    return cast(
        TableOptions,
        {name: options[name] for name in TableOptions.__annotations__ if options.get(name) is not None},
    )


def check_table_options(model: ModelBase) -> None:
    league, given = model.snapshot.league, table_options(model.options)
    if given and league.format_document:
        raise PriorlineError(f"The {league.name} has its own rules. Leave out {' and '.join(given)}.")
