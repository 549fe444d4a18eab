"""What stands in for the vehicle when the real nodes fly: whose physics, and which autopilot."""

from contextlib import ExitStack
from dataclasses import dataclass

from slz_landing.core.errors import InputError
from slz_landing.sim.faults import check_possible_with_px4
from slz_landing.sim.world import Trial, World

_LEAST_CLIMB_M = 1.0


@dataclass(frozen=True)
class Rig:
    px4: bool = False
    gazebo: bool = False

    def world(self, stack: ExitStack, trial: Trial) -> World:
        if self.px4:
            check_possible_with_px4(trial.faults, self.gazebo)
        if (self.px4 or self.gazebo) and trial.start_enu_m[2] < trial.pad_enu_m[2] + _LEAST_CLIMB_M:
            raise InputError("the start is beside something as tall as it: move it, or raise it")
        if self.gazebo:
            from slz_landing.sim.gazebo.world import GazeboWorld

            return GazeboWorld(stack, trial, self.px4)
        if self.px4:
            from slz_landing.sim.px4.sitl import px4_on_our_airframe

            return World(trial, px4_on_our_airframe(stack, trial))
        return World(trial)
