"""Each cell of the map as people are shown it. No hazard may ever look like good ground."""

from enum import IntEnum

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.landing.hazards import Verdict
from slz_landing.landing.layers import PERSON_THRESHOLD, Layer, appeared_cells, seen_cells


class Kind(IntEnum):
    UNSEEN = 0
    HAZARD = 1
    GOOD = 2
    LAST_RESORT = 3
    """A forced landing might come down there."""
    PERSON = 4
    """Someone may be there, or heading there."""


def note_verdict(layers: Array, verdict: Verdict, forced: bool) -> None:
    passed = verdict.clearance_m > 0
    layers[Layer.GOOD], layers[Layer.LAST_RESORT] = (False, passed) if forced else (passed, False)


def cell_kinds(layers: Array) -> Array:
    """uint8 values of Kind."""
    kinds = np.full(layers.shape[1:], Kind.HAZARD, np.uint8)
    kinds[layers[Layer.GOOD] > 0] = Kind.GOOD
    kinds[layers[Layer.LAST_RESORT] > 0] = Kind.LAST_RESORT
    # A verdict's clearance leaves out people, who are kept away from by a distance of their own.
    someone = (layers[Layer.PERSON] >= PERSON_THRESHOLD) | (layers[Layer.EXPECTED] > 0)
    kinds[someone | appeared_cells(layers)] = Kind.PERSON
    kinds[~seen_cells(layers)] = Kind.UNSEEN
    return kinds
