"""From a camera's picture to a frame: checked, undistorted, and placed in the world."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import Lens, Pinhole, View
from slz_landing.core.config import CameraConfig
from slz_landing.core.errors import InputError
from slz_landing.core.evidence import Frame
from slz_landing.core.frames import body_from_camera
from slz_landing.core.history import Altimeter, PoseHistory

_MIN_AXIS_DOWNWARD = math.cos(math.radians(45))
_DARK, _GLARE = 12, 250
_DEPTH_DISAGREEMENT = 3.0


@dataclass
class Ingest:
    """One camera's way in. Each refusal is an InputError that says what is wrong."""

    config: CameraConfig
    poses: PoseHistory
    altimeter: Altimeter
    _last_sample: Array | None = None

    def frame(self, stamp_s: float, pixels: Array, lens: Lens) -> Frame:
        pose = self.poses.at(stamp_s)
        if pose is None:
            raise InputError(
                "no valid pose at the image's stamp: check PX4's estimate and the camera's clock"
            )
        world_from_camera = pose.world_from_body @ body_from_camera(self.config.rotation_rpy_deg)
        if -world_from_camera[2, 2] < _MIN_AXIS_DOWNWARD:
            raise InputError("the camera looks more than 45 degrees away from straight down")
        offset_m = pose.world_from_body @ self.config.position_flu_m
        height_m = self.altimeter.height_m(pose) + offset_m[2]
        self._check_content(pixels, height_m)
        camera, maps = _undistortion(lens, pixels.shape[1], pixels.shape[0])
        if maps:
            # Blending depths across an edge would make up a surface in mid-air.
            blend = cv2.INTER_LINEAR if pixels.ndim == 3 else cv2.INTER_NEAREST
            pixels = cv2.remap(pixels, maps[0], maps[1], blend)
        position_m = pose.position_enu_m + offset_m
        return Frame(
            View(stamp_s, camera, position_m, world_from_camera, height_m, pose.origin), pixels
        )

    def _check_content(self, pixels: Array, height_m: float) -> None:
        last, sample = self._last_sample, pixels[::8, ::8].copy()
        self._last_sample = sample
        if pixels.ndim == 3:
            if not _DARK <= sample.mean() <= _GLARE:
                raise InputError("the image is too dark or too bright to judge")
            if math.isnan(height_m):
                raise InputError(
                    "no height: neither the Range topic nor PX4's dist_bottom is valid"
                )
        else:
            _check_units(sample, height_m)
        if (
            last is not None
            and np.ptp(np.nan_to_num(sample)) > 0
            and np.array_equal(last, sample, True)
        ):
            raise InputError("the camera is frozen: it repeats one image")


def _check_units(depth_m: Array, height_m: float) -> None:
    """Refuse depth in which nothing at all is as far away as the rangefinder says."""
    returns = depth_m[np.isfinite(depth_m) & (depth_m > 0)]
    if returns.size < depth_m.size / 2 or not height_m > 1.0:
        return
    if (
        returns.min() > _DEPTH_DISAGREEMENT * height_m
        or returns.max() < height_m / _DEPTH_DISAGREEMENT**2
    ):
        raise InputError(
            f"depth reads about {np.median(returns):.3g} m at a height of {height_m:.1f} m: "
            "16UC1 must be millimetres and 32FC1 metres"
        )


@lru_cache(maxsize=4)
def _undistortion(lens: Lens, width: int, height: int) -> tuple[Pinhole, tuple[Array, ...]]:
    """The ideal camera, every pixel of which the lens sees, and the maps that lead to it."""
    calibrated = lens.camera
    if not math.isclose(width / height, calibrated.width / calibrated.height, rel_tol=0.01):
        raise InputError(
            f"the image is {width}x{height}, "
            f"but CameraInfo is for {calibrated.width}x{calibrated.height}"
        )
    camera, size = calibrated.resized(width, height), (width, height)
    if not lens.fisheye and not any(lens.distortion):
        return camera, ()
    given = (camera.matrix, np.array(lens.distortion))
    if lens.fisheye:
        ideal = camera.matrix  # A fisheye compresses the rim, so its own focal length only crops.
        maps = cv2.fisheye.initUndistortRectifyMap(*given, np.eye(3), ideal, size, cv2.CV_32FC1)
    else:
        ideal = cv2.getOptimalNewCameraMatrix(*given, size, 0)[0]
        maps = cv2.initUndistortRectifyMap(*given, np.eye(3), ideal, size, cv2.CV_32FC1)
    return Pinhole(width, height, ideal[0, 0], ideal[1, 1], ideal[0, 2], ideal[1, 2]), tuple(maps)
