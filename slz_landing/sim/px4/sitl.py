"""A running PX4 SITL as the world's autopilot. The stack reaches it over DDS, not through us."""

import math
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.px4.frames import swap_ned_enu
from slz_landing.px4.protocol import Message, NavState
from slz_landing.sim.avionics import Estimate
from slz_landing.sim.faults import Fault
from slz_landing.sim.px4.airframe import Airframe
from slz_landing.sim.px4.ground_station import GroundStation
from slz_landing.sim.px4.instruments import Instruments
from slz_landing.sim.px4.physics import Physics
from slz_landing.sim.vehicle import Body
from slz_landing.sim.world import Trial

_BEAT_S, _HOVERING_MPS, _JUMP_M = 1.0, 0.3, 1.0
_STICK_SWING, _STICK_RADPS = 0.6, 8.0


class Px4Sitl:
    """`advance(floor_m, dt_s)` moves the vehicle as PX4 drives its rotors."""

    def __init__(
        self,
        stack: ExitStack,
        trial: Trial,
        estimate: Estimate,
        advance: Callable[[float, float], None],
    ) -> None:
        self.estimator, self.charge = estimate, math.nan
        self.waiting_for = "PX4 has not been heard on MAVLink"
        self._station = GroundStation(stack, trial.config.px4.system_id)
        self._trial, self._vehicle, self._advance = trial, estimate.body, advance
        self._beaten_s, self._sticks_moving = -math.inf, False

    @property
    def mode(self) -> str:
        return self._station.mode

    @property
    def landed(self) -> bool:
        return not (self.waiting_for or self._station.armed)

    def step(self, now_s: float, dt_s: float, height_m: float, floor_m: float) -> list[Message]:
        self._advance(floor_m, dt_s)
        if place := self._station.listen().get("LOCAL_POSITION_NED"):
            self._compare(swap_ned_enu((place.x, place.y, place.z)))
        if Fault.PILOT_TAKEOVER in self._trial.faults:
            swing = _STICK_SWING * math.sin(_STICK_RADPS * now_s)
            self._station.hold_sticks(swing * self._sticks_moving)
            self._sticks_moving = False
        if now_s - self._beaten_s >= _BEAT_S:
            self._beaten_s = now_s
            self._station.beat()
            if self.waiting_for and self._station.latest:
                self.waiting_for = self._climb_to_start()
        return []

    def move_sticks(self) -> None:
        self._sticks_moving = True

    def reset_estimate(self, jump_enu_m: Array) -> None:
        """The GPS jumps. PX4 doubts it for some seconds, and then follows."""
        self.estimator.gps_offset_enu_m += jump_enu_m

    def receive(self, kind: str, message: Any, now_s: float) -> None:
        """It has heard that for itself."""

    def _climb_to_start(self) -> str:
        if not self._station.armed:
            self._station.take_off(self._trial.start_enu_m[2] - self._vehicle.position_enu_m[2])
            return f"PX4 has not armed. {self._station.complaint}"
        still = np.linalg.norm(self._vehicle.velocity_enu_mps) < _HOVERING_MPS
        if self.mode == NavState.HOLD.name and still and not self._vehicle.grounded:
            self.estimator.first_error_m = self.estimator.error_enu_m - self.estimator.jumps_enu_m
            return ""
        return "PX4 has not climbed to the start"

    def _compare(self, reported_enu_m: Array) -> None:
        estimate, error_m = self.estimator, reported_enu_m - self._vehicle.position_enu_m
        if np.linalg.norm(error_m - estimate.error_enu_m) > _JUMP_M:
            estimate.jumps_enu_m = estimate.jumps_enu_m + error_m - estimate.error_enu_m
        estimate.error_enu_m = error_m


def px4_on_our_airframe(stack: ExitStack, trial: Trial) -> tuple[Body, Px4Sitl]:
    rng = np.random.default_rng(trial.seed)
    airframe = Airframe(trial.pad_enu_m, rng)
    estimate, instance = Estimate(airframe), trial.config.px4.system_id - 1
    physics = Physics(stack, instance, airframe, Instruments(airframe, estimate, rng))
    return airframe, Px4Sitl(stack, trial, estimate, physics.advance)
