"""What the simulated sensors publish, as each topic, its type in sensor_msgs and its fields."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from slz_landing.core.config import Config
from slz_landing.sim.sensors import RANGE_LIMITS_M
from slz_landing.sim.world import Readings, World

_ENCODINGS = {"uint8": "rgb8", "uint16": "16UC1", "float32": "32FC1"}


def rewired(
    config: Config, px4: dict[str, Any], range_topic: str, cameras: dict[str, tuple[str, str]]
) -> Config:
    """For simulated sensors, whose depth is never a cloud. A camera has picture and info topics."""
    values = config.model_dump()
    values["px4"] |= px4
    values["range"]["topic"], values["depth"]["cloud_axis"] = range_topic, "none"
    for name, (picture, calibration) in cameras.items():
        values[name] |= {"topic": picture, "info_topic": calibration}
    return Config.model_validate(values)


def sensor_messages(
    world: World, readings: Readings
) -> Iterator[tuple[str, str, float, dict[str, Any]]]:
    """Each with its stamp. An image's data are a NumPy array of bytes."""
    config, camera = world.trial.config, world.trial.camera
    if readings.range_m is not None:
        limits = dict(zip(("min_range", "max_range"), RANGE_LIMITS_M, strict=True))
        yield config.range.topic, "Range", world.now_s, {"range": float(readings.range_m), **limits}
    size = {"width": camera.width, "height": camera.height}
    for name, stamp_s, pixels in readings.pictures:
        projection = np.column_stack([camera.matrix, np.zeros(3)])
        matrices = {"k": camera.matrix.ravel().tolist(), "p": projection.ravel().tolist()}
        yield config.cameras[name].info_topic, "CameraInfo", stamp_s, size | matrices
        layout = {"encoding": _ENCODINGS[pixels.dtype.name], "step": pixels[0].nbytes}
        data = {"data": np.ascontiguousarray(pixels).view(np.uint8).ravel()}
        yield config.cameras[name].topic, "Image", stamp_s, size | layout | data
