"""Compilation of numerical kernels with Numba."""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numba.extending import register_jitable

Kernel = TypeVar("Kernel", bound=Callable[..., Any])


def compiled(kernel: Kernel) -> Kernel:
    """Compile on first use and keep the code on disk. Kernels release the GIL, so threads use all cores."""
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy", fastmath={"contract"})(kernel)
    with suppress(RuntimeError):  # with no folder to write to, every run compiles
        dispatcher._cache = _QuickCache(kernel)  # type: ignore[no-untyped-call]
    return cast(Kernel, dispatcher)


def inlined(step: Kernel) -> Kernel:
    """A small step of a kernel, compiled into its caller so that passing arrays to it costs nothing."""
    return inner(step, forceinline=True)


def inner(step: Kernel, *, forceinline: bool = False) -> Kernel:
    """A step of a kernel. It may not allocate, and so need not count references."""
    options = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "forceinline": forceinline}
    return register_jitable(**options)(step)


class _QuickCache(FunctionCache):
    """Numba's own cache first imports all of the compiler, which is a quarter of a command's time.

    Code that is already compiled needs only the runtime.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]


class _CompileNotice(event.Listener):
    """Explains the wait of a first run."""

    given = False

    def on_start(self, event: event.Event) -> None:
        if not self.given and event.data["dispatcher"].py_func.__module__.startswith("priorline."):
            self.given = True
            print("Compiling for this machine. Each part is compiled only once.", file=sys.stderr)

    def on_end(self, event: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())  # type: ignore[no-untyped-call]
