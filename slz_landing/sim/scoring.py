"""Whether a touchdown was safe, judged on the scene's truth."""

import math
from collections.abc import Iterable
from functools import cached_property

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.sim.people import Person
from slz_landing.sim.scene import Scene
from slz_landing.sim.truth import (
    FOOTPRINT_RADIUS_M,
    MAX_OFF_PLANE_M,
    MAX_SLOPE_DEG,
    ground_mask,
    unlabelled_mask,
)

HARM_M = 1.0
UNLABELLED, NEAR_A_PERSON = "on cells with no label", "a person within 2 m"
_PERSON_M = 2.0
_MAX_SPEED_MPS = 0.7
_SAFE_DISC_M = 1.5

_GRID_M = np.stack(
    np.meshgrid(*[np.linspace(-1, 1, 21) * FOOTPRINT_RADIUS_M] * 2), axis=-1
).reshape(-1, 2)
FOOTPRINT_M = _GRID_M[np.linalg.norm(_GRID_M, axis=1) <= FOOTPRINT_RADIUS_M + 1e-9]


class Referee:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    @cached_property
    def ground(self) -> Array:
        return ground_mask(self.scene)

    @cached_property
    def _unlabelled(self) -> Array:
        return unlabelled_mask(self.scene)

    def nearest_person_m(self, point_en_m: Array, crowd: Iterable[Person]) -> float | None:
        """To a simulated person, or to one labelled in the scene; None if there is none."""
        distances_m = [math.dist(point_en_m, (p.east_m, p.north_m)) for p in crowd]
        labelled_m = self.scene.centres(*np.nonzero(self.scene.labelled({"person"})))
        if len(labelled_m):
            distances_m.append(
                float(np.linalg.norm(labelled_m - self.scene.folded(point_en_m), axis=1).min())
            )
        return min(distances_m, default=None)

    def objections(self, point_en_m: Array, speed_mps: float, person_m: float | None) -> list[str]:
        """Each reason why a touchdown there was unsafe."""
        cells = self.scene.cells(point_en_m + FOOTPRINT_M)
        heights_m = self.scene.heights_m[cells]
        design = np.column_stack([FOOTPRINT_M, np.ones(len(FOOTPRINT_M))])
        plane = np.linalg.lstsq(design, heights_m, rcond=None)[0]
        slope_deg = math.degrees(math.atan(math.hypot(*plane[:2])))
        off_plane_m = float(np.abs(heights_m - design @ plane).max())
        unlabelled = self._unlabelled[cells]
        checks = {
            "not on ground": not (self.ground[cells] | unlabelled).all(),
            UNLABELLED: unlabelled.any(),
            f"slope of {slope_deg:.0f} degrees": slope_deg > MAX_SLOPE_DEG,
            f"bump of {off_plane_m:.2f} m": off_plane_m > MAX_OFF_PLANE_M,
            NEAR_A_PERSON: person_m is not None and person_m < _PERSON_M,
            f"speed of {speed_mps:.2f} m/s": speed_mps > _MAX_SPEED_MPS,
        }
        return [objection for objection, failed in checks.items() if failed]

    def offers_a_site(self) -> bool:
        """Whether there is a safe disc of 1.5 m radius."""
        scene = self.scene
        ground_m, people_m = (
            cv2.distanceTransform(free.view(np.uint8), cv2.DIST_L2, 5) * scene.metres_per_pixel
            for free in (self.ground, ~scene.labelled({"person"}))
        )
        return bool(((ground_m >= _SAFE_DISC_M) & (people_m >= _PERSON_M)).any())

    def point_over_hazard_m(self, rng: np.random.Generator) -> Array:
        """A random place where the footprint is on a hazard; any place if there is none."""
        known = ~(self.ground | self._unlabelled)
        side = round(2 * FOOTPRINT_RADIUS_M / self.scene.metres_per_pixel) | 1
        hazards = cv2.erode(known.view(np.uint8), np.ones((side, side), np.uint8), borderValue=(0,))
        rows, columns = np.nonzero(next(mask for mask in (hazards, known, ~known) if mask.any()))
        pick = rng.integers(len(rows))
        return self.scene.centres(rows[pick], columns[pick])
