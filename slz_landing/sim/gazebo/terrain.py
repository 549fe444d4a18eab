"""A scene's surface as textured meshes, in tiles so that Gazebo draws only those in view."""

import itertools
import math
from pathlib import Path

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.errors import InputError
from slz_landing.recordings.files import write_picture
from slz_landing.sim.scene import Scene

TEXTURE = "terrain/ortho.jpg"
_FINEST_M, _MOST_CELLS, _TILE_CELLS = 0.25, 600, 48
_MARGIN_M = 30.0
_HEM = 0.001
"""The share of the texture at each edge that would blend with the opposite one."""
_GREY = np.full((8, 8, 3), 128, np.uint8)


def check_within(scene: Scene, place_en_m: Array) -> None:
    if (place_en_m < 0).any() or (place_en_m > scene.size_m).any():
        size = "{:g} by {:g} m".format(*scene.size_m)
        raise InputError(f"in Gazebo the vehicle must start within the scene, which is {size}")


def write_terrain(scene: Scene, folder: Path) -> list[str]:
    """The tiles' paths from `folder`. They cover the scene, and _MARGIN_M of its mirror images."""
    write_picture(folder / TEXTURE, _GREY if scene.ortho is None else scene.ortho)
    cell_m = max(
        scene.metres_per_pixel, _FINEST_M, (scene.size_m.max() + 2 * _MARGIN_M) / _MOST_CELLS
    )
    tiles: list[str] = []
    for east_m, north_m in itertools.product(*(_cuts_m(side_m, cell_m) for side_m in scene.size_m)):
        tiles.append(f"terrain/{len(tiles)}.obj")
        _write_tile(scene, np.stack(np.meshgrid(east_m, north_m), axis=-1), folder / tiles[-1])
    return tiles


def _cuts_m(side_m: float, cell_m: float) -> list[Array]:
    """Each tile's grid lines along one axis. No cell straddles a mirror."""
    cells = math.ceil(side_m / cell_m)
    margin = math.ceil(_MARGIN_M * cells / side_m)
    lines_m = np.arange(-margin, cells + margin + 1) * (side_m / cells)
    return [lines_m[i : i + _TILE_CELLS + 1] for i in range(0, len(lines_m) - 1, _TILE_CELLS)]


def _write_tile(scene: Scene, grid_en_m: Array, path: Path) -> None:
    points_m = grid_en_m.reshape(-1, 2)
    index = np.arange(1, len(points_m) + 1).reshape(grid_en_m.shape[:2])
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    corners = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    parts = {
        "v %.3f %.3f %.3f\n": np.column_stack([points_m, scene.surface_m(points_m)]),
        "vt %.6f %.6f\n": np.clip(scene.folded(points_m) / scene.size_m, _HEM, 1 - _HEM),
        "vn %d %d %d\n": np.array([[0, 0, 1]]),
        "f %d/%d/1 %d/%d/1 %d/%d/1\n": corners.repeat(2, axis=1),
    }
    path.write_text(
        "".join(line * len(rows) % tuple(rows.ravel().tolist()) for line, rows in parts.items())
    )
