"""Series that cover a flight of any length in bounded room, by growing coarser."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

Item = TypeVar("Item")
Sample = tuple[float, ...]
"""A time, then the values."""

# A marked item is worth a gap this many times as long as that which another would leave.
_MARKED_WORTH = 8.0


class Trace:
    """Samples to plot. `merge` picks the one that stands for two; by default the earlier."""

    def __init__(
        self, merge: Callable[[Sample, Sample], Sample] = min, capacity: int = 1500
    ) -> None:
        self.samples: list[Sample] = []
        self._merge, self._capacity = merge, capacity
        self._stride, self._in_last = 1, 1
        """How many of those added each sample stands for, and the last one so far."""

    def add(self, *sample: float) -> None:
        """One that is not finite is left out."""
        if not math.isfinite(sum(sample)):
            return
        if self._in_last < self._stride:
            self.samples[-1] = self._merge(self.samples[-1], sample)
            self._in_last += 1
            return
        if len(self.samples) == self._capacity:
            self.samples = list(map(self._merge, self.samples[::2], self.samples[1::2]))
            self._stride *= 2
        self.samples.append(sample)
        self._in_last = 1


def peak(first: Sample, second: Sample) -> Sample:
    return max(first, second, key=lambda sample: sample[1])


@dataclass(frozen=True)
class _Kept(Generic[Item]):
    at_s: float
    item: Item
    size_bytes: int
    marked: bool


class Reel(Generic[Item]):
    """Costly items, evenly spread. The first and last stay, and marked ones are the last to go."""

    def __init__(self, period_s: float, capacity: int, budget_bytes: int) -> None:
        self._period_s, self._capacity, self._budget_bytes = period_s, capacity, budget_bytes
        self._kept: list[_Kept[Item]] = []

    @property
    def items(self) -> list[Item]:
        return [kept.item for kept in self._kept]

    def wants(self, now_s: float) -> bool:
        return not self._kept or now_s - self._kept[-1].at_s >= self._period_s

    def add(self, now_s: float, item: Item, size_bytes: int, marked: bool) -> None:
        kept = self._kept
        if kept and kept[-1].at_s == now_s:
            marked |= kept.pop().marked
        kept.append(_Kept(now_s, item, size_bytes, marked))
        while len(kept) > 2 and self._is_overfull():
            gone = kept.pop(min(range(1, len(kept) - 1), key=self._loss_s))
            # The flight is one period longer than before, with no more items to cover it.
            self._period_s *= 1 + (not gone.marked) / len(kept)

    def _is_overfull(self) -> bool:
        size_bytes = sum(kept.size_bytes for kept in self._kept)
        return len(self._kept) > self._capacity or size_bytes > self._budget_bytes

    def _loss_s(self, index: int) -> float:
        before, kept, after = self._kept[index - 1 : index + 2]
        return (after.at_s - before.at_s) * (_MARKED_WORTH if kept.marked else 1.0)
