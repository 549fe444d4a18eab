"""Heights from the flow between two views, once rotation has been taken out of it.

Both are drawn on one level. A point z above that level, seen from heights h1 and h2, appears in the
first plan view z / (h1 - z) * e away from its place q in the second, where
e = (q - camera1) - (q - camera2) * h1 / h2. In level flight e is the baseline; in hover it is zero.
"""

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.evidence import Parallax
from slz_landing.perception.plan_view import Shot, grid_across, likeness, seen_by_both, texture

_SIDE_PX = 160
_CELLS_PX = np.indices((_SIDE_PX,) * 2, np.float32)[::-1].transpose(1, 2, 0).copy()
_FLOW_SIGMA_PX, _OUTLIER_PX, _ACROSS_PX = 0.12, 0.3, 0.6
_ALIKE = 0.5
_SAMPLES, _LEAST_SAMPLES = np.s_[4::7, 4::7], 25
_BELOW_M, _BELOW_SHARE = 1.5, 0.12
# The ground may lie this far above or below the surface under the rangefinder, in its heights.
_PLANE_LIMITS = (-2.0, 0.5)
_LEAST_REACH_PX = 3.0


class Flow:
    """From each cell of `later`'s plan view to its place in `earlier`'s."""

    def __init__(self, earlier: Shot, later: Shot) -> None:
        self.grid = grid = grid_across(later.view, 2.1, _SIDE_PX)
        old, new = (shot.on(grid) for shot in (earlier, later))
        dense = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        dense.setFinestScale(0)
        self.shift_px = dense.calc(new, old, None)  # type: ignore[call-overload]
        self.seen = seen_by_both(grid, earlier.view, later.view, rim=4)
        returned = cv2.remap(old, _CELLS_PX + self.shift_px, None, cv2.INTER_LINEAR)
        self.matched = self.seen & (likeness(texture(new), texture(returned), 7) > _ALIKE)

    def of_plane(self, among: Array) -> Array | None:
        """The linear flow, as a plane gives, that RANSAC finds in most of the chosen cells."""
        chosen = among[_SAMPLES]
        if chosen.sum() < _LEAST_SAMPLES:
            return None
        starts_px = _CELLS_PX[_SAMPLES][chosen]
        ends_px = starts_px + self.shift_px[_SAMPLES][chosen]
        fit = cv2.estimateAffine2D(starts_px, ends_px, None, cv2.RANSAC, _OUTLIER_PX, 200)[0]
        return None if fit is None else cv2.transform(_CELLS_PX, fit) - _CELLS_PX


def measure_parallax(earlier: Shot, later: Shot) -> Parallax | None:
    """None unless the views show a plane, and at about the level that their poses imply."""
    flow = Flow(earlier, later)
    grid, first_m, second_m = flow.grid, earlier.view.position_enu_m, later.view.position_enu_m
    first_up_m, second_up_m = (
        camera_m[2] - grid.centre_enu_m[2] for camera_m in (first_m, second_m)
    )
    ratio = first_up_m / second_up_m
    shift_px = ratio * grid.cell(second_m) - grid.cell(first_m)
    east_px, north_px = cv2.split(
        cv2.transform(_CELLS_PX, np.column_stack([(1 - ratio) * np.eye(2), shift_px]))
    )
    reach_px = np.maximum(np.hypot(east_px, north_px), 1e-3)
    seen = flow.seen & (reach_px > _LEAST_REACH_PX)

    def up_m(shift_px: Array) -> Array:
        along = (shift_px[..., 0] * east_px + shift_px[..., 1] * north_px) / reach_px**2
        return np.float32(first_up_m) * (1 - 1 / np.maximum(1 + along, 0.1))

    surface_m, matched = up_m(flow.shift_px), flow.matched & seen
    if (plane_px := flow.of_plane(matched)) is None:
        return None
    # The widest plane may be a roof. The ground is the one below it.
    below = matched & (surface_m < up_m(plane_px) - _BELOW_M)
    if (
        below.sum() > _BELOW_SHARE * matched.sum()
        and (lower_px := flow.of_plane(below)) is not None
    ):
        plane_px = lower_px
    # Parallax runs along e. What moved across it is a mismatch, or moves by itself.
    error_px = flow.shift_px - plane_px
    matched &= (
        np.abs(error_px[..., 0] * north_px - error_px[..., 1] * east_px) < _ACROSS_PX * reach_px
    )
    plane_m = up_m(plane_px)
    sigma_m = _FLOW_SIGMA_PX / reach_px * (first_up_m - plane_m) ** 2 / first_up_m
    rise_m = float(np.median(plane_m[seen][::20]))
    if not _PLANE_LIMITS[0] < rise_m / second_up_m < _PLANE_LIMITS[1]:
        return None
    return Parallax(
        grid.seen_on(grid.centre_enu_m[2] + rise_m, second_m),
        np.where(matched, cv2.medianBlur(surface_m - plane_m, 3), np.nan),
        np.where(seen, sigma_m, np.inf).astype(np.float32),
    )
