"""People, animals and vehicles on the move: where they have been, and where they are heading.

Four cues are tracked apart, since each puts a thing's centre somewhere else. Any one is enough.
"""

import math
from dataclasses import dataclass

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.evidence import DepthEvidence, MotionEvidence, SemanticEvidence
from slz_landing.landing import sightings
from slz_landing.landing.ground_map import GroundMap
from slz_landing.landing.layers import Layer
from slz_landing.landing.tracks import Track, Tracks

_ANY_HEIGHT_OR_OUR_SHADOW = (-1.0, math.inf)
_HIGHEST_M = 25.0
_AHEAD_S = 6.0
_CARRIED_ON_S, _REMEMBERED_S = 8.0, 30.0
_TRAIL_M, _TRAIL_S = 0.8, 0.15


@dataclass(frozen=True)
class Mover:
    seen_s: float
    position_en_m: Array
    velocity_en_mps: Array


class Movers:
    def __init__(self, ground: GroundMap) -> None:
        self._ground = ground
        self._tracks = {
            "named": Tracks((-0.3, 0.3)),
            "risen": Tracks((0.0, 0.0)),
            "unmasked": Tracks(_ANY_HEIGHT_OR_OUR_SHADOW),
            "stirred": Tracks(_ANY_HEIGHT_OR_OUR_SHADOW, scatter_m=0.17),
        }
        self.known: dict[Track, Mover] = {}

    def add(self, evidence: DepthEvidence | SemanticEvidence) -> None:
        """Call it once the map has taken the evidence."""
        ground, stamp_s = self._ground, evidence.view.stamp_s
        camera_m = ground.vehicle_m - (0.0, 0.0, ground.level_m)
        if isinstance(evidence, DepthEvidence):
            self._see("risen", stamp_s, sightings.risen(ground, stamp_s), camera_m)
        elif camera_m[2] < _HIGHEST_M:
            self._see("named", stamp_s, sightings.named(ground, evidence), camera_m)
            self._see("unmasked", stamp_s, sightings.unmasked(ground, evidence), camera_m)

    def add_residue(self, evidence: MotionEvidence) -> None:
        if evidence.stirred_enu_m is None:
            return
        view = evidence.view
        shift_m = view.origin.shift_enu_m[:2] + evidence.drift.offset_at(view.stamp_s)
        points_m = sightings.on_open_ground(self._ground, evidence.stirred_enu_m[:, :2] - shift_m)
        camera_m = np.append(view.position_enu_m[:2] - shift_m, view.height_m)
        self._see("stirred", view.stamp_s, points_m, camera_m)

    def follow(self, landing: bool) -> None:
        for tracks in self._tracks.values():
            tracks.landing = landing

    def predict(self, now_s: float) -> None:
        """Draw each one's way on the map. One that is lost may have walked on, or stopped."""
        self.known = {t: m for t, m in self.known.items() if now_s - m.seen_s < _REMEMBERED_S}
        self._ground.layers[Layer.EXPECTED] = 0.0
        for mover in self.known.values():
            unseen_s = now_s - mover.seen_s
            ahead_m = mover.velocity_en_mps * (unseen_s + _AHEAD_S) * (unseen_s < _CARRIED_ON_S)
            self._ground.mark(
                Layer.EXPECTED, mover.position_en_m, mover.position_en_m + ahead_m, 0.0
            )

    def _see(self, cue: str, stamp_s: float, points_m: Array, camera_m: Array) -> None:
        for track in self._tracks[cue].see(stamp_s, points_m, camera_m):
            if track.moving:
                from_m, speed_mps = np.array(track.hits[0][1:3]), track.speed_mps
                width_m = _TRAIL_M + _TRAIL_S * speed_mps
                self._ground.mark(Layer.TRAFFIC, from_m, track.position_en_m, width_m, speed_mps)
            if track.moving or track in self.known:
                self.known[track] = Mover(stamp_s, track.position_en_m, track.velocity_en_mps)
