"""What is left between two frames once the ground's own flow has been taken out."""

from collections import deque

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.grid import Grid
from slz_landing.perception.plan_view import LOG_BRIGHTNESS, Shot, grid_across, seen_by_both

_HEIGHTS_M = (2.0, 25.0)
_APART_S = (0.25, 0.7)
_SIDE_PX = 176
_CONTRAST = 0.12
_SAME_THING_M = 1.3
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Residue:
    def __init__(self) -> None:
        self._shots: deque[Shot] = deque(maxlen=32)
        self._chain = -1

    def __call__(self, shot: Shot, chain: int) -> Array | None:
        """(N, 3) centres of the patches that changed, for shots placed by one chain's track.

        Edges of tall things change too, as the camera passes them.
        """
        view, shots = shot.view, self._shots
        if chain != self._chain:
            shots.clear()
        self._chain = chain
        shots.append(shot)
        while len(shots) > 1 and view.stamp_s - shots[1].view.stamp_s >= _APART_S[0]:
            shots.popleft()
        apart = _APART_S[0] <= view.stamp_s - shots[0].view.stamp_s <= _APART_S[1]
        if not (apart and _HEIGHTS_M[0] < view.height_m < _HEIGHTS_M[1]):
            return None
        grid = grid_across(view, 2.4, _SIDE_PX)
        reach = np.ones((round(_SAME_THING_M / grid.cell_m) | 1,) * 2, np.uint8)
        patches = cv2.dilate(_changed(shots[0], shot, grid).view(np.uint8), reach)
        centres_px = cv2.connectedComponentsWithStats(patches)[3][1:]
        return grid.corner_enu_m + grid.cell_m * np.pad(centres_px, ((0, 0), (0, 1)))


def _changed(earlier: Shot, later: Shot, grid: Grid) -> Array:
    """Cells whose brightness is like that of none of their earlier neighbours."""
    old, new = (cv2.LUT(shot.on(grid), LOG_BRIGHTNESS) for shot in (earlier, later))
    new = new - np.median((new - old)[::5, ::5])  # A change of exposure.
    beyond = np.maximum(new - cv2.dilate(old, _NEIGHBOURS), cv2.erode(old, _NEIGHBOURS) - new)
    inside = seen_by_both(grid, earlier.view, later.view, rim=3)
    return inside & (cv2.blur(np.maximum(beyond, 0), (3, 3)) > _CONTRAST)
