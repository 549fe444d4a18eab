"""Whatever a camera's topic carries, as pixels and their lens."""

from typing import Any

from slz_landing.core.arrays import Array
from slz_landing.core.camera import Lens
from slz_landing.core.config import CameraConfig, DepthConfig
from slz_landing.core.errors import InputError
from slz_landing.recordings.clouds import decode_cloud
from slz_landing.recordings.images import decode_colour, decode_depth, decode_lens


def message_type(camera: CameraConfig) -> str:
    """Of those in sensor_msgs."""
    if isinstance(camera, DepthConfig) and camera.is_cloud:
        return "PointCloud2"
    compressed = camera.topic.endswith(("/compressed", "/compressedDepth"))
    return "CompressedImage" if compressed else "Image"


def decode_picture(message: Any, info: Any, camera: CameraConfig) -> tuple[Array, Lens]:
    """`info` is the latest CameraInfo, or None."""
    if isinstance(camera, DepthConfig) and camera.is_cloud:
        return decode_cloud(message, camera)
    if info is None:
        raise InputError(f"no CameraInfo on {camera.info_topic}")
    decode = decode_depth if isinstance(camera, DepthConfig) else decode_colour
    return decode(message), decode_lens(info, camera.rectified)
