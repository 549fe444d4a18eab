import math

import numpy as np
import pytest
from builders import CAMERA, pose, view
from hypothesis import given
from hypothesis import strategies as st

from slz_landing.core.config import RangeConfig
from slz_landing.core.frames import body_from_camera, rotation
from slz_landing.core.history import Altimeter, PoseHistory
from slz_landing.core.vehicle import Origin

tilts = st.floats(-0.5, 0.5)


def test_level_view_has_north_up_and_east_right():
    pixels = view((0, 0, 10)).project(np.array([[5.0, 0, 0], [0, 5.0, 0]]))
    assert pixels == pytest.approx(np.array([[239.5, 119.5, 10], [159.5, 39.5, 10]]))


def test_top_of_the_image_is_toward_the_nose_and_mounting_turns_it():
    top = np.array([0, -1, 0])
    assert body_from_camera((0, 0, 0)) @ top == pytest.approx([1, 0, 0])
    assert body_from_camera((0, 0, 90)) @ top == pytest.approx([0, 1, 0])
    assert (body_from_camera((0, -20, 0)) @ (0, 0, 1))[0] > 0.3


@given(tilts, tilts, st.floats(-4, 4), st.floats(0, 319), st.floats(0, 239), st.floats(0.5, 100))
def test_a_point_on_a_pixels_ray_projects_to_that_pixel(roll, pitch, yaw, u, v, depth):
    seen = view((3, -7, 20), rpy=(roll, pitch, yaw))
    point = seen.position_enu_m + depth * seen.ray_from_pixel @ (u, v, 1)
    assert seen.project(point) == pytest.approx([u, v, depth], abs=1e-6)


@given(st.integers(16, 2000), st.integers(16, 2000))
def test_resizing_keeps_the_pictures_corner_in_place(width, height):
    def corner(camera):
        return np.linalg.inv(camera.matrix) @ (-0.5, -0.5, 1)

    assert corner(CAMERA.resized(width, height)) == pytest.approx(corner(CAMERA))


@given(st.floats(0, 1))
def test_pose_is_interpolated_the_short_way_round(share):
    history = PoseHistory()
    history.add(pose(1.0, (0, 0, 10), rpy=(0, 0, 3.1)))
    history.add(pose(1.05, (1, 0, 10), rpy=(0, 0, 3.2)))
    between = history.at(1.0 + 0.05 * share)
    assert between.position_enu_m == pytest.approx([share, 0, 10], abs=1e-9)
    assert between.world_from_body == pytest.approx(rotation(0, 0, 3.1 + 0.1 * share), abs=1e-5)


def test_pose_is_neither_invented_nor_blended_across_a_reset():
    history = PoseHistory()
    history.add(pose(1.0, (0, 0, 10)))
    history.add(pose(1.02, (12, 0, 10), origin=Origin(1)))
    assert history.at(1.01).position_enu_m[0] == 12
    assert history.at(1.5) is None
    assert history.at(0.5) is None


def test_history_starts_again_when_time_turns_back():
    history = PoseHistory()
    history.add(pose(100.0))
    history.add(pose(1.0, (5, 0, 0)))
    assert history.at(1.0).position_enu_m[0] == 5
    assert history.at(100.0) is None


def test_height_allows_for_tilt_and_mounting_and_follows_the_vehicle():
    altimeter = Altimeter(RangeConfig(position_flu_m=(0, 0, -0.1)))
    altimeter.add_range(pose(0.0, (0, 0, 50), rpy=(math.pi / 3, 0, 0)), 19.9)
    assert altimeter.height_m(pose(0.2, (0, 0, 49))) == pytest.approx(9.0)


def test_dist_bottom_stands_in_for_a_silent_rangefinder_until_it_too_is_old():
    altimeter = Altimeter(RangeConfig())
    altimeter.add_range(pose(0.0), 7.0)
    altimeter.add_estimate(pose(0.4), 8.0)
    assert [altimeter.height_m(pose(t)) for t in (0.4, 0.8)] == [7.0, 8.0]
    assert math.isnan(altimeter.height_m(pose(1.0)))
