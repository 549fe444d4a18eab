"""Things that go wrong in flight, and when."""

import math
from enum import Enum

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.sim.autopilot import StandInAutopilot
from slz_landing.sim.people import Person

_WALK_M, _WALK_MPS = 10.0, 1.4
_DESCENT_MPS = 1.5
_DRIFT_MPS = 0.15
_STICKS_S = 1.0


class Fault(str, Enum):
    WALKER = "walker"
    CAMERA_LOSS = "camera-loss"
    CAMERA_FREEZE = "camera-freeze"
    DARK = "dark"
    DEPTH_LOSS = "depth-loss"
    RANGE_LOSS = "range-loss"
    GPS_DRIFT = "gps-drift"
    GPS_LOSS = "gps-loss"
    ESTIMATOR_RESET = "estimator-reset"
    PILOT_TAKEOVER = "pilot-takeover"


class Mishaps:
    """Each fault strikes once, at a seeded moment of the landing, and lasts."""

    def __init__(self, faults: tuple[Fault, ...], rng: np.random.Generator) -> None:
        self.struck_s: dict[Fault, float] = {}
        self._rng = rng
        self._delays_s = {fault: rng.uniform(2.0, 12.0) for fault in faults}
        self._began_s = math.inf
        self._meeting_height_m = rng.uniform(3.0, 10.0)
        bearing = rng.uniform(0, math.tau)
        self._direction = np.array([math.cos(bearing), math.sin(bearing)])
        self._walk_end_m = np.zeros(2)
        self._walk_start_s = math.inf
        self._frozen: Array | None = None

    def begin(self, now_s: float) -> None:
        self._began_s = now_s

    def see_descent(self, site_en_m: Array, height_m: float, now_s: float) -> None:
        """Send the walker off in time to reach the site when the vehicle is 3 to 10 m up."""
        walk_s, left_s = _WALK_M / _WALK_MPS, (height_m - self._meeting_height_m) / _DESCENT_MPS
        if (
            Fault.WALKER in self._delays_s
            and Fault.WALKER not in self.struck_s
            and left_s <= walk_s
        ):
            self.struck_s[Fault.WALKER] = self._walk_start_s = now_s
            self._walk_end_m = site_en_m

    def walkers(self, now_s: float) -> list[Person]:
        if now_s < self._walk_start_s:
            return []
        to_go_m = max(_WALK_M - _WALK_MPS * (now_s - self._walk_start_s), 0.0)
        east, north = self._walk_end_m - to_go_m * self._direction
        facing_rad = math.atan2(self._direction[1], self._direction[0])
        return [
            Person(
                east_m=east, north_m=north, facing_rad=facing_rad, outfit=round(1e6 * facing_rad)
            )
        ]

    def disturb(self, autopilot: StandInAutopilot, now_s: float) -> None:
        for fault, delay_s in self._delays_s.items():
            if fault is Fault.WALKER or fault in self.struck_s or now_s < self._began_s + delay_s:
                continue
            self.struck_s[fault] = now_s
            if fault is Fault.GPS_DRIFT:
                autopilot.estimator.drift_enu_mps = np.append(_DRIFT_MPS * self._direction, 0.0)
            elif fault is Fault.GPS_LOSS:
                autopilot.estimator.has_gps = False
            elif fault is Fault.ESTIMATOR_RESET:
                autopilot.reset_estimate(self._rng.uniform(-1, 1, 3) * (10.0, 10.0, 2.0))
        if now_s - self.struck_s.get(Fault.PILOT_TAKEOVER, -math.inf) < _STICKS_S:
            autopilot.move_sticks()

    def spoil(self, pictures: dict[str, Array]) -> dict[str, Array]:
        if Fault.DEPTH_LOSS in self.struck_s:
            pictures.pop("depth", None)
        if Fault.CAMERA_LOSS in self.struck_s:
            pictures.pop("colour", None)
        if "colour" in pictures and Fault.DARK in self.struck_s:
            pictures["colour"] = pictures["colour"] // 32
        if "colour" in pictures and Fault.CAMERA_FREEZE in self.struck_s:
            pictures["colour"] = self._frozen = (
                pictures["colour"] if self._frozen is None else self._frozen
            )
        return pictures
