"""What is really ground, for scoring and for training labels. The stack never sees it."""

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.surfaces import GROUND
from slz_landing.sim.scene import Scene

_GROUND_NAMES = {"ground", "paved", *(surface.label for surface in GROUND)}
_OPENING_M = 45.0
_GROUND_BAND_M = 0.6


def raised_m(scene: Scene, opening_m: float = _OPENING_M) -> Array:
    """Each cell's height above the surface that a grey opening of the heights leaves."""
    side = round(opening_m / scene.metres_per_pixel) | 1
    square = np.ones((side, side), np.uint8)
    floor_m = cv2.morphologyEx(
        scene.heights_m, cv2.MORPH_OPEN, square, borderType=cv2.BORDER_REFLECT
    )
    return scene.heights_m - floor_m


def ground_mask(scene: Scene) -> Array:
    if scene.labels is None:
        return raised_m(scene) <= _GROUND_BAND_M
    return scene.labelled(_GROUND_NAMES)
