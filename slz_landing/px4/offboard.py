"""The commander's orders as PX4's messages. Stamps stay 0, which PX4 reads as now."""

import math
from types import SimpleNamespace

from slz_landing.core.vehicle import Mode, Orders
from slz_landing.px4.frames import swap_heading_yaw, swap_ned_enu
from slz_landing.px4.protocol import CUSTOM_MODES, ONBOARD_COMPUTER, Command, Message, NavState


def encode(orders: Orders, system_id: int) -> list[Message]:
    messages = []
    if orders.heartbeat:
        messages.append(
            ("OffboardControlMode", SimpleNamespace(timestamp=0, position=True, velocity=True))
        )
    if setpoint := orders.setpoint:
        # A field left at its default of 0 would be a target: what is free must be NaN.
        fields = SimpleNamespace(
            timestamp=0,
            position=swap_ned_enu((*setpoint.position_en_m, math.nan)).tolist(),
            velocity=swap_ned_enu(setpoint.velocity_enu_mps).tolist(),
            acceleration=[math.nan] * 3,
            jerk=[math.nan] * 3,
            yaw=swap_heading_yaw(setpoint.yaw_rad),
            yawspeed=math.nan,
        )
        messages.append(("TrajectorySetpoint", fields))
    if orders.request:
        messages.append(mode_request(orders.request, system_id))
    return messages


def mode_request(mode: Mode, system_id: int) -> Message:
    values = [math.nan] * 7
    if mode is not Mode.LAND:
        values[:3] = map(float, (1, *CUSTOM_MODES[NavState[mode.name]]))
    return "VehicleCommand", SimpleNamespace(
        timestamp=0,
        command=int(Command.LAND if mode is Mode.LAND else Command.SET_MODE),
        target_system=system_id,
        target_component=1,
        source_system=system_id,
        source_component=ONBOARD_COMPUTER,
        from_external=True,
        **{f"param{number}": value for number, value in enumerate(values, 1)},
    )
