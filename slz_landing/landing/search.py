"""Where to look when no site is known: a lattice of lookouts around where the landing began."""

import math

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import Config
from slz_landing.landing.ground_map import GroundMap
from slz_landing.landing.layers import Layer

LOOKOUT_RADIUS_M = 4.0
_ARRIVED_M = 2.0
_SHARP_M_PER_PX = 0.08
_SEEN_SHARE = 0.8


class Search:
    def __init__(self, config: Config, start_m: Array) -> None:
        self.start_m = start_m[:2].copy()
        self._config = config
        spacing_m, radius_m = config.flight.survey_height_m, config.flight.search_radius_m
        steps = np.arange(-(radius_m // spacing_m), radius_m // spacing_m + 1) * spacing_m
        offsets_m = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        self._remaining_m = self.start_m + offsets_m[np.linalg.norm(offsets_m, axis=1) <= radius_m]
        self._current_m: Array | None = None

    def move_to(self, start_m: Array) -> None:
        """Follow the geofence, which is fixed in the autopilot's frame and not to the ground."""
        moved_m, self.start_m = start_m[:2] - self.start_m, start_m[:2]
        self._remaining_m = self._remaining_m + moved_m

    def lookout_m(self, ground: GroundMap) -> Array | None:
        """East and north of the next lookout; None when all has been seen."""
        if self._current_m is not None and not self._reached(ground, self._current_m):
            return self._current_m
        self._current_m = None
        while self._current_m is None and len(self._remaining_m):
            flight_m = np.linalg.norm(self._remaining_m - ground.vehicle_m[:2], axis=1)
            best = np.argmin(
                flight_m + 0.3 * np.linalg.norm(self._remaining_m - self.start_m, axis=1)
            )
            if not self._seen(ground, self._remaining_m[best]):
                self._current_m = self._remaining_m[best]
            self._remaining_m = np.delete(self._remaining_m, best, axis=0)
        return self._current_m

    def _reached(self, ground: GroundMap, lookout_m: Array) -> bool:
        height_m = ground.vehicle_m[2] - ground.highest_m(lookout_m, LOOKOUT_RADIUS_M)
        height_m = np.fmin(height_m, ground.height_m)
        over_it = math.dist(lookout_m, ground.vehicle_m[:2]) < _ARRIVED_M
        return over_it and not height_m > self._config.flight.survey_height_m + _ARRIVED_M

    def _seen(self, ground: GroundMap, lookout_m: Array) -> bool:
        around = ground.around(lookout_m, self._config.flight.survey_height_m / 2)
        if ground.working.depth.enabled:
            seen = np.isfinite(around[Layer.ELEVATION])
        else:
            seen = around[Layer.PIXEL] < _SHARP_M_PER_PX
        return bool(seen.size and seen.mean() > _SEEN_SHARE)
