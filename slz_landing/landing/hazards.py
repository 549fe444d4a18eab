"""The map's verdict on each cell: how far it lies from hazards, the unseen and people."""

from dataclasses import dataclass

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import Config
from slz_landing.landing.layers import (
    CELL_M,
    PERSON_THRESHOLD,
    SURE_PERSON,
    Layer,
    appeared_cells,
    unmeasured_patches,
    window_around,
)
from slz_landing.landing.levels import find_levels
from slz_landing.landing.vetoes import (
    SHARP_M_PER_PX,
    SURELY_UNPAVED,
    good_and_doubt,
)

_PERSON_JUDGED_M_PER_PX = 0.048
_LYING_PERSON_M, _BARE_CELLS = 0.12, 5
_OPEN_M, _SURELY_GROUND = 0.8, 0.85
_PERSON_SIZED_M = 0.5
# Without colour, anything tall or unseen may be a person. Most are not, so they get less room.
_UNNAMED_DISCOUNT_M = 0.7
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_FAR = 1e6


@dataclass(frozen=True)
class Verdict:
    """Rasters of the same size as the layers that were judged."""

    clearance_m: Array
    """To the nearest cell that is a hazard or unseen."""
    person_distance_m: Array
    doubt: Array
    """From 0 to 1: how little is known in the cell's favour."""

    def part(self, window: tuple[slice, slice]) -> "Verdict":
        return Verdict(self.clearance_m[window], self.person_distance_m[window], self.doubt[window])

    def at(self, cell: Array) -> "Verdict":
        return self.part(np.s_[cell[1] : cell[1] + 1, cell[0] : cell[0] + 1])


def judge(layers: Array, fitted: Config, working: Config, will_look_closer: bool) -> Verdict:
    """The arguments are those of `good_and_doubt`."""
    good, doubt = good_and_doubt(layers, fitted, working, will_look_closer)
    return verdict_on(layers, good, doubt, working, will_look_closer)


def verdict_on(
    layers: Array, good: Array, doubt: Array, working: Config, will_look_closer: bool
) -> Verdict:
    """Whatever counts as good ground, people are kept away from alike."""
    someone = layers[Layer.PERSON] >= PERSON_THRESHOLD
    if will_look_closer and someone.any():
        # A faint sign from far off calls for that closer look. One from close by is believed.
        faint = layers[Layer.PIXEL] > _PERSON_JUDGED_M_PER_PX
        doubt = doubt + cv2.dilate((someone & faint).view(np.uint8), np.ones((9, 9), np.uint8))
        sure = layers[Layer.PERSON] >= SURE_PERSON
        someone &= sure | ~faint
        near = window_around(someone & ~sure, _BARE_CELLS)
        someone[near] &= sure[near] | ~_bare(layers[:, near[0], near[1]], working)
    someone |= layers[Layer.EXPECTED] > 0
    person_distance_m = room_m(~(someone | appeared_cells(layers)))
    if not working.colour.enabled:
        unnamed = unmeasured_patches(layers) | (local_relief_m(layers) > _PERSON_SIZED_M)
        person_distance_m = np.minimum(person_distance_m, room_m(~unnamed) + _UNNAMED_DISCOUNT_M)
    good[[0, -1]] = good[:, [0, -1]] = False
    return Verdict(room_m(good), person_distance_m, cv2.blur(np.clip(doubt, 0, 1), (11, 11)))


def note_levels(layers: Array) -> None:
    """Mark what is raised, or not shown by its surroundings or its soil to be the ground."""
    # Edges look outward from what depth has measured, and find nothing beyond this.
    known = np.isfinite(layers[Layer.ELEVATION]) | np.isfinite(layers[Layer.CEILING])
    rows, columns = window_around(known, 1)
    layers = layers[:, rows, columns]
    elevation_m = layers[Layer.ELEVATION].copy()
    levels = find_levels(elevation_m, local_relief_m(layers), layers[Layer.CEILING].copy())
    count = len(levels.low)
    unpaved_cells = np.bincount(
        levels.surfaces[layers[Layer.UNPAVED] > SURELY_UNPAVED], minlength=count
    )
    accepted = ~levels.raised & (levels.low | (unpaved_cells > 0.3 * levels.cells))
    accepted[0] = False
    layers[Layer.OFF_LEVEL] = ~accepted.take(levels.surfaces) & np.isfinite(elevation_m)


def note_open_ground(layers: Array, verdict: Verdict) -> None:
    """Remember it, so that whatever is seen there later is known to have come."""
    surely_ground = (layers[Layer.GROUND] > _SURELY_GROUND) & (
        layers[Layer.PIXEL] < 2 * SHARP_M_PER_PX
    )
    wide_open = (verdict.clearance_m > _OPEN_M) & (surely_ground | np.isfinite(layers[Layer.TOP]))
    layers[Layer.OPEN][wide_open] = 1.0
    np.copyto(
        layers[Layer.FLOOR],
        layers[Layer.ELEVATION],
        where=wide_open & (layers[Layer.LANDABLE] >= 0.5),
    )


def room_m(free: Array) -> Array:
    """From each cell's centre to the edge of the nearest cell that is not free."""
    if free.all():
        return np.full(free.shape, _FAR, np.float32)
    distance_m: Array = cv2.distanceTransform(free.view(np.uint8), cv2.DIST_L2, 5)
    distance_m -= 0.5
    distance_m *= CELL_M
    return distance_m


def local_relief_m(layers: Array) -> Array:
    """The span of measured heights among each cell's neighbours; NaN at unmeasured cells."""
    top_m, elevation_m = layers[Layer.TOP], layers[Layer.ELEVATION]
    highest_m = cv2.dilate(np.fmax(top_m, -_FAR), _NEIGHBOURS)
    lowest_m = cv2.erode(np.fmin(elevation_m, _FAR), _NEIGHBOURS)
    return np.asarray(highest_m - lowest_m + 0 * elevation_m)


def _bare(layers: Array, config: Config) -> Array:
    """Where depth shows that nobody is, even lying down."""
    even = (local_relief_m(layers) < _LYING_PERSON_M) & (
        layers[Layer.SIGMA] < config.confirming_sigma_m
    )
    return np.asarray(cv2.erode(even.view(np.uint8), np.ones((_BARE_CELLS,) * 2, np.uint8)) > 0)
