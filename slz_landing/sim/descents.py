"""Scripted descents with yaw, tilt and exposure changes, on which to score the motion stage."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import Pinhole, View
from slz_landing.core.config import Config
from slz_landing.core.frames import body_from_camera, rotation
from slz_landing.sim.render import Renderer
from slz_landing.sim.scene import Scene
from slz_landing.sim.sensors import Sensors

_FRAME_S = 0.1
_END_HEIGHT_M, _SINK_MPS, _FLARE_PER_S = 0.5, 1.5, 0.5
_SWAY_M, _TILT_DEG, _TURN_DEG, _EXPOSURE_STOPS = (0.15, 0.04), 6.0, 60.0, 0.6
_ATTITUDE_NOISE_DEG, _HEIGHT_NOISE_M = 0.01, (0.005, 0.002)


@dataclass(frozen=True)
class Moment:
    rgb: Array
    logged: dict[str, float]
    """A row of `flight.csv`, with the sensors' noise."""
    position_en_m: Array
    velocity_en_mps: Array


def descent(
    scene: Scene, end_en_m: Array, height_m: float, camera: Pinhole, seed: int
) -> Iterator[Moment]:
    rng, renderer = np.random.default_rng(seed), Renderer(scene)
    rates, phases = rng.uniform(0.5, 1.6, 6), rng.uniform(0, math.tau, 6)
    level_m, heading_deg = scene.surface_m(end_en_m[None])[0], rng.uniform(0, 360)
    sensors = Sensors(renderer, Config(), camera, rng)
    for time_s in np.arange(0, 200, _FRAME_S):
        waves = np.sin(rates * time_s + phases)
        sink_mps = min(_SINK_MPS, 0.15 + _FLARE_PER_S * height_m)
        sway_m = _SWAY_M[0] + _SWAY_M[1] * height_m
        place_m = end_en_m + sway_m * waves[:2]
        velocity_mps = sway_m * (rates * np.cos(rates * time_s + phases))[:2]
        velocity_mps -= _SWAY_M[1] * sink_mps * waves[:2]
        angles_deg = waves[2:5] * (_TILT_DEG, _TILT_DEG, _TURN_DEG / 2) + (0, 0, heading_deg)
        attitude = rotation(*np.radians(angles_deg * (1, -1, -1) + (0, 0, 90)))
        position_m = np.append(place_m, level_m + height_m)
        above_m = float(position_m[2] - scene.surface_m(place_m[None])[0])
        view = View(time_s, camera, position_m, attitude @ body_from_camera((0, 0, 0)), above_m)
        rgb = cv2.convertScaleAbs(
            renderer.render(view).rgb, alpha=2 ** (_EXPOSURE_STOPS * waves[5])
        )
        logged = (
            time_s,
            above_m + rng.normal(0, _HEIGHT_NOISE_M[0] + _HEIGHT_NOISE_M[1] * above_m),
            *(angles_deg + rng.normal(0, _ATTITUDE_NOISE_DEG, 3)),
        )
        names = ("time_s", "height_m", "roll_deg", "pitch_deg", "yaw_deg")
        row = dict(zip(names, map(float, logged), strict=True))
        yield Moment(sensors.noisy("colour", rgb), row, place_m, velocity_mps)
        if height_m <= _END_HEIGHT_M:
            return
        height_m -= sink_mps * _FRAME_S
