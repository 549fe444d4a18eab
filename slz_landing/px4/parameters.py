"""The PX4 parameters that a safe set-up needs, each with its reason."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from slz_landing.core.checks import Check
from slz_landing.core.config import Config

_RETURN, _HOLD = 3, 5


@dataclass(frozen=True)
class Need:
    name: str
    is_met: Callable[[float], bool]
    fix: str


def _has_bit(value: int) -> Callable[[float], bool]:
    return lambda found: bool(int(found) & value)


def needs(config: Config) -> list[Need]:
    flight, triggers, system_id = config.flight, config.triggers, config.px4.system_id
    always = [
        Need("MAV_SYS_ID", lambda found: found == system_id, "set px4.system_id to the same"),
        Need(
            "COM_OBL_RC_ACT",
            lambda found: found in (_RETURN, _HOLD),
            "set it to 5 (Hold): else PX4 may sink where it is if this computer dies",
        ),
        Need("COM_RC_OVERRIDE", _has_bit(2), "set it to 3, so that the sticks override offboard"),
        Need(
            "COM_OF_LOSS_T",
            lambda found: 1 <= found <= 2,
            "set it to 1: the watchdog needs that long, and PX4 flies the last setpoint meanwhile",
        ),
        Need(
            "MPC_Z_VEL_MAX_DN",
            lambda found: found >= flight.descent_speed_mps - 1e-3,
            "raise it to flight.descent_speed_mps, or lower that",
        ),
        Need(
            "UXRCE_DDS_PTCFG",
            lambda found: found != 0,
            "set it to 1 (localhost only): else anyone on the network can command PX4",
        ),
    ]
    asked_for = {
        Need(
            "EKF2_EV_CTRL", _has_bit(4), "set it to 4, to fuse the camera's velocity"
        ): config.px4.external_vision,
        Need(
            f"RC_MAP_AUX{triggers.switch_aux}", bool, "set it to the landing switch's channel"
        ): triggers.switch_aux,
        Need(
            "COM_RCL_EXCEPT", _has_bit(4), "add 4 (Offboard): else PX4's failsafe ends the landing"
        ): triggers.radio_lost_s,
        Need(
            "NAV_DLL_ACT", lambda found: found == 0, "set it to 0: else PX4's failsafe acts first"
        ): triggers.data_link_lost_s,
    }
    return always + [need for need, wanted in asked_for.items() if wanted]


def check_parameters(values: Mapping[str, float], config: Config) -> list[Check]:
    return [
        Check(need.name, need.is_met(values[need.name]), f"{values[need.name]:g}", need.fix)
        if need.name in values
        else Check(need.name, False, "not among PX4's parameters", need.fix)
        for need in needs(config)
    ]
