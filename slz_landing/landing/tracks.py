"""Joins one cue's sightings into tracks, and tells those that move from those that seem to."""

import math
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from slz_landing.core.arrays import Array

_FIT_S, _LEAST_FIT_S, _LEAST_HITS = 1.7, 0.95, 6
# Before a landing, frames are paced up to half a second apart, and the hits must still fit.
_WAITING_FIT_S = 2.6
_GATE_M, _GATE_PER_M_MOVED, _FASTEST_MPS = 0.6, 0.3, 20.0
_SCATTER_S = 0.03
_MOVING_MPS = 0.6
_LOST_S = 0.7
_MOST_SIGHTINGS = 64


@dataclass(eq=False)
class Track:
    hits: deque[tuple[float, ...]] = field(default_factory=deque)
    """Time, east and north, and the camera's east, north and height."""
    velocity_en_mps: Array = field(default_factory=lambda: np.zeros(2))
    moving: bool = False

    @property
    def seen_s(self) -> float:
        return self.hits[-1][0]

    @property
    def position_en_m(self) -> Array:
        return np.array(self.hits[-1][1:3])

    @property
    def speed_mps(self) -> float:
        return math.hypot(*self.velocity_en_mps)


class Tracks:
    """Sightings by one camera are points on the ground's level.

    A fixed point z above that level, seen from a height h, seems to move at z / (h - z) times
    the ground's own flow. `parallax` bounds that factor for what the cue can see. The vehicle's
    own shadow has a factor of -1. `scatter_m` is how far a true track strays from a line.
    """

    def __init__(self, parallax: tuple[float, float], scatter_m: float = 0.08) -> None:
        self._parallax, self._scatter_m = parallax, scatter_m
        self._open: list[Track] = []
        self.landing = True

    def see(self, stamp_s: float, points_en_m: Array, camera_m: Array) -> list[Track]:
        """The tracks that these (N, 2) points extend. `camera_m` has its height over them."""
        nearest = np.argsort(np.linalg.norm(points_en_m - camera_m[:2], axis=1))
        points_en_m = points_en_m[nearest[:_MOST_SIGHTINGS]]
        self._open = [track for track in self._open if 0 < stamp_s - track.seen_s < _LOST_S]
        owners = self._owners(stamp_s, points_en_m)
        extended = []
        for index, point_m in enumerate(points_en_m):
            if (track := owners.get(index)) is None:
                self._open.append(track := Track())
            track.hits.append((stamp_s, *point_m, *camera_m))
            self._fit(track)
            extended.append(track)
        return extended

    def _owners(self, stamp_s: float, points_en_m: Array) -> dict[int, Track]:
        """Closest pairs first. A track of one hit may be going anywhere, so it chooses last."""
        pairs = []
        for number, track in enumerate(self._open):
            dt_s, is_new = stamp_s - track.seen_s, len(track.hits) == 1
            expected_m = track.position_en_m + track.velocity_en_mps * dt_s
            gaps_m = np.linalg.norm(points_en_m - expected_m, axis=1)
            slack_mps = _FASTEST_MPS if is_new else _GATE_PER_M_MOVED * track.speed_mps
            within = np.flatnonzero(gaps_m < _GATE_M + slack_mps * dt_s).tolist()
            pairs += [(is_new, gaps_m[index], index, number) for index in within]
        owners: dict[int, Track] = {}
        taken = set()
        for _, _, index, number in sorted(pairs):
            if index not in owners and number not in taken:
                owners[index] = self._open[number]
                taken.add(number)
        return owners

    def _fit(self, track: Track) -> None:
        while track.seen_s - track.hits[0][0] > (_FIT_S if self.landing else _WAITING_FIT_S):
            track.hits.popleft()
        if len(track.hits) < 2:
            return
        hits = np.array(track.hits)
        mean = hits.mean(axis=0)
        times_s, hits = hits[:, 0] - mean[0], hits - mean
        rates = times_s @ hits / (times_s @ times_s)
        track.velocity_en_mps = rates[1:3]
        scatter_m = math.sqrt(((hits[:, 1:3] - np.outer(times_s, rates[1:3])) ** 2).sum(1).mean())
        flow_mps = -rates[3:5] - (mean[1:3] - mean[3:5]) * rates[5] / max(mean[5], 0.5)
        factor = np.clip(rates[1:3] @ flow_mps / (flow_mps @ flow_mps + 1e-6), *self._parallax)
        steady = scatter_m < self._scatter_m + _SCATTER_S * track.speed_mps
        long_enough = len(hits) >= _LEAST_HITS and np.ptp(times_s) >= _LEAST_FIT_S
        unexplained = math.hypot(*(rates[1:3] - factor * flow_mps)) > _MOVING_MPS
        track.moving = bool(long_enough and steady and unexplained)
