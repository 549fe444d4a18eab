"""slz world"""

from argparse import Namespace
from pathlib import Path

import numpy as np

from slz_landing.cli.output import check_empty, emit
from slz_landing.cli.places import parse_place
from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.recordings.config_file import read_config
from slz_landing.sim.gazebo.export import export_world
from slz_landing.sim.gazebo.walks import Walk
from slz_landing.sim.generate import generate_scene
from slz_landing.sim.scene import Scene, load_scene
from slz_landing.sim.world import Trial

_WALK_LIMITS_M = (1.0, 500.0)


def run(arguments: Namespace) -> None:
    check_empty(arguments.out)
    config = read_config(arguments.config)
    scene = load_scene(arguments.scene) if arguments.scene else generate_scene(arguments.seed)
    path = write_world(scene, config, arguments.at, arguments.walker, arguments.out)
    emit(arguments, {"world": str(path)}, str(path))


def write_world(scene: Scene, config: Config, at: str, walkers: list[str], folder: Path) -> Path:
    """`at` and `walkers` are as they were typed."""
    place_m = parse_place("--at", "E,N", at) if at else scene.size_m / 2
    walks = [_walk(scene, text, outfit) for outfit, text in enumerate(walkers)]
    return export_world(Trial(scene, config, np.append(place_m, 0.0), 0), folder, walks)


def _walk(scene: Scene, text: str, outfit: int) -> Walk:
    ends_m = parse_place("--walker", "E,N,E,N", text).reshape(2, 2)
    if not _WALK_LIMITS_M[0] <= np.linalg.norm(ends_m[1] - ends_m[0]) <= _WALK_LIMITS_M[1]:
        raise InputError("--walker: its ends must be {:g} to {:g} m apart".format(*_WALK_LIMITS_M))
    return Walk.to_and_fro(scene, ends_m, outfit)
