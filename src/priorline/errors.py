"""What priorline tells a user when something is wrong."""

import warnings


class PriorlineError(Exception):
    """A problem that the user can mend. The message names the cause and the remedy."""


class PriorlineWarning(UserWarning):
    """The result stands, but the user should know this about it."""


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise PriorlineError(f"The level is {level:g}. Give a chance between 0 and 1, such as 0.9.")


def warn(message: str) -> None:
    warnings.warn(message, PriorlineWarning, stacklevel=2)
