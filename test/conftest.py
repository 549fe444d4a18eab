from pathlib import Path

import cv2
import numpy as np
import pytest
from builders import CAMERA, DEPTH_ONLY, block, terrain
from hypothesis import settings

from slz_landing.sim.lockstep import fly
from slz_landing.sim.world import Trial

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")
cv2.setNumThreads(1)


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "px4").is_dir():
        pytest.skip(
            "needs the real data and PX4 recordings in ../shared, which cannot be redistributed"
        )
    return folder


@pytest.fixture(scope="session")
def recorded(tmp_path_factory):
    """A bag of a landing by depth beside a house, and the flight that made it."""
    bag, start = tmp_path_factory.mktemp("recorded") / "bag", np.array([30.0, 30.0, 9.0])
    trial = Trial(terrain(block(30, 30, 4, 5.0)), DEPTH_ONLY, start, 0, camera=CAMERA)
    return bag, fly(trial, record=bag)
