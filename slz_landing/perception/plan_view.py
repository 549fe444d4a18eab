"""Pictures redrawn on a level grid, which takes out tilt, yaw and height all at once."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import View
from slz_landing.core.frames import limit_norm
from slz_landing.core.grid import Grid
from slz_landing.core.vehicle import Origin

PATCH_PX = 64
LOG_BRIGHTNESS = np.log(np.arange(256, dtype=np.float32) + 8)
_FAINTEST_CONTRAST = 0.01
_FINEST_CELL_M, _CLOSE_UP_SHARE = 0.012, 0.6
_OFF_AXIS_SHARE, _WIDEST_TANGENT = 0.3, 0.8
_CORNERS = np.array([[-0.5, -0.5, 0.0], [-0.5, 0.5, 0.0], [0.5, -0.5, 0.0], [0.5, 0.5, 0.0]])


def steady(view: View) -> View:
    """The view with the estimator's jumps taken out of its position."""
    position_m = view.position_enu_m - view.origin.shift_enu_m
    return replace(view, position_enu_m=position_m, origin=Origin(view.origin.resets))


def beneath_m(view: View, level_m: float) -> Array:
    """The point of a level straight below, where a descent has no parallax, or one nearer the
    optical axis if that is too far out in the picture.
    """
    axis, height_m = view.world_from_camera[:, 2], view.position_enu_m[2] - level_m
    lean = axis[:2] / -axis[2]
    lean = lean - limit_norm(lean, _OFF_AXIS_SHARE * math.tan(view.camera.half_view_rad))
    return view.position_enu_m + height_m * np.append(lean, -1.0)


def grid_across(view: View, half_widths: float, side: int) -> Grid:
    """On the surface below the camera, as wide as so many halves of the picture's shorter side."""
    span_m = half_widths * view.height_m * min(math.tan(view.camera.half_view_rad), _WIDEST_TANGENT)
    return Grid(beneath_m(view, view.surface_up_m), span_m / side, side)


def shows(view: View, grid: Grid, share: float = 0.8) -> bool:
    """Whether the central `share` of the grid's side lies in the picture."""
    corners = view.project(grid.centre_enu_m + share * grid.span_m * _CORNERS)
    return bool(
        (corners > 0).all() and (corners[:, :2] < (view.camera.width, view.camera.height)).all()
    )


class Plans:
    """Draws one picture on any grid, from a copy that is small enough not to alias."""

    def __init__(self, pixels: Array) -> None:
        self._pyramid = [pixels]

    def on(self, grid: Grid, view: View) -> Array:
        pixel_m = max(view.position_enu_m[2] - grid.centre_enu_m[2], 1e-3) / view.camera.fx
        level = min(int(math.log2(max(1.3 * grid.cell_m / pixel_m, 1.0))), 6)
        while len(self._pyramid) <= level:
            self._pyramid.append(cv2.pyrDown(self._pyramid[-1]))
        return _warped(self._pyramid[level], 0.5**level, grid, view, cv2.BORDER_REPLICATE)


@dataclass(frozen=True)
class Shot:
    """A grey frame, and where its camera is taken to have been."""

    view: View
    plans: Plans

    @classmethod
    def of(cls, view: View, rgb: Array) -> "Shot":
        return cls(view, Plans(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)))

    def moved(self, by_en_m: Array) -> "Shot":
        position_m = self.view.position_enu_m + np.append(by_en_m, 0.0)
        return Shot(replace(self.view, position_enu_m=position_m), self.plans)

    def patch(self, centre_enu_m: Array, share: float) -> Grid:
        """A grid that spans a share of the picture's shorter side."""
        camera, height_m = self.view.camera, self.view.position_enu_m[2] - centre_enu_m[2]
        whole_m = 2 * height_m * math.tan(camera.half_view_rad) / PATCH_PX
        # Close up there is little finer detail to find, and the lens is out of focus.
        cell_m = max(share * whole_m, min(_FINEST_CELL_M, _CLOSE_UP_SHARE * whole_m))
        return Grid(centre_enu_m, max(cell_m, height_m / camera.fx), PATCH_PX)

    def on(self, grid: Grid) -> Array:
        return self.plans.on(grid, self.view)


def seen_cells(grid: Grid, view: View) -> Array:
    """True where the grid lies in the picture."""
    frame = np.ones((view.camera.height // 4, view.camera.width // 4), np.uint8)
    return _warped(frame, 0.25, grid, view, cv2.BORDER_CONSTANT) > 0


def seen_by_both(grid: Grid, first: View, second: View, rim: int) -> Array:
    """True where the grid lies in both pictures, by so many cells or more."""
    both = seen_cells(grid, first) & seen_cells(grid, second)
    return cv2.erode(both.view(np.uint8), np.ones((2 * rim + 1,) * 2, np.uint8)) > 0


def texture(grey: Array) -> Array:
    """Fine detail, at the same contrast everywhere.

    Exposure drops out, and a shadow's edge or a walker has no more say than the area it covers.
    """
    brightness = cv2.LUT(grey, LOG_BRIGHTNESS)
    detail = brightness - cv2.blur(brightness, (7, 7))
    return detail / np.sqrt(cv2.blur(detail * detail, (7, 7)) + np.float32(_FAINTEST_CONTRAST**2))


def likeness(first: Array, second: Array, window_px: int) -> Array:
    """The local correlation of two textures, from -1 to 1."""
    shared, ours, theirs = (
        cv2.blur(a * b, (window_px, window_px))
        for a, b in ((first, second), (first, first), (second, second))
    )
    return shared / np.sqrt(np.maximum(ours * theirs, np.float32(1e-4)))


def _warped(picture: Array, zoom: float, grid: Grid, view: View, border: int) -> Array:
    ray_from_cell = np.diag([grid.cell_m, grid.cell_m, 0.0])
    ray_from_cell[:, 2] = grid.corner_enu_m - view.position_enu_m
    pixel_from_cell = view.pixel_from_ray @ ray_from_cell
    pixel_from_cell[:2] *= zoom
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(picture, pixel_from_cell, (grid.side,) * 2, None, flags, border)
