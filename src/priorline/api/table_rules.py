"""The rules of a user's table, from the keywords of `fit` and of a question."""

from collections.abc import Mapping
from typing import Any, cast

from priorline.api.base import ModelBase
from priorline.errors import PriorlineError
from priorline.season.schedule import Schedule, season_schedule
from priorline.season.table_rules import TableOptions


class TableQuestions(ModelBase):
    def _schedule(self, arguments: Mapping[str, Any], season: int | None = None) -> Schedule:
        """A season, by default this one, under the rules given to a question or else to `fit`."""
        rules = table_options(self.options) | table_options(arguments)
        return season_schedule(self.snapshot, self.snapshot.season if season is None else season, **rules)


def table_options(options: Mapping[str, Any]) -> TableOptions:
    return cast(
        TableOptions,
        {name: options[name] for name in TableOptions.__annotations__ if options.get(name) is not None},
    )


def check_table_options(model: ModelBase) -> None:
    league, given = model.snapshot.league, table_options(model.options)
    if given and league.format_document:
        raise PriorlineError(f"The {league.name} has its own rules. Leave out {' and '.join(given)}.")
