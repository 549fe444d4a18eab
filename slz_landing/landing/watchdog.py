"""Stops the vehicle when the commander dies or stalls. On its defaults, PX4 would let it sink."""

from slz_landing.core.vehicle import Autopilot, Mode
from slz_landing.landing import monitor
from slz_landing.landing.states import RESTING, Phase

TICK_S = 0.1
# PX4's own failsafe begins after 1 s.
_PATIENT_TICKS, _LAST_TICK = 5, 10


class Watchdog:
    """It counts its own ticks, so a stall of the whole computer, or a clock step, is no silence."""

    def __init__(self) -> None:
        self._phase, self._silent_ticks = Phase.IDLE, 0

    def hear(self, phase: Phase) -> None:
        self._phase, self._silent_ticks = phase, 0

    def step(self, autopilot: Autopilot) -> Mode | None:
        """Call it every TICK_S. It asks for a mode only while PX4 is still in offboard."""
        self._silent_ticks += 1
        abandoned = self._phase not in RESTING and _PATIENT_TICKS < self._silent_ticks <= _LAST_TICK
        if not abandoned or autopilot.mode is not Mode.OFFBOARD or monitor.status_fault(autopilot):
            return None
        return Mode.LAND if self._phase is Phase.HANDOVER else Mode.HOLD
