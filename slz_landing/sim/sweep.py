"""Depth of a height field from above, with far less work than casting each pixel's ray.

Rays of one bearing share one profile of the surface, so a single walk outward from beneath the
camera finds all their hits. A ray's *lean* is how far it goes along its major axis, east or north,
for each metre that it drops. Bearings are spaced evenly along the four sides of a square.
"""

import math

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import View
from slz_landing.core.jit import kernel
from slz_landing.sim.raycast import surface_height

_WIDEST_LEAN = 3.0
_MARGIN_PX = 8.0
_STEP_CELLS, _STEP_BINS = 0.7, 1.5
# Level ground is exact however wide a bin is. Wider than a pixel, it only roughens edges.
_ENOUGH_BINS_PER_LEAN, _WIDEST_BIN_PX = 160.0, 2.0


def depth_m(heights_m: Array, cell_m: float, view: View) -> Array | None:
    """None if the view comes near the horizon."""
    width, height, rays = view.camera.width, view.camera.height, view.ray_from_pixel
    corners = view.corner_rays.T
    if (np.abs(corners[:2]) >= -_WIDEST_LEAN * corners[2]).any():
        return None
    bins_per_lean = min(max(_ENOUGH_BINS_PER_LEAN, view.camera.fx / _WIDEST_BIN_PX), view.camera.fx)
    bins = math.ceil(bins_per_lean * np.abs(corners[:2] / corners[2]).max()) + 2
    # Four planes around the picture: a ray is in it when its product with each is positive.
    u, v, w = view.pixel_from_ray
    sides = np.array([u, width * w - u, v, height * w - v]) + _MARGIN_PX * w
    drops_m = np.empty((4, bins, bins), np.float32)
    _walk(heights_m, cell_m, view.position_enu_m, sides, bins_per_lean, drops_m)
    found_m = np.empty((height, width), np.float32)
    _look_up(drops_m, rays.astype(np.float32), np.float32(bins_per_lean), found_m)
    return found_m


@kernel
def _walk(
    heights_m: Array,
    cell_m: float,
    camera_m: Array,
    sides: Array,
    bins_per_lean: float,
    drops_m: Array,
) -> None:
    """Fill (side, bearing, lean) with how far each ray drops before it hits."""
    bins, lean_per_bin = drops_m.shape[1], 1 / bins_per_lean
    start_x, start_y, up_m = camera_m[0] / cell_m, camera_m[1] / cell_m, camera_m[2]
    beneath_m = max(up_m - surface_height(heights_m, start_x, start_y), 1e-3)
    # A step that hung on the last height would make the processor wait for each.
    least_step_m = max(_STEP_CELLS * cell_m, _STEP_BINS * lean_per_bin * beneath_m)
    for side in range(4):
        for bearing in range(bins):
            major, minor = 1.0 - 2 * (side % 2), 2 * (bearing + 0.5) / bins - 1
            east = major if side < 2 else minor
            north = minor if side < 2 else major
            needed = float(bins)
            for i in range(4):
                closing = sides[i, 0] * east + sides[i, 1] * north
                if closing < 0:
                    needed = min(needed, sides[i, 2] / closing * bins_per_lean)
            row, filled, far_m = drops_m[side, bearing], 0, 0.0
            drop_m = beneath_m
            while filled < needed:
                near_m, last_m = far_m, drop_m
                far_m += max(least_step_m, _STEP_BINS * lean_per_bin * near_m)
                cells = far_m / cell_m
                drop_m = up_m - surface_height(
                    heights_m, start_x + cells * east, start_y + cells * north
                )
                while filled < needed and far_m >= filled * lean_per_bin * drop_m:
                    lean = filled * lean_per_bin
                    gap_m = lean * last_m - near_m
                    share = gap_m / (gap_m + far_m - lean * drop_m + 1e-12)
                    row[filled] = last_m + share * (drop_m - last_m)
                    filled += 1


@kernel
def _look_up(drops_m: Array, rays: Array, bins_per_lean: np.float32, found_m: Array) -> None:
    bins, table = np.int32(drops_m.shape[1]), drops_m.ravel()
    half, middle = np.float32(0.5), np.float32(0.49999 * bins)
    places, per_drop = np.empty(found_m.shape[1], np.uint32), np.empty_like(found_m[0])
    (ex, ey, e0), (nx, ny, n0), (zx, zy, z0) = rays[0], rays[1], rays[2]
    for v in range(found_m.shape[0]):
        y = np.float32(v)
        for u in range(len(places)):
            x = np.float32(u)
            east, north = ex * x + ey * y + e0, nx * x + ny * y + n0
            per_drop[u] = np.float32(-1) / (zx * x + zy * y + z0)
            northward = abs(north) > abs(east)
            major = north if northward else east
            minor = east if northward else north
            side = np.int32(2) * northward + np.int32(major < 0)
            bearing = np.int32(middle * (minor / (abs(major) + np.float32(1e-9)) + np.float32(1)))
            lean = np.int32(abs(major) * per_drop[u] * bins_per_lean + half)
            places[u] = (side * bins + bearing) * bins + lean
        for u in range(len(places)):
            found_m[v, u] = table[places[u]] * per_drop[u]
