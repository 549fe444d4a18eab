"""Hands work from one thread to another. The latest item wins, so nothing queues."""

import threading
from collections.abc import Set
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Mailbox(Generic[Item]):
    """One slot for each key."""

    def __init__(self) -> None:
        self._slots: dict[str, Item] = {}
        self._filled = threading.Condition()

    def put(self, key: str, item: Item) -> None:
        with self._filled:
            self._slots[key] = item
            self._filled.notify()

    def take(self, timeout_s: float = 0.2, awaited: Set[str] = frozenset()) -> list[Item]:
        """All that waits, once there is something and each awaited key, or the time runs out."""
        with self._filled:
            self._filled.wait_for(lambda: self._slots and awaited <= self._slots.keys(), timeout_s)
            items, self._slots = list(self._slots.values()), {}
        return items
