"""Depth evidence into the map. Something tall stays until a frame sees through its place."""

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.jit import kernel
from slz_landing.landing.fusion.weights import AGEING, sharpness_gain
from slz_landing.landing.layers import CELL_M, Layer

_CHANGE_M, _OVERHANG_M = 0.25, 0.8
_MAX_LEVEL_OFFSET_M = 0.5


@kernel
def level_offset(layers: Array, points_m: Array, landable: Array) -> float:
    """The median rise of the frame's level patches above the map's."""
    rises, count = np.empty(landable.size), 0
    for v in range(0, landable.shape[0], 4):
        for u in range(0, landable.shape[1], 4):
            if landable[v, u]:
                column, row = int(points_m[v, u, 0] // CELL_M), int(points_m[v, u, 1] // CELL_M)
                if 0 <= row < layers.shape[1] and 0 <= column < layers.shape[2]:
                    rises[count] = points_m[v, u, 2] - layers[Layer.ELEVATION.value, row, column]
                    count += abs(rises[count]) < _MAX_LEVEL_OFFSET_M
    return float(np.median(rises[:count])) if count >= 50 else 0.0


@kernel
def scatter_depth(
    layers: Array,
    points_m: Array,
    sigma_m: Array,
    landable: Array,
    camera_m: Array,
    pixel_from_ray: Array,
    block_rad: float,
    time_s: float,
) -> None:
    """Spread each point over the cells that its block covers, and fuse each cell's summary."""
    cells = layers.shape[1]
    slot = np.full((cells, cells), -1, np.int32)
    # For each cell touched: count, sum of levels, highest level, sum of deviations, landable count.
    sums, places = np.empty((cells * cells, 5), np.float32), np.empty((cells * cells, 2), np.int32)
    touched = 0
    for v in range(landable.shape[0]):
        for u in range(landable.shape[1]):
            east, north, up = (
                points_m[v, u, 0] / CELL_M,
                points_m[v, u, 1] / CELL_M,
                points_m[v, u, 2],
            )
            if np.isnan(up):
                continue
            reach = max(0.6 * block_rad * (camera_m[2] - up) / CELL_M - 0.35, 0.0)
            for row in range(
                max(int(north - reach + 1) - 1, 0), min(int(north + reach + 1), cells)
            ):
                for column in range(
                    max(int(east - reach + 1) - 1, 0), min(int(east + reach + 1), cells)
                ):
                    i = slot[row, column]
                    if i < 0:
                        i = slot[row, column] = touched
                        touched += 1
                        places[i, 0], places[i, 1] = row, column
                        sums[i, :] = 0.0
                        sums[i, 2] = up
                    sums[i, 0] += 1.0
                    sums[i, 1] += up
                    sums[i, 2] = max(sums[i, 2], up)
                    sums[i, 3] += sigma_m[v, u]
                    sums[i, 4] += landable[v, u]
    for i in range(touched):
        cell, count = layers[:, places[i, 0], places[i, 1]], sums[i, 0]
        cell[Layer.DEPTH_TIME.value], top_m = time_s, cell[Layer.TOP.value]
        if top_m - sums[i, 2] > _OVERHANG_M:
            # Ground seen from the side under a branch or a beam does not show that it has gone.
            old_m = np.array([(places[i, 1] + 0.5) * CELL_M, (places[i, 0] + 0.5) * CELL_M, top_m])
            if not _seen_through(points_m, old_m, camera_m, pixel_from_ray, block_rad):
                continue
            cell[Layer.ELEVATION.value] = np.nan
        _fuse_depth(
            cell, sums[i, 1] / count, sums[i, 2], sums[i, 3] / count + 1e-4, sums[i, 4] / count
        )


@kernel
def _seen_through(
    points_m: Array, old_m: Array, camera_m: Array, pixel_from_ray: Array, block_rad: float
) -> bool:
    """Whether the frame shows a point's cell, and all that it shows there lies beyond the point."""
    u, v, depth = np.sum(pixel_from_ray * (old_m - camera_m), axis=1)
    if depth < 0.5 or not (
        0 <= u < points_m.shape[1] * depth and 0 <= v < points_m.shape[0] * depth
    ):
        return False
    column, row, reach = (
        int(u / depth + 0.5),
        int(v / depth + 0.5),
        int(0.5 * CELL_M / (depth * block_rad)) + 1,
    )
    around_m = points_m[
        max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1, 2
    ]
    return not (around_m > old_m[2] - _CHANGE_M).any()


@kernel
def _fuse_depth(cell: Array, mean_m: float, top_m: float, sigma_m: float, landable: float) -> None:
    elevation, top, sigma = Layer.ELEVATION.value, Layer.TOP.value, Layer.SIGMA.value
    if np.isnan(cell[elevation]) or top_m - cell[top] > _CHANGE_M + 3.0 * sigma_m:
        cell[elevation], cell[top], cell[sigma] = mean_m, top_m, sigma_m
        cell[Layer.LANDABLE.value] = landable
        return
    gain = sharpness_gain(cell[sigma], sigma_m)
    cell[elevation] += gain * (mean_m - cell[elevation])
    cell[top] += gain * (top_m - cell[top])
    cell[Layer.LANDABLE.value] += gain * (landable - cell[Layer.LANDABLE.value])
    cell[sigma] = min(cell[sigma] * AGEING, sigma_m)


@kernel
def lower_ceilings(layers: Array, void: Array, rays_m: Array, camera_m: Array) -> None:
    """Where rays ended in empty air, the surface lies below their ends."""
    ceiling = layers[Layer.CEILING.value]
    for v in range(0, void.shape[0], 2):
        for u in range(0, void.shape[1], 2):
            if void[v, u]:
                east = camera_m[0] + rays_m[0, 0] * u + rays_m[0, 1] * v + rays_m[0, 2]
                north = camera_m[1] + rays_m[1, 0] * u + rays_m[1, 1] * v + rays_m[1, 2]
                up = camera_m[2] + rays_m[2, 0] * u + rays_m[2, 1] * v + rays_m[2, 2]
                row, column = int(north // CELL_M), int(east // CELL_M)
                for r in range(max(row - 1, 0), min(row + 2, len(ceiling))):
                    for c in range(max(column - 1, 0), min(column + 2, len(ceiling))):
                        ceiling[r, c] = min(ceiling[r, c], up)
