"""A progress bar for long work, on standard error."""

import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def with_progress(steps: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """The same steps, with a bar if a terminal is watching."""
    if not sys.stderr.isatty():
        return steps
    from rich.console import Console
    from rich.progress import track

    return track(steps, description, total=total, console=Console(stderr=True), transient=True)
