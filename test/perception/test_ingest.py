import math

import cv2
import numpy as np
import pytest
from builders import CAMERA, pose

from slz_landing.core.camera import Lens
from slz_landing.core.config import CameraConfig, DepthConfig, RangeConfig
from slz_landing.core.errors import InputError
from slz_landing.core.history import Altimeter, PoseHistory
from slz_landing.perception.ingest import Ingest

RGB = np.random.default_rng(0).integers(60, 200, (240, 320, 3), np.uint8)
LENS = Lens(CAMERA)


def flat(depth_m):
    return np.full((240, 320), depth_m, np.float32)


def ingest(range_m=10.0, depth=False, **mounting):
    """Flying north at 10 m/s, 10 m up."""
    poses, altimeter = PoseHistory(), Altimeter(RangeConfig())
    for t in (1.0, 1.05, 1.1):
        poses.add(pose(t, (0, 10 * t, 10), (0, 10, 0), (0, 0, math.pi / 2)))
    if range_m:
        altimeter.add_range(poses.at(1.0), range_m)
    return Ingest((DepthConfig if depth else CameraConfig)(**mounting), poses, altimeter)


def test_a_frame_gets_the_lens_pose_and_height_of_its_exposure():
    view = ingest(position_flu_m=(0.2, 0.1, -0.05)).frame(1.02, RGB, LENS).view
    assert view.position_enu_m == pytest.approx([-0.1, 10.4, 9.95])
    assert view.height_m == pytest.approx(9.95)


@pytest.mark.parametrize(
    "lens", [Lens(CAMERA, (-0.2, 0.04, 0.002, 0.0, 0.0)), Lens(CAMERA, (0.05, 0.0, 0.0, 0.0), True)]
)
def test_a_mark_seen_through_a_distorting_lens_ends_up_where_the_pinhole_puts_it(lens):
    point = np.array([[[0.6, 0.4, 1.0]]])
    project = cv2.fisheye.projectPoints if lens.fisheye else cv2.projectPoints
    raw = project(point, np.zeros(3), np.zeros(3), CAMERA.matrix, np.array(lens.distortion))[
        0
    ].ravel()
    picture = cv2.circle(
        np.full_like(RGB, 60), np.rint(raw).astype(int).tolist(), 3, (255, 255, 255), -1
    )
    frame = ingest().frame(1.05, picture, lens)
    found = np.argwhere(frame.pixels[..., 0] > 150).mean(axis=0)[::-1]
    assert found == pytest.approx((frame.view.camera.matrix @ point.ravel())[:2], abs=1.0)
    assert frame.pixels.min() > 0


def test_large_colour_is_halved_with_its_calibration_but_depth_is_not():
    large = cv2.circle(cv2.resize(RGB, (2560, 1920)) // 2, (2000, 400), 12, (255, 255, 255), -1)
    frame = ingest().frame(1.05, large, LENS)
    assert frame.pixels.shape == (480, 640, 3)
    found = [*np.argwhere(frame.pixels[..., 0] > 150).mean(axis=0)[::-1], 1]
    ray = np.linalg.solve(CAMERA.resized(2560, 1920).matrix, [2000, 400, 1])
    assert found == pytest.approx(frame.view.camera.matrix @ ray, abs=0.2)
    depth_m = np.full((1920, 2560), 10.0, np.float32)
    assert ingest(depth=True).frame(1.05, depth_m, LENS).pixels.shape == depth_m.shape


def test_a_binned_image_scales_the_calibration():
    assert ingest().frame(1.05, RGB[::2, ::2], LENS).view.camera.fx == pytest.approx(CAMERA.fx / 2)


@pytest.mark.parametrize(
    ("options", "stamp_s", "pixels", "cause"),
    [
        ({}, 5.0, RGB, "no valid pose"),
        ({}, 1.05, RGB // 40, "too dark"),
        ({}, 1.05, RGB[:180], "CameraInfo is for 320x240"),
        ({"range_m": None}, 1.05, RGB, "no height"),
        ({"rotation_rpy_deg": (0, -90, 0)}, 1.05, RGB, "straight down"),
        ({"depth": True}, 1.05, flat(10_000), "millimetres"),
        ({"depth": True}, 1.05, flat(0), "no depth returns"),
        ({"depth": True}, 1.05, flat(-np.inf), "closer than"),
        ({"depth": True, "range_m": None}, 1.05, flat(0), "no height"),
        ({"depth": True, "range_m": 0.5}, 1.05, flat(10), "rangefinder"),
        ({"depth": True}, 1.05, flat(0.01), "millimetres"),
    ],
)
def test_a_useless_picture_is_refused_with_its_cause(options, stamp_s, pixels, cause):
    with pytest.raises(InputError, match=cause):
        ingest(**options).frame(stamp_s, pixels, LENS)


def test_a_repeated_image_is_a_frozen_camera_but_depth_out_of_range_is_not():
    camera = ingest(range_m=30.0, depth=True)
    camera.frame(1.0, flat(0), LENS)
    camera.frame(1.02, flat(0), LENS)
    camera.frame(1.05, flat(19), LENS)
    with pytest.raises(InputError, match="frozen"):
        camera.frame(1.1, flat(19), LENS)


def test_beyond_the_rangefinders_reach_depth_gives_both_cameras_their_height():
    depth = ingest(range_m=None, depth=True)
    depth.frame(1.0, flat(15), LENS)
    colour = Ingest(CameraConfig(), depth.poses, depth.altimeter)
    assert colour.frame(1.05, RGB, LENS).view.height_m == pytest.approx(15)
