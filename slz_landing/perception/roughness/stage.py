"""Colour frames to roughness: parallax whenever the camera has moved enough, which also teaches
the textons, and their prediction from single frames.
"""

import math
from pathlib import Path

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import View
from slz_landing.core.config import RoughnessConfig
from slz_landing.core.evidence import Frame, Parallax, Roughness, RoughnessEvidence
from slz_landing.core.grid import Grid
from slz_landing.core.saving import check_writable
from slz_landing.perception.plan_view import Plans, Shot, beneath_m, seen_cells, steady
from slz_landing.perception.roughness.model import RoughnessModel
from slz_landing.perception.roughness.parallax import measure_parallax
from slz_landing.perception.roughness.textons import CELL_PX, PIXEL_M, TILE_CELLS, TILE_PX

_HEIGHTS_M = (3.0, 60.0)
_BASELINES_PER_M_OF_HEIGHT = (0.08, 0.3)
_OLDEST_VIEW_S = 8.0
_PREDICT_EVERY_S = 0.5
# While no landing is under way. At cruise, ground stays in view for several times as long.
_AT_REST_EVERY_S = 1.2
_MAX_CELLS = 21
_CELL_M = CELL_PX * PIXEL_M
_RELIEF_RADIUS_M = 2.0
_LEARN_BELOW_SIGMA_M, _LEARN_MATCHED_SHARE, _TILES_A_VIEW = 0.6, 0.3, 16


class RoughnessEstimator:
    def __init__(self, config: RoughnessConfig) -> None:
        self._config, self._path = config, Path(config.model).expanduser()
        stored = config.model and self._path.exists()
        self.model = RoughnessModel.load(self._path) if stored else RoughnessModel()
        if config.model:
            check_writable(self._path)
        self._earlier: Shot | None = None
        self._predicted_s = self._measured_s = -math.inf
        self._was_landing = False
        self._rng = np.random.default_rng(0)

    def __call__(self, frame: Frame) -> RoughnessEvidence | None:
        if self._was_landing and not frame.context.landing:
            self.save()  # The battery may be pulled next.
        self._was_landing = frame.context.landing
        view = steady(frame.view)
        if not _HEIGHTS_M[0] <= view.height_m <= _HEIGHTS_M[1]:
            return None
        rest_s = 0.0 if frame.context.landing else _AT_REST_EVERY_S
        parallax = roughness = None
        shots = self._far_enough_apart(view, frame.pixels)
        if shots and abs(view.stamp_s - self._measured_s) >= rest_s:
            self._measured_s, parallax = view.stamp_s, measure_parallax(*shots)
        if self._config.textons and parallax:
            self._learn(view, frame.pixels, parallax)
        is_due = abs(view.stamp_s - self._predicted_s) >= max(_PREDICT_EVERY_S, rest_s)
        if self._config.textons and is_due:
            self._predicted_s, roughness = view.stamp_s, self.predict(view, frame.pixels)
        parallax = parallax if self._config.parallax else None
        return RoughnessEvidence(frame.view, parallax, roughness) if parallax or roughness else None

    def predict(self, view: View, rgb: Array) -> Roughness | None:
        cells, plan, whole = _plan(view, rgb)
        if (predicted := self.model.predict(plan)) is None:
            return None
        return Roughness(cells, predicted[0], predicted[1] & whole)

    def save(self) -> None:
        if self._config.model:
            self.model.save(self._path)

    def _far_enough_apart(self, view: View, rgb: Array) -> tuple[Shot, Shot] | None:
        """An earlier shot and this one, if their baseline suits parallax."""
        earlier, baseline = self._earlier, math.inf
        if earlier and earlier.view.origin.resets == view.origin.resets:
            fresh = 0 < view.stamp_s - earlier.view.stamp_s < _OLDEST_VIEW_S
            moved_m = math.dist(earlier.view.position_enu_m, view.position_enu_m)
            baseline = moved_m / view.height_m if fresh else math.inf
        if baseline < _BASELINES_PER_M_OF_HEIGHT[0]:
            return None
        self._earlier = later = Shot.of(view, rgb)
        return (earlier, later) if earlier and baseline < _BASELINES_PER_M_OF_HEIGHT[1] else None

    def _learn(self, view: View, rgb: Array, parallax: Parallax) -> None:
        cells, plan, whole = _plan(view, rgb)
        height_m = np.where(parallax.sigma_m < _LEARN_BELOW_SIGMA_M, parallax.height_m, np.nan)
        side = round(2 * _RELIEF_RADIUS_M / parallax.grid.cell_m) | 1
        square = np.ones((side, side), np.uint8)
        relief_m = cv2.dilate(np.fmax(height_m, -1e3), square) - cv2.erode(
            np.fmin(height_m, 1e3), square
        )
        matched = cv2.blur(np.isfinite(height_m).astype(np.float32), (side, side))
        same_rays = parallax.grid.seen_on(cells.centre_enu_m[2], view.position_enu_m)
        relief_m, matched = (same_rays.resample(x, cells, 0.0) for x in (relief_m, matched))
        places = np.argwhere(whole & (matched > _LEARN_MATCHED_SHARE))
        rows, columns = self._rng.permutation(places)[:_TILES_A_VIEW].T
        tiles = np.lib.stride_tricks.sliding_window_view(plan, (TILE_PX, TILE_PX, 3))
        top, left = ((index - TILE_CELLS // 2) * CELL_PX for index in (rows, columns))
        self.model.learn(tiles[top, left, 0], relief_m[rows, columns])


def _plan(view: View, rgb: Array) -> tuple[Grid, Array, Array]:
    """The cells under the camera, their picture, and those whose whole tile it shows."""
    across_m = 2 * view.height_m * math.tan(view.camera.half_view_rad)
    count = min(max(round(across_m / _CELL_M) | 1, TILE_CELLS), _MAX_CELLS)
    cells = Grid(beneath_m(view, view.surface_up_m), _CELL_M, count)
    tile = np.ones((TILE_CELLS,) * 2, np.uint8)
    seen = seen_cells(cells, view).view(np.uint8)
    whole = cv2.erode(seen, tile, borderType=cv2.BORDER_CONSTANT, borderValue=(0,)) > 0
    return cells, Plans(rgb).on(Grid(cells.centre_enu_m, PIXEL_M, count * CELL_PX), view), whole
