"""What the launch files share. Only they import it, since it needs ROS 2's launch packages."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch_ros.actions import Node

from slz_landing.core.config import Config
from slz_landing.core.dotted import parameters
from slz_landing.core.errors import InputError
from slz_landing.core.shipped import shipped_file
from slz_landing.nodes.processes import RESPAWN_DELAY_S
from slz_landing.recordings.config_file import read_config

Chosen = Mapping[str, str]


def description(
    arguments: Mapping[str, tuple[str | None, str]], actions: Callable[[Chosen, Config], list[Any]]
) -> Any:
    """`arguments` gives each one's default and meaning. `config` is added to them."""
    config = {"config": (str(shipped_file("config/onboard.yaml")), "The parameter file")}

    def start(context: Any) -> list[Any]:
        chosen = context.launch_configurations
        # Read here, because ROS would skip a missing file or a misplaced section in silence.
        return actions(chosen, read_config(Path(chosen["config"]).expanduser()))

    declared = [
        DeclareLaunchArgument(name, default_value=default, description=meaning)
        for name, (default, meaning) in {**config, **arguments}.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=start)])


def is_true(chosen: Chosen, name: str) -> bool:
    if (word := chosen[name].lower()) not in ("true", "false", "1", "0"):
        raise InputError(f"{name} must be true or false, not '{chosen[name]}'")
    return word in ("true", "1")


def node(
    executable: str,
    config: Config,
    namespace: str,
    environment: dict[str, str],
    simulated_time: bool,
    arguments: Sequence[str] = (),
) -> Any:
    """One with arguments is not started again, since they name a file that it has made."""
    values = {name: value for name, value, _ in parameters(config)}
    return Node(
        package="slz_landing",
        executable=executable,
        namespace=namespace,
        arguments=list(arguments),
        parameters=[values | {"use_sim_time": simulated_time}],
        additional_env=environment,
        respawn=not arguments,
        respawn_delay=RESPAWN_DELAY_S,
        output="screen",
    )
