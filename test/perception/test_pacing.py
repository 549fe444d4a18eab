import numpy as np
import pytest
from builders import view

from slz_landing.core.config import Config
from slz_landing.core.evidence import Frame
from slz_landing.core.sites import Context
from slz_landing.perception.pacing import Pacer


def taken(stamps_s, height_m, landing=True, config=None):
    pacer, count = Pacer(config or Config()), 0
    for stamp_s in stamps_s:
        if pacer.wants(stamp_s):
            pacer.note(Frame(view((0, 0, height_m), stamp_s=stamp_s), None, Context(landing)))
            count += 1
    return count


@pytest.mark.parametrize(
    ("height_m", "landing", "count"),
    [(8, True, 40), (15, True, 20), (60, True, 10), (8, False, 10)],
)
def test_frames_are_taken_where_they_matter(height_m, landing, count):
    assert taken(np.arange(40) / 10, height_m, landing) == count


@pytest.mark.parametrize(("rate_hz", "count"), [(20, 180), (30, 200), (90, 200)])
def test_near_the_ground_a_fast_camera_is_held_to_a_little_over_20_hz(rate_hz, count):
    assert taken(1e9 + np.arange(9 * rate_hz) / rate_hz, 8) == pytest.approx(count, abs=1)


def test_external_vision_gets_every_frame():
    assert taken(np.arange(40) / 10, 60, False, Config(px4={"external_vision": True})) == 40


def test_time_turning_back_does_not_stop_the_frames():
    assert taken([100.0, 0.0, 0.5], 60) == 3
