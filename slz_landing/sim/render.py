"""Noise-free colour and depth of a scene, in true perspective."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import View
from slz_landing.sim import people, raycast, sweep
from slz_landing.sim.noise import fractal_noise
from slz_landing.sim.people import Person
from slz_landing.sim.scene import Scene

_GRAIN_M_PER_PX = 0.006
_GRAIN_CONTRAST = 0.07
_GRAIN_NEUTRAL = 128


@dataclass(frozen=True)
class Picture:
    rgb: Array
    depth_m: Array
    person: Array
    """True where a simulated person was drawn."""


class Renderer:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._ceilings = raycast.ceilings(scene.heights_m)
        self._cells_per_m = np.array([1 / scene.metres_per_pixel] * 2 + [1.0])
        # OpenCV samples four channels faster than three.
        self._ortho = (
            None if scene.ortho is None else _pyramid(cv2.cvtColor(scene.ortho, cv2.COLOR_RGB2RGBA))
        )

    def render(
        self, view: View, crowd: Iterable[Person] = (), colour: bool = True, exact: bool = False
    ) -> Picture:
        """Draw the scene and `crowd`. Without `colour` or an orthophoto, the ground is black.

        Unless `exact`, edges may lie two pixels off.
        """
        shape, heights_m = (view.camera.height, view.camera.width), self.scene.heights_m
        depth_m = None if exact else sweep.depth_m(heights_m, self.scene.metres_per_pixel, view)
        if depth_m is None:
            depth_m = np.empty(shape, np.float32)
            origin = view.position_enu_m * self._cells_per_m
            rays = view.ray_from_pixel * self._cells_per_m[:, None]
            raycast.cast_image(heights_m, self._ceilings, origin, rays, depth_m)
        if colour and self._ortho:
            ground = _drape(self._ortho, self.scene.size_m, view, depth_m, mirrored=True)
            tile_m = np.full(2, len(_grain()[0]) * _GRAIN_M_PER_PX)
            grain = _drape(_grain(), tile_m, view, depth_m, mirrored=False)
            rgb = cv2.multiply(
                cv2.cvtColor(ground, cv2.COLOR_RGBA2RGB),
                cv2.cvtColor(grain, cv2.COLOR_GRAY2RGB),
                scale=1 / _GRAIN_NEUTRAL,
            )
        else:
            rgb = np.zeros((*shape, 3), np.uint8)
        picture = Picture(rgb, depth_m, np.zeros(shape, bool))
        for person in crowd:
            self._draw(person, view, picture)
        return picture

    def layer(self, raster: Array, view: View, depth_m: Array) -> Array:
        """A raster of the scene's size, such as its labels, as the camera sees it."""
        size_m = self.scene.size_m
        return _drape([raster], size_m, view, depth_m, True, cv2.INTER_NEAREST)

    def range_m(self, position_enu_m: Array, direction_enu: Array) -> float:
        """The distance to the surface along a unit vector."""
        origin, ray = position_enu_m * self._cells_per_m, direction_enu * self._cells_per_m
        return raycast.cast(self.scene.heights_m, self._ceilings, origin, *ray)

    def _draw(self, person: Person, view: View, picture: Picture) -> None:
        feet = np.array([person.east_m, person.north_m])
        ground_m = float(self.scene.surface_m(feet[None])[0])
        sides = (-2 * people.RADIUS_M, 2 * people.RADIUS_M)
        bounds = [(e, n, up) for e in sides for n in sides for up in (0.0, people.HEIGHT_M)]
        corners = view.project(np.array(bounds) + np.append(feet, ground_m))
        size = np.array([view.camera.width, view.camera.height])
        if corners[:, 2].min() > 0.05:
            low, high = corners[:, :2].min(axis=0), corners[:, :2].max(axis=0) + 1
        elif np.linalg.norm(feet - view.position_enu_m[:2]) < 4 * people.HEIGHT_M:
            low, high = np.zeros(2), size  # Partly behind the camera: corners do not bound it.
        else:
            return
        box = np.clip([low, high], 0, size).astype(np.int64).ravel()
        if box[0] < box[2] and box[1] < box[3]:
            raycast.draw_ellipsoids(
                person.ellipsoids(ground_m),
                box,
                view.position_enu_m,
                view.ray_from_pixel,
                picture.depth_m,
                picture.rgb,
                picture.person,
            )


def _drape(
    pyramid: list[Array],
    size_m: Array,
    view: View,
    depth_m: Array,
    mirrored: bool,
    interpolation: int = cv2.INTER_LINEAR,
) -> Array:
    """Sample a texture that covers `size_m` at each pixel's hit, from a level that cannot alias."""
    texels_per_pixel = view.metres_per_pixel * pyramid[0].shape[1] / size_m[0]
    texture = pyramid[min(int(math.log2(max(texels_per_pixel * 1.3, 1.0))), len(pyramid) - 1)]
    rows, columns = texture.shape[:2]
    texels_per_m = np.array([columns, -rows]) / size_m
    origin = view.position_enu_m[:2] * texels_per_m + (0, rows)
    rays = view.ray_from_pixel[:2] * texels_per_m[:, None]
    xs = raycast.hit_coordinate(depth_m, origin[0], rays[0], columns, mirrored)
    ys = raycast.hit_coordinate(depth_m, origin[1], rays[1], rows, mirrored)
    return cv2.remap(texture, xs, ys, interpolation)


def _pyramid(texture: Array) -> list[Array]:
    levels = [texture]
    while min(levels[-1].shape[:2]) >= 32:
        levels.append(cv2.resize(levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return levels


@cache
def _grain() -> list[Array]:
    """Fine texture fixed to the world, so that coarse orthophotos do not turn blank close up."""
    field = fractal_noise(np.random.default_rng(0), (2048, 2048), 1.5, 3, 6, 14, 32)
    return _pyramid(
        np.clip(_GRAIN_NEUTRAL * (1 + _GRAIN_CONTRAST * field), 0, 255).astype(np.uint8)
    )
