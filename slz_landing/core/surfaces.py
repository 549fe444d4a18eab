"""The classes of the Semantic Drone Dataset (SDD), and what they mean for a landing."""

from enum import IntEnum


class Surface(IntEnum):
    UNLABELED = 0
    PAVED_AREA = 1
    DIRT = 2
    GRASS = 3
    GRAVEL = 4
    WATER = 5
    ROCKS = 6
    POOL = 7
    VEGETATION = 8
    ROOF = 9
    WALL = 10
    WINDOW = 11
    DOOR = 12
    FENCE = 13
    FENCE_POLE = 14
    PERSON = 15
    DOG = 16
    CAR = 17
    BICYCLE = 18
    TREE = 19
    BALD_TREE = 20
    AR_MARKER = 21
    OBSTACLE = 22

    @property
    def label(self) -> str:
        """The name as SDD spells it."""
        return self.name.lower().replace("_", "-")


GROUND = (Surface.PAVED_AREA, Surface.DIRT, Surface.GRASS, Surface.GRAVEL)

# The channels of a model's `meanings` output, in order: each sums its classes' probabilities.
MEANINGS = {
    "ground": GROUND,
    "unpaved": (Surface.DIRT, Surface.GRASS),
    "person": (Surface.PERSON, Surface.DOG),
}
