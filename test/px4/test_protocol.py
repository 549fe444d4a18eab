import json
import math
import re
from types import SimpleNamespace

import numpy as np
import pytest
from builders import ROOT, read_trace, view
from hypothesis import given
from hypothesis import strategies as st

from slz_landing.core.config import Config
from slz_landing.core.evidence import Motion
from slz_landing.core.frames import rotation
from slz_landing.core.vehicle import BRAKE, Links, Mode, Orders, Setpoint
from slz_landing.px4.clock import StampMapper
from slz_landing.px4.frames import quaternion, world_from_body
from slz_landing.px4.offboard import encode
from slz_landing.px4.protocol import ARMED, DISARMED, FROM_PX4, TO_PX4, Command, NavState, topic
from slz_landing.px4.telemetry import Telemetry
from slz_landing.px4.vision import external_vision

HALF = math.sqrt(0.5)
NOSE, LEFT = (1, 0, 0), (0, 1, 0)


def test_known_attitudes():
    assert world_from_body((1, 0, 0, 0)) @ NOSE == pytest.approx([0, 1, 0])
    assert world_from_body((HALF, 0, 0, HALF)) @ NOSE == pytest.approx([1, 0, 0])
    assert world_from_body((HALF, 0, HALF, 0)) @ NOSE == pytest.approx([0, 0, 1])
    assert world_from_body((HALF, HALF, 0, 0)) @ LEFT == pytest.approx([0, 0, 1])


@given(st.floats(-1, 1), st.floats(-1, 1), st.floats(-4, 4))
def test_quaternions_round_trip(roll, pitch, yaw):
    attitude = rotation(roll, pitch, yaw)
    assert world_from_body(quaternion(attitude)) == pytest.approx(attitude, abs=1e-4)


def test_a_setpoint_east_and_down_facing_east_reads_so_in_ned():
    setpoint = Setpoint(np.array([5.0, 1.0]), np.array([2.0, 0.0, -0.4]), 0.0)
    sent = dict(encode(Orders(True, setpoint), 1))
    fields = sent["TrajectorySetpoint"]
    np.testing.assert_allclose([*fields.position, *fields.velocity], [1, 5, math.nan, 0, 2, 0.4])
    assert fields.yaw == pytest.approx(math.pi / 2)
    assert np.isnan([*fields.acceleration, *fields.jerk, fields.yawspeed]).all()
    assert fields.timestamp == sent["OffboardControlMode"].timestamp == 0


@pytest.mark.parametrize(
    ("mode", "numbers"),
    [
        (Mode.OFFBOARD, [176, 1, 6, 0]),
        (Mode.HOLD, [176, 1, 4, 3]),
        (Mode.POSITION, [176, 1, 3, 0]),
        (Mode.LAND, [21, math.nan, math.nan, math.nan]),
    ],
)
def test_mode_requests_have_px4s_numbers(mode, numbers):
    ((_, sent),) = encode(Orders(request=mode), 5)
    np.testing.assert_equal([sent.command, sent.param1, sent.param2, sent.param3], numbers)
    assert sent.target_system == 5


def test_topics_take_the_namespace_and_version():
    assert topic("px4_1/", "VehicleStatus", 1) == "/px4_1/fmu/out/vehicle_status_v1"
    assert topic("", "TrajectorySetpoint", 0) == "/fmu/in/trajectory_setpoint"


def test_our_message_files_and_topics_are_those_of_px4(shared):
    releases = json.loads((shared / "px4/wire.json").read_text())
    for kind in (*FROM_PX4, *TO_PX4):
        lines = (ROOT / f"dev/px4_msgs/msg/{kind}.msg").read_text().splitlines()
        declared = [line.split()[::-1] for line in lines if not set("#=") & set(line)]
        assert declared == releases["v1.16"]["messages"][kind]["fields"]
        for release in releases.values():
            real = release["messages"][kind]
            assert topic("", kind, real["MESSAGE_VERSION"] or 0) in [
                t["name"] for t in real["topics"]
            ]


@pytest.mark.parametrize("release", ["v1.15", "v1.16", "v1.17", "v1.18"])
def test_every_field_and_constant_that_we_use_is_in_each_release(shared, release):
    real = json.loads((shared / "px4/wire.json").read_text())[release]["messages"]
    ours = json.loads((shared / "px4/wire.json").read_text())["v1.16"]["messages"]

    def layout(messages, kind):
        return dict(messages[kind]["fields"])

    class Spy:
        """Answers every read with something valid, once it has found the field."""

        def __init__(self, kind, count):
            self.kind, self.count = kind, count

        def __getattr__(self, name):
            form = layout(real, self.kind)[name]
            assert form == layout(ours, self.kind)[name]
            size = re.search(r"\[(\d+)", form)
            return [1.0] * int(size[1]) if size else self.count if "counter" in name else 1.0

    telemetry = Telemetry(Config())
    for count in (1, 2):
        for kind in FROM_PX4:
            telemetry.receive(kind, Spy(kind, count), 0.0)
    assert telemetry.autopilot(0.0).pose.origin.resets
    motion = Motion(view((0, 0, 9)), np.zeros(2), 0.1, 0, True, np.zeros(3), 0.1)
    sent = encode(Orders(True, BRAKE, Mode.HOLD), 1) + external_vision(motion)
    assert {kind for kind, _ in sent} == set(TO_PX4)
    for kind, fields in sent:
        assert all(layout(real, kind)[name] == layout(ours, kind)[name] for name in vars(fields))
    status, command = (real[kind]["constants"] for kind in ("VehicleStatus", "VehicleCommand"))
    modes = ("ALTCTL", "POSCTL", "AUTO_LOITER", "OFFBOARD", "AUTO_LAND")
    assert [status[f"NAVIGATION_STATE_{mode}"] for mode in modes] == list(NavState)
    assert (status["ARMING_STATE_ARMED"], status["ARMING_STATE_DISARMED"]) == (ARMED, DISARMED)
    commands = ("NAV_LAND", "DO_SET_MODE", "COMPONENT_ARM_DISARM")
    assert [command[f"VEHICLE_CMD_{name}"] for name in commands] == list(Command)
    frames, vision = real["VehicleOdometry"]["constants"], sent[-1][1]
    assert (frames["POSE_FRAME_NED"], frames["VELOCITY_FRAME_NED"]) == (
        vision.pose_frame,
        vision.velocity_frame,
    )


def test_stamps_from_any_clock_lose_their_jitter_and_a_stray_one_is_ignored():
    mapper = StampMapper()
    assert mapper(5_000_000, 100.00) == 100.00
    assert mapper(5_010_000, 100.04) == pytest.approx(100.01)
    assert mapper(17, 100.05) == 100.05


def poses_in(shared, name):
    telemetry, fields = Telemetry(Config()), {}
    for row in read_trace(shared, name):
        if row["topic"] == "vehicle_local_position":
            fields |= row | {"timestamp_sample": round(row["stamp"] * 1e6)}
            telemetry.receive("VehicleLocalPosition", SimpleNamespace(**fields), row["t"])
            attitude = SimpleNamespace(timestamp_sample=fields["timestamp_sample"], q=(1, 0, 0, 0))
            telemetry.receive("VehicleAttitude", attitude, row["t"])
            yield row["t"], telemetry.autopilot(row["t"]).pose


def test_a_real_gps_loss_invalidates_the_pose_and_its_recovery_is_one_jump(shared):
    poses = dict(poses_in(shared, "8_gps_loss"))
    assert poses[26.907] is None
    assert poses[30.903].origin.shift_enu_m - poses[24.902].origin.shift_enu_m == pytest.approx(
        [-8.636, 8.006, 0.533]
    )


def test_a_missed_reset_is_measured_from_the_estimate():
    telemetry = Telemetry(Config())
    for count, north in ((255, 0.0), (1, 7.0)):
        numbers = dict.fromkeys(("y", "z", "vx", "vy", "vz", "heading", "timestamp_sample"), 0)
        numbers |= {
            "z_reset_counter": 3,
            "heading_reset_counter": 1,
            "delta_z": -489,
            "delta_heading": 1,
        }
        valid = dict.fromkeys(("xy_valid", "z_valid", "v_xy_valid", "v_z_valid"), True)
        local = SimpleNamespace(
            x=north,
            xy_reset_counter=count,
            delta_xy=(2, 0),
            dist_bottom_valid=False,
            **numbers,
            **valid,
        )
        telemetry.receive("VehicleLocalPosition", local, 0.0)
    telemetry.receive("VehicleAttitude", SimpleNamespace(timestamp_sample=0, q=(1, 0, 0, 0)), 0.0)
    assert telemetry.autopilot(0.0).pose.origin.shift_enu_m == pytest.approx([0, 7, 0])
    assert telemetry.autopilot(0.0).silent == ("vehicle_status",)
    assert "vehicle_attitude" not in telemetry.autopilot(3600.0).silent  # The clock was set.
    assert "vehicle_attitude" in telemetry.autopilot(3600.6).silent


def test_a_status_read_just_after_the_clock_was_set_back_is_no_silence():
    telemetry = Telemetry(Config())
    status = SimpleNamespace(nav_state=NavState.OFFBOARD, arming_state=ARMED, failsafe=False)
    telemetry.autopilot(100.0)
    telemetry.receive("VehicleStatus", status, 90.0)
    assert telemetry.autopilot(90.001).status_heard
    assert [telemetry.autopilot(at_s).status_heard for at_s in (90.9, 91.8, 92.5)] == [1, 1, 0]


def test_the_battery_links_and_switches_are_read_and_go_unknown_when_stale():
    telemetry = Telemetry(Config())
    switches = {f"aux{number}": number / 10 for number in range(1, 7)}
    for kind, fields in {
        "BatteryStatus": {"connected": True, "remaining": 0.4, "time_remaining_s": -1.0},
        "FailsafeFlags": {"manual_control_signal_lost": False, "gcs_connection_lost": True},
        "ManualControlSetpoint": {"valid": True, "sticks_moving": False, **switches},
    }.items():
        telemetry.receive(kind, SimpleNamespace(**fields), 0.0)
    heard = telemetry.autopilot(0.1)
    assert (heard.battery.charge, math.isnan(heard.battery.flight_left_s)) == (0.4, True)
    assert heard.links == Links(True, False, tuple(switches.values()))
    *_, stale = (telemetry.autopilot(now_s) for now_s in np.arange(0.5, 4, 0.5))
    assert (math.isnan(stale.battery.charge), stale.links) == (True, Links())
