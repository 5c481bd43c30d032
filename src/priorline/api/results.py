"""What every public function does at its edge: it checks its keywords, and keeps its notices."""

import functools
import inspect
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any, ParamSpec, Self, TypeVar

import polars as pl

from priorline.core.league import OWN_LEAGUE, League
from priorline.errors import PriorlineError, collected_notices

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
MAX_NUMBER = 10**15  # whole numbers up to here are exact as floats, and fit in Polars and SQLite


class Result(pl.DataFrame):
    """A Polars frame, with what was noticed in making it.

    >>> priorline.fit("nfl").ratings().notices
    """

    notices: tuple[str, ...] = ()
    """The messages that were also given as a `PriorlineWarning`. A frame derived from this one has none."""
    league: League = OWN_LEAGUE
    """Its `team_name` spells out the codes in the frame."""

    @classmethod
    def of(cls, frame: pl.DataFrame, league: League = OWN_LEAGUE) -> Self:
        result = cls(frame)
        result.league = league
        return result

    def as_pandas(self) -> Any:
        """The same table as a pandas frame. Unlike `to_pandas`, this does not need pyarrow."""
        import pandas

        frame = pandas.DataFrame({column.name: column.to_numpy() for column in self})
        for name in self.select(pl.selectors.datetime(time_zone="UTC")).columns:
            frame[name] = frame[name].dt.tz_localize("UTC")
        return frame


def public(function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """Refuse an unknown keyword or a vast number, and put the call's notices on an answer that has them.

    The answer of a `Model` also carries the notices of fitting it.
    """
    parameters = inspect.signature(function).parameters
    keywords = [name for name in parameters if name != "self"]

    @functools.wraps(function)
    def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> Answer:
        for name in options.keys() - keywords:
            nearest = get_close_matches(name, keywords, n=1, cutoff=0.75)
            remedy = (
                f"Did you mean {nearest[0]!r}?" if nearest else "It would have no effect, so leave it out."
            )
            raise PriorlineError(f"{function.__name__} has no option {name!r}. {remedy}")
        for name, value in options.items():
            if isinstance(value, int | float) and abs(value) > MAX_NUMBER and name != "seed":
                raise PriorlineError(f"{name} is out of range. Give a number below {MAX_NUMBER:,}.")
        with collected_notices() as notices:
            answer = function(*arguments, **options)
        if hasattr(answer, "notices"):
            earlier = getattr(arguments[0], "notices", ()) if "self" in parameters else ()
            object.__setattr__(answer, "notices", tuple(dict.fromkeys([*earlier, *notices])))
        return answer

    return call
