"""Compilation of numerical kernels with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Kernel = TypeVar("Kernel", bound=Callable[..., Any])


def compiled(kernel: Kernel) -> Kernel:
    """Compile on first use and keep the code on disk. Kernels release the GIL, so threads use all cores."""
    return cast(Kernel, numba.njit(cache=True, nogil=True, error_model="numpy")(kernel))
