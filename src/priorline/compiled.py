"""Compilation of numerical kernels with Numba."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

Kernel = TypeVar("Kernel", bound=Callable[..., Any])


def compiled(kernel: Kernel) -> Kernel:
    """Compile on first use and keep the code on disk. Kernels release the GIL, so threads use all cores."""
    return cast(Kernel, numba.njit(cache=True, nogil=True, error_model="numpy")(kernel))


def inlined(step: Kernel) -> Kernel:
    """A small step of a kernel, compiled into its caller so that passing arrays to it costs nothing."""
    return inner(step, forceinline=True)


def inner(step: Kernel, *, forceinline: bool = False) -> Kernel:
    """A step of a kernel. It may not allocate, and so need not count references."""
    options = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "forceinline": forceinline}
    return register_jitable(**options)(step)


class _CompileNotice(event.Listener):
    """Explains the wait of a first run."""

    given = False

    def on_start(self, event: event.Event) -> None:
        if not self.given and event.data["dispatcher"].py_func.__module__.startswith("priorline."):
            self.given = True
            print("Compiling for this machine. Later runs skip this.", file=sys.stderr)

    def on_end(self, event: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())  # type: ignore[no-untyped-call]
