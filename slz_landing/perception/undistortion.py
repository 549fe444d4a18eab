"""A real camera's picture as an ideal pinhole would have taken it, no larger than is of use."""

import math
from functools import lru_cache

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import Lens, Pinhole
from slz_landing.core.errors import InputError
from slz_landing.perception.segmentation.facts import MAX_FRAME_PIXELS


def undistorted(pixels: Array, lens: Lens) -> tuple[Pinhole, Array]:
    """For RGB or depth. Depth keeps its size, since halving would lose what is thin."""
    (height, width), calibrated = pixels.shape[:2], lens.camera
    if not math.isclose(width / height, calibrated.width / calibrated.height, rel_tol=0.01):
        raise InputError(
            f"the image is {width}x{height}, "
            f"but CameraInfo is for {calibrated.width}x{calibrated.height}"
        )
    while pixels.ndim == 3 and width * height >= 4 * MAX_FRAME_PIXELS:
        width, height = width // 2, height // 2
        pixels = cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)
    camera, maps = _maps(lens, width, height)
    if not maps:
        return camera, pixels
    if pixels.ndim == 2:  # Blending depths across an edge would make up a surface in mid-air.
        return camera, cv2.remap(pixels, maps[0], maps[1], cv2.INTER_NEAREST)
    # OpenCV samples four channels twice as fast as three.
    rgba = cv2.remap(cv2.cvtColor(pixels, cv2.COLOR_RGB2RGBA), maps[0], maps[1], cv2.INTER_LINEAR)
    return camera, cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB)


@lru_cache(maxsize=4)
def _maps(lens: Lens, width: int, height: int) -> tuple[Pinhole, tuple[Array, ...]]:
    """The ideal camera, every pixel of which the lens sees, and the maps that lead to it."""
    camera, size = lens.camera.resized(width, height), (width, height)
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
