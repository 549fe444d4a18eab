"""A square raster that lies level in the world."""

from dataclasses import dataclass

import cv2
import numpy as np

from slz_landing.core.arrays import Array


@dataclass(frozen=True)
class Grid:
    """Rows run north and columns east."""

    centre_enu_m: Array
    cell_m: float
    side: int

    @property
    def span_m(self) -> float:
        return self.side * self.cell_m

    @property
    def corner_enu_m(self) -> Array:
        """The centre of the south-west cell."""
        return self.centre_enu_m - np.array([1.0, 1.0, 0.0]) * self.cell_m * (self.side - 1) / 2

    def cell(self, point_m: Array) -> Array:
        """Column and row, with their fractions."""
        return (point_m[..., :2] - self.corner_enu_m[:2]) / self.cell_m

    def seen_on(self, level_m: float, camera_enu_m: Array) -> "Grid":
        """Where the camera's rays through our cells meet another level."""
        ray_m = self.centre_enu_m - camera_enu_m
        scale = (level_m - camera_enu_m[2]) / ray_m[2]
        return Grid(camera_enu_m + scale * ray_m, scale * self.cell_m, self.side)

    def resample(self, raster: Array, onto: "Grid", outside: float) -> Array:
        """A float raster of ours, at the nearest cell to each of `onto`'s."""
        ours = np.column_stack(
            [np.eye(2) * onto.cell_m / self.cell_m, self.cell(onto.corner_enu_m)]
        )
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(raster, ours, (onto.side,) * 2, flags=flags, borderValue=(outside,))
