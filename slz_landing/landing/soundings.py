"""The slope of the ground, from where the rangefinder's beam has lately fallen on it."""

import math
from collections import deque

import numpy as np

from slz_landing.core.arrays import Array

_MEMORY_S = 20.0
_NEAR_M = 1.8
_OUTLIER_M = 0.45
_LEAST_COUNT, _LEAST_SPREAD_M = 15, 0.22


class Soundings:
    def __init__(self) -> None:
        self._rows: deque[tuple[float, ...]] = deque(maxlen=600)

    def add(self, stamp_s: float, beam_enu_m: Array) -> None:
        self._rows.append((*beam_enu_m, stamp_s))
        while stamp_s - self._rows[0][3] > _MEMORY_S:
            self._rows.popleft()

    def slope_deg(self, centre_m: Array) -> float:
        """NaN until the beam has swept the place both ways."""
        rows = np.array(self._rows).reshape(-1, 4)
        rows = rows[np.linalg.norm(rows[:, :2] - centre_m[:2], axis=1) < _NEAR_M]
        if len(rows) >= _LEAST_COUNT:
            rows = rows[np.abs(rows[:, 2] - np.median(rows[:, 2])) < _OUTLIER_M]
        if len(rows) < _LEAST_COUNT:
            return math.nan
        # The height estimate wanders, so whatever changes evenly with time is left out.
        rows -= rows.mean(axis=0)
        times_s = rows[:, 3]
        rows = rows[:, :3] - np.outer(times_s, times_s @ rows[:, :3]) / (times_s @ times_s + 1e-9)
        gradient, _, _, spreads_m = np.linalg.lstsq(rows[:, :2], rows[:, 2], rcond=None)
        if spreads_m.min() / math.sqrt(len(rows)) < _LEAST_SPREAD_M:
            return math.nan
        return math.degrees(math.atan(math.hypot(*gradient)))
