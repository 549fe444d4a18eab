"""Landability of one lidar-grade depth picture, with no map behind it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import DepthConfig, VehicleConfig
from slz_landing.core.evidence import Frame
from slz_landing.perception.depth.flatness import footprint_fits
from slz_landing.perception.depth.stage import DepthAnalyser, Zones

LIDAR = DepthConfig(noise_m=0.01, noise_growth_per_m=0.0).model_copy(update={"max_range_m": 1e4})
# The limits of a safe touchdown themselves. The flight's defaults keep a margin inside them.
SAFE_LIMITS = VehicleConfig(max_slope_deg=10.0, max_step_m=0.15)
ACCEPTED = 0.5


@dataclass(frozen=True)
class Still:
    zones: Zones
    level: Array
    """For each block: a footprint there meets the slope and bump limits."""
    score: Array
    """For each block: the probability that it is accessible where it is level, else 0."""

    @classmethod
    def of(cls, frame: Frame, analyser: DepthAnalyser) -> "Still":
        zones, accessible = analyser.judge(frame)
        level = footprint_fits(
            zones.points_m,
            1 / zones.view.camera.fx,
            SAFE_LIMITS.footprint_radius_m,
            math.tan(math.radians(SAFE_LIMITS.max_slope_deg)),
            SAFE_LIMITS.max_step_m,
        )
        coarse = zones.planes.width_m[zones.superpixels] > 4 * SAFE_LIMITS.footprint_radius_m
        level &= zones.flat | (coarse & ~zones.standout)
        # The plane across a roof's ridge is level, but only along a thin line.
        level = (
            cv2.morphologyEx(level.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)) > 0
        )
        return cls(zones, level, accessible * level)

    def per_pixel(self, blocks: Array, depth_m: Array) -> Array:
        """Values for blocks as float32 at the size of `depth_m`, with 0 where it has no return."""
        side = self.zones.side
        spread = cv2.resize(
            blocks.astype(np.float32), None, fx=side, fy=side, interpolation=cv2.INTER_NEAREST
        )
        rows, columns = np.subtract(depth_m.shape, spread.shape).tolist()
        returned = (depth_m > 0) & (depth_m <= LIDAR.max_range_m)
        return cv2.copyMakeBorder(spread, 0, rows, 0, columns, cv2.BORDER_REPLICATE) * returned
