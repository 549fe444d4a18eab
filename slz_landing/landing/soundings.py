"""The shape of the ground, from where the rangefinder's beam has lately fallen on it."""

import math
from collections import deque

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import VehicleConfig

_MEMORY_S = 20.0
_NEAR_M = 1.8
_OUTLIER_M = 0.45
_LEAST_COUNT, _LEAST_SPREAD_M = 15, 0.22
_NOISE_PER_M_OF_RANGE = 0.003
_IN_A_ROW = 5


class Soundings:
    def __init__(self) -> None:
        self._rows: deque[tuple[float, ...]] = deque(maxlen=600)

    def add(self, stamp_s: float, beam_enu_m: Array, range_m: float) -> None:
        self._rows.append((*beam_enu_m, stamp_s, range_m))
        while stamp_s - self._rows[0][3] > _MEMORY_S:
            self._rows.popleft()

    def are_even(self, centre_m: Array, vehicle: VehicleConfig) -> bool | None:
        """Whether a place meets the slope and step limits; None until swept both ways."""
        rows = np.array(self._rows).reshape(-1, 5)
        rows = rows[np.linalg.norm(rows[:, :2] - centre_m[:2], axis=1) < _NEAR_M]
        if len(rows) >= _LEAST_COUNT:
            rows = rows[np.abs(rows[:, 2] - np.median(rows[:, 2])) < _OUTLIER_M]
        if len(rows) < _LEAST_COUNT:
            return None
        # The height estimate wanders, so whatever changes evenly with time is left out.
        ranges_m, rows = rows[:, 4], rows - rows.mean(axis=0)
        times_s = rows[:, 3]
        rows = rows[:, :3] - np.outer(times_s, times_s @ rows[:, :3]) / (times_s @ times_s + 1e-9)
        gradient, _, _, spreads_m = np.linalg.lstsq(rows[:, :2], rows[:, 2], rcond=None)
        if spreads_m.min() / math.sqrt(len(rows)) < _LEAST_SPREAD_M:
            return None
        off_plane_m = rows[:, 2] - rows[:, :2] @ gradient
        runs_m = np.lib.stride_tricks.sliding_window_view(
            np.pad(off_plane_m, _IN_A_ROW // 2, "reflect"), _IN_A_ROW
        )
        bumps_m = np.abs(off_plane_m - np.median(runs_m, axis=1))
        smooth = (bumps_m < vehicle.max_step_m + _NOISE_PER_M_OF_RANGE * ranges_m).all()
        return bool(
            smooth and math.hypot(*gradient) <= math.tan(math.radians(vehicle.max_slope_deg))
        )
