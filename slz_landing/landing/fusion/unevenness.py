"""Folds what one camera says of the ground's shape into the map's layers."""

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.evidence import Parallax, Roughness
from slz_landing.core.grid import Grid
from slz_landing.landing.layers import Layer

_RAISED_M, _BUMP_M, _SIGMAS = 1.2, 0.2, 2.0
_NEIGHBOURHOOD_M = 1.5
_MATCHED_SHARE = 0.5
_GAIN = 0.3
_WIDER_THAN_ROOFS_M = 30.0


def add_parallax(layers: Array, cells: Grid, parallax: Parallax) -> None:
    """`layers` is the part of the map that lies on `cells`."""
    grid, height_m, slack_m = parallax.grid, parallax.height_m, _SIGMAS * parallax.sigma_m
    side = round(_NEIGHBOURHOOD_M / grid.cell_m) | 1
    matched = np.isfinite(height_m)
    floor_m = cv2.morphologyEx(
        np.fmin(height_m, 1e3), cv2.MORPH_OPEN, np.ones((side, side), np.uint8)
    )
    raised, bump = (
        grid.resample(np.where(matched, vote, np.float32(np.nan)), cells, np.nan)
        for vote in (height_m > _RAISED_M + slack_m, height_m - floor_m > _BUMP_M + slack_m)
    )
    looked = cv2.blur(matched.astype(np.float32), (side, side)) > _MATCHED_SHARE
    sigma_m = grid.resample(np.where(looked, parallax.sigma_m, np.float32(np.inf)), cells, np.inf)
    best_m = np.minimum(layers[Layer.PARALLAX_SIGMA], sigma_m, out=layers[Layer.PARALLAX_SIGMA])
    sharpness = np.divide(best_m, sigma_m, np.zeros_like(best_m), where=np.isfinite(sigma_m)) ** 2
    _blend(layers[Layer.BUMP], bump, _GAIN * sharpness)
    # From close by a roof is the plane, so only a wide view can say that something is not raised.
    width = min(grid.span_m / _WIDER_THAN_ROOFS_M, 1.0) ** 3
    _blend(layers[Layer.RAISED], raised, _GAIN * np.fmax(raised, width * sharpness))


def add_roughness(layers: Array, cells: Grid, roughness: Roughness) -> None:
    relief_m = np.where(roughness.familiar, roughness.relief_m, np.nan).astype(np.float32)
    _blend(layers[Layer.RELIEF], roughness.grid.resample(relief_m, cells, np.nan), _GAIN)


def _blend(layer: Array, news: Array, gain: Array | float) -> None:
    np.add(layer, gain * (news - layer), out=layer, where=np.isfinite(news))
