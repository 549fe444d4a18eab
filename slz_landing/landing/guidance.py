"""Smooth setpoints, since the autopilot smooths nothing."""

import math
from dataclasses import replace

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import FlightConfig
from slz_landing.core.frames import limit_norm, wrap_rad
from slz_landing.core.vehicle import Pose, Setpoint

_ACCELERATION_MPS2 = 1.8
_BRAKING_MPS2 = 1.0
_CLOSING_PER_S = 1.5
_REACTION_S = 0.5
_LEASH_M = 2.0
_STIFF_BELOW_M, _STIFFENING_M = 4.0, 1.5
_STIFFNESS_PER_S, _DAMPING, _MAX_TRIM_MPS = 1.4, 0.7, 0.3


class Guidance:
    """Moves a reference point, which the vehicle follows, toward a goal."""

    def __init__(self, config: FlightConfig, pose: Pose) -> None:
        self._config = config
        self._position_en_m = pose.position_enu_m[:2].copy()
        self._velocity_en_mps = pose.velocity_enu_mps[:2].copy()
        self._yaw_rad = pose.yaw_rad

    def shift(self, shift_enu_m: Array, turn_rad: float) -> None:
        """Follow a jump of the estimator."""
        self._position_en_m += shift_enu_m[:2]
        self._yaw_rad = wrap_rad(self._yaw_rad + turn_rad)

    def steer(
        self,
        pose: Pose,
        goal_en_m: Array | None,
        drift_en_mps: Array,
        climb_mps: float,
        dt_s: float,
    ) -> Setpoint:
        """The goal moves with the drift. With no goal, brake and hold."""
        wanted_mps = np.zeros(2)
        if goal_en_m is not None:
            way_m = goal_en_m - self._position_en_m
            stoppable_mps = math.sqrt(2 * _BRAKING_MPS2 * float(np.linalg.norm(way_m)))
            closing_mps = limit_norm(way_m * _CLOSING_PER_S, stoppable_mps)
            wanted_mps = limit_norm(closing_mps + drift_en_mps, self._config.cruise_speed_mps)
        self._velocity_en_mps += limit_norm(
            wanted_mps - self._velocity_en_mps, _ACCELERATION_MPS2 * dt_s
        )
        lead_m = self._position_en_m + self._velocity_en_mps * dt_s - pose.position_enu_m[:2]
        self._position_en_m = pose.position_enu_m[:2] + limit_norm(lead_m, _LEASH_M)
        return Setpoint(
            self._position_en_m.copy(), np.append(self._velocity_en_mps, climb_mps), self._yaw_rad
        )


def stiffened(setpoint: Setpoint, pose: Pose, above_site_m: float) -> Setpoint:
    """Near the ground, add to the autopilot's own gains, under which a gust moves it by 0.1 m."""
    share = min(max((_STIFF_BELOW_M - above_site_m) / _STIFFENING_M, 0.0), 1.0)
    lack_m = setpoint.position_en_m - pose.position_enu_m[:2]
    lack_mps = (setpoint.velocity_enu_mps - pose.velocity_enu_mps)[:2]
    trim_mps = share * limit_norm(_STIFFNESS_PER_S * lack_m + _DAMPING * lack_mps, _MAX_TRIM_MPS)
    return replace(setpoint, velocity_enu_mps=setpoint.velocity_enu_mps + np.append(trim_mps, 0.0))


def stopping_distance_m(config: FlightConfig) -> float:
    """From cruise, counted from the exposure of the frame that shows the need."""
    speed_mps = config.cruise_speed_mps
    return speed_mps * _REACTION_S + speed_mps**2 / (2 * _ACCELERATION_MPS2)
