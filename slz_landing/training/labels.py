"""Training labels. A label is a set of classes, so that coarser data sets mix with SDD."""

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.surfaces import GROUND, Surface

IGNORE = 0
_FLAT = (Surface.UNLABELED, *GROUND, Surface.WATER, Surface.POOL, Surface.AR_MARKER)
_RAISED = tuple(s for s in Surface if s not in (*_FLAT, Surface.PERSON, Surface.DOG))
_SETS: dict[str, tuple[Surface, ...]] = {
    **{surface.label: (surface,) for surface in Surface},
    "ground": GROUND,
    "raised": _RAISED,
    "building": (Surface.ROOF, Surface.WALL, Surface.WINDOW, Surface.DOOR),
    "plants": (Surface.VEGETATION, Surface.TREE, Surface.BALD_TREE),
    "any-water": (Surface.WATER, Surface.POOL),
}
CODES = {name: code for code, name in enumerate(_SETS)}


def membership() -> Array:
    """(codes, classes): 1 where a label allows a class."""
    return np.array([[s in members for s in Surface] for members in _SETS.values()], np.float32)


def code_table(class_names: dict[int, str]) -> Array:
    """The label for each index of a data set. Names that we do not know are ignored."""
    # Sets that say just "ground" are coarse throughout: their vegetation includes trees.
    coarse = "ground" in class_names.values()
    aliases = {"vegetation": "plants", "water": "any-water"} if coarse else {}
    table = np.full(256, IGNORE, np.uint8)
    for index, name in class_names.items():
        table[index] = CODES.get(aliases.get(name, name), IGNORE)
    return table
