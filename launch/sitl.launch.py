"""Start Gazebo, PX4 SITL, their bridges and the landing stack, on simulated time."""

import atexit
import shutil
import tempfile
from pathlib import Path
from typing import Any

from launch.actions import ExecuteProcess, Shutdown
from launch_ros.actions import Node

from slz_landing.cli.world import write_world
from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.nodes.launching import Chosen, description, is_true, node
from slz_landing.nodes.processes import ONBOARD, environment
from slz_landing.px4.protocol import SITL_NAMESPACE
from slz_landing.sim.gazebo import set_up
from slz_landing.sim.gazebo.export import LOOPBACK, server_command
from slz_landing.sim.generate import generate_scene
from slz_landing.sim.scene import load_scene

_ARGUMENTS = {
    "px4": ("~/PX4-Autopilot", "PX4's source folder, in which `make px4_sitl` has been run"),
    "scene": ("", "A scene folder; empty for a generated one"),
    "at": ("", "E,N of the quadrotor; empty for the middle"),
    "walkers": ("", "E,N,E,N of each one's two ends, with spaces between walkers"),
    "headless": ("false", "Whether to leave out Gazebo's window"),
}
_AGENT = ["MicroXRCEAgent", "udp4", "-p", "8888"]


def _actions(chosen: Chosen, config: Config) -> list[Any]:
    for program in ("gz", _AGENT[0]):
        if not shutil.which(program):
            raise InputError(f"{program} is not on the PATH: see docs/sitl.md")
    scratch = Path(tempfile.mkdtemp(prefix="slz_sitl_"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    px4 = set_up.px4_command(Path(chosen["px4"]).expanduser().resolve(), scratch)
    scene = load_scene(Path(chosen["scene"]).expanduser()) if chosen["scene"] else generate_scene(0)
    world = write_world(scene, config, chosen["at"], chosen["walkers"].split(), scratch / "world")
    flown = set_up.stack_config(config)
    programs = [
        (server_command(world, is_true(chosen, "headless")), LOOPBACK),
        (px4, set_up.px4_environment(config)),
        (_AGENT, environment()),
    ]
    return [
        *(
            ExecuteProcess(cmd=command, additional_env=given, output="screen", on_exit=Shutdown())
            for command, given in programs
        ),
        Node(
            package="ros_gz_bridge",
            executable="parameter_bridge",
            arguments=set_up.bridge_arguments(config),
            additional_env=environment() | LOOPBACK,
            output="screen",
            on_exit=Shutdown(),
        ),
        *(node(name, flown, SITL_NAMESPACE, environment(), True) for name in ONBOARD),
    ]


def generate_launch_description() -> Any:
    return description(_ARGUMENTS, _actions)
