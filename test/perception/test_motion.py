"""Each frame is told a pose that stands still, so the error that the stage finds is the path."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from builders import CAMERA, blotches, painted, view
from hypothesis import given, settings
from hypothesis import strategies as st

from slz_landing.core.evidence import Frame
from slz_landing.core.sites import Chosen, Context
from slz_landing.core.vehicle import Origin
from slz_landing.perception.motion.correlation import phase_shift_px, spectrum
from slz_landing.perception.motion.stage import MotionEstimator
from slz_landing.perception.motion.tracker import Tracker
from slz_landing.perception.plan_view import texture
from slz_landing.sim.people import Person
from slz_landing.sim.render import Renderer

GROUND = blotches(0)
LAWN = Renderer(painted(lambda e, n: 0.0, GROUND))
START_M, VELOCITY_MPS, HEIGHT_M = np.array([30.0, 30.0]), np.array([0.8, -0.5]), 4.0
GREY = np.full((240, 320, 3), 128, np.uint8)


def drifting(picture, frames=12):
    """For each frame: the true path, and the motion that `picture(view, index)` gives."""
    tracker, rng = Tracker(), np.random.default_rng(1)
    for index in range(frames):
        path_m = VELOCITY_MPS * index / 10
        true = view((*START_M + path_m, HEIGHT_M), stamp_s=index / 10)
        noisy = np.clip(picture(true, index) + rng.normal(0, 2.5, GREY.shape), 0, 255)
        told = replace(true, position_enu_m=np.array([0, 0, HEIGHT_M]))
        yield path_m, tracker(Frame(told, noisy.astype(np.uint8)))


def lawn(seen_from, _):
    return LAWN.render(seen_from).rgb


def water(_, index):
    return blotches(index, 320, (40, 70, 110))[:240]


def tiles(seen_from, _):
    """They repeat every 0.125 m, so a step of 0.08 m could as well be one of -0.045 m."""
    points_m = seen_from.points(np.full((240, 320), HEIGHT_M))
    return GREY + 60 * np.sin(points_m[..., :2] * math.tau / 0.125).sum(-1, keepdims=True)


def shadowed(picture):
    """The drone's shadow travels with it, so it stands still in the picture."""
    light = np.ones((240, 320), np.float32)
    for sign in (1, -1):
        cv2.line(light, (135, 120 - sign * 25), (185, 120 + sign * 25), 0.4, 7)
        for side in (-25, 25):
            cv2.circle(light, (160 + side, 120 + sign * 25), 12, 0.6, -1)
    return lambda *moment: picture(*moment) * light[..., None]


def walker(seen_from, index):
    return LAWN.render(seen_from, [Person(east_m=31.0 - 0.14 * index, north_m=29.8)]).rgb


HARD = {
    "water": water,
    "blank concrete": lambda *_: GREY,
    "tiles": tiles,
    "darkness": lambda *moment: lawn(*moment) / 40,
    "blur": lambda seen_from, index: cv2.blur(lawn(seen_from, index), (1 + 14 * (index % 3), 1)),
    "shadow on a lawn": shadowed(lawn),
    "shadow on concrete": shadowed(lambda *_: GREY),
    "walker": walker,
}


@pytest.mark.parametrize("name", HARD)
def test_a_hard_view_gives_no_answer_or_a_right_one(name):
    for path_m, motion in drifting(HARD[name]):
        if motion.valid and motion.chain == 0:
            assert math.dist(motion.error_en_m, path_m) < 0.04
        if math.isfinite(motion.velocity_sigma_mps):
            assert math.dist(motion.velocity_enu_mps[:2], VELOCITY_MPS) < 0.2


@pytest.mark.parametrize("picture", [lawn, shadowed(lawn)])
def test_textured_ground_gives_position_and_velocity(picture):
    path_m, motion = list(drifting(picture))[-1]
    assert motion.error_en_m == pytest.approx(path_m, abs=0.03)
    assert motion.velocity_enu_mps == pytest.approx([*VELOCITY_MPS, 0], abs=0.08)
    assert motion.sigma_m < 0.05


def test_the_reference_view_bridges_a_few_blind_frames():
    path_m, motion = list(drifting(lambda v, i: GREY if 3 < i < 6 else lawn(v, i), 9))[-1]
    assert (motion.valid, motion.chain) == (True, 0)
    assert motion.error_en_m == pytest.approx(path_m, abs=0.02)


def test_a_long_blindness_begins_a_new_chain():
    _, motion = list(drifting(lambda v, i: GREY if 0 < i < 30 else lawn(v, i), 33))[-1]
    assert (motion.valid, motion.chain) == (True, 1)


@settings(max_examples=30)
@given(st.floats(-8, 8), st.floats(-8, 8))
def test_phase_correlation_finds_any_shift(columns, rows):
    first, second = (
        texture(cv2.getRectSubPix(GROUND[:200, :200, 1].copy(), (64, 64), centre))
        for centre in ((100, 100), (100 - columns, 100 - rows))
    )
    found = phase_shift_px(spectrum(first), spectrum(second))
    assert found == pytest.approx([columns, rows], abs=0.25)


@settings(max_examples=15)
@given(st.floats(-0.2, 0.2), st.floats(-0.2, 0.2), st.floats(-3, 3), st.floats(0.85, 1.15))
def test_tilt_yaw_and_height_are_no_motion(roll, pitch, yaw, scale):
    tracker = Tracker()
    for seen_from in (
        view((30, 30, 5)),
        view((30, 30, 5 * scale), None, 0.1, (0, 0, yaw)),
        view((30, 30, 5), None, 0.2, (roll, pitch, yaw)),
    ):
        motion = tracker(Frame(seen_from, lawn(seen_from, 0)))
    assert motion.valid
    assert motion.error_en_m == pytest.approx([0, 0], abs=0.01)


def hovering(site, jump_m=0.0, stamp_of=lambda index: index / 10):
    """The drift found in 3 s over still ground, while the estimate runs east at 0.2 m/s."""
    estimator, true = MotionEstimator(), view((30, 30, 6))
    rgb, drift_m = lawn(true, 0), np.zeros(2)
    for index in range(31):
        origin = Origin(1, np.array([jump_m, 0, 0])) if jump_m and index > 15 else Origin()
        place_m = true.position_enu_m + (0.02 * index, 0, 0) + origin.shift_enu_m
        told = replace(true, stamp_s=stamp_of(index), position_enu_m=place_m, origin=origin)
        chosen = Chosen(1, np.append(site + drift_m, 0) + origin.shift_enu_m, drift_m)
        drift = estimator(Frame(told, rgb, Context(True, chosen))).drift
        drift_m = drift.offset_en_m
    return drift


@pytest.mark.parametrize("jump_m", [0.0, 9.0])
def test_drift_is_measured_on_the_site_and_a_reset_is_none(jump_m):
    drift = hovering((30.5, 30), jump_m)
    assert drift.offset_en_m == pytest.approx([0.58, 0], abs=0.05)
    assert drift.rate_en_mps == pytest.approx([0.18, 0], abs=0.03)


def test_a_clock_that_steps_back_does_not_move_the_map():
    drift = hovering((30.5, 30), stamp_of=lambda index: index / 10 - 0.15 * (index > 25))
    assert drift.offset_en_m == pytest.approx([0.56, 0], abs=0.05)


def test_a_river_beneath_is_no_drift_of_a_site_on_its_bank():
    estimator, site = MotionEstimator(), Chosen(1, np.array([34.0, 30.0, 0.0]), np.zeros(2))
    for index in range(15):
        rgb = lawn(view((30, 30 + 0.04 * index, 8)), 0)
        rgb[:, 205:] = 128
        drift = estimator(
            Frame(view((30, 30, 8), None, index / 10), rgb, Context(True, site))
        ).drift
    assert not drift.offset_en_m.any()


def test_a_start_without_heights_leaves_the_origin_unknown():
    tracker = Tracker()
    for index in range(14):
        seen_from = view((30, 30, 5), 5.0 * (index > 9), index / 10)
        motion = tracker(Frame(seen_from, lawn(view((30 + index / 10, 30, 5)), 0)))
    assert (motion.valid, motion.chain) == (True, 1)


def test_other_ground_cannot_drag_the_map():
    assert not hovering((30 + CAMERA.width, 30)).offset_en_m.any()
