"""The velocity at the latest exposure. A single step's mean is half a frame old, and noisy."""

import math
from collections import deque

import numpy as np

from slz_landing.core.arrays import Array

# Jitter in the attitude moves the ground in proportion to the height, so more is averaged there.
_WINDOW_S, _WINDOW_S_PER_M = 0.22, 0.016
_ATTITUDE_JITTER_RAD = math.radians(0.01)
_KEPT_STEPS = 60


class Velocity:
    def __init__(self) -> None:
        self._steps: deque[tuple[float, Array]] = deque(maxlen=_KEPT_STEPS)

    def add(
        self, dt_s: float, travel_m: Array, sigma_m: float, height_m: float
    ) -> tuple[Array, float]:
        """The slope, and its deviation, at the end of a parabola through the recent path."""
        self._steps.appendleft((dt_s, travel_m))
        ages_s = np.cumsum([0.0, *(step[0] for step in self._steps)])
        back_m = np.cumsum([np.zeros(3), *(step[1] for step in self._steps)], axis=0)
        count = max(int(np.sum(ages_s < _WINDOW_S + _WINDOW_S_PER_M * height_m)), 2)
        weights = np.linalg.pinv(np.vander(ages_s[:count], min(count, 3), increasing=True))[1]
        jitter_m = float(np.linalg.norm(weights)) * _ATTITUDE_JITTER_RAD * height_m
        return weights @ back_m[:count], math.hypot(sigma_m / dt_s, jitter_m)
