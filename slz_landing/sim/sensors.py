"""Cameras and a rangefinder, with noise, holes and a limited range."""

import math
from collections.abc import Iterable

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
Corner = tuple[int, int]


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
        self._holes = smooth_noise(rng, bank, 8) >= _HOLE_LEVEL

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
        top, left = self._window_corner()
        flat, grain = (np.ascontiguousarray(x).reshape(len(x), -1) for x in (rgb, self._grain))
        return _with_grain(flat, grain, top, 3 * left).reshape(rgb.shape)

    def _noisy_depth(self, depth_m: Array) -> Array:
        sensor = self._config.depth
        noise = np.array(
            (sensor.noise_m, sensor.noise_growth_per_m, sensor.max_range_m), np.float32
        )
        corners = self._window_corner(), self._window_corner()
        return _measured_m(depth_m, self._ripple, self._holes, *corners, noise)

    def _window_corner(self) -> Corner:
        """The kernels cut the window themselves: a slice passed in would not be vectorised."""
        top, left = self._rng.integers(_BANK_MARGIN_PX, size=2).tolist()
        return top, left


@kernel
def _with_grain(levels: Array, bank: Array, top: int, left: int) -> Array:
    noisy = np.empty_like(levels)
    for v in range(levels.shape[0]):
        grain = bank[top + v, left:]
        for u in range(levels.shape[1]):
            noisy[v, u] = min(max(np.int16(levels[v, u] + grain[u]), np.int16(0)), np.int16(255))
    return noisy


@kernel
def _measured_m(
    depth_m: Array, ripples: Array, holes: Array, ripple_at: Corner, holes_at: Corner, sensor: Array
) -> Array:
    noise_m, growth_per_m, range_m = sensor
    measured_m = np.empty_like(depth_m)
    for v in range(depth_m.shape[0]):
        ripple = ripples[ripple_at[0] + v, ripple_at[1] :]
        hole = holes[holes_at[0] + v, holes_at[1] :]
        for u in range(depth_m.shape[1]):
            true_m = depth_m[v, u]
            noisy_m = true_m + ripple[u] * (noise_m + growth_per_m * true_m * true_m)
            returned = (noisy_m >= np.float32(_MIN_DEPTH_M)) & (noisy_m <= range_m) & ~hole[u]
            measured_m[v, u] = noisy_m if returned else np.float32(0)
    return measured_m
