"""People on the move, as the waypoints of Gazebo's actors."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.sim.people import Person
from slz_landing.sim.scene import Scene
from slz_landing.sim.walker import WALK_MPS, Walker

_STRIDE_S, _FOR_EVER_S = 0.5, 3600.0


@dataclass(frozen=True)
class Walk:
    ellipsoids: Array
    waypoints: Array
    """(N, 5): Gazebo's time, east, north, up and facing. Then it starts again."""

    @classmethod
    def to_and_fro(cls, scene: Scene, ends_en_m: Array, outfit: int) -> "Walk":
        """Between the two rows of `ends_en_m`."""
        way_m = ends_en_m[1] - ends_en_m[0]
        leg_s = math.hypot(*way_m) / WALK_MPS
        legs = np.linspace(0.0, 2.0, 2 * math.ceil(leg_s / _STRIDE_S) + 1)
        places_m = ends_en_m[1] - np.abs(1 - legs)[:, None] * way_m
        facing_rad = math.atan2(way_m[1], way_m[0]) + math.pi * (legs > 1)
        columns = [legs * leg_s, places_m, scene.surface_m(places_m), facing_rad]
        return cls(_figure(outfit), np.column_stack(columns).round(3))

    @classmethod
    def of(cls, scene: Scene, walker: Walker, now_s: float) -> "Walk":
        """An actor's script counts from the world's start, however late the actor is added."""
        moments_s = [*np.arange(now_s, walker.arrival_s - 0.01, _STRIDE_S), walker.arrival_s]
        poses = [walker.at(moment_s) for moment_s in (now_s, *moments_s, _FOR_EVER_S)]
        places_m = np.array([(pose.east_m, pose.north_m) for pose in poses])
        facing_rad = [pose.facing_rad for pose in poses]
        columns: list[Any] = [
            [0.0, *moments_s, _FOR_EVER_S],
            places_m,
            scene.surface_m(places_m),
            facing_rad,
        ]
        return cls(_figure(poses[0].outfit), np.column_stack(columns).round(3))


def _figure(outfit: int) -> Array:
    return Person(east_m=0.0, north_m=0.0, outfit=outfit).ellipsoids(0.0).round(3)
