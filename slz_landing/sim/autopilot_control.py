"""The stand-in's position controller and land detector, with PX4's default gains and limits."""

import math

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.frames import limit_norm

_POSITION_GAIN = np.array([0.95, 0.95, 1.0])
_VELOCITY_GAIN = np.array([1.8, 1.8, 4.0])
_INTEGRAL_GAIN = np.array([0.4, 0.4, 2.0])
_MAX_SPEED_MPS, _MAX_CLIMB_MPS, _MAX_DESCENT_MPS = 12.0, 3.0, 1.5
_MAX_ACCELERATION_MPS2 = 8.0

_MIN_COMMANDED_DESCENT_MPS = 0.275
_STAGE_S = 1.03


def is_valid(position_m: Array, velocity_mps: Array) -> bool:
    """Each axis needs a target, and the horizontal axes must pair."""
    placed, driven = np.isfinite(position_m), np.isfinite(velocity_mps)
    return bool((placed | driven).all() and placed[0] == placed[1] and driven[0] == driven[1])


class Controller:
    def __init__(self, trim_mps2: Array) -> None:
        self._integral_mps2 = trim_mps2.copy()

    def demand_mps2(
        self, error_m: Array, forward_mps: Array, velocity_mps: Array, dt_s: float
    ) -> Array:
        """ENU throughout. NaN leaves a position error or a feed-forward velocity out."""
        wanted_mps = np.nansum([_POSITION_GAIN * error_m, forward_mps], axis=0)
        wanted_mps[:2] = limit_norm(wanted_mps[:2], _MAX_SPEED_MPS)
        wanted_mps[2] = min(max(wanted_mps[2], -_MAX_DESCENT_MPS), _MAX_CLIMB_MPS)
        lack_mps = wanted_mps - velocity_mps
        demand_mps2 = _VELOCITY_GAIN * lack_mps + self._integral_mps2
        limited_mps2 = limit_norm(demand_mps2, _MAX_ACCELERATION_MPS2)
        if limited_mps2 is demand_mps2:
            self._integral_mps2 += _INTEGRAL_GAIN * lack_mps * dt_s
        return limited_mps2


class LandDetector:
    """Sees the ground only while a descent is commanded, and then in three stages."""

    def __init__(self) -> None:
        self.ground_contact = self.maybe_landed = self.landed = False
        self._since_s = math.inf

    def step(self, grounded: bool, commanded_descent_mps: float, armed: bool, now_s: float) -> None:
        pressing = grounded and (commanded_descent_mps >= _MIN_COMMANDED_DESCENT_MPS or not armed)
        self._since_s = min(self._since_s, now_s) if pressing else math.inf
        stages = (now_s - self._since_s) / _STAGE_S
        self.ground_contact, self.maybe_landed, self.landed = stages >= 1, stages >= 2, stages >= 3
