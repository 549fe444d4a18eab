"""Spends time where it matters: many frames and pixels near the ground, and few higher up."""

import math

from slz_landing.core.config import Config
from slz_landing.core.evidence import Frame

_LOW_M, _HIGH_M = 10.0, 25.0
# One frame in each at most, since more would only make the stages delay each other. The slots are
# fixed in time, so that cameras which expose together choose the same frames.
_SLOT_S = 0.045
# A little under 0.2 and 0.4 s, so that a camera's jitter does not cost a whole frame more.
_MIDDLE_REST_S, _LONGEST_REST_S = 0.16, 0.32
_AT_CHECK_HEIGHT_M_PER_PX, _COARSEST_M_PER_PX = 1 / 32, 0.18


def enough_m_per_px(config: Config, height_m: float) -> float:
    """For segmentation. Colour that must confirm a site by itself gets all its pixels for that."""
    check_m = config.flight.check_height_m
    if not config.depth.enabled and height_m < 2 * check_m:
        return 0.0
    return min(_AT_CHECK_HEIGHT_M_PER_PX * height_m / check_m, _COARSEST_M_PER_PX)


class Pacer:
    def __init__(self, config: Config, every_frame: bool = False) -> None:
        # PX4 stops fusing a velocity that comes less often than every 0.2 s.
        self._unpaced = every_frame or config.px4.external_vision
        self._taken_s, self._rest_s = -math.inf, 0.0

    def wants(self, stamp_s: float) -> bool:
        same_slot = stamp_s // _SLOT_S == self._taken_s // _SLOT_S and not self._unpaced
        return not (same_slot or 0 <= stamp_s - self._taken_s < self._rest_s)

    def note(self, frame: Frame) -> None:
        """Call it for each frame that was of use."""
        self._taken_s, height_m = frame.view.stamp_s, frame.view.height_m
        if self._unpaced:
            self._rest_s = 0.0
        elif not frame.context.landing or height_m > _HIGH_M:
            self._rest_s = _LONGEST_REST_S
        else:
            self._rest_s = _MIDDLE_REST_S * (height_m > _LOW_M)
