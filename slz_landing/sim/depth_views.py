"""Depth pictures of labelled scenes, with the truth about each pixel, for training and scoring."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import View
from slz_landing.core.evidence import Frame
from slz_landing.core.frames import rotation
from slz_landing.sim.render import Renderer
from slz_landing.sim.scene import Scene
from slz_landing.sim.sensors import DEFAULT_CAMERA
from slz_landing.sim.truth import FOOTPRINT_RADIUS_M, ground_mask, within_limits

_UNSCORED = {"water", "pool", "bridge", "low_vegetation", "unknown", "unlabeled"}
_ROOFS = {"building", "roof"}
_NOISE_M = 0.01


@dataclass(frozen=True)
class DepthView:
    frame: Frame
    ground: Array
    landable: Array
    scored: Array
    """Away from the landable area's edge, and of a class that depth can be asked about."""
    roof: Array


def depth_views(
    scene: Scene,
    rng: np.random.Generator,
    count: int,
    heights_m: tuple[float, float],
    tilt_deg: float,
) -> Iterator[DepthView]:
    """From random places and headings, at heights above the surface below, with lidar's noise."""
    renderer, ground = Renderer(scene), ground_mask(scene)
    landable = ground & within_limits(scene)
    disc = cv2.getStructuringElement(
        cv2.MORPH_ELLIPSE, (2 * round(FOOTPRINT_RADIUS_M / scene.metres_per_pixel) + 1,) * 2
    )
    edge = cv2.morphologyEx(landable.view(np.uint8), cv2.MORPH_GRADIENT, disc) > 0
    scored = ~edge & ~scene.labelled(_UNSCORED)
    truth = np.packbits(
        [ground, landable, scored, scene.labelled(_ROOFS)], axis=0, bitorder="little"
    )[0]
    for _ in range(count):
        spot, height_m = rng.uniform(0, 1, 2) * scene.size_m, rng.uniform(*heights_m)
        level = View.level(DEFAULT_CAMERA, height_m)
        roll_rad, pitch_rad = np.radians(rng.uniform(-tilt_deg, tilt_deg, 2))
        turn = rotation(roll_rad, pitch_rad, rng.uniform(0, math.tau))
        position_m = np.append(spot, scene.surface_m(spot[None])[0] + height_m)
        view = replace(
            level, position_enu_m=position_m, world_from_camera=turn @ level.world_from_camera
        )
        depth_m = renderer.render(view, colour=False, exact=True).depth_m
        bits = renderer.layer(truth, view, depth_m)
        depth_m += _NOISE_M * rng.standard_normal(depth_m.shape, np.float32)
        yield DepthView(Frame(view, depth_m), *((bits >> bit) & 1 > 0 for bit in range(4)))
