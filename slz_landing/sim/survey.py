"""Camera-only flights along a script: a survey in lanes, and a hover."""

import math

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import View
from slz_landing.core.config import Config
from slz_landing.core.evidence import Frame
from slz_landing.core.frames import body_from_camera, rotation
from slz_landing.sim.render import Renderer
from slz_landing.sim.scene import Scene
from slz_landing.sim.sensors import DEFAULT_CAMERA, Sensors
from slz_landing.sim.vehicle import Vehicle

_HEIGHT_M, _HEADROOM_M = 20.0, 10.0
_AROUND_M = np.stack(np.meshgrid(*[np.linspace(-12, 12, 13)] * 2), axis=-1).reshape(-1, 2)
_LANE_M, _STATION_M, _MAX_STATIONS = 18.0, 8.0, 160
_BASELINE_M, _SPEED_MPS = 2.2, 3.0
_POSITION_NOISE_M, _ATTITUDE_NOISE_RAD = 0.02, math.radians(0.04)


class Survey:
    """Its frames have the noise of the camera, the rangefinder and the estimated pose."""

    def __init__(self, scene: Scene, seed: int = 0) -> None:
        self._scene, self._rng, self._time_s = scene, np.random.default_rng(seed), 0.0
        self._sensors = Sensors(Renderer(scene), Config(), DEFAULT_CAMERA, self._rng)
        spacing_m = np.array([_STATION_M, _LANE_M])
        spacing_m *= max(math.sqrt(np.prod(scene.size_m / spacing_m) / _MAX_STATIONS), 1.0)
        east_m, north_m = (
            (np.arange(count) + 0.5) * side_m / count
            for side_m, count in zip(scene.size_m, np.ceil(scene.size_m / spacing_m), strict=True)
        )
        self.stations_m = [
            np.array([east, north])
            for lane, north in enumerate(north_m)
            for east in east_m[:: (-1) ** lane]
        ]

    def passing(self, station_en_m: Array) -> list[Frame]:
        """Two frames in level flight. Those between stations would teach little more."""
        self._time_s += _STATION_M / _SPEED_MPS
        above_m = self._above(station_en_m)
        return [
            self._frame(above_m + (east_m, 0, 0), east_m / _SPEED_MPS)
            for east_m in (0.0, _BASELINE_M)
        ]

    def hover(self, place_en_m: Array) -> Frame:
        return self._frame(self._above(place_en_m), 0.0)

    def _above(self, place_en_m: Array) -> Array:
        around_m = self._scene.surface_m(place_en_m + _AROUND_M)
        return np.append(
            place_en_m, max(np.median(around_m) + _HEIGHT_M, around_m.max() + _HEADROOM_M)
        )

    def _frame(self, position_m: Array, later_s: float) -> Frame:
        rng = self._rng
        vehicle = Vehicle(position_m, rng, wind_mps=2.0)
        attitude = rotation(*rng.normal(0, _ATTITUDE_NOISE_RAD, 3)) @ vehicle.world_from_body
        view = View(
            self._time_s + later_s,
            DEFAULT_CAMERA,
            position_m + rng.normal(0, _POSITION_NOISE_M, 3),
            attitude @ body_from_camera((0.0, 0.0, 0.0)),
            self._sensors.range_m(vehicle) * attitude[2, 2],
        )
        return Frame(view, self._sensors.pictures(vehicle, (), ["colour"])["colour"])
