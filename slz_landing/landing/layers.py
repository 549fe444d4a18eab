"""What the ground map stores for each cell."""

from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from slz_landing.core.arrays import Array

CELL_M = 0.2
PERSON_THRESHOLD, SURE_PERSON = 0.18, 0.5
_APPEARED_M = 0.5


class Layer(IntEnum):
    ELEVATION = 0
    """The surface's mean level; NaN until depth has been measured."""
    TOP = 1
    """The level of its highest point."""
    SIGMA = 2
    """The deviation of the best recent depth measurement."""
    LANDABLE = 3
    """The share of its depth points that lay on level, smooth patches."""
    DEPTH_TIME = 4
    CEILING = 5
    """Depth found nothing above this level."""
    GROUND = 6
    UNPAVED = 7
    PERSON = 8
    PIXEL = 9
    """Metres per pixel of the best recent colour view; infinite until there has been one."""
    COLOUR_TIME = 10
    REFUSED = 11
    PARALLAX_SIGMA = 12
    """The deviation of the best look by parallax; infinite until there has been one."""
    RAISED = 13
    """The share of such looks that showed it well above the ground's plane."""
    BUMP = 14
    """The share that showed it above its neighbours."""
    RELIEF = 15
    """What textons predict, in metres."""
    OFF_LEVEL = 16
    """1 where it was not at ground level, when the whole map was last judged."""
    OPEN = 17
    """1 once it has lain well inside good ground."""
    FLOOR = 18
    """Its measured level when it last did so; else NaN."""
    TRAFFIC = 19
    """The speed of the fastest thing seen to cross it."""
    EXPECTED = 20
    """1 where something that moves is, or is heading."""
    SETBACK = 21
    """Doubt that was added each time a site was lost there."""
    GOOD = 22
    """For display: 1 where it passed as ground, when the whole map was last judged."""
    LAST_RESORT = 23
    """Likewise, by the far laxer verdict of a forced landing."""


@dataclass(frozen=True)
class Area:
    """Some of the map's cells. Indexed by a layer, or a list of them, it gives their values."""

    window: Array
    """The layers, cut to a box around them."""
    inside: Array

    def __getitem__(self, layer: Layer | list[Layer]) -> Array:
        if isinstance(layer, list):
            return np.array([self[one] for one in layer])
        return np.asarray(self.window[layer][self.inside])

    def __setitem__(self, layer: Layer, values: Array) -> None:
        self.window[layer][self.inside] = values


def blank_layers(cells: int) -> Array:
    layers = np.zeros((len(Layer), cells, cells), np.float32)
    layers[[Layer.ELEVATION, Layer.TOP, Layer.FLOOR]] = np.nan
    layers[[Layer.SIGMA, Layer.CEILING, Layer.PIXEL, Layer.PARALLAX_SIGMA]] = np.inf
    layers[[Layer.DEPTH_TIME, Layer.COLOUR_TIME]] = -np.inf
    return layers


def seen_cells(layers: Array) -> Array:
    return np.asarray(np.isfinite(layers[Layer.PIXEL]) | np.isfinite(layers[Layer.SIGMA]))


def window_around(cells: Array, margin: int = 0) -> tuple[slice, slice]:
    """The rows and columns that hold all the true cells, and a margin; never empty."""
    left, bottom, width, height = cv2.boundingRect(cells.view(np.uint8))
    return np.s_[
        max(bottom - margin, 0) : bottom + max(height, 1) + margin,
        max(left - margin, 0) : left + max(width, 1) + margin,
    ]


def appeared_cells(layers: Array) -> Array:
    """Those on which something stands that was not there before."""
    return np.asarray(layers[Layer.TOP] - layers[Layer.FLOOR] > _APPEARED_M)


def unmeasured_patches(layers: Array) -> Array:
    """The cells that depth has not measured. Single holes do not count."""
    unmeasured = ~np.isfinite(layers[Layer.ELEVATION])
    return np.asarray(cv2.erode(unmeasured.view(np.uint8), np.ones((2, 2), np.uint8)) > 0)
