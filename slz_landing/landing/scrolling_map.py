"""Layers of world-fixed cells in a square that scrolls. Rows run north and columns east."""

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.landing.layers import CELL_M, Area, Layer, blank_layers, unmeasured_patches

CELLS = 512
_RECENTRE_CELLS = 48


def _span(first: int, last: int) -> slice:
    """As much of those rows or columns as the map has, and at least its nearest."""
    first = min(max(first, 0), CELLS - 1)
    return slice(first, max(last, first) + 1)


class ScrollingMap:
    def __init__(self) -> None:
        self.layers = blank_layers(CELLS)
        self.corner = np.zeros(2, int)
        """The world-fixed cell number, east and north, of the map's south-west cell."""

    def cell(self, point_m: Array) -> Array:
        """Column and row of steady east and north."""
        return np.floor(point_m[..., :2] / CELL_M).astype(int) - self.corner

    def centre_m(self, cell: Array) -> Array:
        return (cell + self.corner + 0.5) * CELL_M

    def window(self, centre_m: Array, reach_m: float) -> tuple[slice, slice]:
        """The rows and columns of a square around a place; never empty."""
        reach = round(reach_m / CELL_M)
        column, row = np.clip(self.cell(centre_m), 0, CELLS - 1).tolist()
        return np.s_[
            max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1
        ]

    def around(self, centre_m: Array, radius_m: float) -> Area:
        """The mapped cells within a disc."""
        return self.along(centre_m, centre_m, radius_m)

    def along(self, start_m: Array, end_m: Array, radius_m: float) -> Area:
        """The mapped cells within `radius_m` of a straight way."""
        ends, reach = self.cell(np.array([start_m[:2], end_m[:2]])), round(radius_m / CELL_M)
        columns, rows = (_span(min(at) - reach, max(at) + reach) for at in ends.T.tolist())
        window = self.layers[:, rows, columns]
        inside = np.zeros(window.shape[1:], np.uint8)
        first, last = (ends - (columns.start, rows.start)).tolist()
        cv2.line(inside, first, last, (1,), max(2 * reach, 1))
        return Area(window, inside.view(bool))

    def mark(
        self, layer: Layer, start_m: Array, end_m: Array, radius_m: float, value: float = 1.0
    ) -> None:
        """Raise a layer to at least `value`, within `radius_m` of a straight way."""
        way = self.along(start_m, end_m, radius_m)
        way[layer] = np.maximum(way[layer], value)

    def refuse(self, centre_m: Array, radius_m: float) -> None:
        """Rule a disc out for as long as it stays on the map."""
        self.mark(Layer.REFUSED, centre_m, centre_m, radius_m)

    def doubt(self, centre_m: Array, radius_m: float, more: float) -> None:
        self.around(centre_m, radius_m)[Layer.SETBACK] += more

    def refuse_unmeasured(self) -> None:
        """For when no closer look will follow."""
        self.layers[Layer.REFUSED][unmeasured_patches(self.layers)] = 1.0

    def _local(self, points_m: Array) -> Array:
        return points_m - np.append(self.corner * CELL_M, 0.0)

    def _keep_near_centre(self, place_m: Array) -> None:
        offset = self.cell(place_m) - CELLS // 2
        if np.abs(offset).max() <= _RECENTRE_CELLS:
            return
        moved = blank_layers(CELLS)
        if np.abs(offset).max() < CELLS:
            source = [slice(max(step, 0), CELLS + min(step, 0)) for step in offset]
            target = [slice(max(-step, 0), CELLS + min(-step, 0)) for step in offset]
            moved[:, target[1], target[0]] = self.layers[:, source[1], source[0]]
        self.layers, self.corner = moved, self.corner + offset
