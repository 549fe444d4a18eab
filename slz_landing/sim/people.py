"""Simulated people: a few ellipsoids each, drawn in perspective at any scene resolution."""

import math
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict

from slz_landing.core.arrays import Array

HEIGHT_M = 1.75
RADIUS_M = 0.3
_SKIN = ((236, 190, 160), (200, 148, 110), (141, 95, 62), (92, 60, 42))
_HAIR = ((25, 20, 18), (72, 48, 30), (176, 142, 84), (165, 165, 160))


class Person(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    east_m: float
    north_m: float
    facing_rad: float = 0.0
    outfit: int = 0

    def ellipsoids(self, ground_m: float) -> Array:
        """(N, 9): centre east, north and up; the three semi-axes; red, green and blue."""
        rng = np.random.default_rng(abs(self.outfit))
        shirt, trousers = rng.uniform(10, 245, 3), rng.uniform(15, 110, 3)
        skin, hair = _SKIN[rng.integers(4)], _HAIR[rng.integers(4)]
        stride = rng.uniform(0.0, 0.25)
        parts: list[tuple[Any, ...]] = [
            (0.0, 0.0, 1.63, 0.1, 0.12, hair),
            (0.04, 0.0, 1.56, 0.08, 0.1, skin),
        ]
        for side in (-1, 1):
            parts += [
                (0.0, 0.09 * side, 1.17, 0.16, 0.36, shirt),
                (-0.3 * stride * side, 0.23 * side, 1.22, 0.07, 0.24, shirt),
                (-0.8 * stride * side, 0.26 * side, 0.95, 0.05, 0.17, skin),
                (stride * side, 0.1 * side, 0.48, 0.1, 0.48, trousers),
            ]
        cos, sin = math.cos(self.facing_rad), math.sin(self.facing_rad)
        rows = []
        for ahead, left, up, radius, half_height, colour in parts:
            east = self.east_m + ahead * cos - left * sin
            north = self.north_m + ahead * sin + left * cos
            rows.append([east, north, ground_m + up, radius, radius, half_height, *colour])
        return np.array(rows)
