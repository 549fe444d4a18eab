"""Our side of PX4 SITL's two MAVLink links, against a mock of each."""

import math
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import numpy as np
import pytest
from builders import DEPTH_ONLY, block, terrain
from hypothesis import given
from hypothesis import strategies as st
from pymavlink.dialects.v20 import common as mavlink

from slz_landing.core.errors import InputError
from slz_landing.px4.frames import swap_heading_yaw
from slz_landing.sim.avionics import Estimate
from slz_landing.sim.faults import Fault
from slz_landing.sim.px4 import physics
from slz_landing.sim.px4.airframe import Airframe
from slz_landing.sim.px4.instruments import Instruments
from slz_landing.sim.px4.sitl import Px4Sitl
from slz_landing.sim.world import Trial

DT_S, INSTANCE = 1 / 240, 199
CONFIG = DEPTH_ONLY.model_copy(update={"px4": DEPTH_ONLY.px4.model_copy(update={"system_id": 200})})
ROOF = terrain(block(30, 30, 4, 5.0))


def equipped(seed=0, up_m=10.0):
    rng = np.random.default_rng(seed)
    airframe = Airframe(np.array([0.0, 0.0, up_m]), rng)
    estimate = Estimate(airframe)
    return airframe, estimate, Instruments(airframe, estimate, rng)


# PX4's quadrotor X: front right, back left, front left, back right; the first two anticlockwise.
@pytest.mark.parametrize(
    ("rotor", "signs_frd"), [(0, (-1, 1, 1)), (1, (1, -1, 1)), (2, (1, 1, -1)), (3, (-1, -1, -1))]
)
def test_each_rotor_turns_the_gyro_the_way_that_px4_expects(rotor, signs_frd):
    airframe, _, instruments = equipped()
    for _ in range(20):
        airframe.step(0.5 + 0.1 * (np.arange(4) == rotor), 0.0, DT_S)
    imu = instruments.sample(DT_S)[-1]
    assert tuple(np.sign([imu.xgyro, imu.ygyro, imu.zgyro])) == signs_frd


@given(st.integers(0, 1000))
def test_at_rest_the_instruments_show_gravity_and_the_heading(seed):
    airframe, _, instruments = equipped(seed, 0.0)
    airframe.step(np.zeros(4), 0.0, DT_S)
    imu, attitude = instruments.sample(DT_S)[-1], airframe.world_from_body
    heading_rad = swap_heading_yaw(math.atan2(attitude[1, 0], attitude[0, 0]))
    declination_rad = math.remainder(heading_rad - math.atan2(-imu.ymag, imu.xmag), math.tau)
    assert (imu.xacc, imu.yacc, imu.zacc) == pytest.approx((0, 0, -9.81), abs=0.25)
    assert math.degrees(declination_rad) == pytest.approx(3.2, abs=2.5)


def test_the_accelerometer_feels_the_whole_touchdown():
    airframe, _, _ = equipped(up_m=0.02)
    felt_mps, peak_mps2 = 0.0, 0.0
    for _ in range(120):
        airframe.step(np.zeros(4), 0.0, DT_S)
        felt_mps += (airframe.specific_force_flu_mps2[2] - 9.81) * DT_S
        peak_mps2 = max(peak_mps2, airframe.specific_force_flu_mps2[2])
    assert airframe.grounded
    assert (felt_mps, airframe.velocity_enu_mps[2]) == pytest.approx((0, 0), abs=1e-3)
    assert 20 < peak_mps2 < 16 * 9.81


def test_the_gps_drifts_and_falls_silent_when_told_to():
    _, estimate, instruments = equipped()
    estimate.drift_enu_mps = np.array([0.0, 2.0, 0.0])
    fixes = [m[0] for _ in range(1200) if len(m := instruments.sample(DT_S)) == 2]
    assert (fixes[-1].lat - fixes[0].lat) * 0.01112 == pytest.approx(9.8, abs=0.4)
    assert (fixes[-1].vn, fixes[-1].ve) == pytest.approx((200, 0), abs=12)
    estimate.has_gps = False
    assert all(len(instruments.sample(DT_S)) == 1 for _ in range(100))


def answer_with_full_throttle(samples):
    codec = mavlink.MAVLink(None)
    for _ in range(1000):
        time.sleep(0.01)
        with suppress(ConnectionRefusedError):
            link = socket.create_connection(("127.0.0.1", 4560 + INSTANCE))
            break
    with link:
        stamps_us = []
        while len(stamps_us) < samples:
            for message in codec.parse_buffer(link.recv(4096)) or []:
                if message.get_type() == "HIL_SENSOR":
                    stamps_us.append(message.time_usec)
                    controls = codec.hil_actuator_controls_encode(0, [1.0] * 16, 0, 1)
                    link.sendall(controls.pack(codec))
    return stamps_us


def test_px4_is_given_the_clock_drives_the_rotors_and_is_missed_when_it_stops():
    airframe, _, instruments = equipped(up_m=0.0)
    with ThreadPoolExecutor(1) as pool, ExitStack() as stack:
        px4 = pool.submit(answer_with_full_throttle, 2400)
        link = physics.Physics(stack, INSTANCE, airframe, instruments)
        link.advance(0.0, 9.5)
        assert airframe.position_enu_m[2] > 10
        with pytest.raises(InputError, match="PX4 has stopped"):
            link.advance(0.0, 100.0)
    assert set(np.diff(px4.result())) == {4166, 4167}


def test_with_no_px4_it_says_how_to_start_one(monkeypatch):
    monkeypatch.setattr(physics, "_CONNECT_WITHIN_S", 0.01)
    airframe, _, instruments = equipped()
    with ExitStack() as stack, pytest.raises(InputError, match="none_iris"):
        physics.Physics(stack, INSTANCE, airframe, instruments)


class MockPx4:
    def __init__(self, stack):
        self.link = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        self.link.bind(("127.0.0.1", 14580 + INSTANCE))
        self.link.setblocking(False)
        self.mav = mavlink.MAVLink(self, 200, 1)

    def write(self, data):
        self.link.sendto(data, ("127.0.0.1", 14540 + INSTANCE))

    def beat(self, armed, main, sub=0):
        self.mav.heartbeat_send(2, 12, 128 * armed, main << 16 | sub << 24, 4)

    def heard(self, kind):
        messages = []
        with suppress(BlockingIOError):
            while True:
                messages += self.mav.parse_buffer(self.link.recv(4096))
        return [message for message in messages if message.get_type() == kind]


@pytest.fixture
def flown():
    trial = Trial(ROOF, CONFIG, np.array([30.0, 30.0, 12.0]), 0, (Fault.PILOT_TAKEOVER,))
    airframe = Airframe(trial.pad_enu_m, np.random.default_rng(0))
    with ExitStack() as stack:
        yield MockPx4(stack), Px4Sitl(stack, trial, Estimate(airframe), lambda *_: None), airframe


def test_px4_is_taken_to_the_start_and_has_landed_only_once_it_disarms(flown):
    px4, sitl, airframe = flown
    px4.beat(False, 4, 3)
    px4.mav.global_position_int_send(0, 0, 0, 500_000, 0, 0, 0, 0, 0)
    px4.mav.statustext_send(mavlink.MAV_SEVERITY_WARNING, b"Arming denied")
    sitl.step(0.0, DT_S, math.nan, 0.0)
    take_off, arm = px4.heard("COMMAND_LONG")
    assert (take_off.command, arm.command, arm.param1) == (22, 400, 1)
    assert take_off.param7 == pytest.approx(500 + 12 - 0.15, abs=0.01)
    assert (sitl.waiting_for, sitl.landed) == ("PX4 has not armed. Arming denied", False)
    airframe.position_enu_m[2] += 12
    seen = []
    for now_s, state in enumerate([(True, 4, 2), (True, 4, 3), (True, 4, 6), (False, 6)], 1):
        px4.beat(*state)
        sitl.step(now_s, DT_S, math.nan, 0.0)
        seen.append((sitl.mode, bool(sitl.waiting_for), sitl.landed))
    assert seen == [
        ("OTHER", True, False),
        ("HOLD", False, False),
        ("LAND", False, False),
        ("OFFBOARD", False, True),
    ]
    assert px4.heard("COMMAND_LONG") == []


def test_the_sticks_rest_until_the_pilot_moves_them(flown):
    px4, sitl, _ = flown
    for step in range(3):
        if step == 1:
            sitl.move_sticks()
        sitl.step(0.1 * step, DT_S, math.nan, 0.0)
    assert [bool(sticks.y) for sticks in px4.heard("MANUAL_CONTROL")] == [False, True, False]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--runs", "2"], "leave out --runs"),
        (["--fault", "low-battery"], "low-battery cannot be done"),
        (["--gazebo", "--fault", "range-loss"], "range-loss cannot be done"),
    ],
)
def test_what_px4_cannot_do_is_refused(words, cause):
    slz = [f"{sys.prefix}/bin/slz", "sim", "--autopilot", "px4", *words]
    done = subprocess.run(slz, capture_output=True, text=True, timeout=60)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert cause in done.stderr
