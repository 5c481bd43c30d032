"""The `priorline` command: parsing and printing only."""

import atexit
import functools
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Sequence

from priorline.errors import PriorlineError, PriorlineWarning


def main(arguments: Sequence[str] | None = None) -> None:
    # A short process gains nothing by hunting cycles among the objects that its imports create.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        _run(arguments)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except PriorlineError as error:
        sys.exit(f"error: {error}")
    except MemoryError:
        sys.exit("error: There is not enough memory. Use fewer games, teams or runs.")
    except OSError as error:
        _flush_or_discard_output()
        if isinstance(error, BrokenPipeError):  # the reader has all that it wants
            sys.exit(1)
        subject = f"Cannot use {error.filename}" if error.filename else "Cannot write the result"
        sys.exit(f"error: {subject}: {error.strerror or error}.")


def _run(arguments: Sequence[str] | None) -> None:
    from priorline.cli.app import app

    for argument in sys.argv[1:] if arguments is None else arguments:
        if argument != argument.encode(errors="replace").decode():
            raise PriorlineError(f"{argument!a:.60} is not UTF-8 text. Type it again, or rename the file.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for letters that the console lacks
    say_once = functools.cache(lambda message: print(f"warning: {message}", file=sys.stderr))
    with warnings.catch_warnings():
        warnings.simplefilter("always", PriorlineWarning)
        warnings.showwarning = lambda message, *_, **__: say_once(str(message))
        app(arguments)
    print(end="", flush=True)


def _flush_or_discard_output() -> None:
    """Python would otherwise try a failed write again as it exits, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
