"""Stamps, ranges and poses in standard messages. Any object with the message's fields will do."""

import math
from typing import Any

import numpy as np

from slz_landing.core.frames import from_quaternion
from slz_landing.core.vehicle import Pose

_LONGEST_STEP_S = 1.0


def stamp_s(message: Any) -> float:
    return float(message.header.stamp.sec + message.header.stamp.nanosec * 1e-9)


def stamp_fields(time_s: float) -> dict[str, int]:
    return dict(zip(("sec", "nanosec"), divmod(round(time_s * 1e9), 10**9), strict=True))


def decode_range(message: Any) -> float:
    """NaN when the sensor has no reading."""
    return message.range if message.min_range <= message.range < message.max_range else math.nan


def decode_pose(message: Any, last: Pose | None) -> Pose | None:
    """Of an Odometry or a PoseStamped in REP 103's frames. The velocity is that since `last`.

    None if it is not finite, as when tracking is lost.
    """
    pose = getattr(message.pose, "pose", message.pose)
    place, turn = pose.position, pose.orientation
    if not math.isfinite(place.x + place.y + place.z + turn.w + turn.x + turn.y + turn.z):
        return None
    position_m, velocity_mps = np.array([place.x, place.y, place.z]), np.zeros(3)
    if last and 0 < (dt_s := stamp_s(message) - last.stamp_s) < _LONGEST_STEP_S:
        velocity_mps = (position_m - last.position_enu_m) / dt_s
    attitude = from_quaternion((turn.w, turn.x, turn.y, turn.z))
    return Pose(stamp_s(message), position_m, velocity_mps, attitude)
