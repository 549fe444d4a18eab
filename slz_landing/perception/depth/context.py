"""Nine features that say how a superpixel stands among its surroundings.

The paper reads eight neighbours at the superpixel's bounding box, so in the middle of a wide roof
all are level. Here each of the eight looks runs on, past the edge of the surface that one could
walk on, to what lies beyond. The ninth feature, the paper's absolute depth, becomes the mean look
of the whole surface. None depends on the flight's height.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.jit import kernel

_WALKABLE_STEP_M = 0.12
_WALKABLE_GRADIENT = 0.5
_TERRAIN_GRADIENT = 0.06
_BEYOND_M = 25.0
_LEDGE_M = 0.3
_SCALE_M = 3.0


@dataclass(frozen=True)
class Surroundings:
    """One row for each superpixel."""

    looks: Array
    """Eight, from -1 (it looks down) to 1 (it is looked down upon); sorted, so yaw is no matter."""
    surface: Array
    """The number of the walkable surface that it lies on; 0 for none."""
    size: Array

    @property
    def features(self) -> Array:
        return np.column_stack([self.looks, self.over_surface(self.looks.mean(axis=1))]).astype(
            np.float32
        )

    def over_surface(self, values: Array) -> Array:
        """Each superpixel's value replaced by the mean over its surface."""
        means = np.bincount(self.surface, self.size * values) / np.maximum(
            np.bincount(self.surface, self.size), 1
        )
        return np.where(self.surface > 0, means[self.surface], values)


def look_around(
    points_m: Array, sigma_m: Array, block_rad: float, superpixels: Array, sizes: Array
) -> Surroundings:
    """`points_m` are (h, w, 3) from the camera."""
    walkable = _walkable(points_m, sigma_m, block_rad)
    surfaces = cv2.connectedComponents(walkable, connectivity=4)[1]
    anchors = _anchors(superpixels, walkable, len(sizes))
    looks = np.tanh(np.sort(_looks(points_m, surfaces, anchors), axis=1) / _SCALE_M)
    return Surroundings(looks, surfaces[anchors[:, 0], anchors[:, 1]], sizes)


@kernel
def _walkable(points_m: Array, sigma_m: Array, block_rad: float) -> Array:
    """1 where no step to a neighbour is too high. Holes beside a point do not count as steps."""
    rows, columns = sigma_m.shape
    walkable = np.zeros((rows, columns), np.uint8)
    for v in range(rows):
        for u in range(columns):
            up = points_m[v, u, 2]
            limit_m = _WALKABLE_STEP_M + 3 * sigma_m[v, u] - _WALKABLE_GRADIENT * block_rad * up
            steep = np.isnan(up)
            for r, c in ((min(v + 1, rows - 1), u), (v, min(u + 1, columns - 1))):
                steep |= abs(points_m[r, c, 2] - up) > min(limit_m, 0.5 + 3 * sigma_m[v, u])
            walkable[v, u] = not steep
    return walkable


@kernel
def _anchors(superpixels: Array, walkable: Array, count: int) -> Array:
    """A pixel inside each superpixel, walkable if any is. Its box's centre may lie outside it."""
    anchors = np.zeros((count, 2), np.int64)
    rank = np.full(count, -1)
    rows, columns = superpixels.shape
    for v in range(rows):
        for u in range(columns):
            own, score = superpixels[v, u], 8 * int(walkable[v, u])
            for r, c in ((v - 2, u), (v + 2, u), (v, u - 2), (v, u + 2)):
                score += 0 <= r < rows and 0 <= c < columns and superpixels[r, c] == own
            if score > rank[own]:
                rank[own], anchors[own, 0], anchors[own, 1] = score, v, u
    return anchors


@kernel
def _looks(points_m: Array, surfaces: Array, anchors: Array) -> Array:
    """In each direction, the deepest drop beyond the surface's edge or else the highest rise."""
    looks = np.zeros((len(anchors), 8))
    rows, columns = surfaces.shape
    directions = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
    for index in range(len(anchors)):
        for look, (dv, du) in enumerate(directions):
            v, u = anchors[index, 0], anchors[index, 1]
            own, drop_m, rise_m = surfaces[v, u], 0.0, 0.0
            east, north, up = points_m[v, u, 0], points_m[v, u, 1], points_m[v, u, 2]
            while 0 <= v < rows and 0 <= u < columns:
                if own > 0 and surfaces[v, u] == own:
                    east, north, up = points_m[v, u, 0], points_m[v, u, 1], points_m[v, u, 2]
                elif not np.isnan(points_m[v, u, 2] - up):
                    beyond_m = np.sqrt(
                        (points_m[v, u, 0] - east) ** 2 + (points_m[v, u, 1] - north) ** 2
                    )
                    if beyond_m > _BEYOND_M:
                        break
                    drop_m = min(drop_m, points_m[v, u, 2] - up + _TERRAIN_GRADIENT * beyond_m)
                    rise_m = max(rise_m, points_m[v, u, 2] - up)
                v, u = v + dv, u + du
            looks[index, look] = drop_m if drop_m < -_LEDGE_M else rise_m
    return looks
