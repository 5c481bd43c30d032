"""The services that a league's folder names. Each is the module of that name in this package.

A module's `SETTINGS` are the keys that it needs under its own name in the league's [sources].
"""

import datetime
import importlib
from collections.abc import Sequence
from typing import Any, Protocol

from priorline.core.league import League
from priorline.errors import PriorlineError
from priorline.sources.replies import Request


class SeasonSource(Protocol):
    def season(self, league: League, year: int) -> Request: ...


class Scoreboard(Protocol):
    def latest(self, league: League, days: Sequence[datetime.date]) -> list[Request]:
        """For the newest results and prices of these days, which are near today."""

    def covering(self, league: League, days: Sequence[datetime.date]) -> list[Request]:
        """For every game of these days, in few requests."""


def season_source(league: League) -> SeasonSource:
    source: SeasonSource = _service(league, league.sources.get("seasons"), "season")
    return source


def scoreboards(league: League) -> list[Scoreboard]:
    """The one to try first comes first."""
    return [_service(league, name, "covering") for name in league.sources.get("scoreboards", ())]


def _service(league: League, name: object, function: str) -> Any:
    try:
        module = importlib.import_module(f"{__package__}.{name}")
    except ModuleNotFoundError:
        module = None
    if not hasattr(module, function):
        raise PriorlineError(
            f"The league.toml of {league.code} names no service that can be used: {name!r}. "
            "Fix its [sources] table, or give a file of games."
        )
    for key in getattr(module, "SETTINGS", ()):
        settings = league.sources.get(str(name))
        if not (isinstance(settings, dict) and isinstance(settings.get(key), str)):
            raise PriorlineError(
                f"The [sources] table in the league.toml of {league.code} needs {name}.{key}."
            )
    return module
