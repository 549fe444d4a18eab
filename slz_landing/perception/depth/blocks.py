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
        for column in range(columns):
            count, total, nearest, near_u, near_v, sum_u, sum_v = 0, 0.0, np.inf, 0, 0, 0, 0
            for v in range(row * side, (row + 1) * side):
                for u in range(column * side, (column + 1) * side):
                    depth = depth_m[v, u]
                    if 0.0 < depth <= max_range_m:
                        count, total, sum_u, sum_v = count + 1, total + depth, sum_u + u, sum_v + v
                        if depth < nearest:
                            nearest, near_u, near_v = depth, u, v
            if count == 0:
                continue
            depth, x, y = total / count, sum_u / count, sum_v / count
            sigma = noise_m + growth_per_m * depth * depth
            allowed = _STANDOUT_M + _STANDOUT_SIGMAS * sigma + _STANDOUT_BLOCKS * block_rad * depth
            if depth - nearest > allowed:
                depth, x, y, standouts[row, column] = nearest, float(near_u), float(near_v), True
            sigmas[row, column] = sigma
            for axis in range(3):
                points[row, column, axis] = depth * (
                    rays[axis, 0] * x + rays[axis, 1] * y + rays[axis, 2]
                )
    return points, sigmas, standouts
