"""PX4's parameters, from a file that QGroundControl saved or over MAVLink."""

import math
import re
import struct
import time
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from slz_landing.core.errors import InputError
from slz_landing.recordings.tables import numbered_lines

_PATIENCE_S, _ASK_EVERY_S = 6.0, 1.0
_AUTOPILOT = 1


def read_parameters(path: Path) -> dict[str, float]:
    """Lines of system, component, name, value and type; or of just a name and a value."""
    values: dict[str, float] = {}
    for number, line in numbered_lines(path):
        match re.findall(r"[^\s,]+", line.partition("#")[0]):
            case []:
                continue
            case [_, _, name, text, _] | [name, text] if math.isfinite(value := _number(text)):
                if values.setdefault(name.upper(), value) != value:
                    raise InputError(f"{path}, line {number}: gives {name} a second value")
            case _:
                raise InputError(f"{path}, line {number}: is not a parameter and its value")
    if not values:
        raise InputError(f"{path}: holds no parameters")
    return values


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def fetch_parameters(address: str, names: Collection[str]) -> dict[str, float]:
    """Those that PX4 answers for. Only requests to read are sent."""
    from pymavlink import mavutil

    mavlink = mavutil.mavlink
    values: dict[str, float] = {}
    device, _, baud = address.partition(",")
    try:
        link = mavutil.mavlink_connection(device, int(baud or 57600), retries=0)
    except (OSError, ValueError) as error:
        raise InputError(f"--mavlink {address}: {error}") from error
    with closing(link):
        deadline_s, asked_s, system = time.monotonic() + _PATIENCE_S, -math.inf, None
        while (now_s := time.monotonic()) < deadline_s and len(values) < len(names):
            if now_s - asked_s > _ASK_EVERY_S:
                asked_s = now_s
                for name in set(names) - set(values):
                    link.mav.param_request_read_send(system or 1, _AUTOPILOT, name.encode(), -1)
            message = link.recv_match(type=["HEARTBEAT", "PARAM_VALUE"], blocking=True, timeout=0.1)
            if not message or message.get_srcComponent() != _AUTOPILOT:
                continue
            # PX4 ignores a request that is addressed to every system, so its id must be learned.
            system = system or message.get_srcSystem()
            if message.get_srcSystem() != system or getattr(message, "param_id", "") not in names:
                continue
            values[message.param_id] = message.param_value
            if message.param_type == mavlink.MAV_PARAM_TYPE_INT32:
                # PX4 sends an integer's bytes in the place of the float's.
                values[message.param_id] = struct.unpack(
                    "<i", struct.pack("<f", message.param_value)
                )[0]
    if not values:
        raise InputError(f"--mavlink {address}: PX4 did not answer")
    return values
