"""Which points lie on ground that is level and smooth enough, in degrees and metres."""

import math

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import VehicleConfig
from slz_landing.core.jit import kernel
from slz_landing.perception.depth.planes import Planes, plane_distances

_MIN_POINTS = 5


def flat_points(
    points_m: Array, sigma_m: Array, superpixels: Array, planes: Planes, vehicle: VehicleConfig
) -> Array:
    step_m = vehicle.max_step_m
    gradient = np.hypot(*planes.normal[:, :2].T) / np.maximum(planes.normal[:, 2], 1e-6)
    excess_m = (gradient - math.tan(math.radians(vehicle.max_slope_deg))) * planes.width_m
    # A patch smaller than the footprint may tilt further, if that is no more than a bump.
    bump_m = step_m / 2 * np.maximum(1 - planes.width_m / (2 * vehicle.footprint_radius_m), 0)
    off_plane_m = plane_distances(points_m, superpixels, planes.centroid_m, planes.normal)
    return np.asarray(
        (planes.count >= _MIN_POINTS)[superpixels]
        & ((excess_m - bump_m)[superpixels] <= sigma_m)
        & (planes.rms_m[superpixels] <= step_m / 2 + sigma_m)
        & (off_plane_m <= step_m + 2 * sigma_m)
    )


@kernel
def footprint_fits(
    points_m: Array, block_rad: float, radius_m: float, max_gradient: float, max_step_m: float
) -> Array:
    """Whether the plane through a footprint centred on each point meets the limits.

    From high up a superpixel is several footprints wide, so its own plane is too coarse to say.
    """
    rows, columns = points_m.shape[:2]
    fits = np.zeros((rows, columns), np.bool_)
    near = np.empty((25, 3))
    for v in range(rows):
        for u in range(columns):
            if not points_m[v, u, 2] < 0.0:
                continue
            reach = max(radius_m / (-points_m[v, u, 2] * block_rad), 1.0)
            within_m = -1.8 * reach * points_m[v, u, 2] * block_rad
            half, count = (2 if reach > 1.7 else 1), 0
            for dv in range(-half, half + 1):
                for du in range(-half, half + 1):
                    scale = reach / max(half, math.sqrt(dv * dv + du * du) * (half - 1))
                    r = min(max(int(v + dv * scale + 0.5), 0), rows - 1)
                    c = min(max(int(u + du * scale + 0.5), 0), columns - 1)
                    for axis in range(3):
                        near[count, axis] = points_m[r, c, axis] - points_m[v, u, axis]
                    # A neighbour in the picture may be far off in the world, or missing.
                    count += near[count, 0] ** 2 + near[count, 1] ** 2 < within_m**2
            if count > 0.6 * (2 * half + 1) ** 2:
                fits[v, u] = _plane_fits(near, count, max_gradient, max_step_m)
    return fits


@kernel
def _plane_fits(points_m: Array, count: int, max_gradient: float, max_step_m: float) -> bool:
    x = y = z = xx = xy = yy = xz = yz = 0.0
    for i in range(count):
        east, north, up = points_m[i, 0], points_m[i, 1], points_m[i, 2]
        x, y, z = x + east, y + north, z + up
        xx, xy, yy, xz, yz = (
            xx + east * east,
            xy + east * north,
            yy + north * north,
            xz + east * up,
            yz + north * up,
        )
    x, y, z = x / count, y / count, z / count
    xx, xy, yy = xx / count - x * x, xy / count - x * y, yy / count - y * y
    xz, yz, spread = xz / count - x * z, yz / count - y * z, xx * yy - xy * xy
    per_east, per_north = (xz * yy - yz * xy) / spread, (yz * xx - xz * xy) / spread
    worst_m = 0.0
    for i in range(count):
        plane_m = z + per_east * (points_m[i, 0] - x) + per_north * (points_m[i, 1] - y)
        worst_m = max(worst_m, abs(points_m[i, 2] - plane_m))
    return per_east**2 + per_north**2 <= max_gradient**2 and worst_m <= max_step_m
