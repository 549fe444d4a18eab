"""The stand-in's state estimate: the truth about another origin, with wandering errors."""

import math
from types import SimpleNamespace

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.frames import rotation
from slz_landing.px4.frames import quaternion, swap_heading_yaw, swap_ned_enu
from slz_landing.px4.protocol import Message
from slz_landing.sim.avionics import Estimate
from slz_landing.sim.vehicle import Drift, Steerable

# PX4's EKF2_NOAID_TOUT.
_DEAD_RECKONING_S = 5.0
_VISION_GAIN = 0.2


class Estimator(Estimate):
    def __init__(self, vehicle: Steerable, rng: np.random.Generator) -> None:
        super().__init__(vehicle)
        self._unaided_s = math.inf
        self._vehicle = vehicle
        self._offset_m = rng.uniform(-20, 20, 3) - vehicle.position_enu_m
        self._wander = Drift(rng, np.array([0.06, 0.06, 0.08]), 30.0)
        self._tilt = Drift(rng, np.radians([0.15, 0.15, 0.3]), 5.0)
        # As in PX4, the counters do not start at zero, and an old jump is still on show.
        self._resets, self._last_jump_enu_m = 3, np.array([-0.1, 0.2, 489.0])
        self.first_error_m = self.error_enu_m = self._offset_m + self._wander.value

    @property
    def valid(self) -> bool:
        return self.has_gps or self._unaided_s < _DEAD_RECKONING_S

    def true_place_m(self, point_enu_m: Array) -> Array:
        ray_m = rotation(*self._tilt.value).T @ (point_enu_m - self.position_enu_m)
        return self._vehicle.position_enu_m + ray_m

    def fuse_vision(self, velocity_enu_mps: Array) -> None:
        """Without GPS the estimate integrates the camera's velocity, errors and all."""
        self._unaided_s = 0.0
        if not self.has_gps:
            error_mps = (velocity_enu_mps - self._vehicle.velocity_enu_mps - self.drift_enu_mps)[:2]
            self.drift_enu_mps[:2] += _VISION_GAIN * error_mps

    def step(self, dt_s: float) -> None:
        self._unaided_s += dt_s
        self._offset_m += self.drift_enu_mps * dt_s
        self.error_enu_m = self._offset_m + self._wander.step(dt_s)
        self._tilt.step(dt_s)

    def reset(self, jump_enu_m: Array) -> None:
        self._offset_m += jump_enu_m
        self.error_enu_m = self._offset_m + self._wander.value
        self.jumps_enu_m = self.jumps_enu_m + jump_enu_m
        self._resets, self._last_jump_enu_m = (self._resets + 1) % 256, jump_enu_m

    def messages(self, stamp_us: int, height_m: float) -> list[Message]:
        vehicle = self._vehicle
        x, y, z = swap_ned_enu(self.position_enu_m).tolist()
        vx, vy, vz = swap_ned_enu(vehicle.velocity_enu_mps + self.drift_enu_mps).tolist()
        jump = swap_ned_enu(self._last_jump_enu_m).tolist()
        stamps = {"timestamp": stamp_us, "timestamp_sample": stamp_us}
        local = SimpleNamespace(
            **stamps,
            x=x,
            y=y,
            z=z,
            vx=vx,
            vy=vy,
            vz=vz,
            xy_valid=self.valid,
            v_xy_valid=self.valid,
            z_valid=True,
            v_z_valid=True,
            heading=swap_heading_yaw(vehicle.yaw_rad),
            dist_bottom=float(height_m) if math.isfinite(height_m) else 0.0,
            dist_bottom_valid=math.isfinite(height_m),
            xy_reset_counter=self._resets,
            z_reset_counter=self._resets,
            heading_reset_counter=1,
            delta_xy=jump[:2],
            delta_z=jump[2],
            delta_heading=-0.02,
        )
        attitude = SimpleNamespace(
            **stamps, q=quaternion(rotation(*self._tilt.value) @ vehicle.world_from_body)
        )
        return [("VehicleLocalPosition", local), ("VehicleAttitude", attitude)]
