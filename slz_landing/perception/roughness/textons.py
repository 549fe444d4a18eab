"""Textons: the kinds of 3x3 patch that k-means finds, and their histograms over tiles of ground.

Pictures are plan views at one scale, so a texture looks the same from any height.
"""

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.perception.plan_view import LOG_BRIGHTNESS

PIXEL_M = 1 / 6
CELL_PX, TILE_CELLS = 6, 5
TILE_PX = CELL_PX * TILE_CELLS
TEXTONS, PATCH_VALUES = 48, 12
_CLUSTERED_PATCHES = 6000
# Brightness changes with exposure and shade, so it counts for less than hue and local contrast.
_BRIGHTNESS_AND_HUES = np.array([[0.33, 0.33, 0.33], [2.0, -2.0, 0.0], [0.0, 2.0, -2.0]])
_CONTRAST_WEIGHT = 0.35
_SOFT_CONTRAST = 0.04


def patches(rgb: Array) -> Array:
    """(H, W, PATCH_VALUES): each pixel's brightness and hues, and its 3x3 patch's contrasts."""
    colour = cv2.transform(cv2.LUT(rgb, LOG_BRIGHTNESS), _BRIGHTNESS_AND_HUES)
    mean = cv2.blur(colour, (3, 3))
    around = np.lib.stride_tricks.sliding_window_view(np.pad(colour[..., 0], 1, "edge"), (3, 3))
    contrast = around.reshape(*rgb.shape[:2], 9) - mean[..., :1]
    # Compressed, or a few hard edges would take most of the textons.
    contrast *= _CONTRAST_WEIGHT / np.sqrt(np.abs(contrast) + np.float32(_SOFT_CONTRAST))
    return np.concatenate([mean, contrast], axis=-1)


def cluster(tiles: Array, rng: np.random.Generator) -> Array:
    """(TEXTONS, PATCH_VALUES), from (N, TILE_PX, TILE_PX, 3) RGB."""
    some = tiles[rng.integers(len(tiles), size=200)].reshape(-1, TILE_PX, 3)
    values = patches(some).reshape(-1, PATCH_VALUES)
    values = values[rng.integers(len(values), size=_CLUSTERED_PATCHES)]
    cv2.setRNGSeed(0)
    rounds = (cv2.TERM_CRITERIA_MAX_ITER, 10, 0.0)
    return cv2.kmeans(values, TEXTONS, None, rounds, 1, cv2.KMEANS_PP_CENTERS)[2]


def cell_histograms(rgb: Array, dictionary: Array) -> Array:
    """(H / CELL_PX, W / CELL_PX, TEXTONS): the share of each cell's patches nearest to each."""
    closeness = patches(rgb).reshape(-1, PATCH_VALUES) @ dictionary.T
    closeness -= 0.5 * (dictionary**2).sum(axis=1)
    rows, columns = (side // CELL_PX for side in rgb.shape[:2])
    cells = np.arange(rows * columns).reshape(rows, 1, columns, 1) * TEXTONS
    bins = cells + closeness.argmax(axis=1).reshape(rows, CELL_PX, columns, CELL_PX)
    counts = np.bincount(bins.ravel(), minlength=rows * columns * TEXTONS)
    return counts.reshape(rows, columns, TEXTONS).astype(np.float32) / CELL_PX**2


def tile_features(histograms: Array) -> Array:
    """For the tile around each cell: the roots of its histogram, and of its middle's."""
    return np.sqrt(
        np.maximum(np.dstack([cv2.blur(histograms, (n, n)) for n in (TILE_CELLS, 3)]), 0)
    )
