"""What is really ground, for scoring and for training labels. The stack never sees it."""

import math

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.jit import kernel
from slz_landing.core.label_sets import NO_LABEL
from slz_landing.core.surfaces import GROUND
from slz_landing.sim.scene import Scene

FOOTPRINT_RADIUS_M = 0.5
MAX_SLOPE_DEG = 10.0
MAX_OFF_PLANE_M = 0.15

_GROUND_NAMES = {"ground", "paved", *(surface.label for surface in GROUND)}
_OPENING_M = 45.0
_GROUND_BAND_M, _SURELY_RAISED_M = 0.6, 2.0


def raised_m(scene: Scene, opening_m: float = _OPENING_M) -> Array:
    """Each cell's height above the surface that a grey opening of the heights leaves."""
    side = round(opening_m / scene.metres_per_pixel) | 1
    square = np.ones((side, side), np.uint8)
    floor_m = cv2.morphologyEx(
        scene.heights_m, cv2.MORPH_OPEN, square, borderType=cv2.BORDER_REFLECT
    )
    return scene.heights_m - floor_m


def ground_mask(scene: Scene) -> Array:
    if scene.labels is None:
        return raised_m(scene) <= _GROUND_BAND_M
    return scene.labelled(_GROUND_NAMES)


def unlabelled_mask(scene: Scene) -> Array:
    """The cells that are known neither to be ground nor to be anything else."""
    if scene.labels is None:
        above_m = raised_m(scene)
        return np.asarray((above_m > _GROUND_BAND_M) & (above_m <= _SURELY_RAISED_M))
    # A lidar calls both lawns and weeds low vegetation.
    return scene.labelled({*NO_LABEL, "low_vegetation"})


def within_limits(scene: Scene) -> Array:
    """The cells at which the plane through the footprint meets the slope and bump limits."""
    heights_m, cell_m = scene.heights_m, scene.metres_per_pixel
    reach = max(round(FOOTPRINT_RADIUS_M / cell_m), 1)
    offsets = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    disc = np.hypot(*offsets) <= reach
    # Over a disc the three terms of a plane are orthogonal, so each is one filter.
    mean_m, per_row_m, per_column_m = (
        cv2.filter2D(heights_m, -1, term / (term**2).sum(), borderType=cv2.BORDER_REFLECT)
        for term in (disc * 1.0, *(offsets * disc))
    )
    good: Array = (
        np.hypot(per_row_m, per_column_m) <= math.tan(math.radians(MAX_SLOPE_DEG)) * cell_m
    )
    planes = (mean_m, per_row_m, per_column_m)
    _clear_bumps(good, np.pad(heights_m, reach, "symmetric"), planes, offsets[:, disc].T.copy())
    return good


@kernel
def _clear_bumps(good: Array, padded_m: Array, planes: tuple[Array, ...], offsets: Array) -> None:
    """Wherever the height at any (row, column) offset is too far off the cell's plane."""
    (mean_m, per_row_m, per_column_m), reach = planes, offsets.max()
    for v in range(good.shape[0]):
        for row, column in offsets:
            there_m = padded_m[v + reach + row, reach + column :]
            down, right = np.float32(row), np.float32(column)
            for u in range(good.shape[1]):
                plane_m = mean_m[v, u] + down * per_row_m[v, u] + right * per_column_m[v, u]
                good[v, u] &= abs(there_m[u] - plane_m) <= np.float32(MAX_OFF_PLANE_M)
