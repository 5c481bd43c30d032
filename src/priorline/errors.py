"""What priorline tells a user when something is wrong."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_LISTENING: ContextVar[tuple[list[str], ...]] = ContextVar("notices", default=())


class PriorlineError(Exception):
    """A problem that the user can fix. The message names the cause and the remedy."""


class PriorlineWarning(UserWarning):
    """The result stands, but the user should know this about it."""


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise PriorlineError(f"The level is {level:g}. Give a chance between 0 and 1, such as 0.9.")


def check_seed(seed: int) -> None:
    if seed < 0:
        raise PriorlineError(f"The seed is {seed}. Use a whole number from 0 up.")


def warn(message: str) -> None:
    """Give a warning, and a notice on the result of each public call that is under way."""
    for notices in _LISTENING.get():
        notices.append(message)
    warnings.warn(message, PriorlineWarning, stacklevel=2)


@contextmanager
def collected_notices() -> Iterator[list[str]]:
    notices: list[str] = []
    token = _LISTENING.set((*_LISTENING.get(), notices))
    try:
        yield notices
    finally:
        _LISTENING.reset(token)


def some_of(names: Iterable[str], most: int, separator: str = ", ") -> str:
    """As in "Ash, Birch and 3 more"."""
    names = list(names)
    return separator.join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
