"""Picture files, with errors that name the file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from slz_landing.core.arrays import Array
from slz_landing.core.errors import InputError
from slz_landing.recordings.images import depth_in_metres

PICTURE_ENDINGS = {".jpg", ".jpeg", ".png", ".tif", ".tiff"}
_MIN_SIDE_PX, _MAX_DEPTH_PIXELS = 16, 64_000_000


def stored_size(path: Path) -> tuple[int, int]:
    """Width and height, from the header alone."""
    with opened(path) as picture:
        return picture.size


def read_raster(path: Path) -> Array:
    """One number a pixel, as stored: heights, depths or class indices (palette files too)."""
    raster = np.asarray(_open(path))
    if raster.ndim != 2:
        raise InputError(f"{path}: has {raster.shape[2]} channels where one is expected")
    return raster


def read_mask(path: Path, class_colours: set[Any]) -> Array:
    """(H, W) numbers as stored, or (H, W, 3) colours.

    A palette's slots are the numbers, unless every colour in use is a class's.
    """
    picture = _open(path)
    if (
        picture.mode == "P"
        and {c for _, c in picture.convert("RGB").getcolors() or ()} <= class_colours
    ):
        picture = picture.convert("RGB")
    mask = np.asarray(picture)
    return mask if mask.ndim == 2 else mask[..., :3] if mask.shape[2] > 2 else mask[..., 0]


def read_depth(path: Path) -> Array:
    """(H, W) float32 metres, from float .npy or TIFF in metres, or 16-bit PNG in millimetres."""
    if path.suffix.lower() != ".npy":
        _check_depth_shape(path, stored_size(path)[::-1])
        depth = read_raster(path)
        usable = depth.dtype.itemsize > 1
    else:
        try:
            depth = np.squeeze(np.load(path, mmap_mode="r", allow_pickle=False))
        except (ValueError, EOFError) as error:
            raise InputError(f"{path}: not a readable array of numbers") from error
        usable = depth.dtype.kind == "f"
    if not usable:
        raise InputError(
            f"{path}: holds {depth.dtype}, not float metres or a 16-bit PNG in millimetres"
        )
    _check_depth_shape(path, depth.shape)
    return depth_in_metres(depth)


def _check_depth_shape(path: Path, shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or min(shape) < _MIN_SIDE_PX or shape[0] * shape[1] > _MAX_DEPTH_PIXELS:
        raise InputError(
            f"{path}: has shape {shape}; depth must be one picture, "
            f"from {_MIN_SIDE_PX} pixels a side to {_MAX_DEPTH_PIXELS} pixels in all"
        )


def read_rgb(path: Path) -> Array:
    """(H, W, 3) uint8, turned upright as its EXIF data say."""
    with opened(path) as picture:
        return upright_pixels(picture, "RGB")


def upright_pixels(picture: Image.Image, mode: Literal["RGB", "RGBA"]) -> Array:
    picture.getexif()
    picture.info.pop("exif", None)  # Pillow would write the tags anew, and fail on an odd one.
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode.startswith("I"):  # Pillow would clip 16-bit grey instead of scaling it.
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    return np.array(picture if picture.mode == mode else picture.convert(mode))


def shrunk(picture: Array, width_px: int) -> Array:
    """No wider than `width_px`."""
    if picture.shape[1] <= width_px:
        return picture
    size = (width_px, max(round(picture.shape[0] * width_px / picture.shape[1]), 1))
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def write_picture(path: Path, picture: Array) -> None:
    """Write RGB or single-channel data in the format that the file's ending names."""
    path.parent.mkdir(parents=True, exist_ok=True)
    stored = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR) if picture.ndim == 3 else picture
    path.write_bytes(cv2.imencode(path.suffix, stored)[1].tobytes())


@contextmanager
def opened(path: Path) -> Iterator[Image.Image]:
    """The pixels are decoded on first use, so use them inside the block."""
    try:
        # Given a name, Pillow maps an uncompressed TIFF, and scrambles it if tagged as turned.
        with path.open("rb") as file, Image.open(file) as picture:
            yield picture
    except InputError:  # The block's own, which would pass for a ValueError of Pillow's.
        raise
    except UnidentifiedImageError as error:
        raise InputError(f"{path}: not a readable picture, such as JPEG, PNG or TIFF") from error
    except Image.DecompressionBombError as error:
        raise InputError(f"{path}: has over {2 * (Image.MAX_IMAGE_PIXELS or 0)} pixels") from error
    except (OSError, SyntaxError, TypeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or f"not a readable picture: {error}"
        raise InputError(f"{path}: {cause}") from error


def _open(path: Path) -> Image.Image:
    with opened(path) as picture:
        picture.load()
        return picture
