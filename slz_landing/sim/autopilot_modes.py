"""The stand-in's modes, commands and failsafes, as PX4 v1.16 was recorded to have them."""

import math
from dataclasses import dataclass
from typing import Any

from slz_landing.px4.protocol import CUSTOM_MODES, Command, NavState

ACCEPTED, TEMPORARILY_REJECTED, UNSUPPORTED = 0, 1, 3
_OFFBOARD_LOSS_S = 1.0
_DISARM_AFTER_S = 2.0
HOLD_ON_OFFBOARD_LOSS = 5
_LOSS_ACTIONS = {0: NavState.POSITION, 4: NavState.LAND, HOLD_ON_OFFBOARD_LOSS: NavState.HOLD}


@dataclass
class Px4Parameters:
    MAV_SYS_ID: int = 1
    COM_OBL_RC_ACT: int = 0
    COM_RC_OVERRIDE: int = 1


class Modes:
    """It starts armed, in the air, in Hold."""

    def __init__(self, parameters: Px4Parameters) -> None:
        self.parameters = parameters
        self.nav_state = self.intention = NavState.HOLD
        self.armed, self.failsafe = True, False
        self.has_sticks = False
        self._before_land = NavState.HOLD
        self._heartbeat_s = -math.inf
        self._airborne_s = 0.0

    def heartbeat(self, stamp_us: int, now_s: float) -> None:
        """A stamp of zero, or one in the future, stands for now."""
        self._heartbeat_s = min(stamp_us * 1e-6, now_s) if stamp_us else now_s

    def command(self, message: Any, landed: bool, now_s: float) -> int | None:
        """The acknowledgement's result; None for a command to another system."""
        if message.target_system not in (0, self.parameters.MAV_SYS_ID):
            return None
        if message.command == Command.LAND:
            self._before_land, self.intention = self.intention, NavState.LAND
            return ACCEPTED
        if message.command == Command.ARM_DISARM and message.param1 == 0:
            self.armed = self.armed and not landed
            return TEMPORARILY_REJECTED if self.armed else ACCEPTED
        if message.command == Command.SET_MODE:
            for mode, numbers in CUSTOM_MODES.items():
                if (message.param2, message.param3) == numbers:
                    if mode is NavState.OFFBOARD and self.armed and self._stream_lost(now_s):
                        return TEMPORARILY_REJECTED
                    self.intention = mode
                    return ACCEPTED
        return UNSUPPORTED

    def move_sticks(self) -> None:
        self.has_sticks = True
        overrides = 2 if self.nav_state is NavState.OFFBOARD else 1
        if self.parameters.COM_RC_OVERRIDE & overrides and not self.failsafe:
            self.intention = NavState.POSITION

    def step(self, position_valid: bool, landed: bool, now_s: float) -> None:
        if not landed:
            self._airborne_s = now_s
        elif self.armed and now_s - self._airborne_s >= _DISARM_AFTER_S:
            self.armed = False
            if self.intention is NavState.LAND:
                self.intention = self._before_land
        # The intention outlives a failsafe, so a stream that resumes is obeyed at once.
        self.nav_state, self.failsafe = self.intention, False
        if self.armed and not position_valid:
            self.nav_state, self.failsafe = NavState.ALTITUDE, True
        elif self.armed and self.intention is NavState.OFFBOARD and self._stream_lost(now_s):
            self.nav_state, self.failsafe = _LOSS_ACTIONS[self.parameters.COM_OBL_RC_ACT], True

    def _stream_lost(self, now_s: float) -> bool:
        return now_s - self._heartbeat_s > _OFFBOARD_LOSS_S
