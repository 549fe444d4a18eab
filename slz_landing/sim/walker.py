"""Someone who makes for the site while the vehicle descends on it, and stays there."""

import math
from dataclasses import dataclass, field

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.sim.people import Person

DESCENT_MPS = 1.5
_WALK_M, WALK_MPS = 10.0, 1.4
_SHORTEST_WALK_M = 4.0
_LAST_3_M_S = 4.5


@dataclass
class Walker:
    bearing_rad: float
    meeting_height_m: float
    late_s: float = 0.0
    """How long after the vehicle would pass the meeting height they arrive."""
    walk_m: float = _WALK_M
    _site_en_m: Array = field(default_factory=lambda: np.zeros(2))
    arrival_s: float = math.inf

    @classmethod
    def in_time(cls, rng: np.random.Generator) -> "Walker":
        """Arrives when the vehicle would be 3 to 10 m up."""
        return cls(rng.uniform(0, math.tau), rng.uniform(3.0, 10.0))

    @classmethod
    def late(cls, rng: np.random.Generator) -> "Walker":
        """Arrives during the last 3 m."""
        return cls(rng.uniform(0, math.tau), 3.0, rng.uniform(0.0, _LAST_3_M_S))

    @classmethod
    def from_nowhere(cls, rng: np.random.Generator) -> "Walker":
        """Is suddenly there, 1 m from the site, when the vehicle is 4 to 9 m up."""
        return cls(rng.uniform(0, math.tau), rng.uniform(4.0, 9.0), 1 / WALK_MPS, 1.0)

    def sets_off(self, site_en_m: Array, height_m: float, now_s: float) -> bool:
        """If the descent began too low for the whole walk, they are already on their way."""
        left_s = (height_m - self.meeting_height_m) / DESCENT_MPS + self.late_s
        if left_s * WALK_MPS > self.walk_m:
            return False
        left_s = max(left_s, min(_SHORTEST_WALK_M, self.walk_m) / WALK_MPS)
        self._site_en_m, self.arrival_s = site_en_m, now_s + left_s
        return True

    def at(self, now_s: float) -> Person:
        to_go_m, facing_rad = WALK_MPS * max(self.arrival_s - now_s, 0.0), self.bearing_rad
        return Person(
            east_m=self._site_en_m[0] - to_go_m * math.cos(facing_rad),
            north_m=self._site_en_m[1] - to_go_m * math.sin(facing_rad),
            facing_rad=facing_rad,
            outfit=round(1e6 * facing_rad),
        )
