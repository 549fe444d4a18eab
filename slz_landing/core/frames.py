"""Rotations between the frames of REP 103.

The world is east-north-up (ENU), the body forward-left-up (FLU), and a camera's optical frame
right-down-forward. `a_from_b` is the 3x3 matrix that takes vectors of frame b into frame a.
"""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from slz_landing.core.arrays import Array

# A camera that looks straight down, with the top of its image toward the nose.
_BODY_FROM_NADIR_CAMERA = np.array([[0.0, -1.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 0.0, -1.0]])


def rotation(roll_rad: float, pitch_rad: float, yaw_rad: float) -> Array:
    """Right-handed turns about the fixed x, then y, then z axes."""
    cr, sr = math.cos(roll_rad), math.sin(roll_rad)
    cp, sp = math.cos(pitch_rad), math.sin(pitch_rad)
    cy, sy = math.cos(yaw_rad), math.sin(yaw_rad)
    return np.array(
        [
            [cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr],
            [sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr],
            [-sp, cp * sr, cp * cr],
        ]
    )


def from_quaternion(q_wxyz: Sequence[float] | Array) -> Array:
    axis = np.array(q_wxyz[1:], float)
    sine = math.hypot(*axis.tolist())
    return cv2.Rodrigues(axis * (2 * math.atan2(sine, q_wxyz[0]) / sine) if sine else axis)[0]


def to_quaternion(matrix: Array) -> list[float]:
    """w, x, y and z."""
    turn = cv2.Rodrigues(matrix)[0].ravel().tolist()
    angle = math.hypot(*turn)
    return [math.cos(angle / 2), *(angle and part / angle * math.sin(angle / 2) for part in turn)]


def body_from_camera(rotation_rpy_deg: tuple[float, float, float]) -> Array:
    """A camera's mounting, given as turns away from looking straight down."""
    return rotation(*map(math.radians, rotation_rpy_deg)) @ _BODY_FROM_NADIR_CAMERA


def wrap_rad(angle_rad: float) -> float:
    """The same direction, within half a turn of zero."""
    return math.remainder(angle_rad, math.tau)


def limit_norm(vector: Array, limit: float) -> Array:
    """`vector`, shortened to `limit` if it is longer."""
    norm = math.hypot(*vector.tolist())
    return vector if norm <= limit else vector * (limit / norm)
