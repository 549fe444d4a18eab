"""Cameras and a rangefinder, with noise, holes and a limited range."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import Pinhole, View
from slz_landing.core.config import CameraConfig, Config
from slz_landing.core.frames import body_from_camera
from slz_landing.core.jit import kernel
from slz_landing.sim.noise import smooth_noise
from slz_landing.sim.people import Person
from slz_landing.sim.render import Picture, Renderer
from slz_landing.sim.vehicle import Body

DEFAULT_CAMERA = Pinhole.from_hfov(640, 480, 90.0)
RANGE_LIMITS_M = (0.05, 200.0)
_MIN_DEPTH_M = 0.3
_COLOUR_NOISE = 2.5
_HOLE_LEVEL = 1.9
_BANK_MARGIN_PX = 200


class Sensors:
    """Mounted as `config` says, and as noisy as it says that the depth camera is."""

    def __init__(
        self, renderer: Renderer, config: Config, camera: Pinhole, rng: np.random.Generator
    ) -> None:
        self.camera = camera
        self._renderer, self._config, self._rng = renderer, config, rng
        # Drawing fresh noise would cost more than the picture: each frame takes a random window.
        bank = (camera.height + _BANK_MARGIN_PX, camera.width + _BANK_MARGIN_PX)
        self._grain = np.rint(rng.normal(0, _COLOUR_NOISE, (*bank, 3))).astype(np.int8)
        self._ripple = 0.8 * smooth_noise(rng, bank, 3) + 0.7 * smooth_noise(rng, bank, 12)
        self._returns = (smooth_noise(rng, bank, 8) < _HOLE_LEVEL).astype(np.float32)

    def pictures(
        self, vehicle: Body, crowd: Iterable[Person], cameras: Iterable[str]
    ) -> dict[str, Array]:
        """RGB for "colour", and metres with 0 for no return for "depth"."""
        rendered: dict[object, Picture] = {}
        pictures = {}
        for name in sorted(cameras):
            mount: CameraConfig = getattr(self._config, name)
            place = (mount.position_flu_m, mount.rotation_rpy_deg)
            if place not in rendered:
                rendered[place] = self._renderer.render(
                    self._view(vehicle, mount), crowd, name == "colour"
                )
            picture = rendered[place]
            pictures[name] = self.noisy(name, picture.rgb if name == "colour" else picture.depth_m)
        return pictures

    def noisy(self, camera: str, exact: Array) -> Array:
        return self._noisy_colour(exact) if camera == "colour" else self._noisy_depth(exact)

    def range_m(self, vehicle: Body) -> float:
        """NaN outside RANGE_LIMITS_M."""
        attitude = vehicle.world_from_body
        origin_m = vehicle.position_enu_m + attitude @ self._config.range.position_flu_m
        true_m = self._renderer.range_m(origin_m, -attitude[:, 2])
        range_m = true_m + self._rng.normal(0, 0.01 + 0.002 * true_m)
        return range_m if RANGE_LIMITS_M[0] <= range_m <= RANGE_LIMITS_M[1] else math.nan

    def _view(self, vehicle: Body, mount: CameraConfig) -> View:
        attitude = vehicle.world_from_body
        position_m = vehicle.position_enu_m + attitude @ mount.position_flu_m
        height_m = float(position_m[2] - self._renderer.scene.surface_m(position_m[None, :2])[0])
        return View(
            0.0,
            self.camera,
            position_m,
            attitude @ body_from_camera(mount.rotation_rpy_deg),
            height_m,
        )

    def _noisy_colour(self, rgb: Array) -> Array:
        return cv2.add(rgb, self._window(self._grain), dtype=cv2.CV_8U)

    def _noisy_depth(self, depth_m: Array) -> Array:
        sensor = self._config.depth
        noise = (sensor.noise_m, sensor.noise_growth_per_m, sensor.max_range_m)
        ripple, returns = self._window(self._ripple), self._window(self._returns)
        return _measured_m(depth_m, ripple, returns, np.array(noise, np.float32))

    def _window(self, bank: Array) -> Array:
        top, left = self._rng.integers(_BANK_MARGIN_PX, size=2)
        return bank[top : top + self.camera.height, left : left + self.camera.width]


@kernel
def _measured_m(depth_m: Array, ripple: Array, returns: Array, sensor: Array) -> Array:
    noise_m, growth_per_m, range_m = sensor
    measured_m = np.empty_like(depth_m)
    for v in range(depth_m.shape[0]):
        for u in range(depth_m.shape[1]):
            true_m = depth_m[v, u]
            noisy_m = true_m + ripple[v, u] * (noise_m + growth_per_m * true_m * true_m)
            measured_m[v, u] = noisy_m * returns[v, u] * (_MIN_DEPTH_M <= noisy_m <= range_m)
    return measured_m
