"""For live.py: one lap of a route that repeats, with its sensors' readings made beforehand."""

import array
import math
import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from rclpy.serialization import serialize_message
from sensor_msgs import msg as sensor_msgs

from slz_landing.core.arrays import Array
from slz_landing.core.frames import rotation
from slz_landing.nodes import messages
from slz_landing.recordings.sensors import stamp_fields
from slz_landing.sim.scene import Scene
from slz_landing.sim.truth import ground_mask
from slz_landing.sim.vehicle import Steerable
from slz_landing.sim.wire import sensor_messages
from slz_landing.sim.world import Readings, Trial, World

_CIRCLE_S, _CIRCLE_M, _CIRCLE_HEIGHT_M, _CIRCLE_SWING_M = 10.0, 1.5, 6.5, 2.5
_CRUISE_S, _CRUISE_OVER_TOPS_M = 30.0, 4.0
_MOMENT_S = 0.01
# In a serialised message, the header's stamp follows four bytes that name the encoding.
_STAMP, _STAMP_AT = struct.Struct("<iI"), 4


@dataclass(frozen=True)
class Route:
    lap_s: float
    position_enu_m: Callable[[float], Array]
    """Every lap sees the same ground."""


def low_circle(scene: Scene) -> Route:
    """Between 4 and 9 m over the most open ground."""
    open_px = cv2.distanceTransform(np.pad(ground_mask(scene), 1).view(np.uint8), cv2.DIST_L2, 5)
    row, column = np.divmod(open_px[1:-1, 1:-1].argmax(), open_px.shape[1] - 2)
    place_m = scene.centres(row, column)
    centre_m = np.append(place_m, scene.surface_m(place_m[None])[0] + _CIRCLE_HEIGHT_M)

    def position_enu_m(at_s: float) -> Array:
        cos, sin = (turn(math.tau * at_s / _CIRCLE_S) for turn in (math.cos, math.sin))
        return centre_m + (_CIRCLE_M * cos, _CIRCLE_M * sin, _CIRCLE_SWING_M * cos)

    return Route(_CIRCLE_S, position_enu_m)


def cruise(scene: Scene) -> Route:
    """East for ever. A scene is mirrored at its edges, so a lap is twice its width."""
    speed_mps, up_m = 2 * scene.size_m[0] / _CRUISE_S, scene.heights_m.max() + _CRUISE_OVER_TOPS_M
    return Route(_CRUISE_S, lambda at_s: np.array([speed_mps * at_s, scene.size_m[1] / 2, up_m]))


class Puppet(Steerable):
    """A level vehicle that keeps to its route, whatever is asked of it."""

    def __init__(self, route: Route) -> None:
        super().__init__(route.position_enu_m(0.0))
        self.yaw_rad, self.thrust_mps2, self._route = 0.0, np.zeros(3), route

    @property
    def world_from_body(self) -> Array:
        return rotation(0.0, 0.0, self.yaw_rad)

    def move_to(self, at_s: float) -> None:
        self.position_enu_m = self._route.position_enu_m(at_s)
        ahead_m = self._route.position_enu_m(at_s + _MOMENT_S) - self.position_enu_m
        self.velocity_enu_mps = ahead_m / _MOMENT_S

    def step(self, demand_mps2: Array, yaw_rad: float, floor_m: float, dt_s: float) -> None:
        """Only `move_to` moves it."""


class Tape:
    """`frames` holds each exposure's messages, serialised, by topic. Depth is in millimetres."""

    def __init__(self, trial: Trial, route: Route, rate_hz: int) -> None:
        self.trial, self.route, self.rate_hz = trial, route, rate_hz
        self.frames: list[dict[str, bytearray]] = []
        self.ranges_m: list[float] = []
        self.kinds: dict[str, Any] = {}
        world, puppet = World(trial), Puppet(route)
        for index in range(round(route.lap_s * rate_hz)):
            puppet.move_to(index / rate_hz)
            pictures = world.sensors.pictures(puppet, world.crowd(), world.cameras)
            pictures["depth"] = np.rint(1e3 * pictures["depth"]).astype(np.uint16)
            self.ranges_m.append(world.sensors.range_m(puppet))
            readings = Readings([], self.ranges_m[-1], [(n, 0.0, p) for n, p in pictures.items()])
            self.frames.append({})
            for name, kind, _, fields in sensor_messages(world, readings):
                if kind == "Image":
                    fields["data"] = array.array("B", fields["data"].tobytes())
                elif name == self.trial.config.colour.info_topic:
                    fields |= {"distortion_model": "plumb_bob", "d": [1e-3, 0.0, 0.0, 0.0, 0.0]}
                self.kinds[name] = getattr(sensor_msgs, kind)
                message = self.kinds[name](header=messages.header(0.0, "sensor"), **fields)
                self.frames[-1][name] = bytearray(serialize_message(message))


def stamped(message: bytearray, stamp_s: float) -> bytes:
    _STAMP.pack_into(message, _STAMP_AT, *stamp_fields(stamp_s).values())
    return bytes(message)
