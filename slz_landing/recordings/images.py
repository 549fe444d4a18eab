"""sensor_msgs pictures and calibrations as arrays. Any object with the message's fields will do."""

import math
import struct
from io import BytesIO
from typing import Any

import cv2
import numpy as np
from PIL import Image

from slz_landing.core.arrays import Array
from slz_landing.core.camera import Lens, Pinhole
from slz_landing.core.errors import InputError

MAX_PIXELS = 4096 * 3072

# OpenCV names a Bayer pattern by its second row, ROS by its first.
_BAYER = {
    "rggb": cv2.COLOR_BayerBG2RGB,
    "bggr": cv2.COLOR_BayerRG2RGB,
    "gbrg": cv2.COLOR_BayerGR2RGB,
    "grbg": cv2.COLOR_BayerGB2RGB,
}
_EITHER_DEPTH: dict[str, tuple[int, int | None]] = {
    "rgb": (3, None),
    "bgr": (3, cv2.COLOR_BGR2RGB),
    "rgba": (4, cv2.COLOR_RGBA2RGB),
    "bgra": (4, cv2.COLOR_BGRA2RGB),
    "mono": (1, cv2.COLOR_GRAY2RGB),
    **{f"bayer_{pattern}": (1, code) for pattern, code in _BAYER.items()},
}
# Each encoding's element type, channels and conversion to RGB.
_COLOUR = {
    **{f"{name}8": ("u1", *layout) for name, layout in _EITHER_DEPTH.items()},
    **{f"{name}16": ("u2", *layout) for name, layout in _EITHER_DEPTH.items()},
    **dict.fromkeys(("yuv422", "uyvy"), ("u1", 2, cv2.COLOR_YUV2RGB_UYVY)),
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), ("u1", 2, cv2.COLOR_YUV2RGB_YUY2)),
}
_DEPTH = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4"}
_DEPTH_HEADER = struct.Struct("<iff")
_COEFFICIENTS = {"plumb_bob": (4, 5, 8), "rational_polynomial": (8, 12, 14), "equidistant": (4,)}


def decode_colour(message: Any) -> Array:
    """(H, W, 3) uint8 RGB of an Image or a CompressedImage."""
    if not hasattr(message, "encoding"):
        return _decompress_colour(message)
    if message.encoding not in _COLOUR:
        raise InputError(f"colour encoding '{message.encoding}' is not one of {', '.join(_COLOUR)}")
    element, channels, conversion = _COLOUR[message.encoding]
    pixels = _pixels(message, element, channels)
    if element == "u2":
        pixels = (pixels >> 8).astype(np.uint8)
    if channels == 2 and message.width % 2:
        raise InputError(f"a {message.encoding} image must have an even width")
    return pixels if conversion is None else cv2.cvtColor(pixels, conversion)


def decode_depth(message: Any) -> Array:
    """(H, W) float32 metres of an Image or a CompressedImage; 0 or NaN is no return."""
    if not hasattr(message, "encoding"):
        return _decompress_depth(message)
    if message.encoding not in _DEPTH:
        raise InputError(f"depth encoding '{message.encoding}' is not one of {', '.join(_DEPTH)}")
    return depth_in_metres(_pixels(message, _DEPTH[message.encoding], 1)[..., 0])


def depth_in_metres(depth: Array) -> Array:
    """Integers are millimetres, and floats metres."""
    scale = 1.0 if depth.dtype.kind == "f" else 0.001
    return np.asarray(np.multiply(depth, np.float32(scale), dtype=np.float32))


def decode_lens(info: Any, rectified: bool) -> Lens:
    """The calibration in a CameraInfo, for the raw or the rectified image."""
    # ROS 1 spells these in capitals.
    d, k, p = (getattr(info, name if hasattr(info, "k") else name.upper()) for name in "dkp")
    matrix = np.reshape(p, (3, 4)) if rectified else np.reshape(k, (3, 3))
    fx, fy, cx, cy = map(float, (matrix[0, 0], matrix[1, 1], matrix[0, 2], matrix[1, 2]))
    if not (min(fx, fy, info.width, info.height) > 0 and math.isfinite(fx + fy + cx + cy + sum(d))):
        raise InputError("CameraInfo holds no calibration: calibrate the camera")
    roi = info.roi
    size = (roi.width or info.width, roi.height or info.height)
    camera = Pinhole(*size, fx, fy, cx - roi.x_offset, cy - roi.y_offset)
    fisheye = info.distortion_model == "equidistant"
    if rectified or not (fisheye or any(d)):
        return Lens(camera)
    if len(d) not in _COEFFICIENTS.get(info.distortion_model, ()):
        raise InputError(
            f"distortion model '{info.distortion_model}' with {len(d)} coefficients "
            "is not supported"
        )
    return Lens(camera, tuple(map(float, d)), fisheye)


def _pixels(image: Any, element: str, channels: int) -> Array:
    """A view of the message's buffer that steps over any padding at the ends of rows."""
    dtype = np.dtype((">" if image.is_bigendian else "<") + element)
    pixel_bytes = channels * dtype.itemsize
    if not 0 < image.width * image.height <= MAX_PIXELS:
        raise InputError(
            f"the image is {image.width}x{image.height}; the limit is 1 to {MAX_PIXELS} pixels"
        )
    if image.step < image.width * pixel_bytes or len(image.data) < image.step * image.height:
        raise InputError(
            f"{len(image.data)} bytes in rows of {image.step} cannot hold "
            f"{image.width}x{image.height} pixels of {image.encoding}"
        )
    strides = (image.step, pixel_bytes, dtype.itemsize)
    return np.ndarray((image.height, image.width, channels), dtype, image.data, strides=strides)


def _decompress(data: Array, flags: int, form: str) -> Array:
    stated = _stated_pixels(data)
    if stated > MAX_PIXELS:
        raise InputError(f"the compressed image has more than {MAX_PIXELS} pixels")
    pixels = cv2.imdecode(data, flags) if stated else None
    if pixels is None:
        raise InputError(f"the compressed image ('{form}') is not readable JPEG or PNG")
    return pixels


def _stated_pixels(data: Array) -> float:
    """By the header, since a small message can unpack to gigabytes. 0 if there is no header."""
    try:
        return math.prod(Image.open(BytesIO(data.data)).size)
    except Image.DecompressionBombError:
        return math.inf
    except (OSError, ValueError):
        return 0


def _decompress_colour(message: Any) -> Array:
    data, form = np.frombuffer(message.data, np.uint8), message.format
    if form.startswith("bayer_") and form[6:10] in _BAYER and "compressed bgr" not in form:
        return cv2.cvtColor(_decompress(data, cv2.IMREAD_GRAYSCALE, form), _BAYER[form[6:10]])
    # The calibration is for the sensor's own orientation, whatever an EXIF tag says.
    pixels = _decompress(data, cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION, form)
    return pixels if "compressed rgb" in form else cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)


def _decompress_depth(message: Any) -> Array:
    data, form = np.frombuffer(message.data, np.uint8), message.format
    header_bytes = _DEPTH_HEADER.size if "compressedDepth" in form else 0
    stored = _decompress(data[header_bytes:], cv2.IMREAD_UNCHANGED, form)
    if stored.ndim != 2 or stored.dtype != np.uint16:
        raise InputError(f"the compressed image ('{form}') is not 16-bit depth")
    if not (header_bytes and form.startswith("32FC1")):
        return depth_in_metres(stored)
    _, numerator, offset = _DEPTH_HEADER.unpack_from(message.data)
    with np.errstate(divide="ignore"):
        return np.where(stored > 0, numerator / (stored - np.float32(offset)), 0).astype(np.float32)
