"""Generated places: lawns, roads, flat and pitched roofs, trees, water, cars and people."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.surfaces import GROUND, Surface
from slz_landing.sim.noise import fractal_noise, smooth_noise
from slz_landing.sim.people import Person
from slz_landing.sim.scene import Scene

_SIDE_M = 72.0
_CELL_M = 0.06
_CELLS = round(_SIDE_M / _CELL_M)

_COLOURS = {
    Surface.GRASS: ((86, 122, 54), (112, 132, 66), (70, 104, 58), (130, 132, 82)),
    Surface.DIRT: ((140, 116, 88), (166, 146, 116), (112, 92, 72)),
    Surface.GRAVEL: ((160, 154, 144), (186, 180, 170)),
    Surface.PAVED_AREA: ((96, 96, 100), (132, 130, 128), (172, 166, 160), (150, 140, 142)),
    Surface.WATER: ((38, 72, 96), (44, 78, 84), (64, 108, 146)),
    Surface.ROOF: ((156, 84, 62), (84, 84, 92), (196, 198, 202), (120, 74, 60), (150, 152, 156)),
    Surface.TREE: ((48, 84, 40), (72, 104, 44), (42, 70, 48)),
    Surface.VEGETATION: ((54, 92, 42), (84, 108, 46)),
    Surface.CAR: ((200, 30, 32), (232, 232, 234), (28, 30, 36), (36, 70, 160), (160, 164, 170)),
}


def generate_scene(seed: int) -> Scene:
    """The same seed gives the same place."""
    place = _Place(np.random.default_rng(seed))
    for surface in (Surface.GRASS, Surface.DIRT, Surface.GRAVEL, Surface.DIRT, Surface.WATER):
        place.add_patch(surface)
    heading = place.rng.uniform(0, math.pi)
    place.add_road(heading)
    place.add_road(heading + math.pi / 2)
    for _ in range(9):
        place.add_building(heading)
    for _ in range(22):
        place.add_plant(Surface.TREE, place.rng.uniform(1.8, 4.0), place.rng.uniform(5.0, 10.0))
        place.add_plant(
            Surface.VEGETATION, place.rng.uniform(0.5, 1.3), place.rng.uniform(0.8, 1.8)
        )
    names = {int(surface): surface.label for surface in Surface}
    heights_m = place.terrain_m + place.raised_m
    return Scene(_CELL_M, heights_m, place.sunlit(), place.labels, names, place.crowd(10))


@dataclass(frozen=True)
class _Plot:
    """A window of the rasters, with each cell's place along and across a heading, in metres."""

    window: tuple[slice, slice]
    along: Array
    across: Array

    @classmethod
    def around(cls, centre_m: Array, reach_m: float, heading: float = 0.0) -> "_Plot":
        low = np.clip((centre_m - reach_m) / _CELL_M, 0, _CELLS - 2).astype(int)
        high = np.clip((centre_m + reach_m) / _CELL_M, low + 2, _CELLS).astype(int)
        y = np.arange(low[0], high[0], dtype=np.float32)[:, None] * _CELL_M - float(centre_m[0])
        x = np.arange(low[1], high[1], dtype=np.float32)[None, :] * _CELL_M - float(centre_m[1])
        cos, sin = math.cos(heading), math.sin(heading)
        window = (slice(low[0], high[0]), slice(low[1], high[1]))
        return cls(window, x * cos + y * sin, y * cos - x * sin)

    def box(self, half_length_m: float, half_width_m: float) -> Array:
        return (np.abs(self.along) < half_length_m) & (np.abs(self.across) < half_width_m)


class _Place:
    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        shape = (_CELLS, _CELLS)
        self.terrain_m = 2.0 + 0.25 * smooth_noise(rng, shape, 30 / _CELL_M)
        self.raised_m = np.zeros(shape, np.float32)
        self.labels = np.full(shape, Surface.GRASS, np.uint8)
        self.taken = np.zeros(shape, bool)
        self.mottle = fractal_noise(rng, shape, 2, 6, 25, 110)
        self.rgb = self._colour(Surface.GRASS) * (1 + 0.11 * self.mottle[..., None])

    def add_patch(self, surface: Surface) -> None:
        radius_m = self.rng.uniform(4.0, 9.0)
        plot = _Plot.around(self._anywhere(), 1.6 * radius_m)
        mask = self._blob(plot, radius_m) < 1
        mottle = self.mottle[plot.window]
        if surface is Surface.WATER:
            self.taken[plot.window] |= mask
            self.terrain_m[plot.window][mask] = self.terrain_m[plot.window][mask].min()
            mottle = 0.3 * smooth_noise(self.rng, mask.shape, 40)
        self._paint(plot, mask, surface, 1 + 0.1 * mottle)

    def add_road(self, heading: float) -> None:
        centre_m, half_width_m = self.rng.uniform(0.25, 0.75, 2) * _SIDE_M, self.rng.uniform(2, 3.5)
        plot = _Plot.around(centre_m, _SIDE_M, heading)
        mask = plot.box(math.inf, half_width_m) & (self.labels != Surface.WATER)
        dashes = plot.box(math.inf, 0.07) & (plot.along % 6 < 2.5)
        self._paint(plot, mask, Surface.PAVED_AREA, 1 + 0.04 * self.mottle + 0.7 * dashes)
        self.taken |= mask
        along = np.array([math.sin(heading), math.cos(heading)])
        for offset_m in self.rng.choice(np.arange(-24, 25, 6), 3, replace=False):
            side_m = self.rng.choice([-1, 1]) * (half_width_m - 1)
            self._add_car(centre_m + along * offset_m + along[::-1] * (side_m, -side_m), heading)

    def add_building(self, heading: float) -> None:
        half_length_m, half_width_m = self.rng.uniform(4.0, 9.0), self.rng.uniform(3.0, 6.0)
        plot = _Plot.around(self._anywhere(), half_length_m + half_width_m, heading)
        mask = plot.box(half_length_m, half_width_m)
        if self.taken[plot.window][mask].any():
            return
        self.taken[plot.window] |= mask
        eaves_m = self.rng.uniform(3.0, 8.0)
        seams = plot.along % self.rng.uniform(0.3, 1.2) < 0.09
        shade = 1 + 0.03 * self.mottle[plot.window] - self.rng.uniform(0.05, 0.25) * seams
        if self.rng.random() < 0.5:
            raised_m = eaves_m + self.rng.uniform(0.3, 0.8) * (half_width_m - np.abs(plot.across))
            shade = shade * (1 + 0.14 * np.sign(plot.across))
        else:
            parapet = ~plot.box(half_length_m - 0.25, half_width_m - 0.25)
            raised_m, shade = eaves_m + 0.3 * parapet, shade + 0.25 * parapet
        self._paint(plot, mask, Surface.ROOF, shade, raised_m)

    def add_plant(self, surface: Surface, radius_m: float, height_m: float) -> None:
        plot = _Plot.around(self._anywhere(), 1.6 * radius_m)
        out = self._blob(plot, radius_m)
        if self.taken[plot.window][out < 0.7].any():
            return
        leaves = fractal_noise(self.rng, out.shape, 2.5, 6, 14)
        dome = np.sqrt(np.clip(1 - out**2, 0, 1))
        raised_m = height_m * (0.55 + 0.45 * dome + 0.03 * leaves)
        mask = (out + 0.06 * leaves < 1) & (raised_m > self.raised_m[plot.window])
        self._paint(plot, mask, surface, 0.7 + 0.45 * dome + 0.28 * leaves, raised_m)

    def crowd(self, count: int) -> tuple[Person, ...]:
        rows, columns = np.nonzero(np.isin(self.labels[::10, ::10], GROUND))
        return tuple(
            Person(
                east_m=(10 * columns[i] + 0.5) * _CELL_M,
                north_m=_SIDE_M - (10 * rows[i] + 0.5) * _CELL_M,
                facing_rad=self.rng.uniform(0, math.tau),
                outfit=int(self.rng.integers(1 << 30)),
            )
            for i in self.rng.integers(len(rows), size=count)
        )

    def sunlit(self) -> Array:
        """The orthophoto, with the shadows of everything raised."""
        azimuth, drop_m = self.rng.uniform(0, math.tau), self.rng.uniform(1.0, 2.5) * _CELL_M
        shadow_m = self.raised_m.copy()
        for cells in (1, 2, 4, 8, 16, 32, 64):
            shift = np.array([[1, 0, cells * math.cos(azimuth)], [0, 1, cells * math.sin(azimuth)]])
            moved = cv2.warpAffine(shadow_m, shift, shadow_m.shape, flags=cv2.INTER_NEAREST)
            shadow_m = np.maximum(shadow_m, moved - cells * drop_m)
        shaded = cv2.blur((shadow_m > self.raised_m + 0.25).astype(np.float32), (3, 3))
        light = 1 - self.rng.uniform(0.15, 0.5) * shaded
        return np.clip(self.rgb * light[..., None], 0, 255).astype(np.uint8)

    def _add_car(self, centre_m: Array, heading: float) -> None:
        plot = _Plot.around(centre_m, 3.0, heading)
        body = (plot.along / 2.2) ** 6 + (plot.across / 0.9) ** 6 < 1
        cabin, top = plot.box(1.3, 0.78), plot.box(0.7, 0.66)
        shade = np.where(cabin & ~top, 0.2, 1.05 - 0.25 * plot.across**2)
        self._paint(plot, body, Surface.CAR, shade, 0.9 + 0.3 * cabin + 0.3 * top)

    def _paint(
        self,
        plot: _Plot,
        mask: Array,
        surface: Surface,
        shade: Array,
        raised_m: Array | None = None,
    ) -> None:
        self.labels[plot.window][mask] = surface
        self.rgb[plot.window][mask] = shade[mask, None] * self._colour(surface)
        if raised_m is not None:
            self.raised_m[plot.window][mask] = raised_m[mask]

    def _blob(self, plot: _Plot, radius_m: float) -> Array:
        """Distance from the plot's centre, in units of a ragged outline's radius."""
        ragged = smooth_noise(self.rng, plot.along.shape, 0.7 * radius_m / _CELL_M)
        return np.hypot(plot.along, plot.across) / radius_m * (1 + 0.12 * ragged)

    def _colour(self, surface: Surface) -> Array:
        colour = self.rng.choice(_COLOURS[surface]) + self.rng.normal(0, 4, 3)
        return np.asarray(colour, np.float32)

    def _anywhere(self) -> Array:
        return self.rng.uniform(0, _SIDE_M, 2)
