"""The stand-in is given what real PX4 v1.16 was given, and must answer as it did."""

from dataclasses import dataclass, field
from itertools import groupby
from types import SimpleNamespace

import numpy as np
import pytest
from builders import read_trace

from slz_landing.px4.frames import swap_ned_enu
from slz_landing.sim.autopilot import StandInAutopilot
from slz_landing.sim.autopilot_modes import Px4Parameters
from slz_landing.sim.vehicle import Vehicle

DT_S = 0.025
STATUS = ("arming_state", "nav_state", "nav_state_user_intention", "failsafe")
KINDS = {
    "offboard_control_mode": "OffboardControlMode",
    "trajectory_setpoint": "TrajectorySetpoint",
}
TRACES = [
    "1_nominal_handoff",
    "2_offboard_to_ground",
    "2b_ground_slow_0p2",
    "2c_ground_position_only",
    "2d_handoff_stream_left_on",
    "3_stream_stops",
    "3b_stream_stops_with_sticks",
    "3c_only_setpoints_stop",
    "3d_stream_stops_action_hold",
    "3e_stream_stops_action_land",
    "4_offboard_without_stream",
    "5_outside_mode_change",
    "5b_stick_takeover",
    "5c_commands_override_pilot",
    "6_steps",
    "7_nan_and_vision",
    "8_gps_loss",
]


@dataclass
class Answers:
    statuses: list = field(default_factory=list)
    landed: list = field(default_factory=list)
    acks: list = field(default_factory=list)
    motion: list = field(default_factory=list)

    def note(self, t, fields, shift_ned=(0, 0, 0)):
        if "nav_state" in fields:
            self.statuses.append((t, tuple(fields[name] for name in STATUS)))
        elif "landed" in fields:
            self.landed.append((t, fields["landed"]))
        elif "result" in fields and fields["target_component"] == 191:
            self.acks.append((fields["command"], fields["result"]))
        elif "vz" in fields:
            self.motion.append(
                (t, *(np.array([fields[a] for a in "xyz"]) - shift_ned), fields["vz"])
            )


def changes(series):
    return [next(run) for _, run in groupby(series, key=lambda entry: entry[1])]


class Replay:
    """Starts where the recording hovers in Hold. Streams run at 20 Hz until a note ends them.

    PX4's velocity estimate was biased, so the height is set to the recorded one at each new mode.
    """

    def __init__(self, rows):
        meta = rows[0]
        start_s = next(r["t"] for r in rows if r.get("nav_state") == 4 and r["arming_state"] == 2)
        self.rows = [row for row in rows if row["t"] >= start_s]
        first = next(row for row in self.rows if "vz" in row)
        self.floor_m = -meta["ground_z"]
        rng = np.random.default_rng(0)
        self.vehicle = Vehicle(swap_ned_enu([first[axis] for axis in "xyz"]), rng, wind_mps=0.0)
        self.px4 = StandInAutopilot(self.vehicle, rng, Px4Parameters(**meta["params_changed"]))
        self.px4.modes.has_sticks = any("joystick" in row.get("text", "") for row in rows)
        self.shift_ned = swap_ned_enu(self.px4.estimator.error_enu_m)
        self.streams, self.stamp_lag_s = {}, None
        self.real, self.ours = Answers(), Answers()
        pending = list(self.rows)
        for step, now_s in enumerate(np.arange(start_s, rows[-1]["t"], DT_S)):
            while pending and pending[0]["t"] <= now_s:
                self.act(pending.pop(0), now_s)
            for kind, message in self.streams.items() if step % 2 else ():
                message.timestamp = (
                    0 if self.stamp_lag_s is None else round((now_s - self.stamp_lag_s) * 1e6)
                )
                self.px4.receive(kind, message, now_s)
            height_m = self.vehicle.position_enu_m[2] - self.floor_m
            for _, message in self.px4.step(now_s, DT_S, height_m, self.floor_m):
                self.ours.note(now_s, vars(message), self.shift_ned)

    def act(self, row, now_s):
        text = row.get("text", "")
        if row["dir"] == "from_px4":
            if (
                "nav_state" in row
                and self.real.motion
                and row["nav_state"] != self.real.statuses[-1][1][1]
            ):
                self.vehicle.position_enu_m[2] = (
                    max(-self.real.motion[-1][3], self.floor_m)
                    if not self.vehicle.grounded
                    else self.floor_m
                )
            self.real.note(row["t"], row)
            self.px4.estimator.has_gps = row.get("xy_valid", self.px4.estimator.has_gps)
        elif row["topic"] in KINDS:
            message = self.streams[KINDS[row["topic"]]] = SimpleNamespace(**row, timestamp=0)
            if row["topic"] == "trajectory_setpoint":
                message.position = message.position + self.shift_ned
        elif "params" in row:
            numbers = {f"param{i}": value for i, value in enumerate(row["params"], 1)}
            sender = {
                "source_system": 1,
                "source_component": 191 if row["dir"] == "to_px4" else 190,
            }
            command = SimpleNamespace(
                command=row["command"],
                target_system=row.get("target_system", 1),
                **numbers,
                **sender,
            )
            self.px4.receive("VehicleCommand", command, now_s)
        elif "both streams stopped" in text:
            self.streams = {}
        elif "trajectory_setpoint stopped" in text:
            del self.streams["TrajectorySetpoint"]
        elif "stream stamped" in text:
            self.stamp_lag_s = 2.0 if "2 s in the past" in text else None
        elif "stick swept" in text:
            self.px4.move_sticks()
        elif row.get("name") == "COM_RC_OVERRIDE":
            self.px4.modes.parameters.COM_RC_OVERRIDE = row["value"]


@pytest.fixture(scope="module")
def replay(shared):
    done = {}
    return lambda name: done.get(name) or done.setdefault(name, Replay(read_trace(shared, name)))


@pytest.mark.parametrize("name", TRACES)
def test_modes_acknowledgements_and_landings_come_as_recorded(replay, name):
    real, ours = replay(name).real, replay(name).ours
    assert ours.acks == real.acks
    assert [state for _, state in changes(ours.landed)] == [
        state for _, state in changes(real.landed)
    ]
    expected, found = changes(real.statuses), changes(ours.statuses)
    assert [status for _, status in found] == [status for _, status in expected]
    for (real_s, status), (our_s, _) in zip(expected, found, strict=True):
        # Disarming waits on a whole descent, and GPS recovery on the estimator.
        slack_s = 3.0 if status[0] == 1 else 1.1 if name == "8_gps_loss" else 0.15
        assert our_s == pytest.approx(real_s, abs=slack_s)


@pytest.mark.parametrize(
    ("name", "start_s", "end_s", "column", "slack"),
    [
        ("6_steps", 30.4, 40, 1, 0.6),  # A 10 m step north.
        ("6_steps", 63.5, 67, 4, 0.2),  # Descending at 1 m/s.
        ("6_steps", 79, 82, 4, 0.35),  # Asked for 3 m/s, capped at 1.5.
        ("3_stream_stops", 29, 36, 4, 0.25),  # Sinking, though the mode reads Position.
        ("3b_stream_stops_with_sticks", 25, 29, 4, 0.25),
        ("3c_only_setpoints_stop", 16, 20, 4, 0.25),
        ("5_outside_mode_change", 23, 30, 4, 0.25),
        ("7_nan_and_vision", 21.5, 22.6, 1, 1.0),  # Zeros are a target.
    ],
)
def test_it_moves_as_recorded(replay, name, start_s, end_s, column, slack):
    real, ours = np.array(replay(name).real.motion), np.array(replay(name).ours.motion)
    real = real[(real[:, 0] > start_s) & (real[:, 0] < end_s)]
    assert (
        np.abs(np.interp(real[:, 0], ours[:, 0], ours[:, column]) - real[:, column]).mean() < slack
    )
