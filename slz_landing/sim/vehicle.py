"""A multicopter as a point mass that must tilt to accelerate, with lag, drag and gusts."""

import math
from abc import ABC, abstractmethod

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.frames import rotation, wrap_rad

GRAVITY_MPS2 = 9.81
_TILT_LAG_S = 0.12
_THRUST_LAG_S = 0.05
_DRAG_PER_S = 0.2
_YAW_RATE_RADPS = 1.0
_GUST_TIME_S = 3.0
MAX_WIND_MPS = 4.0


class Drift:
    """A random value that wanders about zero, with a given deviation and correlation time."""

    def __init__(self, rng: np.random.Generator, sigma: Array, time_s: float) -> None:
        self._rng, self._sigma, self._time_s = rng, sigma, time_s
        self.value: Array = sigma * rng.standard_normal(len(sigma))

    def step(self, dt_s: float) -> Array:
        kept = math.exp(-dt_s / self._time_s)
        news = self._sigma * self._rng.standard_normal(len(self._sigma))
        self.value = kept * self.value + math.sqrt(1 - kept**2) * news
        return self.value


class Wind:
    def __init__(self, rng: np.random.Generator, speed_mps: float) -> None:
        bearing = rng.uniform(0, math.tau)
        self._mean_mps = speed_mps * np.array([math.cos(bearing), math.sin(bearing), 0.0])
        self._gusts = Drift(rng, speed_mps * np.array([0.3, 0.3, 0.1]), _GUST_TIME_S)
        self.mean_drag_mps2 = _DRAG_PER_S * self._mean_mps

    def drag_mps2(self, velocity_enu_mps: Array, dt_s: float) -> Array:
        return _DRAG_PER_S * (self._mean_mps + self._gusts.step(dt_s) - velocity_enu_mps)


class Body(ABC):
    """Where a vehicle truly is, whatever moves it."""

    def __init__(self, position_enu_m: Array) -> None:
        self.position_enu_m = position_enu_m.astype(float)
        self.velocity_enu_mps = np.zeros(3)
        self.grounded = False

    @property
    @abstractmethod
    def world_from_body(self) -> Array: ...


class Steerable(Body):
    """One that holds its own attitude, and is flown by acceleration."""

    yaw_rad: float
    thrust_mps2: Array
    """The acceleration from the rotors, less what carries the weight."""

    @abstractmethod
    def step(self, demand_mps2: Array, yaw_rad: float, floor_m: float, dt_s: float) -> None:
        """`floor_m` is the level of the body origin when the gear touches."""


class Vehicle(Steerable):
    def __init__(self, position_enu_m: Array, rng: np.random.Generator, wind_mps: float) -> None:
        super().__init__(position_enu_m)
        self.yaw_rad = rng.uniform(-math.pi, math.pi)
        self._wind = Wind(rng, wind_mps)
        self.thrust_mps2 = -self._wind.mean_drag_mps2

    @property
    def world_from_body(self) -> Array:
        east, north, up = self.thrust_mps2 + (0.0, 0.0, GRAVITY_MPS2)
        cos, sin = math.cos(self.yaw_rad), math.sin(self.yaw_rad)
        forward, left = cos * east + sin * north, cos * north - sin * east
        return rotation(
            -math.atan2(left, math.hypot(forward, up)), math.atan2(forward, up), self.yaw_rad
        )

    def step(self, demand_mps2: Array, yaw_rad: float, floor_m: float, dt_s: float) -> None:
        lags_s = np.array([_TILT_LAG_S, _TILT_LAG_S, _THRUST_LAG_S])
        self.thrust_mps2 += (demand_mps2 - self.thrust_mps2) * (1 - np.exp(-dt_s / lags_s))
        if math.isfinite(yaw_rad):
            turn_rad = _YAW_RATE_RADPS * dt_s
            self.yaw_rad += min(max(wrap_rad(yaw_rad - self.yaw_rad), -turn_rad), turn_rad)
        drag_mps2 = self._wind.drag_mps2(self.velocity_enu_mps, dt_s)
        self.velocity_enu_mps += (self.thrust_mps2 + drag_mps2) * dt_s
        if self.grounded and self.velocity_enu_mps[2] <= 0:
            self.velocity_enu_mps[:] = self.thrust_mps2[:2] = 0.0
            return
        self.position_enu_m += self.velocity_enu_mps * dt_s
        self.grounded = bool(self.position_enu_m[2] <= floor_m)
