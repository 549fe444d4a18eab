from pathlib import Path

import cv2
import pytest
from hypothesis import settings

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
