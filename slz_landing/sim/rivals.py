"""Two simpler ways to land, for comparison. Both fly perfectly and know every height."""

from functools import cached_property

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.sim.people import Person
from slz_landing.sim.scoring import Referee
from slz_landing.sim.truth import FOOTPRINT_RADIUS_M, within_limits

_DISC_M = 3.25


class Rivals:
    """Each gives the objections to its touchdown; None if it finds nowhere to land."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee

    def straight_down(self, start_en_m: Array, walker: bool) -> list[str] | None:
        """A walker who makes for the site is there at touchdown, as neither looks again."""
        referee, crowd = self._referee, list(self._referee.scene.people)
        crowd += [Person(east_m=start_en_m[0], north_m=start_en_m[1])] * walker
        return referee.objections(start_en_m, 0.0, referee.nearest_person_m(start_en_m, crowd))

    def by_geometry(self, start_en_m: Array, walker: bool) -> list[str] | None:
        """To the nearest level disc."""
        if not len(sites_m := self._level_sites_m):
            return None
        gaps_m = np.linalg.norm(sites_m - self._referee.scene.folded(start_en_m), axis=1)
        return self.straight_down(sites_m[np.argmin(gaps_m)], walker)

    @cached_property
    def _level_sites_m(self) -> Array:
        scene = self._referee.scene
        # A cell meets the limits when the footprint around it does.
        room = cv2.distanceTransform(within_limits(scene).view(np.uint8), cv2.DIST_L2, 5)
        return scene.centres(
            *np.nonzero(room * scene.metres_per_pixel >= _DISC_M / 2 - FOOTPRINT_RADIUS_M)
        )
