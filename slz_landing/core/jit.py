"""The one way in which kernels are compiled: cached on disk, and free of the GIL."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

# Fast maths without its promise that there are no NaNs or infinities, which mark missing data.
_FAST_MATH = {"nsz", "arcp", "contract", "afn", "reassoc"}


def kernel(function: Kernel) -> Kernel:
    compiler = numba.njit(cache=True, nogil=True, fastmath=_FAST_MATH, error_model="numpy")
    return cast(Kernel, compiler(function))
