"""Depth frames to landability: superpixels of like height, a plane for each, and its slope."""

import math
from dataclasses import dataclass, replace

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import DepthConfig, VehicleConfig
from slz_landing.core.evidence import DepthEvidence, Frame
from slz_landing.perception.depth.blocks import block_points
from slz_landing.perception.depth.planes import fit_planes, plane_distances
from slz_landing.perception.depth.quickshift import quickshift

_BLOCKS = 160 * 120
_KERNEL_PX = 1.0
_MAX_DISTANCE_PX = 3.0
_MIN_POINTS = 5
_NO_RETURN_M = 1e4


@dataclass(frozen=True)
class DepthAnalyser:
    sensor: DepthConfig
    vehicle: VehicleConfig

    def __call__(self, frame: Frame) -> DepthEvidence:
        view, sensor = frame.view, self.sensor
        side = max(round(math.sqrt(frame.pixels.size / _BLOCKS)), 1)
        points_m, sigma_m, standout = block_points(
            np.require(frame.pixels, np.float32, ["C", "W"]),
            side,
            view.ray_from_pixel,
            sensor.max_range_m,
            sensor.noise_m,
            sensor.noise_growth_per_m,
        )
        landable = self._on_level_planes(points_m, sigma_m) & ~standout
        rows, columns = landable.shape
        covered = replace(view.camera, width=columns * side, height=rows * side)
        return DepthEvidence(
            replace(view, camera=covered.resized(columns, rows)),
            points_m + view.position_enu_m,
            sigma_m,
            landable,
            sensor.max_range_m,
        )

    def _on_level_planes(self, points_m: Array, sigma_m: Array) -> Array:
        seen = np.isfinite(points_m[..., 2])
        if not seen.any():
            return seen
        step_m = self.vehicle.max_step_m
        # A step that the gear cannot take lies about as far off as the next pixel but one.
        unit_m = step_m / 2 + 3 * float(sigma_m[seen].mean())
        heights = np.where(seen, points_m[..., 2], _NO_RETURN_M) / unit_m
        superpixels = quickshift(heights, _KERNEL_PX, _MAX_DISTANCE_PX)
        planes = fit_planes(points_m, superpixels)
        gradient = np.hypot(*planes.normal[:, :2].T) / np.maximum(planes.normal[:, 2], 1e-6)
        # A patch smaller than the footprint may tilt further, if that is no more than a bump.
        excess_m = (gradient - math.tan(math.radians(self.vehicle.max_slope_deg))) * planes.width_m
        off_plane_m = plane_distances(points_m, superpixels, planes.centroid_m, planes.normal)
        return np.asarray(
            (planes.count >= _MIN_POINTS)[superpixels]
            & (excess_m[superpixels] <= step_m / 2 + sigma_m)
            & (planes.rms_m[superpixels] <= step_m / 2 + sigma_m)
            & (off_plane_m <= step_m + 2 * sigma_m)
        )
