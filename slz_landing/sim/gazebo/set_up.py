"""How PX4, ros_gz_bridge and the stack are pointed at an exported world. It needs no ROS."""

from pathlib import Path

from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.core.shipped import shipped_file
from slz_landing.px4.protocol import SITL_NAMESPACE
from slz_landing.recordings.px4_parameters import read_parameters
from slz_landing.sim.gazebo.export import LOOPBACK, VEHICLE, WORLD, camera_topics
from slz_landing.sim.wire import rewired

_QUADROTOR_AIRFRAME = "4001"
_FOR_SIMULATION = {
    "UXRCE_DDS_SYNCT": 0,  # Else PX4 keeps chasing the agent's wall clock.
    "MIS_TAKEOFF_ALT": 15,
}


def stack_config(config: Config) -> Config:
    """The bridge has no Range in Humble or Jazzy, so the height is PX4's `dist_bottom`."""
    return rewired(config, {"namespace": SITL_NAMESPACE, "system_id": 1}, "", camera_topics(config))


def bridge_arguments(config: Config) -> list[str]:
    """For `parameter_bridge`. Everything goes from Gazebo to ROS, and the truth stays behind."""
    types = {f"/world/{WORLD}/clock": "rosgraph_msgs/msg/Clock"}
    for picture, calibration in camera_topics(config).values():
        types |= {picture: "sensor_msgs/msg/Image", calibration: "sensor_msgs/msg/CameraInfo"}
    bridges = [f"{name}@{kind}[gz.msgs.{kind.rpartition('/')[2]}" for name, kind in types.items()]
    return [*bridges, "--ros-args", "-r", f"/world/{WORLD}/clock:=/clock"]


def px4_command(source: Path, scratch: Path) -> list[str]:
    """It keeps its parameters in `scratch`, and leaves the user's own alone."""
    build = source / "build/px4_sitl_default"
    if not (build / "bin/px4").is_file():
        raise InputError(
            f"{build / 'bin/px4'}: no such program; set px4:=, or `make px4_sitl` there"
        )
    return [str(build / "bin/px4"), "-d", "-w", str(scratch), str(build / "etc")]


def px4_environment(config: Config) -> dict[str, str]:
    parameters = read_parameters(shipped_file("config/px4.params")) | _FOR_SIMULATION
    if config.px4.external_vision:
        parameters["EKF2_EV_CTRL"] = 4
    return LOOPBACK | {
        "PX4_GZ_STANDALONE": "1",
        "PX4_GZ_MODEL_NAME": VEHICLE,
        "PX4_SYS_AUTOSTART": _QUADROTOR_AIRFRAME,
        "PX4_UXRCE_DDS_NS": SITL_NAMESPACE.strip("/"),
        **{f"PX4_PARAM_{name}": f"{value:g}" for name, value in parameters.items()},
    }
