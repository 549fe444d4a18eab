"""Depth pixels to one 3D point a block, without losing anything thin."""

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.jit import kernel

_STANDOUT_SIGMAS = 4.0
_STANDOUT_M = 0.04
_STANDOUT_BLOCKS = 0.6


@kernel
def block_points(
    depth_m: Array, side: int, rays: Array, max_range_m: float, noise_m: float, growth_per_m: float
) -> tuple[Array, Array, Array]:
    """Points relative to the camera, their deviations, and whether each stands out.

    A block gives its mean return. If one return is far nearer than that, as on a pole or a fence,
    it gives that one. Without returns it gives NaN.
    """
    rows, columns = depth_m.shape[0] // side, depth_m.shape[1] // side
    points = np.full((rows, columns, 3), np.nan)
    sigmas, standouts = np.zeros((rows, columns)), np.zeros((rows, columns), np.bool_)
    block_rad = side * np.sqrt(np.sum(rays[:, 0] ** 2))
    for row in range(rows):
        band_m = depth_m[row * side : (row + 1) * side]
        counts, totals_m, row_sums, nearests_m = _down_columns(band_m, np.float32(max_range_m))
        for column in range(columns):
            count, total_m, sum_u, sum_v, nearest_m, near_u = 0.0, 0.0, 0.0, 0.0, np.inf, 0
            for u in range(np.uintp(column * side), np.uintp((column + 1) * side)):
                count, total_m = count + counts[u], total_m + totals_m[u]
                sum_u, sum_v = sum_u + counts[u] * u, sum_v + row_sums[u]
                near_u = int(np.intp(u)) if nearests_m[u] < nearest_m else near_u
                nearest_m = min(nearest_m, nearests_m[u])
            if count == 0:
                continue
            along_m, x, y = total_m / count, sum_u / count, row * side + sum_v / count
            sigma_m = sigmas[row, column] = noise_m + growth_per_m * along_m * along_m
            allowed_m = (
                _STANDOUT_M + _STANDOUT_SIGMAS * sigma_m + _STANDOUT_BLOCKS * block_rad * along_m
            )
            if along_m - nearest_m > allowed_m:
                near_v = row * side + int(np.argmax(band_m[:, near_u] == nearest_m))
                along_m, x, y, standouts[row, column] = nearest_m, near_u, near_v, True
            for axis in range(3):
                points[row, column, axis] = along_m * (
                    rays[axis, 0] * x + rays[axis, 1] * y + rays[axis, 2]
                )
    return points, sigmas, standouts


@kernel
def _down_columns(band_m: Array, max_range_m: np.float32) -> tuple[Array, Array, Array, Array]:
    """Of each column's returns: their count, sum, sum of row numbers, and least. It vectorises."""
    width, zero = band_m.shape[1], np.float32(0)
    counts, totals_m, row_sums = np.zeros((3, width), np.float32)
    nearests_m = np.full(width, np.inf, np.float32)
    for v in range(len(band_m)):
        for u in range(width):
            returned = (band_m[v, u] > zero) & (band_m[v, u] <= max_range_m)
            counts[u] += np.float32(returned)
            totals_m[u] += band_m[v, u] if returned else zero
            row_sums[u] += np.float32(v) if returned else zero
            nearer = returned & (band_m[v, u] < nearests_m[u])
            nearests_m[u] = band_m[v, u] if nearer else nearests_m[u]
    return counts, totals_m, row_sums, nearests_m
