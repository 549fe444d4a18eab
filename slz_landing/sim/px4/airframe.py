"""A rigid quadrotor on four rotors, with the layout that PX4's `none_iris` airframe expects."""

import math

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.frames import rotation
from slz_landing.sim.vehicle import GRAVITY_MPS2, MAX_WIND_MPS, Body, Wind

_MASS_KG, _INERTIA_KGM2 = 1.5, np.array([0.029, 0.029, 0.055])
_HOVER_THROTTLE, _ROTOR_LAG_S = 0.5, 0.02
_FULL_THRUST_N = _MASS_KG * GRAVITY_MPS2 / 4 / _HOVER_THROTTLE
# The torque about the forward, left and up axes, for a newton of each rotor.
_LEVERS_M = np.array(
    [
        [-0.245, 0.1875, 0.245, -0.1875],
        [-0.1515, 0.1515, -0.1515, 0.1515],
        [-0.05, -0.05, 0.05, 0.05],
    ]
)
_UP = np.array([0.0, 0.0, 1.0])
_GEAR_LAG_S, _LEVELLING_PER_S = 0.02, 5.0


class Airframe(Body):
    def __init__(self, position_enu_m: Array, rng: np.random.Generator) -> None:
        super().__init__(position_enu_m)
        self.rate_flu_radps = np.zeros(3)
        self.specific_force_flu_mps2 = GRAVITY_MPS2 * _UP
        self._attitude = rotation(0.0, 0.0, rng.uniform(-math.pi, math.pi))
        self._wind = Wind(rng, rng.uniform(0, MAX_WIND_MPS))
        self._thrusts_n = np.zeros(4)

    @property
    def world_from_body(self) -> Array:
        return self._attitude

    def step(self, throttles: Array, floor_m: float, dt_s: float) -> None:
        """`throttles` are from 0 to 1, in PX4's order of rotors."""
        self._thrusts_n += (_FULL_THRUST_N * throttles - self._thrusts_n) * dt_s / _ROTOR_LAG_S
        acceleration_mps2 = (
            self._attitude[:, 2] * self._thrusts_n.sum() / _MASS_KG
            + self._wind.drag_mps2(self.velocity_enu_mps, dt_s)
            - GRAVITY_MPS2 * _UP
        )
        braking_mps2 = -self.velocity_enu_mps / _GEAR_LAG_S
        self.grounded = (
            self.position_enu_m[2] <= floor_m and acceleration_mps2[2] <= braking_mps2[2]
        )
        if self.grounded:
            acceleration_mps2, (ahead, left, _) = braking_mps2, self._attitude[2]
            self.rate_flu_radps = _LEVELLING_PER_S * np.array([-left, ahead, 0.0])
        else:
            self.rate_flu_radps += _LEVERS_M @ self._thrusts_n / _INERTIA_KGM2 * dt_s
        self._attitude = self._attitude @ cv2.Rodrigues(self.rate_flu_radps * dt_s)[0]
        self.velocity_enu_mps += acceleration_mps2 * dt_s
        self.position_enu_m += self.velocity_enu_mps * dt_s
        self.specific_force_flu_mps2 = (acceleration_mps2 + GRAVITY_MPS2 * _UP) @ self._attitude
