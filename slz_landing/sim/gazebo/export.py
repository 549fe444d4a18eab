"""A scene and our quadrotor as a folder that Gazebo opens with no downloads."""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from slz_landing.core.config import CameraConfig, Config
from slz_landing.core.frames import body_from_camera, to_quaternion
from slz_landing.core.shipped import shipped_file
from slz_landing.sim.gazebo.terrain import TEXTURE, check_within, write_terrain
from slz_landing.sim.gazebo.walks import Walk
from slz_landing.sim.sensors import RANGE_LIMITS_M
from slz_landing.sim.world import Trial

WORLD, VEHICLE = "slz", "slz_quad"
LOOPBACK = {"GZ_IP": "127.0.0.1"}
RANGE_TOPIC = f"/world/{WORLD}/model/{VEHICLE}/link/lidar_sensor_link/sensor/lidar/scan"
VELOCITY_GAIN_PER_S = 1.0
"""The acceleration that Gazebo's controller gives for each m/s that the vehicle lacks."""
# Gazebo's cameras look along x, with z up.
_OPTICAL_FROM_GAZEBO = np.array([[0.0, -1.0, 0.0], [0.0, 0.0, -1.0], [1.0, 0.0, 0.0]])
_DROP_M = 0.03


def camera_topics(config: Config) -> dict[str, tuple[str, str]]:
    """Each camera's picture and calibration. Cameras in one place are one RGB-D sensor."""
    first: dict[tuple[float, ...], str] = {}
    topics = {}
    for name, camera in config.cameras.items():
        sensor = f"/{VEHICLE}/" + first.setdefault(_pose(camera), f"rgbd_{len(first)}")
        picture = "image" if name == "colour" else "depth_image"
        topics[name] = f"{sensor}/{picture}", f"{sensor}/camera_info"
    return topics


def export_world(
    trial: Trial, folder: Path, walks: Sequence[Walk] = (), self_levelling: bool = False
) -> Path:
    """The vehicle stands on the surface below the trial's start.

    If `self_levelling`, Gazebo's own controller drives its rotors, in place of PX4.
    """
    scene, config, lens = trial.scene, trial.config, trial.camera
    check_within(scene, trial.start_enh_m[:2])
    tiles = write_terrain(scene, folder)
    template = _templates().get_template("world.sdf.jinja")
    text = template.render(
        world=WORLD,
        vehicle=VEHICLE,
        gear_height_m=config.vehicle.gear_height_m,
        cameras={
            topic.rpartition("/")[0]: _pose(config.cameras[name])
            for name, (topic, _) in camera_topics(config).items()
        },
        lens=lens,
        hfov_rad=2 * math.atan(lens.width / 2 / lens.fx),
        depth_range_m=config.depth.max_range_m,
        range_position_m=config.range.position_flu_m,
        range_limits_m=RANGE_LIMITS_M,
        velocity_gain_per_s=VELOCITY_GAIN_PER_S,
        tiles=tiles,
        texture=TEXTURE,
        pad_top_m=trial.pad_enu_m - (0.0, 0.0, config.vehicle.gear_height_m),
        bystanders=[
            person.ellipsoids(
                scene.surface_m(np.array([[person.east_m, person.north_m]]))[0]
            ).round(3)
            for person in scene.people
        ],
        walks=walks,
        self_levelling=self_levelling,
        vehicle_m=trial.pad_enu_m + (0.0, 0.0, _DROP_M),
    )
    (path := folder / "world.sdf").write_text(text, "utf-8")
    return path


def server_command(world: Path, headless: bool) -> list[str]:
    return ["gz", "sim", "-r", *["-s", "--headless-rendering"] * headless, str(world)]


def actor_sdf(name: str, walk: Walk) -> str:
    macros: Any = _templates().get_template("people.sdf.jinja").module
    return f'<sdf version="1.9">{macros.actor(name, walk)}</sdf>'


def _pose(camera: CameraConfig) -> tuple[float, ...]:
    w, x, y, z = to_quaternion(body_from_camera(camera.rotation_rpy_deg) @ _OPTICAL_FROM_GAZEBO)
    return (*camera.position_flu_m, x, y, z, w)


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(shipped_file("gazebo"))
    return jinja2.Environment(
        loader=loader, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
