"""Semantic evidence from one photo, with no closer look to follow.

At a flight's frame size the network has context, but from high up it misses people. So it also
takes a finer look, and either look can veto. Both sizes follow from the ground that the photo
covers, and not from its pixel count, so that every copy of one photo is judged alike.
"""

import math

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.evidence import SemanticEvidence
from slz_landing.core.photo import Photo
from slz_landing.perception.segmentation.facts import MIN_SIDE_PX, SIDE_MULTIPLE_PX
from slz_landing.perception.segmentation.model import Model

_FINE_PIXELS = 2048 * 1536
_NEIGHBOURS = np.ones((2, 2), np.uint8)


def segment_photo(model: Model, photo: Photo) -> SemanticEvidence:
    rows, columns = photo.pixels.shape[:2]
    own_m_per_px = photo.view(columns, rows).metres_per_pixel

    def size(max_pixels: int) -> list[int]:
        zoom = min(
            own_m_per_px / model.facts.scale_range_m_per_px[0],
            math.sqrt(max_pixels / (rows * columns)),
        )
        return [
            max(round(side * zoom / SIDE_MULTIPLE_PX) * SIDE_MULTIPLE_PX, MIN_SIDE_PX)
            for side in (columns, rows)
        ]

    fine = resampled(photo.pixels, size(_FINE_PIXELS))
    rgb = np.ascontiguousarray(fine[..., :3])
    ground, unpaved, person = meanings = model.infer(rgb, "meanings")
    coarse = model.infer(resampled(rgb, size(model.facts.frame_pixels)), "meanings")
    cells = ground.shape[::-1]
    np.minimum(ground, cv2.resize(coarse[0], cells), out=ground)
    np.minimum(unpaved, cv2.resize(coarse[1], cells), out=unpaved)
    # The map samples one pixel a cell, and could step over the smallest sign of someone.
    person[:] = cv2.dilate(np.maximum(person, cv2.resize(coarse[2], cells)), _NEIGHBOURS)
    if fine.shape[2] == 4:
        ground *= resampled((fine[..., 3] == 0).astype(np.float32), list(cells)) == 0
    seen_m_per_px = own_m_per_px * max(columns / fine.shape[1], 1.0)
    return SemanticEvidence(photo.view(*cells), meanings, seen_m_per_px)


def resampled(picture: Array, size: list[int]) -> Array:
    """To [width, height], with neither aliasing nor blocks."""
    shrinks = size[0] < picture.shape[1]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)
