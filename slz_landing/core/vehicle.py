"""What the autopilot reports, and what it is asked to do, free of any one protocol."""

import math
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from slz_landing.core.arrays import Array

BATTERY_SAG_S = 3.0
"""A charge that is low for less than this may only have sagged under load."""


@dataclass(frozen=True)
class Origin:
    """How far the estimator's jumps have moved the world frame. Only differences matter."""

    resets: int = 0
    shift_enu_m: Array = field(default_factory=lambda: np.zeros(3))
    turn_rad: float = 0.0


@dataclass(frozen=True)
class Pose:
    stamp_s: float
    position_enu_m: Array
    velocity_enu_mps: Array
    world_from_body: Array
    origin: Origin = Origin()

    @property
    def yaw_rad(self) -> float:
        """Anticlockwise from east."""
        return math.atan2(self.world_from_body[1, 0], self.world_from_body[0, 0])


class Mode(Enum):
    OFFBOARD = auto()
    LAND = auto()
    HOLD = auto()
    POSITION = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Battery:
    """NaN where it is not known."""

    charge: float = math.nan
    """From 0 to 1."""
    flight_left_s: float = math.nan


@dataclass(frozen=True)
class Links:
    """None where it is not known."""

    radio: bool | None = None
    data: bool | None = None
    switches: tuple[float, ...] | None = None
    """The radio's six auxiliary channels, from -1 to 1."""


@dataclass(frozen=True)
class Autopilot:
    """The autopilot's latest word. `silent` names the topics that have stopped or never started."""

    silent: tuple[str, ...]
    pose: Pose | None
    """None while the estimate is invalid or silent."""
    height_m: float
    """Of the body origin above the surface below; NaN when nothing measures it."""
    mode: Mode
    mode_changes: int
    armed: bool
    landed: bool
    failsafe: bool
    sticks_moving: bool
    status_heard: bool = True
    """Whether the mode and the flags above are current."""
    battery: Battery = Battery()
    links: Links = Links()


@dataclass(frozen=True)
class Setpoint:
    position_en_m: Array
    velocity_enu_mps: Array
    yaw_rad: float


BRAKE = Setpoint(np.full(2, math.nan), np.zeros(3), math.nan)
"""Stop, wherever the vehicle is. NaN leaves the position and the heading free."""


@dataclass(frozen=True)
class Orders:
    """One tick's output. The default is silence."""

    heartbeat: bool = False
    setpoint: Setpoint | None = None
    request: Mode | None = None
