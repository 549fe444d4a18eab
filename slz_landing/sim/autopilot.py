"""A stand-in for PX4 that speaks its messages and keeps its recorded quirks."""

import math
from types import SimpleNamespace
from typing import Any

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.px4.frames import swap_heading_yaw, swap_ned_enu
from slz_landing.px4.protocol import ARMED, DISARMED, Message, NavState
from slz_landing.sim.autopilot_control import Controller, LandDetector, is_valid
from slz_landing.sim.autopilot_modes import Modes, Px4Parameters
from slz_landing.sim.estimator import Estimator
from slz_landing.sim.vehicle import Steerable

_FREE = np.full(3, math.nan)
_LAND_MPS, _CRAWL_MPS, _CRAWL_HEIGHT_M = 0.7, 0.3, 1.0
_BRAKING_S = 0.5
_LEAK_S = 0.1
_PERIODS_S = {
    "VehicleStatus": 0.5,
    "VehicleLandDetected": 1.0,
    "BatteryStatus": 0.0,
    "FailsafeFlags": 0.5,
}


class StandInAutopilot:
    waiting_for = ""

    def __init__(
        self, vehicle: Steerable, rng: np.random.Generator, parameters: Px4Parameters
    ) -> None:
        self.modes = Modes(parameters)
        self.estimator = Estimator(vehicle, rng)
        self.detector = LandDetector()
        self.charge = 0.8
        self._vehicle = vehicle
        self._controller = Controller(vehicle.thrust_mps2)
        self._anchor_m = self.estimator.position_enu_m
        self._setpoint = (_FREE, _FREE, math.nan)
        self._setpoint_s = -math.inf
        self._outbox: list[Message] = []
        self._published: dict[str, tuple[float, dict[str, Any]]] = {}

    @property
    def mode(self) -> str:
        return self.modes.nav_state.name

    @property
    def landed(self) -> bool:
        return self.detector.landed

    def receive(self, kind: str, message: Any, now_s: float) -> None:
        if kind == "OffboardControlMode":
            self.modes.heartbeat(message.timestamp, now_s)
        elif kind == "TrajectorySetpoint":
            yaw_rad = swap_heading_yaw(message.yaw)
            self._setpoint = (
                swap_ned_enu(message.position),
                swap_ned_enu(message.velocity),
                yaw_rad,
            )
            self._setpoint_s = now_s
        elif kind == "VehicleOdometry":
            self.estimator.fuse_vision(swap_ned_enu(message.velocity))
        elif (result := self.modes.command(message, self.detector.landed, now_s)) is not None:
            sender = {
                "target_system": message.source_system,
                "target_component": message.source_component,
            }
            ack = SimpleNamespace(command=message.command, result=result, **sender)
            self._outbox.append(("VehicleCommandAck", ack))

    def move_sticks(self) -> None:
        self.modes.move_sticks()
        switches = {f"aux{number}": 0.0 for number in range(1, 7)}
        sticks = SimpleNamespace(valid=True, sticks_moving=True, **switches)
        self._outbox.append(("ManualControlSetpoint", sticks))

    def reset_estimate(self, jump_enu_m: Array) -> None:
        """PX4 shifts the setpoint that it holds, but not those that follow."""
        self.estimator.reset(jump_enu_m)
        self._anchor_m = self._anchor_m + jump_enu_m
        self._setpoint = (self._setpoint[0] + jump_enu_m, *self._setpoint[1:])

    def step(self, now_s: float, dt_s: float, height_m: float, floor_m: float) -> list[Message]:
        """Fly for `dt_s`, and return what PX4 would publish. `height_m` is NaN if unmeasured."""
        vehicle, modes, before = self._vehicle, self.modes, self.modes.nav_state
        self.estimator.step(dt_s)
        modes.step(self.estimator.valid, self.detector.landed, now_s)
        if modes.nav_state is not before:
            self._anchor_m = self.estimator.position_enu_m + _BRAKING_S * vehicle.velocity_enu_mps
            if modes.nav_state is NavState.OFFBOARD and now_s - self._setpoint_s > _LEAK_S:
                self._setpoint = (_FREE, _FREE, math.nan)
        position_m, velocity_mps, yaw_rad = self._target(height_m)
        error_m = position_m - self.estimator.position_enu_m
        seen_mps = vehicle.velocity_enu_mps + self.estimator.drift_enu_mps
        vehicle.step(
            self._controller.demand_mps2(error_m, velocity_mps, seen_mps, dt_s),
            yaw_rad,
            floor_m,
            dt_s,
        )
        # Setpoints from outside still reach the land detector in other modes, and can blind it.
        heard_mps = self._setpoint[1] if now_s - self._setpoint_s < _LEAK_S else velocity_mps
        self.detector.step(vehicle.grounded, -heard_mps[2], modes.armed, now_s)
        return self._messages(now_s, height_m)

    def _target(self, height_m: float) -> tuple[Array, Array, float]:
        mode = self.modes.nav_state
        if mode is NavState.OFFBOARD:
            return (
                self._setpoint if is_valid(*self._setpoint[:2]) else (_FREE, np.zeros(3), math.nan)
            )
        if mode is NavState.LAND:
            sink_mps = _CRAWL_MPS if height_m < _CRAWL_HEIGHT_M else _LAND_MPS
            return (
                np.append(self._anchor_m[:2], math.nan),
                np.array([0.0, 0.0, -sink_mps]),
                math.nan,
            )
        if mode is not NavState.HOLD and self.modes.failsafe and not self.modes.has_sticks:
            return _FREE, np.array([0.0, 0.0, -_LAND_MPS]), math.nan
        return self._anchor_m, np.zeros(3), math.nan

    def _messages(self, now_s: float, height_m: float) -> list[Message]:
        modes, stamp_us = self.modes, round(now_s * 1e6)
        messages, self._outbox = self._outbox + self.estimator.messages(stamp_us, height_m), []
        slow: dict[str, dict[str, Any]] = {
            "VehicleStatus": {
                "arming_state": ARMED if modes.armed else DISARMED,
                "nav_state": int(modes.nav_state),
                "nav_state_user_intention": int(modes.intention),
                "failsafe": modes.failsafe,
            },
            "FailsafeFlags": {
                "manual_control_signal_lost": not modes.has_sticks,
                "gcs_connection_lost": True,
            },
            "BatteryStatus": {
                "connected": True,
                "remaining": round(self.charge, 3),
                "time_remaining_s": -1.0,
            },
            "VehicleLandDetected": {
                name: bool(getattr(self.detector, name))
                for name in ("ground_contact", "maybe_landed", "landed")
            },
        }
        for kind, fields in slow.items():
            sent_s, sent = self._published.get(kind, (-math.inf, {}))
            if fields != sent or now_s - sent_s >= _PERIODS_S[kind]:
                self._published[kind] = (now_s, fields)
                messages.append((kind, SimpleNamespace(timestamp=stamp_us, **fields)))
        return messages
