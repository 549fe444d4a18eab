"""From a camera's picture to a frame: checked, undistorted, and placed in the world."""

import math
from dataclasses import dataclass, replace

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import Lens, View
from slz_landing.core.config import CameraConfig, DepthConfig
from slz_landing.core.errors import InputError
from slz_landing.core.evidence import Frame
from slz_landing.core.frames import body_from_camera
from slz_landing.core.history import Altimeter, PoseHistory
from slz_landing.core.sites import Context
from slz_landing.perception.undistortion import undistorted

_MIN_AXIS_DOWNWARD = math.cos(math.radians(45))
_DARK, _GLARE = 12, 250
_SAMPLES = 80 * 60
_DEPTH_DISAGREEMENT = 3.0
_LEAST_RETURNS = 0.05
_SURELY_IN_RANGE = 0.75
_AT_REST = Context()


@dataclass
class Ingest:
    """One camera's way in. Each refusal is an InputError that says what is wrong."""

    config: CameraConfig
    poses: PoseHistory
    altimeter: Altimeter
    _last_sample: Array | None = None

    def frame(
        self, stamp_s: float, pixels: Array, lens: Lens, context: Context = _AT_REST
    ) -> Frame:
        pose = self.poses.at(stamp_s)
        if pose is None:
            raise InputError(
                "no valid pose at the image's stamp: check PX4's estimate and the camera's clock"
            )
        world_from_camera = pose.world_from_body @ body_from_camera(self.config.rotation_rpy_deg)
        if -world_from_camera[2, 2] < _MIN_AXIS_DOWNWARD:
            raise InputError("the camera looks more than 45 degrees away from straight down")
        stride = max(round(math.sqrt(pixels.shape[0] * pixels.shape[1] / _SAMPLES)), 1)
        sample, last = pixels[::stride, ::stride].copy(), self._last_sample
        self._last_sample = sample
        if last is not None and np.array_equal(last, sample, True) and np.nan_to_num(sample).any():
            raise InputError("the camera is frozen: it repeats one image")
        camera, pixels = undistorted(pixels, lens)
        offset_m = pose.world_from_body @ self.config.position_flu_m
        view = View(
            stamp_s,
            camera,
            pose.position_enu_m + offset_m,
            world_from_camera,
            math.nan,
            pose.origin,
        )
        if isinstance(self.config, DepthConfig):
            check_depth(
                sample, self.altimeter.height_m(pose, by_depth=False) + offset_m[2], self.config
            )
            if math.isfinite(below_m := _depth_below_m(view, pixels, self.config)):
                self.altimeter.add_depth(pose, below_m - offset_m[2])
        else:
            check_exposure(sample)
        height_m = float(self.altimeter.height_m(pose) + offset_m[2])
        if math.isnan(height_m):
            raise InputError(
                "no height from the Range topic, PX4's dist_bottom or the depth camera"
            )
        return Frame(replace(view, height_m=height_m), pixels, context)


def check_exposure(rgb: Array) -> None:
    """A sample of the pixels will do."""
    if not _DARK <= rgb.mean() <= _GLARE:
        raise InputError("the image is too dark or too bright to judge")


def check_depth(depth_m: Array, height_m: float, sensor: DepthConfig) -> None:
    """Refuse depth that contradicts the measured height, which may be NaN."""
    returns = depth_m[np.isfinite(depth_m) & (depth_m > 0)]
    if np.isneginf(depth_m).mean() > _LEAST_RETURNS:
        raise InputError("something is closer than the depth camera can measure")
    if returns.size < _LEAST_RETURNS * depth_m.size:
        if height_m < _SURELY_IN_RANGE * sensor.max_range_m:
            raise InputError("no depth returns, though the ground is within depth.max_range_m")
    elif returns.min() > _DEPTH_DISAGREEMENT * height_m + 1.0 or (
        returns.size > depth_m.size / 2 and returns.max() < height_m / _DEPTH_DISAGREEMENT**2
    ):
        raise InputError(
            "depth contradicts the height: check the rangefinder, "
            "and that 16UC1 is millimetres and 32FC1 metres"
        )


def _depth_below_m(view: View, depth_m: Array, sensor: DepthConfig) -> float:
    """How far straight down the surface is; NaN without returns there."""
    column, row, per_m = view.project(view.position_enu_m - (0.0, 0.0, 1.0))
    reach = max(len(depth_m) // 60, 1)
    rows, columns = (
        slice(max(round(at) - reach, 0), max(round(at) + reach + 1, 0)) for at in (row, column)
    )
    patch_m = depth_m[rows, columns]
    returns = patch_m[(patch_m > 0) & (patch_m <= sensor.max_range_m)]
    return float(np.median(returns) / per_m) if returns.size else math.nan
