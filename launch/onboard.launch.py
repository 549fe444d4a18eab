"""Start the landing stack on a vehicle."""

from pathlib import Path

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

from slz_landing.core.config import parameters
from slz_landing.core.shipped import shipped_file
from slz_landing.nodes.processes import ONBOARD, RESPAWN_DELAY_S, environment
from slz_landing.recordings.config_file import read_config

_ARGUMENTS = {
    "config": (str(shipped_file("config/onboard.yaml")), "The parameter file"),
    "namespace": ("/", "The namespace of the nodes and of their slz/ topics and services"),
    "use_sim_time": ("false", "Whether to follow /clock"),
    "dds_profile": (
        str(shipped_file("config/fastdds.xml")),
        "A Fast DDS profile. The shipped one keeps all traffic on this computer",
    ),
}


def _nodes(context: LaunchContext) -> list[Node]:
    chosen = context.launch_configurations
    # Read here, because ROS would skip a missing file or a misplaced section and use the defaults.
    config = read_config(Path(chosen["config"]).expanduser())
    values = {name: value for name, value, _ in parameters(config)}
    return [
        Node(
            package="slz_landing",
            executable=executable,
            namespace=chosen["namespace"],
            parameters=[values, {"use_sim_time": LaunchConfiguration("use_sim_time")}],
            additional_env=environment(Path(chosen["dds_profile"]).expanduser()),
            respawn=True,
            respawn_delay=RESPAWN_DELAY_S,
            output="screen",
        )
        for executable in ONBOARD
    ]


def generate_launch_description() -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in _ARGUMENTS.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=_nodes)])
