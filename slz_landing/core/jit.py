"""The one way in which kernels are compiled: cached on disk, and free of the GIL."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar, cast

import numba

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

# Fast maths without its promise that there are no NaNs or infinities, which mark missing data.
_FAST_MATH = {"nsz", "arcp", "contract", "afn", "reassoc"}


def kernel(function: Kernel, inline: Literal["never", "always"] = "never") -> Kernel:
    compiler = numba.njit(
        cache=True, nogil=True, fastmath=_FAST_MATH, error_model="numpy", inline=inline
    )
    return cast(Kernel, compiler(function))


def inlined(function: Kernel) -> Kernel:
    """For a small kernel in an inner loop, where passing an array costs more than the work."""
    return kernel(function, inline="always")
