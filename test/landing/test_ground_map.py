import numpy as np
from builders import view
from hypothesis import given, settings
from hypothesis import strategies as st

from slz_landing.core.config import Config
from slz_landing.core.evidence import SemanticEvidence
from slz_landing.landing.ground_map import GroundMap
from slz_landing.landing.layers import Layer
from slz_landing.landing.scrolling_map import CELLS

TILT = st.floats(-0.7, 0.7)


@settings(max_examples=20)
@given(st.floats(2, 40), TILT, TILT, st.floats(-3, 3), st.floats(0, 20))
def test_colour_reaches_every_cell_in_view_even_far_below_the_level_beneath(
    height_m, roll, pitch, yaw, sunk_m
):
    ground, seen = GroundMap(Config()), view((0, 0, height_m), height_m, rpy=(roll, pitch, yaw))
    ground.corner = np.full(2, -CELLS // 2)
    ground.layers[Layer.ELEVATION] = -sunk_m
    ground.add_semantics(SemanticEvidence(seen, np.ones((3, 240, 320), np.float32), 0.03))
    centres_m = ground.centre_m(np.indices((CELLS, CELLS))[::-1].transpose(1, 2, 0))
    u, v, depth_m = seen.project(np.dstack([centres_m, ground.layers[Layer.ELEVATION]])).T
    in_view = (depth_m > 0.6) & (u > 0) & (u < 319) & (v > 0) & (v < 239)
    assert in_view.any()
    assert (ground.layers[Layer.PERSON][in_view.T] > 0.4).all()
