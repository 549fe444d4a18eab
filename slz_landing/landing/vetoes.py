"""What each sensor holds against a cell. Any one can veto it, and what is not known adds doubt."""

import math

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import Config
from slz_landing.landing.layers import CELL_M, Layer, window_around

GROUND_BY_COLOUR_ALONE, LIKELY_GROUND = 0.94, 0.6
SURELY_UNPAVED = 0.6
SHARP_M_PER_PX, _FINEST_M_PER_PX = 0.04, 0.026
_MAYBE_GRASS = 0.3
UNEVEN_SHARE = 0.4
_ROUGH_M = 2.0
_VEHICLE_MPS = 3.5


def good_and_doubt(
    layers: Array, fitted: Config, working: Config, will_look_closer: bool
) -> tuple[Array, Array]:
    """With `will_look_closer`, ground that is merely likely passes until it has been seen well.

    What a lost camera saw still counts, but nothing more is expected of it.
    """
    good = (layers[Layer.REFUSED] == 0) & (layers[Layer.TRAFFIC] < _VEHICLE_MPS)
    doubt = np.float32(0.5) * (layers[Layer.TRAFFIC] > 0) + layers[Layer.SETBACK]
    measured = np.isfinite(layers[Layer.ELEVATION])
    if fitted.depth.enabled:
        sound = _level_and_smooth(layers, measured, fitted)
        if working.colour.enabled:  # Beyond the range of depth, colour alone makes candidates.
            sound |= ~measured | _at_end_of_range(layers, measured, fitted)
        good &= sound
        doubt += np.float32(0.3) * ~measured
    if fitted.colour.enabled:
        good &= _by_colour(layers, measured, working, will_look_closer)
        good &= _by_parallax(layers, measured)
        doubt += 0.5 * (1 - layers[Layer.GROUND]) + 0.2 * (1 - layers[Layer.UNPAVED])
        doubt += np.float32(0.5 / _ROUGH_M) * ~measured * layers[Layer.RELIEF].clip(0, _ROUGH_M)
    return good, doubt


def _by_colour(layers: Array, measured: Array, working: Config, will_look_closer: bool) -> Array:
    ground, passed = layers[Layer.GROUND], layers[Layer.GROUND] >= LIKELY_GROUND
    if not will_look_closer:
        passed &= measured
    elif not working.depth.enabled:
        passed &= measured | (layers[Layer.PIXEL] > _FINEST_M_PER_PX)
    passed |= ground >= GROUND_BY_COLOUR_ALONE
    # The network takes blurred grass for bushes, which depth has ruled out.
    passed |= measured & (ground >= _MAYBE_GRASS) & (layers[Layer.UNPAVED] > 0.7 * ground)
    if not working.colour.enabled:
        passed &= layers[Layer.PIXEL] <= SHARP_M_PER_PX
    return np.asarray(passed)


def _by_parallax(layers: Array, measured: Array) -> Array:
    """It sees the drop from a roof's edge when that is beyond the depth camera's range."""
    terrace = measured & (layers[Layer.UNPAVED] > SURELY_UNPAVED)
    low = terrace | (layers[Layer.RAISED] < UNEVEN_SHARE)
    return np.asarray(low & (measured | (layers[Layer.BUMP] < UNEVEN_SHARE)))


def _at_end_of_range(layers: Array, measured: Array, config: Config) -> Array:
    """There returns are too ragged to condemn the ground. They could not confirm it either."""
    whole = cv2.erode(measured.view(np.uint8), np.ones((5, 5), np.uint8))
    return np.asarray((whole == 0) & (layers[Layer.SIGMA] > 1.3 * config.confirming_sigma_m))


def _level_and_smooth(layers: Array, measured: Array, config: Config) -> Array:
    """Slope and bumps across the vehicle's footprint, which is wider than a superpixel."""
    vehicle, sound = config.vehicle, np.zeros_like(measured)
    side = max(round(2 * vehicle.footprint_radius_m / CELL_M) | 1, 3)
    # From high up colour maps far more than depth does.
    rows, columns = window_around(measured, side)
    layers, measured, sigma_m = (
        layers[:, rows, columns],
        measured[rows, columns],
        layers[Layer.SIGMA, rows, columns],
    )
    share = cv2.blur(measured.astype(np.float32), (side, side))
    summed_m = cv2.blur(np.where(measured, layers[Layer.ELEVATION], 0), (side, side))
    plane_m = summed_m / np.maximum(share, 1e-6)
    rises = [cv2.Sobel(plane_m, cv2.CV_32F, x, 1 - x, scale=1 / (8 * CELL_M)) for x in (0, 1)]
    steepest = math.tan(math.radians(vehicle.max_slope_deg)) + sigma_m / (side * CELL_M)
    bump_m = np.maximum(layers[Layer.TOP] - plane_m, plane_m - layers[Layer.ELEVATION])
    sound[rows, columns] = (
        (layers[Layer.LANDABLE] >= 0.5)
        & (layers[Layer.OFF_LEVEL] == 0)
        & (cv2.magnitude(*rises) <= steepest)
        & (bump_m <= vehicle.max_step_m + 1.5 * sigma_m)
    )
    return sound
