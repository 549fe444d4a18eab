"""The camera's velocity as PX4's external vision, which keeps its estimate alive without GPS."""

import math
from types import SimpleNamespace

from slz_landing.core.evidence import Motion
from slz_landing.px4.frames import swap_ned_enu
from slz_landing.px4.protocol import Message

_NORTH_EAST_DOWN = 1
_LEAST_SIGMA_MPS = 0.05
_VERTICAL_SIGMAS = 3.0


def external_vision(motion: Motion) -> list[Message]:
    """Nothing unless the velocity is valid. The position stays out: it starts from PX4's own."""
    if not math.isfinite(motion.velocity_sigma_mps):
        return []
    variance = max(motion.velocity_sigma_mps, _LEAST_SIGMA_MPS) ** 2
    unknown = [math.nan] * 3
    fields = SimpleNamespace(
        timestamp=0,
        timestamp_sample=round(motion.view.stamp_s * 1e6),
        pose_frame=_NORTH_EAST_DOWN,
        position=unknown,
        q=[math.nan] * 4,
        velocity_frame=_NORTH_EAST_DOWN,
        velocity=swap_ned_enu(motion.velocity_enu_mps).tolist(),
        angular_velocity=unknown,
        position_variance=unknown,
        orientation_variance=unknown,
        velocity_variance=[variance, variance, variance * _VERTICAL_SIGMAS**2],
    )
    return [("VehicleOdometry", fields)]
