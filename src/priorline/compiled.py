"""Compilation of numerical kernels with Numba."""

import functools
import hashlib
import os
import re
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event
from numba.extending import register_jitable

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}}
IMPORT = re.compile(r"^from (priorline[\w.]*) import", re.MULTILINE)


def compiled(kernel: Kernel) -> Kernel:
    """Compile on first use and keep the code on disk. Kernels release the GIL, so threads use all cores."""
    folder = _cache_folder(kernel.__module__)
    dispatcher = _dispatcher(kernel, folder)

    @functools.wraps(kernel)
    def call(*arguments: Any) -> Any:
        nonlocal dispatcher
        try:
            return dispatcher(*arguments)
        except Exception:  # a damaged cache can raise anything; the kernel's own error would come again below
            shutil.rmtree(folder, ignore_errors=True)
        dispatcher = numba.njit(**OPTIONS)(kernel)
        return dispatcher(*arguments)

    return cast(Kernel, call)


def inlined(step: Kernel) -> Kernel:
    """A small step of a kernel, compiled into its caller so that passing arrays to it costs nothing."""
    return inner(step, forceinline=True)


def inner(step: Kernel, *, forceinline: bool = False) -> Kernel:
    """A step of a kernel. It may not allocate, and so need not count references."""
    # The docstring of register_jitable gives _nrt for this.
    options = {"_nrt": False, "error_model": "numpy", "forceinline": forceinline}
    return register_jitable(**options)(step)


def _dispatcher(kernel: Callable[..., Any], folder: Path) -> Any:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    try:
        return numba.njit(cache=os.access(folder, os.W_OK), **OPTIONS)(kernel)
    finally:
        config.CACHE_DIR = usual


def _cache_folder(module: str) -> Path:
    """Numba watches only a kernel's own file. This folder's name also covers every file that it imports."""
    sources: dict[str, str] = {}
    waiting = [module]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name] = _source(name)
            waiting += IMPORT.findall(sources[name])
    fingerprint = hashlib.sha256("".join(sources.values()).encode()).hexdigest()[:16]
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("priorline")) / fingerprint


@functools.cache
def _source(module: str) -> str:
    spec = find_spec(module)
    return Path(spec.origin).read_text("utf-8") if spec and spec.origin else ""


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
