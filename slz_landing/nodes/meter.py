"""How often, and how late, a stage delivers."""

import math
from collections import deque
from statistics import median

_WINDOW_S = 3.0
_SILENT_S = 1.0
_KEPT = 400


class Meter:
    """One thread notes, and any other may read."""

    def __init__(self) -> None:
        self._notes: deque[tuple[float, float]] = deque(maxlen=_KEPT)

    def note(self, stamp_s: float, now_s: float) -> None:
        """A result is ready now, from an input with that stamp."""
        self._notes.append((now_s, now_s - stamp_s))

    def is_silent(self, now_s: float) -> bool:
        return not (self._notes and abs(now_s - self._notes[-1][0]) <= _SILENT_S)

    def figures(self, now_s: float) -> dict[str, str]:
        """Over the last few seconds. Without results, the latencies are NaN."""
        recent = [note for note in self._notes.copy() if abs(now_s - note[0]) <= _WINDOW_S]
        rate_hz = 0.0
        if not self.is_silent(now_s) and recent and (span_s := recent[-1][0] - recent[0][0]) > 0:
            rate_hz = (len(recent) - 1) / span_s
        latencies_ms = [1e3 * latency_s for _, latency_s in recent] or [math.nan]
        return {
            "rate_hz": f"{rate_hz:.1f}",
            "latency_ms": f"{median(latencies_ms):.1f}",
            "worst_latency_ms": f"{max(latencies_ms):.1f}",
        }
