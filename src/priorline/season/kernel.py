"""Compilation of the small functions that the season's kernels call."""

from numba.extending import register_jitable

from priorline.compiled import Kernel


def inner(function: Kernel) -> Kernel:
    """Compile as part of the calling kernel. The function may not allocate, so it counts no references."""
    return register_jitable(_nrt=False, error_model="numpy", no_cfunc_wrapper=True)(function)
