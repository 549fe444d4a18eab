"""slz world"""

from argparse import Namespace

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
    config = read_config(arguments.config) if arguments.config else Config()
    scene = load_scene(arguments.scene) if arguments.scene else generate_scene(arguments.seed)
    place_m = parse_place("--at", "E,N", arguments.at) if arguments.at else scene.size_m / 2
    if (scene.folded(place_m) - place_m).round(6).any():
        raise InputError("--at must be within the scene: {:g} by {:g} m".format(*scene.size_m))
    walks = [_walk(scene, text, outfit) for outfit, text in enumerate(arguments.walker)]
    trial = Trial(scene, config, np.append(place_m, 0.0), arguments.seed)
    path = export_world(trial, arguments.out, walks)
    emit(arguments, {"world": str(path)}, str(path))


def _walk(scene: Scene, text: str, outfit: int) -> Walk:
    ends_m = parse_place("--walker", "E,N,E,N", text).reshape(2, 2)
    if not _WALK_LIMITS_M[0] <= np.linalg.norm(ends_m[1] - ends_m[0]) <= _WALK_LIMITS_M[1]:
        raise InputError("--walker: its ends must be {:g} to {:g} m apart".format(*_WALK_LIMITS_M))
    return Walk.to_and_fro(scene, ends_m, outfit)
