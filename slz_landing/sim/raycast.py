"""Rays against a mirrored height field and against ellipsoids.

Horizontal positions are in raster cells, east and north of the south-west corner; heights and
depths are in metres. A ray is an origin and the vector that advances one metre of depth.
"""

import math

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.jit import inlined, kernel

_REACH_CELLS = (48, 12, 3)
_CEILING_SHIFT = 1
FAR_M = 2000.0


def ceilings(heights_m: Array) -> Array:
    """(H/2, W/2, 3): the highest point within each reach. A ray above it may skip that far."""
    layers = []
    for reach in _REACH_CELLS:
        highest = cv2.dilate(heights_m, np.ones((2 * reach + 5,) * 2, np.uint8))
        layers.append(highest[:: 1 << _CEILING_SHIFT, :: 1 << _CEILING_SHIFT])
    return np.ascontiguousarray(np.stack(layers, axis=-1))


@inlined
def _mirrored(position: float, size: int) -> float:
    """A position as an index between cell centres, folded into the raster."""
    if position < 0.0 or position > size:
        position = abs(position - 2.0 * size * math.floor(position / (2.0 * size) + 0.5))
    return min(max(position - 0.5, 0.0), size - 1.001)


@inlined
def _bilinear(heights_m: Array, row: float, column: float) -> float:
    r, c, one = np.uintp(row), np.uintp(column), np.uintp(1)  # Unsigned: no test for -1.
    down, right = row - int(row), column - int(column)
    upper = heights_m[r, c] + right * (heights_m[r, c + one] - heights_m[r, c])
    lower = heights_m[r + one, c] + right * (heights_m[r + one, c + one] - heights_m[r + one, c])
    return float(upper + down * (lower - upper))


@inlined
def surface_height(heights_m: Array, east: float, north: float) -> float:
    rows, columns = heights_m.shape
    return _bilinear(heights_m, _mirrored(rows - north, rows), _mirrored(east, columns))


@kernel
def surface_heights(heights_m: Array, points: Array) -> Array:
    found = np.empty(len(points))
    for i in range(len(points)):
        found[i] = surface_height(heights_m, points[i, 0], points[i, 1])
    return found


@kernel
def cast(heights_m: Array, above: Array, origin: Array, dx: float, dy: float, dz: float) -> float:
    """The depth at which one ray meets the surface, or FAR_M. `above` is from `ceilings`."""
    if dz > -1e-3:
        return FAR_M
    rows, columns = heights_m.shape
    per_cell, per_drop = 1.0 / max(abs(dx), abs(dy), 1e-6), -1.0 / dz
    depth, last_depth, last_gap = 0.0, 0.0, 0.0
    while depth < FAR_M:
        row = _mirrored(rows - origin[1] - depth * dy, rows)
        column = _mirrored(origin[0] + depth * dx, columns)
        up = origin[2] + depth * dz
        r, c = int(row) >> _CEILING_SHIFT, int(column) >> _CEILING_SHIFT
        skip = 0.0
        for level in range(3):
            free = min((up - above[r, c, level]) * per_drop, _REACH_CELLS[level] * per_cell)
            skip = max(skip, free)
        if skip > 0.7 * per_cell:
            depth += skip - 1e-4
            last_gap = 0.0
            continue
        gap = up - _bilinear(heights_m, row, column)
        if gap <= 0.0:
            return (
                last_depth + (depth - last_depth) * last_gap / (last_gap - gap)
                if last_gap
                else depth
            )
        last_depth, last_gap = depth, gap
        depth += min(0.7 * per_cell, gap * per_drop + 0.02)
    return FAR_M


@kernel
def cast_image(heights_m: Array, above: Array, origin: Array, rays: Array, depth_m: Array) -> None:
    """Fill `depth_m`, a ray for each pixel. `rays` is 3x3, from (column, row, 1) to a ray."""
    for v in range(depth_m.shape[0]):
        for u in range(depth_m.shape[1]):
            dx, dy, dz = _ray(rays, u, v)
            depth_m[v, u] = cast(heights_m, above, origin, dx, dy, dz)


@kernel
def _ray(rays: Array, u: int, v: int) -> tuple[float, float, float]:
    return (
        rays[0, 0] * u + rays[0, 1] * v + rays[0, 2],
        rays[1, 0] * u + rays[1, 1] * v + rays[1, 2],
        rays[2, 0] * u + rays[2, 1] * v + rays[2, 2],
    )


@kernel
def hit_coordinate(depth_m: Array, origin: float, ray: Array, size: int, mirrored: bool) -> Array:
    """One coordinate of each pixel's hit, in a texture that repeats, as `cv2.remap` takes it.

    Its own borders would do the folding, five times slower.
    """
    found, period = np.empty_like(depth_m), np.float32(size * (1 + mirrored))
    start, half = np.float32(origin % period + size * mirrored), np.float32(size * mirrored)
    per_column, per_period, last = (
        np.float32(ray[0]),
        np.float32(1 / period),
        np.float32(size - 1.001),
    )
    for v in range(depth_m.shape[0]):
        first = np.float32(ray[1] * v + ray[2])
        for u in range(depth_m.shape[1]):
            x = start + depth_m[v, u] * (per_column * np.float32(u) + first)
            x = abs(x - period * np.floor(x * per_period) - half) - np.float32(0.5)
            found[v, u] = min(max(x, np.float32(0)), last)
    return found


@kernel
def draw_ellipsoids(
    parts: Array, box: Array, origin_m: Array, rays: Array, depth_m: Array, rgb: Array, drawn: Array
) -> None:
    """Draw upright ellipsoids, all in metres, inside `box` (left, top, right, bottom)."""
    for part in parts:
        ox, oy, oz = (origin_m - part[:3]) / part[3:6]
        for v in range(box[1], box[3]):
            for u in range(box[0], box[2]):
                dx, dy, dz = _ray(rays, u, v)
                dx, dy, dz = dx / part[3], dy / part[4], dz / part[5]
                a, b = dx * dx + dy * dy + dz * dz, ox * dx + oy * dy + oz * dz
                discriminant = b * b - a * (ox * ox + oy * oy + oz * oz - 1.0)
                if discriminant < 0.0:
                    continue
                depth = (-b - math.sqrt(discriminant)) / a
                if 0.0 < depth < depth_m[v, u]:
                    depth_m[v, u] = depth
                    drawn[v, u] = True
                    for channel in range(3):
                        rgb[v, u, channel] = part[6 + channel] * (0.72 + 0.28 * (oz + depth * dz))
