"""What priorline tells a user when something is wrong."""

import warnings


class PriorlineError(Exception):
    """A problem that the user can mend. The message names the cause and the remedy."""


class PriorlineWarning(UserWarning):
    """The result stands, but the user should know this about it."""


def warn(message: str) -> None:
    warnings.warn(message, PriorlineWarning, stacklevel=2)
