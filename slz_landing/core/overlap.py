"""A second thread for work that would otherwise wait its turn. Results do not depend on it."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")


def one_ahead(items: Iterable[Item]) -> Iterator[Item]:
    """The same items, none of them None. Each is made while the one before it is in use."""
    source = iter(items)
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(lambda: next(source, None))
        while (item := coming.result()) is not None:
            coming = pool.submit(lambda: next(source, None))
            yield item
