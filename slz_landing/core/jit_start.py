"""Numba takes as long to start as a network takes to load, so the two can share that time."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from slz_landing.core.jit import kernel


@contextmanager
def numba_starting() -> Iterator[None]:
    """Around work that is free of the GIL."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(_nothing)
        yield


@kernel
def _nothing() -> None:
    """The first call of any kernel starts Numba."""
