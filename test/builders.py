"""Small worlds and messages that several tests use."""

import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from slz_landing.core.camera import Pinhole, View
from slz_landing.core.config import Config
from slz_landing.core.evidence import Frame
from slz_landing.core.frames import rotation
from slz_landing.core.vehicle import Origin, Pose
from slz_landing.sim.noise import smooth_noise
from slz_landing.sim.render import Renderer
from slz_landing.sim.scene import Scene

ROOT = Path(__file__).resolve().parents[1]
CAMERA = Pinhole.from_hfov(320, 240, 90.0)
DEPTH_ONLY = Config(colour={"enabled": False})
COLOUR_ONLY = Config(depth={"enabled": False})


def pose(stamp_s=0.0, position=(0, 0, 10), velocity=(0, 0, 0), rpy=(0, 0, 0), origin=None):
    return Pose(
        stamp_s,
        np.array(position, float),
        np.array(velocity, float),
        rotation(*rpy),
        origin or Origin(),
    )


def view(position, height_m=None, stamp_s=0.0, rpy=(0, 0, 0), camera=CAMERA):
    level = View.level(camera, position[2] if height_m is None else height_m)
    turned = rotation(*rpy) @ level.world_from_camera
    return replace(
        level, stamp_s=stamp_s, position_enu_m=np.array(position, float), world_from_camera=turned
    )


def terrain(height_of, side_m=60.0, cell_m=0.1):
    """A colourless scene whose height is a function of east and north."""
    centres = (np.arange(round(side_m / cell_m)) + 0.5) * cell_m
    east, north = np.meshgrid(centres, centres[::-1])
    return Scene(cell_m, np.broadcast_to(height_of(east, north), east.shape).astype(np.float32))


def block(east, north, half_m, height_m):
    return lambda e, n: height_m * ((abs(e - east) < half_m) & (abs(n - north) < half_m))


def depth_frame(scene, seen_from, crowd=()):
    return Frame(seen_from, Renderer(scene).render(seen_from, crowd).depth_m)


def read_trace(shared, name):
    """A recording of PX4, with NaN for null."""

    def restore(value):
        return (
            [restore(v) for v in value]
            if isinstance(value, list)
            else math.nan
            if value is None
            else value
        )

    lines = (shared / "px4/traces" / f"{name}.jsonl").read_text().splitlines()
    rows = [{key: restore(value) for key, value in json.loads(line).items()} for line in lines]
    return [row | {"topic": str(row["topic"]).split("/")[-1]} for row in rows]


def blotches(seed, side_px=1200, colour=(90, 130, 70), contrast=25):
    """An orthophoto with detail at every scale."""
    rng = np.random.default_rng(seed)
    shade = sum(smooth_noise(rng, (side_px,) * 2, size) for size in (2, 5, 14)) / 1.5
    return np.clip(np.array(colour) + contrast * shade[..., None], 0, 255).astype(np.uint8)


def painted(height_of, ortho, cell_m=0.05):
    return replace(terrain(height_of, len(ortho) * cell_m, cell_m), ortho=ortho)
