"""What stands in for the vehicle when the real nodes fly: whose physics, and which autopilot."""

from contextlib import ExitStack
from dataclasses import dataclass

from slz_landing.core.errors import InputError
from slz_landing.sim.faults import Fault
from slz_landing.sim.world import Trial, World

_STAND_IN_ONLY = {Fault.LINK_LOSS, Fault.LOW_BATTERY}
_OUR_SENSORS_ONLY = {Fault.RANGE_LOSS, Fault.GPS_DRIFT, Fault.GPS_LOSS, Fault.ESTIMATOR_RESET}
_LEAST_CLIMB_M = 1.0


@dataclass(frozen=True)
class Rig:
    px4: bool = False
    gazebo: bool = False

    def world(self, stack: ExitStack, trial: Trial) -> World:
        if self.px4:
            impossible = _STAND_IN_ONLY | _OUR_SENSORS_ONLY if self.gazebo else _STAND_IN_ONLY
            for fault in impossible & set(trial.faults):
                raise InputError(f"--fault {fault.value} cannot be done to PX4 in this set-up")
        if (self.px4 or self.gazebo) and trial.start_enu_m[2] < trial.pad_enu_m[2] + _LEAST_CLIMB_M:
            raise InputError("the start is beside something as tall as it: move it, or raise it")
        if self.gazebo:
            from slz_landing.sim.gazebo.world import GazeboWorld

            return GazeboWorld(stack, trial, self.px4)
        if self.px4:
            from slz_landing.sim.px4.sitl import px4_on_our_airframe

            return World(trial, px4_on_our_airframe(stack, trial))
        return World(trial)
