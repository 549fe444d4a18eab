"""PX4's stamps on our clock, whatever clock they were made by."""

from collections import deque

_WINDOW = 100
_MAX_DELAY_S = 0.1


class StampMapper:
    """Takes the least delayed recent message to have arrived at once.

    That removes the jitter of arrival, and needs no agreement between the clocks. A stamp that
    still seems old, as after one of PX4's time-sync resets, is replaced by its arrival.
    """

    def __init__(self) -> None:
        self._offsets_s: deque[float] = deque(maxlen=_WINDOW)

    def __call__(self, stamp_us: int, arrival_s: float) -> float:
        self._offsets_s.append(arrival_s - stamp_us * 1e-6)
        delay_s = self._offsets_s[-1] - min(self._offsets_s)
        return arrival_s - delay_s if delay_s <= _MAX_DELAY_S else arrival_s
