"""What the simulated world needs of an autopilot, be it our stand-in or PX4 itself."""

import math
from typing import Any, Protocol

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.px4.protocol import Message
from slz_landing.sim.vehicle import Body


class Estimate:
    """How an autopilot's position differs from the truth, and the state of its GPS."""

    def __init__(self, vehicle: Body) -> None:
        self.has_gps = True
        self.drift_enu_mps = np.zeros(3)
        self.gps_offset_enu_m = np.zeros(3)
        self.error_enu_m = np.zeros(3)
        """The estimate less the truth."""
        self.jumps_enu_m = np.zeros(3)
        self.first_error_m = np.zeros(3)
        self.body = vehicle

    @property
    def position_enu_m(self) -> Array:
        return np.asarray(self.body.position_enu_m + self.error_enu_m)

    @property
    def drifted_m(self) -> float:
        return math.hypot(*(self.error_enu_m - self.jumps_enu_m - self.first_error_m)[:2])

    def true_place_m(self, point_enu_m: Array) -> Array:
        """What the camera really sees where the estimate puts a point."""
        return np.asarray(point_enu_m - self.error_enu_m)


class Avionics(Protocol):
    charge: float
    """Of the battery, from 0 to 1; NaN if the autopilot simulates its own."""

    @property
    def estimator(self) -> Estimate: ...

    @property
    def waiting_for(self) -> str:
        """Empty once it has brought the vehicle to a hover at the start."""

    @property
    def mode(self) -> str:
        """As NavState names it."""

    @property
    def landed(self) -> bool: ...

    def step(self, now_s: float, dt_s: float, height_m: float, floor_m: float) -> list[Message]:
        """Fly for `dt_s`. It returns what is to be published for it."""

    def receive(self, kind: str, message: Any, now_s: float) -> None: ...

    def move_sticks(self) -> None: ...

    def reset_estimate(self, jump_enu_m: Array) -> None: ...
