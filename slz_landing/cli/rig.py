"""What stands in for the vehicle when the real nodes fly: whose physics, and which autopilot."""

import time
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from rclpy.node import Node

from slz_landing.core.errors import InputError
from slz_landing.nodes import px4_link
from slz_landing.nodes.base import spinner
from slz_landing.sim.faults import Fault
from slz_landing.sim.world import Trial, World

_STAND_IN_ONLY = {Fault.LINK_LOSS, Fault.LOW_BATTERY}
_OUR_GPS_ONLY = {Fault.GPS_DRIFT, Fault.GPS_LOSS, Fault.ESTIMATOR_RESET}
_LISTEN_S = 3.0


@dataclass(frozen=True)
class Rig:
    px4: bool = False
    gazebo: bool = False

    def world(self, stack: ExitStack, trial: Trial) -> World:
        """ROS must have been started."""
        if self.px4:
            impossible = _STAND_IN_ONLY | _OUR_GPS_ONLY if self.gazebo else _STAND_IN_ONLY
            for fault in impossible & set(trial.faults):
                raise InputError(f"--fault {fault.value} cannot be done to PX4 in this set-up")
            _check_no_vehicle_is_there(trial.config.px4.namespace)
        if self.gazebo:
            from slz_landing.sim.gazebo.world import GazeboWorld

            return GazeboWorld(stack, trial, self.px4)
        if self.px4:
            from slz_landing.sim.px4.sitl import px4_on_our_airframe

            return World(trial, px4_on_our_airframe(stack, trial))
        return World(trial)


def _check_no_vehicle_is_there(namespace: str) -> None:
    """A SITL that waits for its simulator is silent, so a PX4 that is heard now may be real."""
    node, heard = Node("px4_listener"), list[Any]()
    px4_link.subscribe(node, namespace, ["VehicleStatus"], lambda _, status: heard.append(status))
    spin, deadline_s = spinner(node), time.monotonic() + _LISTEN_S
    while not heard and time.monotonic() < deadline_s:
        spin()
    node.destroy_node()
    if heard:
        raise InputError(
            "a PX4 is already running on these topics, and made-up pictures must not steer it: "
            "stop it, and start a SITL that waits for its simulator (docs/simulation.md)"
        )
