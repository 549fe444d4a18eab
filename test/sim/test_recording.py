from contextlib import closing

import numpy as np
from builders import CAMERA, block, terrain

from slz_landing.core.config import Config
from slz_landing.recordings.bags.reader import Bag
from slz_landing.sim.recording import Recording
from slz_landing.sim.world import Readings, Trial, World


def test_topics_are_recorded_under_names_that_a_player_takes(tmp_path):
    config = Config(depth={"topic": "down/depth", "info_topic": "/info"}, range={"topic": ""})
    scene, start_m = terrain(block(30, 30, 4, 5.0)), np.array([30.0, 30.0, 9.0])
    world = World(Trial(scene, config, start_m, 0, camera=CAMERA))
    readings = Readings([], 9.0, [("depth", 0.0, np.ones((240, 320), np.float32))])
    with closing(Recording(tmp_path / "bag")) as recording:
        recording.add_readings(world, readings)
    assert set(Bag(tmp_path / "bag").topics) == {"/down/depth", "/info"}
