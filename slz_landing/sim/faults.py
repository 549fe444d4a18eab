"""Things that go wrong in flight, and when."""

import math
from enum import Enum

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.errors import InputError
from slz_landing.sim.avionics import Avionics
from slz_landing.sim.walker import DESCENT_MPS, Walker

_EARLIEST_S, _DRIFT_BY_S, _FLARE_S = 2.0, 12.0, 5.0
_LOW_M = (0.3, 8.0)
_LOW_CHARGE, _DRAIN_PER_S = 0.14, 1 / 1500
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
    LINK_LOSS = "link-loss"
    PILOT_TAKEOVER = "pilot-takeover"
    NODE_CRASH = "node-crash"
    LOW_BATTERY = "low-battery"
    LATE_WALKER = "late-walker"
    INTRUDER = "intruder"


_WALKERS = {
    Fault.WALKER: Walker.in_time,
    Fault.LATE_WALKER: Walker.late,
    Fault.INTRUDER: Walker.from_nowhere,
}
_STAND_IN_ONLY = {Fault.LINK_LOSS, Fault.LOW_BATTERY}
_OUR_SENSORS_ONLY = {Fault.RANGE_LOSS, Fault.GPS_DRIFT, Fault.GPS_LOSS, Fault.ESTIMATOR_RESET}


def check_possible_with_px4(faults: tuple[Fault, ...], in_gazebo: bool) -> None:
    """PX4 has its own link and battery, and in Gazebo its own sensors too."""
    for fault in faults:
        if fault in _STAND_IN_ONLY or (in_gazebo and fault in _OUR_SENSORS_ONLY):
            raise InputError(f"--fault {fault.value} cannot be done to PX4 in this set-up")


class Mishaps:
    """Each fault strikes once, at a seeded moment of the landing, and lasts."""

    def __init__(
        self, faults: tuple[Fault, ...], height_m: float, rng: np.random.Generator
    ) -> None:
        self.struck_s: dict[Fault, float] = {}
        self.crashing = str(rng.choice(["perception", "commander"]))
        """The process that a node crash ends."""
        self._rng = rng
        # No landing is over sooner. A drift that began late would not go far.
        latest_s = _FLARE_S + height_m / DESCENT_MPS
        self._delays_s = {
            fault: rng.uniform(_EARLIEST_S, _DRIFT_BY_S if fault is Fault.GPS_DRIFT else latest_s)
            for fault in faults
            if fault not in _WALKERS
        }
        # Half of them wait for a low height instead, so that the last metres get their share.
        self._heights_m = dict.fromkeys(self._delays_s, 0.0)
        for fault in (f for f in self._delays_s if f is not Fault.GPS_DRIFT and rng.random() < 0.5):
            self._delays_s[fault], self._heights_m[fault] = math.inf, rng.uniform(*_LOW_M)
        self._walkers = {fault: _WALKERS[fault](rng) for fault in faults if fault in _WALKERS}
        self._began_s = math.inf
        self._frozen: Array | None = None

    def begin(self, now_s: float) -> None:
        self._began_s = now_s

    def see_descent(self, site_en_m: Array, height_m: float, now_s: float) -> None:
        for fault, walker in self._walkers.items():
            if fault not in self.struck_s and walker.sets_off(site_en_m, height_m, now_s):
                self.struck_s[fault] = now_s

    @property
    def walkers(self) -> list[Walker]:
        """Those who have set off."""
        return [self._walkers[fault] for fault in self.struck_s if fault in self._walkers]

    def disturb(self, autopilot: Avionics, height_m: float, now_s: float) -> None:
        for fault, delay_s in self._delays_s.items():
            low = height_m < self._heights_m[fault] and now_s > self._began_s + _EARLIEST_S
            if fault in self.struck_s or not (low or now_s >= self._began_s + delay_s):
                continue
            self.struck_s[fault] = now_s
            if fault is Fault.GPS_DRIFT:
                bearing = self._rng.uniform(0, math.tau)
                direction = np.array([math.cos(bearing), math.sin(bearing), 0.0])
                autopilot.estimator.drift_enu_mps = _DRIFT_MPS * direction
            elif fault is Fault.GPS_LOSS:
                autopilot.estimator.has_gps = False
            elif fault is Fault.ESTIMATOR_RESET:
                autopilot.reset_estimate(self._rng.uniform(-1, 1, 3) * (10.0, 10.0, 2.0))
        if now_s - self.struck_s.get(Fault.PILOT_TAKEOVER, -math.inf) < _STICKS_S:
            autopilot.move_sticks()
        if (since_s := self.struck_s.get(Fault.LOW_BATTERY)) is not None:
            autopilot.charge = max(_LOW_CHARGE - _DRAIN_PER_S * (now_s - since_s), 0.0)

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
