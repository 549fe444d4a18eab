"""A lidar's PointCloud2 as a depth picture. Any object with the message's fields will do."""

import math
from typing import Any

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import Lens, Pinhole
from slz_landing.core.config import DepthConfig
from slz_landing.core.errors import InputError

MAX_POINTS = 4_000_000
_FLOATS = {7: "f4", 8: "f8"}
_POINTS_PER_PIXEL = 3
_SIDES_PX = (24, 320)


def decode_cloud(cloud: Any, sensor: DepthConfig) -> tuple[Array, Lens]:
    """Each pixel takes its nearest point. The picture is as fine as the points can fill."""
    x, y, z = _coordinates(cloud)
    right, down, depth = (x, y, z) if sensor.cloud_axis == "z" else (-y, -z, x)
    edge = math.tan(math.radians(sensor.cloud_view_deg) / 2)
    inside = np.isfinite(depth) & (np.maximum(np.abs(right), np.abs(down)) < edge * depth)
    right, down, depth = right[inside], down[inside], depth[inside]
    side = int(np.clip(math.sqrt(len(depth) / _POINTS_PER_PIXEL) // 8 * 8, *_SIDES_PX))
    columns, rows = (
        np.minimum((along / depth / edge + 1) * side / 2, side - 1).astype(int)
        for along in (right, down)
    )
    nearest_m = np.full(side * side, np.inf, np.float32)
    np.minimum.at(nearest_m, rows * side + columns, depth.astype(np.float32))
    nearest_m[np.isinf(nearest_m)] = 0.0
    return nearest_m.reshape(side, side), Lens(Pinhole.from_hfov(side, side, sensor.cloud_view_deg))


def _coordinates(cloud: Any) -> list[Array]:
    if cloud.width * cloud.height > MAX_POINTS:
        raise InputError(f"the cloud has more than {MAX_POINTS} points")
    fields = {field.name: field for field in cloud.fields if field.datatype in _FLOATS}
    if not fields.keys() >= set("xyz"):
        raise InputError("the cloud needs float fields x, y and z")
    order, shape = ">" if cloud.is_bigendian else "<", (cloud.height, cloud.width)
    if not all(shape):
        return [np.zeros(0)] * 3
    strides = (cloud.row_step, cloud.point_step)
    try:
        return [
            np.ndarray(
                shape,
                order + _FLOATS[fields[axis].datatype],
                cloud.data,
                fields[axis].offset,
                strides,
            ).ravel()
            for axis in "xyz"
        ]
    except (TypeError, ValueError) as error:
        raise InputError("the cloud's data are shorter than its sizes say") from error
