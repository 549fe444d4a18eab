"""Times the real nodes from outside, by when their messages arrive."""

import math
from bisect import bisect_right

import numpy as np


class Stopwatch:
    def __init__(self) -> None:
        self._exposures_s: list[float] = []
        self._lists_s: dict[float, float] = {}
        self._setpoints_s: list[float] = []
        self._reaction_s = math.inf

    def exposure(self, stamp_s: float) -> None:
        self._exposures_s.append(stamp_s)

    def sites(self, now_s: float, stamp_s: float) -> None:
        self._lists_s.setdefault(stamp_s, now_s)

    def setpoint(self, now_s: float, descending: bool, intruded_s: float) -> None:
        self._setpoints_s.append(now_s)
        first_seen = bisect_right(self._exposures_s, intruded_s)
        if not descending and first_seen < len(self._exposures_s):
            self._reaction_s = min(self._reaction_s, now_s - self._exposures_s[first_seen])

    def figures(self) -> dict[str, float]:
        """Those that the flight gave enough to measure."""
        figures = {}
        if len(self._lists_s) > 1:
            stamps_s, arrivals_s = np.array(list(self._lists_s.items())).T
            figures["loop_hz"] = (len(arrivals_s) - 1) / np.ptp(arrivals_s)
            figures["image_to_sites_p95_ms"] = 1e3 * np.percentile(arrivals_s - stamps_s, 95)
        if len(self._setpoints_s) > 1:
            figures["longest_setpoint_gap_ms"] = 1e3 * np.diff(self._setpoints_s).max()
        if math.isfinite(self._reaction_s):
            figures["reaction_ms"] = 1e3 * self._reaction_s
        return {name: round(float(value), 1) for name, value in figures.items()}
