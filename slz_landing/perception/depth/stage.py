"""Depth frames to landability: superpixels of like height, each judged flat and accessible."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import View
from slz_landing.core.config import DepthConfig, VehicleConfig
from slz_landing.core.evidence import DepthEvidence, Frame
from slz_landing.core.shipped import shipped_file
from slz_landing.perception.depth.blocks import block_points
from slz_landing.perception.depth.context import Surroundings, look_around
from slz_landing.perception.depth.flatness import flat_points
from slz_landing.perception.depth.network import load_network
from slz_landing.perception.depth.planes import Planes, fit_planes
from slz_landing.perception.depth.quickshift import quickshift

_BLOCKS = 160 * 120
_KERNEL_PX, _MAX_DISTANCE_PX = 1.0, 3.0
_NO_RETURN_M = 1e4
# The ground map judges roofs again with wider context, so in flight one frame vetoes only if sure.
_FLIGHT_VETO = 0.15
_OWN_SAY = 0.4


@dataclass(frozen=True)
class Zones:
    """A frame cut into blocks of `side` pixels, and those grouped into superpixels."""

    view: View
    """Its camera has one pixel a block."""
    side: int
    points_m: Array
    """(h, w, 3) from the camera, levelled with gravity."""
    sigma_m: Array
    standout: Array
    flat: Array
    superpixels: Array
    planes: Planes
    surroundings: Surroundings


def find_zones(frame: Frame, sensor: DepthConfig, vehicle: VehicleConfig) -> Zones:
    view, depth_m = frame.view, np.require(frame.pixels, np.float32, ["C", "W"])
    side = min(max(round(math.sqrt(depth_m.size / _BLOCKS)), 1), *depth_m.shape)
    points_m, sigma_m, standout = block_points(
        depth_m,
        side,
        view.ray_from_pixel,
        sensor.max_range_m,
        sensor.noise_m,
        sensor.noise_growth_per_m,
    )
    rows, columns = sigma_m.shape
    camera = replace(view.camera, width=columns * side, height=rows * side).resized(columns, rows)
    seen = np.isfinite(points_m[..., 2])
    # A step that the gear cannot take lies about as far off as the next pixel but one.
    unit_m = vehicle.max_step_m / 2 + 3 * float(sigma_m.sum()) / max(int(seen.sum()), 1)
    heights = np.where(seen, points_m[..., 2], _NO_RETURN_M) / unit_m
    superpixels = quickshift(heights, _KERNEL_PX, _MAX_DISTANCE_PX)
    planes = fit_planes(points_m, superpixels)
    flat = flat_points(points_m, sigma_m, superpixels, planes, vehicle) & ~standout
    surroundings = look_around(points_m, sigma_m, 1 / camera.fx, superpixels, planes.count)
    return Zones(
        replace(view, camera=camera),
        side,
        points_m,
        sigma_m,
        standout,
        flat,
        superpixels,
        planes,
        surroundings,
    )


def model_path(sensor: DepthConfig) -> Path:
    return (
        Path(sensor.model).expanduser()
        if sensor.model
        else shipped_file("models/accessibility.npz")
    )


class DepthAnalyser:
    def __init__(self, sensor: DepthConfig, vehicle: VehicleConfig) -> None:
        self._sensor, self._vehicle = sensor, vehicle
        self._network = load_network(model_path(sensor), "context")

    def __call__(self, frame: Frame) -> DepthEvidence:
        zones, accessible = self.judge(frame)
        return DepthEvidence(
            zones.view,
            zones.points_m + zones.view.position_enu_m,
            zones.sigma_m,
            zones.flat & (accessible > _FLIGHT_VETO),
            # A cloud's view has corners that the lidar never sweeps, so its gaps prove nothing.
            0.0 if self._sensor.is_cloud else self._sensor.max_range_m,
        )

    def judge(self, frame: Frame) -> tuple[Zones, Array]:
        """The zones, and for each block the probability that a person could walk up to it."""
        zones = find_zones(frame, self._sensor, self._vehicle)
        own = self._network(zones.surroundings.features)
        shared = zones.surroundings.over_surface(own)
        return zones, (_OWN_SAY * own + (1 - _OWN_SAY) * shared)[zones.superpixels]
