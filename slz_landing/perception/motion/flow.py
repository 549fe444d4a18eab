"""The step between successive frames, by Farnebäck's flow between their plan views."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.grid import Grid
from slz_landing.perception.motion.correlation import mostly_alike, phase_shift_px, spectrum
from slz_landing.perception.plan_view import PATCH_PX, Shot, beneath_m, shows, texture

# Of the picture's shorter side. The wide view finds large steps, and the narrow one refines them.
_NARROW_SHARE, _WIDE_SHARE = 0.3, 0.8
_SHOWN_SHARE = 0.65
_SAMPLES = np.s_[8:-4:6, 8:-4:6]
_STARTS_PX = (
    np.indices((PATCH_PX,) * 2, np.float32)[::-1].transpose(1, 2, 0)[_SAMPLES].reshape(-1, 2)
)
_OUTLIER_PX, _INLIER_SHARE = 0.35, 0.5
_LEAST_SIGMA_PX = 0.01
_UNEVENNESS = 0.02


@dataclass(frozen=True)
class Step:
    error_enu_m: Array
    """Where the later camera really was, less where it was taken to be."""
    sigma_m: float


def measure_step(earlier: Shot, later: Shot, level_m: float) -> Step | None:
    """Against the surface at `level_m`. None if the pictures do not settle it."""
    if not min(shot.view.position_enu_m[2] for shot in (earlier, later)) > level_m:
        return None
    jump_m, matches = np.zeros(2), []
    for share in (_WIDE_SHARE, _NARROW_SHARE):
        shots = (earlier, later.moved(jump_m))
        centre_m = sum(beneath_m(shot.view, level_m) for shot in shots) / 2
        lower = min(shots, key=lambda shot: shot.view.position_enu_m[2])
        grid = lower.patch(np.asarray(centre_m), share)
        first, second = (shot.on(grid) for shot in shots)
        shift_px = phase_shift_px(spectrum(texture(first)), spectrum(texture(second)))
        if shift_px is not None:
            jump_m = jump_m - shift_px * grid.cell_m
            matches.append((grid, first, jump_m))
    # The wide view serves when a shadow or a walker spoils the narrow one.
    steps = (_refined(earlier, later, *match) for match in reversed(matches))
    return next(filter(None, steps), None)


def _refined(earlier: Shot, later: Shot, grid: Grid, first: Array, jump_m: Array) -> Step | None:
    later = later.moved(jump_m)
    if not all(shows(shot.view, grid, _SHOWN_SHARE) for shot in (earlier, later)):
        return None
    if (fitted := _fit_flow(first, later.on(grid))) is None:
        return None
    shift_px, zoom, sigma_px = fitted
    # Too low a camera draws the ground too small about the point beneath it.
    off_centre_m = grid.centre_enu_m - later.view.position_enu_m
    error_m = np.append(jump_m - shift_px * grid.cell_m, 0.0) + zoom * off_centre_m
    baseline_m = math.dist(later.view.position_enu_m[:2], earlier.view.position_enu_m[:2])
    return Step(error_m, math.hypot(sigma_px * grid.cell_m, _UNEVENNESS * baseline_m))


def _fit_flow(first: Array, second: Array) -> tuple[Array, float, float] | None:
    """The shift at the centre and the zoom that most of the flow agrees on, and their deviation."""
    # Farnebäck's regulariser is made for values of 0 to 255.
    flow_px = cv2.calcOpticalFlowFarneback(
        60 * texture(first), 60 * texture(second), None, 0.5, 0, 11, 2, 5, 1.1, 0
    )
    ends_px = _STARTS_PX + flow_px[_SAMPLES].reshape(-1, 2)
    fit, inliers = cv2.estimateAffinePartial2D(
        _STARTS_PX, ends_px, None, cv2.RANSAC, _OUTLIER_PX, 50
    )
    if fit is None or inliers.mean() < _INLIER_SHARE:
        return None
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    if not mostly_alike(first, cv2.warpAffine(second, fit, first.shape, flags=flags)):
        return None
    residuals_px = (_STARTS_PX @ fit[:, :2].T + fit[:, 2] - ends_px)[inliers.ravel() > 0]
    centre_px = np.full(2, (PATCH_PX - 1) / 2)
    # The windows overlap, so only about one sample in four is independent.
    sigma_px = math.hypot(2 * residuals_px.std() / math.sqrt(len(residuals_px)), _LEAST_SIGMA_PX)
    return fit[:, :2] @ centre_px + fit[:, 2] - centre_px, float(fit[0, 0]) - 1, sigma_px
