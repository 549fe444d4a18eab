"""A flight's thresholds, applied to one picture with no map behind it."""

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.surfaces import Surface
from slz_landing.landing.layers import PERSON_THRESHOLD
from slz_landing.landing.vetoes import GROUND_BY_COLOUR_ALONE


def accepted_by_colour(meanings: Array) -> Array:
    """For (H, W, 3) meanings: the pixels that a flight with no depth camera would accept."""
    return meanings[..., 0] >= GROUND_BY_COLOUR_ALONE


def with_people_marked(classes: Array, meanings: Array) -> Array:
    """`classes`, with a person wherever a flight would keep away as from one."""
    suspected = (meanings[..., 2] >= PERSON_THRESHOLD) & (classes != Surface.DOG)
    return np.where(suspected, np.uint8(Surface.PERSON), classes)
