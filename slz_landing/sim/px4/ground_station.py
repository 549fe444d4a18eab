"""A pilot's ground station on PX4 SITL's MAVLink port: it takes off, moves sticks and watches."""

import math
import socket
from contextlib import ExitStack, suppress
from typing import Any

from pymavlink.dialects.v20 import common as mavlink

from slz_landing.core.errors import InputError
from slz_landing.px4.protocol import CUSTOM_MODES, NavState

_OUR_FIRST_PORT, _PX4_FIRST_PORT = 14540, 14580
_STATION_ID, _AUTOPILOT = 255, 1
_MODES = {numbers: state for state, numbers in CUSTOM_MODES.items()}
_MODES |= {(2, 0): NavState.ALTITUDE, (4, 6): NavState.LAND}
_MID_THROTTLE = 500


class GroundStation:
    def __init__(self, stack: ExitStack, system_id: int) -> None:
        """PX4 SITL numbers its ports by instance, which is one less than its system id."""
        self.latest: dict[str, Any] = {}
        self.complaint = ""
        """PX4's last warning."""
        self._system_id, self._codec = system_id, mavlink.MAVLink(self, _STATION_ID)
        self._codec.robust_parsing = True
        self._socket = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        self._socket.setblocking(False)
        port = _OUR_FIRST_PORT + system_id - 1
        try:
            self._socket.bind(("127.0.0.1", port))
        except OSError as error:
            raise InputError(f"UDP port {port}, PX4 SITL's MAVLink: {error.strerror}") from error

    @property
    def armed(self) -> bool:
        beat = self.latest.get("HEARTBEAT")
        return bool(beat and beat.base_mode & mavlink.MAV_MODE_FLAG_SAFETY_ARMED)

    @property
    def mode(self) -> str:
        custom = self.latest["HEARTBEAT"].custom_mode if "HEARTBEAT" in self.latest else 0
        state = _MODES.get((custom >> 16 & 0xFF, custom >> 24))
        return state.name if state else "OTHER"

    def listen(self) -> dict[str, Any]:
        """The newest message of each type that has come since the last call."""
        news = {}
        with suppress(BlockingIOError):
            while True:
                for message in self._codec.parse_buffer(self._socket.recv(65536)) or []:
                    news[message.get_type()] = message
        if (text := news.get("STATUSTEXT")) and text.severity <= mavlink.MAV_SEVERITY_WARNING:
            self.complaint = text.text.strip()
        self.latest |= news
        return news

    def beat(self) -> None:
        self._codec.heartbeat_send(mavlink.MAV_TYPE_GCS, mavlink.MAV_AUTOPILOT_INVALID, 0, 0, 0)

    def take_off(self, climb_m: float) -> None:
        """PX4 refuses until its estimator has settled, so ask until it is armed."""
        if place := self.latest.get("GLOBAL_POSITION_INT"):
            self._command(mavlink.MAV_CMD_NAV_TAKEOFF, *[math.nan] * 6, place.alt / 1e3 + climb_m)
            self._command(mavlink.MAV_CMD_COMPONENT_ARM_DISARM, 1, *[0] * 6)

    def hold_sticks(self, roll: float) -> None:
        self._codec.manual_control_send(self._system_id, 0, round(1e3 * roll), _MID_THROTTLE, 0, 0)

    def write(self, data: bytes) -> None:
        """For pymavlink."""
        self._socket.sendto(data, ("127.0.0.1", _PX4_FIRST_PORT + self._system_id - 1))

    def _command(self, command: int, *values: float) -> None:
        self._codec.command_long_send(self._system_id, _AUTOPILOT, command, 0, *values)
