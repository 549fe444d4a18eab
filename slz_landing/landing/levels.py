"""Tells the ground from roofs, decks and car tops, which are just as flat.

The map is cut into surfaces on which one could walk. From each edge of a surface we look outward,
along rows and columns, to see whether the world beyond lies higher or lower. The ground is looked
down upon; a roof looks down.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.jit import kernel
from slz_landing.landing.layers import CELL_M

_WALKABLE_RELIEF_M = 0.4
_STOREY_M = 1.8
_LEDGE_M = 0.5
_TERRAIN_GRADIENT = 0.1
_LOOK_CELLS = round(14.0 / CELL_M)
_MIN_SURFACE_CELLS = round(2.0 / CELL_M**2)
_MIN_EDGE_CELLS = round(2.0 / CELL_M)
_OVERLOOKED_EDGE_CELLS = round(8.0 / CELL_M)
_WIDER_THAN_ROOFS_CELLS = round(1300.0 / CELL_M**2)
_RISES, _DROPS, _VOIDS = range(3)


@dataclass(frozen=True)
class Levels:
    surfaces: Array
    """(H, W) number of each cell's surface; 0 for cells that are steep or unmeasured."""
    cells: Array
    """For each surface: its size."""
    raised: Array
    """For each surface: it stands above its surroundings."""
    low: Array
    """For each surface: its surroundings, or its sheer size, show it to be the ground."""


def find_levels(elevation_m: Array, relief_m: Array, ceiling_m: Array) -> Levels:
    """`relief_m` is the span of heights around each cell, and NaN where it is unmeasured."""
    walkable = (relief_m < _WALKABLE_RELIEF_M).view(np.uint8)
    count, surfaces = cv2.connectedComponents(walkable, connectivity=4)
    areas = np.bincount(np.asarray(surfaces, np.int32).ravel(), minlength=count)
    areas[0] = 0
    rises, drops, voids = _edge_votes(surfaces, areas, elevation_m, ceiling_m).T
    # Water and black surfaces return no depth either, so a void counts for half a seen drop.
    against = 2 * drops + voids
    raised = (against > rises) & (against >= 2 * _MIN_EDGE_CELLS)
    low = ~raised & (
        (rises >= _OVERLOOKED_EDGE_CELLS + against) | (areas >= _WIDER_THAN_ROOFS_CELLS)
    )
    return Levels(surfaces, areas, raised, low)


@kernel
def _edge_votes(surfaces: Array, areas: Array, elevation_m: Array, ceiling_m: Array) -> Array:
    votes = np.zeros((len(areas), 3), np.int64)
    rows, columns = surfaces.shape
    for row in range(1, rows - 1):
        for column in range(1, columns - 1):
            own = surfaces[row, column]
            if areas[own] < _MIN_SURFACE_CELLS:
                continue
            for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0)):
                if surfaces[row + dr, column + dc] != own:
                    vote = _look_outward(
                        surfaces, areas, elevation_m, ceiling_m, row, column, dr, dc
                    )
                    if vote >= 0:
                        votes[own, vote] += 1
    return votes


@kernel
def _look_outward(
    surfaces: Array,
    areas: Array,
    elevation_m: Array,
    ceiling_m: Array,
    row: int,
    column: int,
    dr: int,
    dc: int,
) -> int:
    """What lies beyond one edge cell: a rise, a drop, a void, or -1 for nothing of note."""
    own, level_m = surfaces[row, column], elevation_m[row, column]
    vote = -1
    for step in range(1, _LOOK_CELLS):
        r, c = row + step * dr, column + step * dc
        if not (0 <= r < surfaces.shape[0] and 0 <= c < surfaces.shape[1]):
            break
        rise_m, other = elevation_m[r, c] - level_m, surfaces[r, c]
        slack_m = _TERRAIN_GRADIENT * step * CELL_M
        if rise_m > _STOREY_M + slack_m:
            return _RISES
        if other == own:
            return -1
        if areas[other] >= _MIN_SURFACE_CELLS:
            # A small surface need only stand a little above a larger one, as a car's top does.
            limit_m = _LEDGE_M if areas[other] > areas[own] else _STOREY_M
            return _DROPS if -rise_m > limit_m + slack_m else -1
        if -rise_m > _STOREY_M + slack_m:
            vote = _DROPS
        elif vote < 0 and np.isnan(rise_m) and ceiling_m[r, c] < level_m - _STOREY_M:
            vote = _VOIDS
    return vote
