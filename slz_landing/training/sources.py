"""Where training crops come from: labelled photos, and flights over real or generated scenes."""

import math
from dataclasses import dataclass, replace
from typing import Protocol

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import Pinhole, View
from slz_landing.core.errors import InputError
from slz_landing.core.frames import rotation
from slz_landing.core.label_sets import is_coarse
from slz_landing.core.surfaces import Surface
from slz_landing.recordings.labelled import LabelledPhotos
from slz_landing.sim.people import Person
from slz_landing.sim.render import Renderer
from slz_landing.sim.scene import Scene
from slz_landing.sim.truth import raised_m
from slz_landing.training.labels import CODES, IGNORE, code_table

FINE_M_PER_PX, _COARSE_M_PER_PX = 0.03, 0.1
SCALE_RANGE_M_PER_PX = (0.025, 0.25)
_SCALE_MARGIN = 1.2
_PERSON_VISIBLE_M_PER_PX = 0.12


@dataclass(frozen=True)
class Crop:
    rgb: Array
    codes: Array
    metres_per_pixel: float


class Source(Protocol):
    def crop(self, rng: np.random.Generator, side_px: int) -> Crop:
        """A square RGB crop and its label codes."""


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


class Photos:
    """Turned and scaled crops of labelled photos, half of them centred on a rare class."""

    def __init__(self, photos: LabelledPhotos) -> None:
        table, coarse = code_table(photos.class_names), is_coarse(photos.class_names)
        self.pairs = [(rgb, table[labels]) for rgb, labels in map(photos.read, photos.photos)]
        self._zoom = (0.6, 3.5) if coarse else (0.3, 1.4)
        self._metres_per_pixel = _COARSE_M_PER_PX if coarse else FINE_M_PER_PX
        counts = np.array([np.bincount(codes.ravel(), minlength=256) for _, codes in self.pairs])
        counts[:, IGNORE] = 0
        if not counts.any():
            raise InputError(f"{photos.photos[0].parent}: no pixel has a class that we know")
        self._holders = [np.sqrt(column) for column in counts.T]
        rarity = np.where(counts.any(axis=0), np.maximum(counts.sum(axis=0), 1) ** -0.25, 0.0)
        self._rarity = rarity / rarity.sum()

    def crop(self, rng: np.random.Generator, side_px: int) -> Crop:
        if rng.random() < 0.5:
            code = rng.choice(256, p=self._rarity)
            holders = self._holders[code]
            rgb, codes = self.pairs[rng.choice(len(holders), p=holders / holders.sum())]
            spot = np.unravel_index(rng.choice(np.flatnonzero(codes == code)), codes.shape)
            centre = np.array(spot[::-1]) + rng.uniform(-60, 60, 2)
        else:
            rgb, codes = self.pairs[rng.integers(len(self.pairs))]
            centre = rng.uniform(0.15, 0.85, 2) * codes.shape[::-1]
        zoom = rng.triangular(self._zoom[0], 1.0, self._zoom[1])
        warp: Array = cv2.getRotationMatrix2D(tuple(centre), rng.uniform(0, 360), zoom)
        warp[:, 2] += side_px / 2 - centre
        if zoom < 0.7:
            rgb = cv2.GaussianBlur(rgb, (0, 0), 0.35 / zoom)
        size, mirror = (side_px, side_px), cv2.BORDER_REFLECT
        return Crop(
            cv2.warpAffine(rgb, warp, size, flags=cv2.INTER_LINEAR, borderMode=mirror),
            cv2.warpAffine(codes, warp, size, flags=cv2.INTER_NEAREST, borderMode=mirror),
            self._metres_per_pixel / zoom,
        )


class Flights:
    """Views rendered over scenes, across the model's range of scales, with people standing in."""

    def __init__(self, scenes: list[Scene]) -> None:
        self._places = [(Renderer(scene), _scene_codes(scene)) for scene in scenes]

    def crop(self, rng: np.random.Generator, side_px: int) -> Crop:
        renderer, codes = self._places[rng.integers(len(self._places))]
        scene, (finest, coarsest) = renderer.scene, SCALE_RANGE_M_PER_PX
        coarsest = min(coarsest, float(scene.size_m.max()) / side_px)
        pixel_m = finest * (coarsest / finest) ** (rng.random() ** 1.7)
        pixel_m *= rng.uniform(1 / _SCALE_MARGIN, _SCALE_MARGIN)
        view = _random_view(rng, scene, pixel_m, side_px)
        crowd = []
        if pixel_m < _PERSON_VISIBLE_M_PER_PX:
            spots = view.position_enu_m[:2] + rng.uniform(-0.6, 0.6, (3, 2)) * side_px * pixel_m
            for east, north in spots[: rng.integers(4)]:
                facing, outfit = rng.uniform(0, math.tau), int(rng.integers(1 << 30))
                crowd.append(Person(east_m=east, north_m=north, facing_rad=facing, outfit=outfit))
        picture = renderer.render(view, crowd)
        seen = renderer.layer(codes, view, picture.depth_m)
        seen[picture.person] = Surface.PERSON
        return Crop(picture.rgb, seen, pixel_m)


def _random_view(rng: np.random.Generator, scene: Scene, pixel_m: float, side_px: int) -> View:
    """A window, not always central, of a wide camera's picture."""
    spot = rng.uniform(0, 1, 2) * scene.size_m
    height_m = pixel_m * rng.uniform(200, 450)
    focal = height_m / pixel_m
    cx, cy = side_px / 2 + rng.uniform(-0.3, 0.3, 2) * focal
    view = View.level(Pinhole(side_px, side_px, focal, focal, cx, cy), height_m)
    tilt_and_turn = rotation(rng.normal(0, 0.05), rng.normal(0, 0.05), rng.uniform(0, math.tau))
    return replace(
        view,
        position_enu_m=np.append(spot, scene.surface_m(spot[None])[0] + height_m),
        world_from_camera=tilt_and_turn @ view.world_from_camera,
    )


def _scene_codes(scene: Scene) -> Array:
    """Labels where the scene has them; elsewhere, only what its heights make certain."""
    if scene.labels is not None:
        return code_table(scene.class_names)[scene.labels]
    smooth_m = cv2.GaussianBlur(scene.heights_m, (0, 0), 0.4 / scene.metres_per_pixel)
    above_m = raised_m(replace(scene, heights_m=smooth_m), 16.0)
    metre = np.ones((round(1.0 / scene.metres_per_pixel) | 1,) * 2, np.uint8)
    codes = np.full(above_m.shape, IGNORE, np.uint8)
    codes[cv2.dilate(above_m, metre) < 0.7] = CODES["ground"]
    codes[cv2.erode(above_m, metre) > 1.8] = CODES["raised"]
    return codes
