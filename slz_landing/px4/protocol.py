"""PX4's topics and numbers. A message is its type's name and an object with its fields."""

import re
from enum import IntEnum
from types import SimpleNamespace

Message = tuple[str, SimpleNamespace]

POSE_FROM_PX4 = ("VehicleLocalPosition", "VehicleAttitude")
FROM_PX4 = (
    *POSE_FROM_PX4,
    "VehicleStatus",
    "VehicleLandDetected",
    "ManualControlSetpoint",
    "BatteryStatus",
    "FailsafeFlags",
)
STREAMED = (*POSE_FROM_PX4, "BatteryStatus")
"""v1.16 sends these at 100 Hz. Of the others, each message may hold a change that matters."""
ORDERS_TO_PX4 = ("OffboardControlMode", "TrajectorySetpoint", "VehicleCommand")
VISION_TO_PX4 = ("VehicleOdometry",)
TO_PX4 = (*ORDERS_TO_PX4, *VISION_TO_PX4)

SITL_NAMESPACE = "/sitl"
"""A simulated PX4 must be given it, so that made-up pictures cannot steer a real vehicle."""

ARMED, DISARMED = 2, 1
ONBOARD_COMPUTER = 191


class NavState(IntEnum):
    ALTITUDE = 1
    POSITION = 2
    HOLD = 4
    OFFBOARD = 14
    LAND = 18


class Command(IntEnum):
    LAND = 21
    SET_MODE = 176
    ARM_DISARM = 400


# The main and sub mode, as the second and third parameter of SET_MODE.
CUSTOM_MODES = {NavState.POSITION: (3, 0), NavState.HOLD: (4, 3), NavState.OFFBOARD: (6, 0)}


def topic_stem(kind: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", kind).lower()


def topic(namespace: str, kind: str, version: int) -> str:
    """The topic of a message type, whose MESSAGE_VERSION above 0 shows as a suffix."""
    stem = "vehicle_visual_odometry" if kind in VISION_TO_PX4 else topic_stem(kind)
    name = ("in/" if kind in TO_PX4 else "out/") + stem
    prefix = f"/{namespace.strip('/')}".rstrip("/")
    return f"{prefix}/fmu/{name}" + (f"_v{version}" if version else "")
