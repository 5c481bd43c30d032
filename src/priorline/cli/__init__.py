"""The `priorline` command: parsing and printing only."""

import atexit
import gc
import os
import sys
import warnings
from collections.abc import Sequence

from priorline.errors import PriorlineError, PriorlineWarning


def main(arguments: Sequence[str] | None = None) -> None:
    # A short process gains nothing by hunting cycles among the objects that its imports create.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    from priorline.cli.app import app

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", PriorlineWarning)
            warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
            app(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has gone. Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (PriorlineError, OSError) as error:
        sys.exit(f"error: {error}")
