"""The ground map: each stage's evidence about the ground around the vehicle, fused over time.

Layers are in a steady frame, from which the estimator's jumps and its measured drift have been
taken out, so either moves the whole map at no cost.
"""

import math

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import View
from slz_landing.core.config import CameraConfig, Config
from slz_landing.core.evidence import DepthEvidence, RoughnessEvidence, SemanticEvidence
from slz_landing.core.frames import body_from_camera
from slz_landing.core.grid import Grid
from slz_landing.core.sites import Drift
from slz_landing.landing.fusion import colour, depth, unevenness
from slz_landing.landing.layers import CELL_M, Layer
from slz_landing.landing.scrolling_map import CELLS, ScrollingMap
from slz_landing.landing.soundings import Soundings

_LEVEL_RISE_PER_M = np.array([0.15, 0.15, 0.02])
_RAISED_M, _RAISED_PER_M_OF_RANGE = 0.4, 0.015
_RAISED_RADIUS_M = 1.0
_VOID_BLOCKS = np.ones((7, 7), np.uint8)
_RIM_SHARE = 0.08
_TRUSTED_RANGE = 0.9
_CONTEXT_M = 12.0
_LEAST_DIP = 0.01


class GroundMap(ScrollingMap):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.working = config
        """The configuration, less any camera that has been lost."""
        self.soundings = Soundings()
        self.shift_enu_m = np.zeros(3)
        """Add to the steady frame to get the estimator's."""
        self.drift = Drift()
        self.drift_en_m = np.zeros(2)
        """The part of the shift that is drift."""
        self.view: View | None = None
        self.vehicle_m = np.zeros(3)
        self.level_m = math.nan
        """The best guess at the ground's level where no depth has been measured."""
        self.epoch_s = 0.0
        """Time layers count from here, to fit in float32."""
        self.depth_half_view_rad = 0.0
        self.half_view_rad = math.pi / 2
        """Of the narrowest camera."""
        self._sunk_m = self._depth_range_m = 0.0
        self._beam_m = np.zeros(3)
        """Where the rangefinder's beam falls."""
        self._last_ground = (math.nan, np.zeros(3))

    @property
    def height_m(self) -> float:
        """The vehicle's measured height above whatever is below it."""
        return self.view.height_m if self.view else math.nan

    def add_semantics(self, evidence: SemanticEvidence) -> None:
        view = evidence.view
        if not self._follow(view, self.working.colour):
            return
        raised_m = self.vehicle_m[2] - view.height_m - self.level_m
        is_raised = raised_m > _RAISED_M + _RAISED_PER_M_OF_RANGE * view.height_m
        self.soundings.add(view.stamp_s, self._beam_m, view.height_m)
        if is_raised and not self.working.depth.enabled:
            self.refuse(self._beam_m[:2], _RAISED_RADIUS_M)
        colour.paint_semantics(
            self.layers,
            self._box_in_view(view),
            evidence.meanings,
            view.pixel_from_ray,
            self._local(self.vehicle_m),
            self.level_m,
            evidence.metres_per_pixel / view.height_m,
            # Low down the network sees no more detail, but loses the context that it judges by.
            min(view.metres_per_pixel * view.camera.width / _CONTEXT_M, 1.0) ** 3,
            self._depth_range_m * self.working.depth.enabled,
            view.stamp_s - self.epoch_s,
        )

    def add_depth(self, evidence: DepthEvidence) -> None:
        view = evidence.view
        if not self._follow(view, self.working.depth):
            return
        self.depth_half_view_rad = view.camera.half_view_rad
        points_m: Array = cv2.add(evidence.points_enu_m, (*self._local(-self.shift_enu_m), 0.0))
        # The height estimate wanders. Move the map with it, or each view would leave a step.
        rise_m = depth.level_offset(self.layers, points_m, evidence.landable)
        self._sunk_m -= rise_m
        self.shift_enu_m[2] += rise_m
        self.vehicle_m[2] -= rise_m
        points_m[..., 2] -= rise_m
        camera_m = self._local(self.vehicle_m)
        depth.scatter_depth(
            self.layers,
            points_m,
            evidence.sigma_m,
            evidence.landable,
            camera_m,
            view.pixel_from_ray,
            1 / view.camera.fx,
            view.stamp_s - self.epoch_s,
        )
        void = cv2.erode(np.isnan(points_m[..., 2]).view(np.uint8), _VOID_BLOCKS)
        # Stereo cameras have blind bands at their sides, which say nothing of the ground.
        rows, columns = (round(_RIM_SHARE * side) + 1 for side in void.shape)
        void[:rows] = void[-rows:] = void[:, :columns] = void[:, -columns:] = 0
        self._depth_range_m = _TRUSTED_RANGE * evidence.range_m
        depth.lower_ceilings(self.layers, void, view.ray_from_pixel * self._depth_range_m, camera_m)

    def add_unevenness(self, evidence: RoughnessEvidence) -> None:
        if parallax := evidence.parallax:
            unevenness.add_parallax(*self._under(parallax.grid, evidence.view), parallax)
        if roughness := evidence.roughness:
            unevenness.add_roughness(*self._under(roughness.grid, evidence.view), roughness)

    def highest_m(self, centre_m: Array, radius_m: float) -> float:
        """The highest measured point in a disc; without any, the best guess at the ground."""
        around = self.around(centre_m, radius_m)
        if np.isfinite(top_m := np.fmax.reduce(around[Layer.TOP], initial=np.nan)):
            return float(top_m)
        return float(np.fmin(self.level_m, around[Layer.CEILING].min(initial=self.vehicle_m[2])))

    def _box_in_view(self, view: View) -> Array:
        """Columns and rows that bound the view, all the way down to the lowest mapped level."""
        rays = view.corner_rays
        if rays[:, 2].max() > -_LEAST_DIP:
            return np.array([[0, 0], [CELLS, CELLS]])
        levels_m = (np.fmin.reduce(self.layers[x], None) for x in (Layer.ELEVATION, Layer.CEILING))
        drop_m = self.vehicle_m[2] - np.fmin.reduce([self.level_m, *levels_m])
        cells = self.cell(self.vehicle_m + np.vstack([np.zeros(3), -drop_m * rays / rays[:, 2:]]))
        return np.clip([cells.min(axis=0), cells.max(axis=0) + 1], 0, CELLS)

    def _under(self, grid: Grid, view: View) -> tuple[Array, Grid]:
        """A square of the layers that covers a grid, and its cells in that grid's frame."""
        drift_m = self.drift.offset_at(view.stamp_s)
        side = min(math.ceil(grid.span_m / CELL_M), CELLS)
        low = np.clip(self.cell(grid.centre_enu_m[:2] - drift_m) - side // 2, 0, CELLS - side)
        centre_m = np.append(self.centre_m(low + (side - 1) / 2) + drift_m, 0.0)
        return self.layers[:, low[1] :, low[0] :][:, :side, :side], Grid(centre_m, CELL_M, side)

    def _follow(self, view: View, mount: CameraConfig) -> bool:
        """Move to the view. False if it dates from before an estimator reset."""
        last = self.view
        if last is None:
            self.epoch_s = view.stamp_s
        elif view.stamp_s < last.stamp_s and view.origin.resets != last.origin.resets:
            return False
        self.view = view
        self.half_view_rad = min(self.half_view_rad, view.camera.half_view_rad)
        self.drift_en_m = self.drift.offset_at(view.stamp_s)
        self.shift_enu_m = view.origin.shift_enu_m + np.append(self.drift_en_m, -self._sunk_m)
        self.vehicle_m = view.position_enu_m - self.shift_enu_m
        self._follow_level(
            view.height_m, view.world_from_camera @ body_from_camera(mount.rotation_rpy_deg)[2]
        )
        self._keep_near_centre(self.vehicle_m)
        return True

    def _follow_level(self, height_m: float, body_up: Array) -> None:
        """Ground rises gently; a surface that rises at once is a roof or a tree."""
        self._beam_m = self.vehicle_m - height_m * body_up / body_up[2]
        from_m = np.append(self._beam_m[:2], self.vehicle_m[2])
        level_m, place_m = self._last_ground
        self.level_m = level_m + float(np.linalg.norm(_LEVEL_RISE_PER_M * (from_m - place_m)))
        if not (surface_m := float(self._beam_m[2])) > self.level_m:
            self.level_m, self._last_ground = surface_m, (surface_m, from_m)
