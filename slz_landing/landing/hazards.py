"""The map's verdict on each cell. Unknown is unsafe, and any one sensor can veto."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import Config
from slz_landing.core.surfaces import Surface
from slz_landing.landing.layers import (
    CELL_M,
    SURE_PERSON,
    Layer,
    appeared_cells,
    unmeasured_patches,
)
from slz_landing.landing.levels import find_levels

GROUND_BY_COLOUR_ALONE = 0.94
PERSON_THRESHOLD = 0.18
SHARP_M_PER_PX = 0.04
_FINEST_M_PER_PX = 0.026
LIKELY_GROUND = 0.6
_MAYBE_GRASS, _SURELY_UNPAVED = 0.3, 0.6
_PERSON_JUDGED_M_PER_PX = 0.048
_LYING_PERSON_M = 0.12
_UNEVEN_SHARE = 0.4
_ROUGH_M = 2.0
_VEHICLE_MPS = 3.5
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
    """With `will_look_closer`, ground that is merely likely passes until it has been seen well.

    What a lost camera saw still counts, but nothing more is expected of it.
    """
    measured = np.isfinite(layers[Layer.ELEVATION])
    good = (layers[Layer.REFUSED] == 0) & (layers[Layer.TRAFFIC] < _VEHICLE_MPS)
    doubt = np.float32(0.5) * (layers[Layer.TRAFFIC] > 0) + layers[Layer.SETBACK]
    if fitted.depth.enabled:
        sound = _level_and_smooth(layers, measured, fitted) & (layers[Layer.OFF_LEVEL] == 0)
        # Ground beyond the depth camera's range may be a candidate on colour alone.
        good &= (
            (sound | ~measured | _at_end_of_range(layers, measured, fitted))
            if working.colour.enabled
            else sound
        )
        doubt += np.float32(0.3) * ~measured
    if fitted.colour.enabled:
        ground, sharp = layers[Layer.GROUND], layers[Layer.PIXEL] <= SHARP_M_PER_PX
        at_its_best = layers[Layer.PIXEL] <= _FINEST_M_PER_PX
        backed = measured | (will_look_closer & (working.depth.enabled | ~at_its_best))
        # The network takes blurred grass for bushes, which depth has ruled out.
        grassy = measured & (ground >= _MAYBE_GRASS) & (layers[Layer.UNPAVED] > 0.7 * ground)
        good &= (ground >= GROUND_BY_COLOUR_ALONE) | (backed & (ground >= LIKELY_GROUND)) | grassy
        good &= working.colour.enabled | sharp
        doubt += 0.5 * (1 - ground) + 0.2 * (1 - layers[Layer.UNPAVED])
        # Parallax sees the drop from a roof's edge when that is beyond the depth camera's range.
        terrace = measured & (layers[Layer.UNPAVED] > _SURELY_UNPAVED)
        good &= terrace | (layers[Layer.RAISED] < _UNEVEN_SHARE)
        good &= measured | (layers[Layer.BUMP] < _UNEVEN_SHARE)
        doubt += np.float32(0.5) * ~measured * np.minimum(layers[Layer.RELIEF] / _ROUGH_M, 1)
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
        someone &= (layers[Layer.PERSON] >= SURE_PERSON) | ~(faint | _bare(layers, working))
    someone |= layers[Layer.EXPECTED] > 0
    person_distance_m = _distance_m(~(someone | appeared_cells(layers)))
    if not working.colour.enabled:
        unnamed = unmeasured_patches(layers) | (local_relief_m(layers) > _PERSON_SIZED_M)
        person_distance_m = np.minimum(
            person_distance_m, _distance_m(~unnamed) + _UNNAMED_DISCOUNT_M
        )
    good[[0, -1]] = good[:, [0, -1]] = False
    return Verdict(_distance_m(good), person_distance_m, cv2.blur(np.clip(doubt, 0, 1), (11, 11)))


def note_levels(layers: Array) -> None:
    """Mark what is raised, or not shown by its surroundings or its soil to be the ground."""
    elevation_m = layers[Layer.ELEVATION].copy()
    levels = find_levels(elevation_m, local_relief_m(layers), layers[Layer.CEILING].copy())
    count = len(levels.low)
    unpaved_cells = np.bincount(
        levels.surfaces[layers[Layer.UNPAVED] > _SURELY_UNPAVED], minlength=count
    )
    accepted = ~levels.raised & (levels.low | (unpaved_cells > 0.3 * levels.cells))
    accepted[0] = False
    layers[Layer.OFF_LEVEL] = ~accepted[levels.surfaces] & np.isfinite(elevation_m)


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


def accepted_by_colour(meanings: Array) -> Array:
    """For (H, W, 3) meanings: the pixels that a flight with no depth camera would accept."""
    return meanings[..., 0] >= GROUND_BY_COLOUR_ALONE


def with_people_marked(classes: Array, meanings: Array) -> Array:
    """`classes`, with a person wherever a flight would keep away as from one."""
    suspected = (meanings[..., 2] >= PERSON_THRESHOLD) & (classes != Surface.DOG)
    return np.where(suspected, np.uint8(Surface.PERSON), classes)


def _distance_m(free: Array) -> Array:
    """From each cell's centre to the edge of the nearest cell that is not free."""
    if free.all():
        return np.full(free.shape, _FAR, np.float32)
    return (cv2.distanceTransform(free.view(np.uint8), cv2.DIST_L2, 5) - 0.5) * CELL_M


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
    return np.asarray(cv2.erode(even.view(np.uint8), np.ones((5, 5), np.uint8)) > 0)


def _at_end_of_range(layers: Array, measured: Array, config: Config) -> Array:
    """There returns are too ragged to condemn the ground. They could not confirm it either."""
    whole = cv2.erode(measured.view(np.uint8), np.ones((5, 5), np.uint8))
    return np.asarray((whole == 0) & (layers[Layer.SIGMA] > 1.3 * config.confirming_sigma_m))


def _level_and_smooth(layers: Array, measured: Array, config: Config) -> Array:
    """Slope and bumps across the vehicle's footprint, which is wider than a superpixel."""
    vehicle, sigma_m = config.vehicle, layers[Layer.SIGMA]
    side = max(round(2 * vehicle.footprint_radius_m / CELL_M) | 1, 3)
    share = cv2.blur(measured.astype(np.float32), (side, side))
    plane_m = cv2.blur(np.where(measured, layers[Layer.ELEVATION], 0), (side, side)) / np.maximum(
        share, 1e-6
    )
    rises = [cv2.Sobel(plane_m, cv2.CV_32F, x, 1 - x, scale=1 / (8 * CELL_M)) for x in (0, 1)]
    steepest = math.tan(math.radians(vehicle.max_slope_deg)) + sigma_m / (side * CELL_M)
    bump_m = np.maximum(layers[Layer.TOP] - plane_m, plane_m - layers[Layer.ELEVATION])
    return np.asarray(
        (layers[Layer.LANDABLE] >= 0.5)
        & (cv2.magnitude(*rises) <= steepest)
        & (bump_m <= vehicle.max_step_m + 1.5 * sigma_m)
    )
