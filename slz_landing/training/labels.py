"""Training labels. A label is a set of classes, so that coarser data sets mix with SDD."""

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.label_sets import LABEL_SETS, label_sets
from slz_landing.core.surfaces import Surface

IGNORE = 0
CODES = {name: code for code, name in enumerate(LABEL_SETS)}


def membership() -> Array:
    """(codes, classes): 1 where a label allows a class."""
    return np.array([[s in group for s in Surface] for group in LABEL_SETS.values()], np.float32)


def code_table(class_names: dict[int, str]) -> Array:
    """The label for each index of a data set. Names that we do not know are ignored."""
    table = np.full(256, IGNORE, np.uint8)
    for index, name in label_sets(class_names).items():
        table[index] = CODES.get(name, IGNORE)
    return table
