"""Position against a reference view, by phase correlation at the reference's own scale."""

import math

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import View
from slz_landing.perception.motion.correlation import mostly_alike, phase_shift_px, spectrum
from slz_landing.perception.plan_view import Shot, shows, texture

_SHARE_OF_VIEW = 0.3
_RENEW_AT_SCALE = 1.25
_RENEW_OFF_CENTRE = 0.15
_SETTLED_PX, _PASSES = 0.25, 3
_SIGMA_PX, _UNEVENNESS = 0.05, 0.02


class Reference:
    def __init__(self, shot: Shot, centre_enu_m: Array) -> None:
        self.grid = shot.patch(centre_enu_m, _SHARE_OF_VIEW)
        self._camera_m = shot.view.position_enu_m
        self._grey = shot.on(self.grid)
        self._spectrum = spectrum(texture(self._grey))

    def correction_en_m(self, shot: Shot) -> Array | None:
        """Where the shot's camera really was, less where it was taken to be."""
        if not shows(shot.view, self.grid):
            return None
        correction_m = np.zeros(2)
        # The window pulls a shift toward zero, so each pass starts from the last one's answer.
        for _ in range(_PASSES):
            sensed = shot.moved(correction_m).on(self.grid)
            if (shift_px := phase_shift_px(self._spectrum, spectrum(texture(sensed)))) is None:
                return None
            correction_m = correction_m - shift_px * self.grid.cell_m
            if np.abs(shift_px).max() < _SETTLED_PX:
                return correction_m if mostly_alike(self._grey, sensed) else None
        return None

    def sigma_m(self, view: View) -> float:
        baseline_m = math.dist(view.position_enu_m[:2], self._camera_m[:2])
        return math.hypot(_SIGMA_PX * self.grid.cell_m, _UNEVENNESS * baseline_m)

    def is_outgrown(self, view: View, focus_enu_m: Array) -> bool:
        """The height has changed by the paper's threshold, or the camera or its focus has moved."""
        centre_m = self.grid.centre_enu_m
        scale = (self._camera_m[2] - centre_m[2]) / (view.position_enu_m[2] - focus_enu_m[2])
        moved_m = max(
            math.dist(centre_m[:2], focus_enu_m[:2]),
            math.dist(self._camera_m[:2], view.position_enu_m[:2]) / 2,
        )
        near = moved_m < _RENEW_OFF_CENTRE * self.grid.span_m
        return not (near and 1 / _RENEW_AT_SCALE < scale < _RENEW_AT_SCALE)
