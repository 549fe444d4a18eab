"""PX4's messages, and a rangefinder's readings, gathered into poses and one current picture."""

import math
from typing import Any

import numpy as np

from slz_landing.core.config import Config
from slz_landing.core.history import Altimeter, PoseHistory
from slz_landing.core.vehicle import Autopilot, Battery, Links, Mode, Origin, Pose
from slz_landing.px4.clock import StampMapper
from slz_landing.px4.frames import swap_ned_enu, world_from_body
from slz_landing.px4.protocol import ARMED, POSE_FROM_PX4, NavState, topic_stem

_SILENT_AFTER_S = {"VehicleStatus": 2.0, "VehicleLocalPosition": 0.5, "VehicleAttitude": 0.5}
_STICKS_LIFE_S = 0.5
_SLOW_NEWS_LIFE_S = 3.0
_CLOCK_STEP_S = 1.0
# What was read this lately has been stamped by the clock as it is now.
_JUST_READ_S = 0.1
_MODES = {
    NavState.OFFBOARD: Mode.OFFBOARD,
    NavState.LAND: Mode.LAND,
    NavState.HOLD: Mode.HOLD,
    NavState.POSITION: Mode.POSITION,
}


class Telemetry:
    """Freshness is judged by arrival, never by PX4's stamps."""

    def __init__(self, config: Config) -> None:
        self.poses = PoseHistory()
        self.altimeter = Altimeter(config.range)
        self._latest: dict[str, Any] = {}
        self._arrivals_s: dict[str, float] = {}
        self._clock = StampMapper()
        self._origin = Origin()
        self._pose: Pose | None = None
        self._mode_changes = 0
        self._sticks_moved_s = -math.inf
        self._asked_s = math.nan

    def receive(self, kind: str, message: Any, now_s: float) -> None:
        last, self._latest[kind] = self._latest.get(kind), message
        self._arrivals_s[kind] = now_s
        if kind == "VehicleLocalPosition":
            self._follow_resets(last, message)
        elif kind == "VehicleAttitude":
            self._update_pose(message, now_s)
        elif kind == "VehicleStatus":
            self._mode_changes += last is not None and last.nav_state != message.nav_state
        elif kind == "ManualControlSetpoint" and message.valid and message.sticks_moving:
            self._sticks_moved_s = now_s

    def receive_pose(self, pose: Pose, now_s: float) -> None:
        """In place of PX4's own, from a recording that lacks it."""
        self._arrivals_s |= dict.fromkeys(POSE_FROM_PX4, now_s)
        self.poses.add(pose)
        self._pose = pose

    def receive_range(self, stamp_s: float, range_m: float) -> None:
        """`range_m` is NaN when the sensor has no reading."""
        if math.isfinite(range_m) and (pose := self.poses.at(stamp_s)):
            self.altimeter.add_range(pose, range_m)

    def autopilot(self, now_s: float) -> Autopilot:
        """Call it several times a second."""
        jump_s, self._asked_s = now_s - self._asked_s, now_s
        if abs(jump_s) > _CLOCK_STEP_S:  # Our own clock was set, which is no silence of PX4's.
            self._arrivals_s = {
                kind: at_s if 0 <= now_s - at_s < _JUST_READ_S else min(at_s + jump_s, now_s)
                for kind, at_s in self._arrivals_s.items()
            }
        silent = tuple(
            topic_stem(kind)
            for kind, limit_s in _SILENT_AFTER_S.items()
            if abs(now_s - self._arrivals_s.get(kind, -math.inf)) > limit_s
        )
        status, detector = (
            self._latest.get("VehicleStatus"),
            self._latest.get("VehicleLandDetected"),
        )
        status_topic = topic_stem("VehicleStatus")
        return Autopilot(
            silent=silent,
            pose=None if set(silent) - {status_topic} else self._pose,
            height_m=self.altimeter.height_m(self._pose) if self._pose else math.nan,
            mode=_MODES.get(status.nav_state, Mode.OTHER) if status else Mode.OTHER,
            mode_changes=self._mode_changes,
            armed=bool(status and status.arming_state == ARMED),
            landed=bool(detector and detector.landed),
            failsafe=bool(status and status.failsafe),
            status_heard=status_topic not in silent,
            sticks_moving=0 <= now_s - self._sticks_moved_s < _STICKS_LIFE_S,
            battery=_battery(self._fresh("BatteryStatus", _SLOW_NEWS_LIFE_S, now_s)),
            links=_links(
                self._fresh("FailsafeFlags", _SLOW_NEWS_LIFE_S, now_s),
                self._fresh("ManualControlSetpoint", _STICKS_LIFE_S, now_s),
            ),
        )

    def _fresh(self, kind: str, life_s: float, now_s: float) -> Any:
        heard_s = self._arrivals_s.get(kind, -math.inf)
        return self._latest[kind] if abs(now_s - heard_s) <= life_s else None

    def _update_pose(self, attitude: Any, now_s: float) -> None:
        stamp_s, local = (
            self._clock(attitude.timestamp_sample, now_s),
            self._latest.get("VehicleLocalPosition"),
        )
        position_age_s = now_s - self._arrivals_s.get("VehicleLocalPosition", -math.inf)
        if (
            local is None
            or position_age_s > _SILENT_AFTER_S["VehicleLocalPosition"]
            or not (local.xy_valid and local.z_valid and local.v_xy_valid and local.v_z_valid)
            or not math.isfinite(
                sum((local.x, local.y, local.z, local.vx, local.vy, local.vz, *attitude.q))
            )
        ):
            self._pose = None
            return
        velocity_mps = swap_ned_enu((local.vx, local.vy, local.vz))
        position_m = swap_ned_enu((local.x, local.y, local.z)) + velocity_mps * _elapsed_s(
            local, attitude
        )
        pose = Pose(stamp_s, position_m, velocity_mps, world_from_body(attitude.q), self._origin)
        self.poses.add(pose)
        if local.dist_bottom_valid and math.isfinite(local.dist_bottom):
            self.altimeter.add_estimate(pose, local.dist_bottom)
        self._pose = pose

    def _follow_resets(self, last: Any, local: Any) -> None:
        """Counters start anywhere and deltas persist, so only a change of counter means a jump."""
        resets = (
            local.xy_reset_counter | local.z_reset_counter << 8 | local.heading_reset_counter << 16
        )
        if last is None:
            self._origin = Origin(resets)
        elif resets != self._origin.resets:
            elapsed_s = _elapsed_s(last, local)
            seen = np.array([local.x - last.x, local.y - last.y, local.z - last.z])
            seen -= np.array([local.vx, local.vy, local.vz]) * elapsed_s
            north, east = _jump(
                local.xy_reset_counter - last.xy_reset_counter, local.delta_xy, seen[:2]
            )
            down = _jump(local.z_reset_counter - last.z_reset_counter, local.delta_z, seen[2])
            turns = local.heading_reset_counter - last.heading_reset_counter
            heading_rad = _jump(turns, local.delta_heading, local.heading - last.heading)
            shift_m = self._origin.shift_enu_m + swap_ned_enu((north, east, down))
            self._origin = Origin(resets, shift_m, self._origin.turn_rad - float(heading_rad))


def _battery(status: Any) -> Battery:
    """PX4 writes -1 or NaN for what it does not know."""
    if status is None or not status.connected:
        return Battery()
    return Battery(
        status.remaining if 0 <= status.remaining <= 1 else math.nan,
        status.time_remaining_s if status.time_remaining_s >= 0 else math.nan,
    )


def _links(flags: Any, manual: Any) -> Links:
    heard = manual is not None and manual.valid
    switches = tuple(getattr(manual, f"aux{n}") for n in range(1, 7)) if heard else None
    if flags is None:
        return Links(switches=switches)
    return Links(not flags.manual_control_signal_lost, not flags.gcs_connection_lost, switches)


def _jump(count: int, reported: Any, seen: Any) -> Any:
    """PX4 reports only its last jump. If one was missed, the jump in the estimate stands in."""
    return np.nan_to_num(np.asarray(reported if count % 256 == 1 else seen, float)) * (count != 0)


def _elapsed_s(earlier: Any, later: Any) -> float:
    """Between two messages' samples; 0 if one of them carries a stray stamp."""
    elapsed_s: float = (later.timestamp_sample - earlier.timestamp_sample) * 1e-6
    return elapsed_s if abs(elapsed_s) < 0.1 else 0.0
