"""PX4's north-east-down (NED) world and forward-right-down (FRD) body, to and from ours."""

import math
from collections.abc import Sequence

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.frames import from_quaternion, to_quaternion, wrap_rad

_ENU_FROM_NED = np.array([[0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, -1.0]])
FRD_FROM_FLU = np.diag([1.0, -1.0, -1.0])


def swap_ned_enu(vector: Sequence[float] | Array) -> Array:
    """NED to ENU, and back. A NaN stays on its own axis."""
    return np.array([vector[1], vector[0], -vector[2]], float)


def swap_heading_yaw(angle_rad: float) -> float:
    """Clockwise from north to anticlockwise from east, and back."""
    return wrap_rad(math.pi / 2 - angle_rad)


def world_from_body(q_wxyz: Sequence[float] | Array) -> Array:
    """ENU from FLU, for PX4's quaternion."""
    return _ENU_FROM_NED @ from_quaternion(q_wxyz) @ FRD_FROM_FLU


def quaternion(enu_from_flu: Array) -> list[float]:
    """PX4's w, x, y, z for our attitude."""
    return to_quaternion(_ENU_FROM_NED @ enu_from_flu @ FRD_FROM_FLU)
