"""A scene from a photo labelled with SDD's classes: each class gets a typical height."""

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.errors import InputError
from slz_landing.core.surfaces import Surface
from slz_landing.sim.noise import smooth_noise
from slz_landing.sim.scene import Scene

# Height and the deviation of its relief, in metres. Classes left out, water too, are level.
_SHAPES_M = {
    Surface.GRASS: (0.0, 0.008),
    Surface.ROCKS: (0.25, 0.06),
    Surface.VEGETATION: (0.7, 0.15),
    Surface.ROOF: (5.0, 0.0),
    Surface.WALL: (2.0, 0.0),
    Surface.WINDOW: (2.0, 0.0),
    Surface.DOOR: (2.0, 0.0),
    Surface.FENCE: (1.2, 0.0),
    Surface.FENCE_POLE: (1.4, 0.0),
    Surface.PERSON: (1.6, 0.05),
    Surface.DOG: (0.5, 0.03),
    Surface.CAR: (1.5, 0.02),
    Surface.BICYCLE: (0.9, 0.05),
    Surface.TREE: (5.0, 0.4),
    Surface.BALD_TREE: (4.0, 0.5),
    Surface.OBSTACLE: (0.8, 0.03),
}


def scene_from_photo(rgb: Array, labels: Array, metres_per_pixel: float) -> Scene:
    if labels.shape != rgb.shape[:2]:
        raise InputError("the labels differ in size from the photo")
    if labels.dtype.kind not in "ui" or labels.min() < 0:
        raise InputError("the labels must be whole class indices")
    if labels.max() > len(Surface):  # One past the last class is SDD's "conflicting".
        raise InputError(f"the labels hold {labels.max()}, which is not an SDD class index")
    table = np.zeros((len(Surface) + 1, 2), np.float32)
    for surface, shape in _SHAPES_M.items():
        table[surface] = shape
    labels = labels.astype(np.uint8)
    # SDD leaves unlabelled hairlines between regions and along its borders. They take a
    # neighbour's class: the highest index, so that a hazard wins over ground.
    labels = np.where(
        labels == Surface.UNLABELED, cv2.dilate(labels, np.ones((3, 3), np.uint8)), labels
    )
    relief = smooth_noise(np.random.default_rng(0), labels.shape, 0.5 / metres_per_pixel)
    heights_m = cv2.medianBlur(table[labels, 0], 3) + table[labels, 1] * relief
    names = {int(surface): surface.label for surface in Surface}
    return Scene(metres_per_pixel, heights_m, rgb, labels, names)
