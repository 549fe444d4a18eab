"""The pinhole camera, and where it was when it took a frame."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.frames import body_from_camera
from slz_landing.core.vehicle import Origin


@dataclass(frozen=True)
class Pinhole:
    """An undistorted camera. Pixel centres lie on whole coordinates, as in OpenCV."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float

    @classmethod
    def from_hfov(cls, width: int, height: int, hfov_deg: float) -> "Pinhole":
        focal = width / 2 / math.tan(math.radians(hfov_deg) / 2)
        return cls(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)

    @property
    def matrix(self) -> Array:
        return np.array([[self.fx, 0.0, self.cx], [0.0, self.fy, self.cy], [0.0, 0.0, 1.0]])

    @property
    def half_view_rad(self) -> float:
        """Half the field of view, across the picture's narrower direction."""
        return math.atan(min(self.width / self.fx, self.height / self.fy) / 2)

    def resized(self, width: int, height: int) -> "Pinhole":
        """The camera of the same picture, resampled to another size."""
        sx, sy = width / self.width, height / self.height
        cx, cy = (self.cx + 0.5) * sx - 0.5, (self.cy + 0.5) * sy - 0.5
        return Pinhole(width, height, self.fx * sx, self.fy * sy, cx, cy)


@dataclass(frozen=True)
class Lens:
    """A real camera's calibration, with OpenCV's standard or fisheye coefficients."""

    camera: Pinhole
    distortion: tuple[float, ...] = ()
    fisheye: bool = False


@dataclass(frozen=True)
class View:
    """A camera in the world, at exposure time."""

    stamp_s: float
    camera: Pinhole
    position_enu_m: Array
    world_from_camera: Array
    height_m: float
    """Above the surface straight below; NaN when nothing measures it."""
    origin: Origin = Origin()

    @classmethod
    def level(cls, camera: Pinhole, height_m: float) -> "View":
        """Straight down from above the origin, with north at the top of the image."""
        north_up = body_from_camera((0.0, 0.0, 90.0))
        return cls(0.0, camera, np.array([0.0, 0.0, height_m]), north_up, height_m)

    @cached_property
    def ray_from_pixel(self) -> Array:
        """3x3: takes (column, row, 1) to the world vector that advances 1 m of depth."""
        return self.world_from_camera @ np.linalg.inv(self.camera.matrix)

    @cached_property
    def pixel_from_ray(self) -> Array:
        """3x3: takes a world vector to (column, row, 1) times its depth."""
        return self.camera.matrix @ self.world_from_camera.T

    @property
    def corner_rays(self) -> Array:
        """(4, 3): through points just outside the picture's corners."""
        right, bottom = self.camera.width, self.camera.height
        return (
            np.array([(u, v, 1) for u in (-1, right) for v in (-1, bottom)]) @ self.ray_from_pixel.T
        )

    @property
    def surface_up_m(self) -> float:
        """The level of the surface straight below."""
        return float(self.position_enu_m[2] - self.height_m)

    @property
    def metres_per_pixel(self) -> float:
        return self.height_m / self.camera.fx

    def points(self, depth_m: Array) -> Array:
        """(H, W) depths along the optical axis to (H, W, 3) world points."""
        rows, columns = np.indices(depth_m.shape)
        rays = np.stack([columns, rows, np.ones_like(rows)], axis=-1) @ self.ray_from_pixel.T
        return self.position_enu_m + rays * depth_m[..., None]

    def project(self, points_enu_m: Array) -> Array:
        """(..., 3) world points to (..., 3) of column, row and depth along the optical axis."""
        scaled = (points_enu_m - self.position_enu_m) @ self.pixel_from_ray.T
        scaled[..., :2] /= scaled[..., 2:]
        return scaled
