"""Photo files, with how they were taken."""

import math
from os import PathLike
from pathlib import Path

import numpy as np

from slz_landing.core.errors import InputError
from slz_landing.core.frames import rotation
from slz_landing.core.photo import MAX_TILT_DEG, Photo, tilt_deg
from slz_landing.recordings.files import opened, upright_pixels
from slz_landing.recordings.photo_tags import Tags

# A gimbal's x is the optical axis. A photo's attitude, like PX4's, has x toward the picture's top.
_GIMBAL_FROM_PHOTO = np.array([[0.0, 0.0, 1.0], [0.0, 1.0, 0.0], [-1.0, 0.0, 0.0]])
_NEGLIGIBLE_TILT_DEG = 2.0
_YAWS_AGREE_DEG = 30.0


def read_photo(
    path: str | PathLike[str],
    *,
    height_m: float | None = None,
    hfov_deg: float | None = None,
    heading_deg: float | None = None,
    nadir: bool = False,
) -> Photo:
    """A JPEG, PNG or TIFF, turned upright. What is not given comes from its tags.

    With `nadir`, the gimbal's tags are ignored. Raises InputError, which names the file, if the
    height or the field of view stays unknown, or the camera was not looking down.
    """
    with opened(Path(path)) as picture:
        tags = Tags.of(picture)
        if height_m is None:
            height_m = tags.dji.get("RelativeAltitude")
        focal_px = tags.focal_px(max(picture.size), min(picture.size)) or 0.0
        has_view = hfov_deg is not None or focal_px != 0
        if height_m is None or not has_view:
            raise InputError(f"{path}: {_missing(height_m is not None, has_view)}")
        pixels = upright_pixels(picture, "RGBA" if picture.has_transparency_data else "RGB")
    rows, columns = pixels.shape[:2]
    if hfov_deg is None:
        hfov_deg = math.degrees(2 * math.atan(columns / 2 / focal_px))
    try:
        stored_tall = columns > rows if abs(tags.turn_deg) == 90 else rows > columns
        roll_deg, pitch_deg, yaw_deg = _attitude_deg(tags, nadir, stored_tall)
        heading_deg = yaw_deg if heading_deg is None else heading_deg
        return Photo(pixels, height_m, hfov_deg, roll_deg, pitch_deg, heading_deg, tags.lat_lon_deg)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _missing(has_height: bool, has_view: bool) -> str:
    causes = []
    if not has_height:
        causes.append("no height above the ground (GPS altitude is not that): pass --height")
    if not has_view:
        causes.append("no field of view that fits the picture: pass --hfov")
    return f"its tags give {'; and '.join(causes)}"


def _attitude_deg(tags: Tags, nadir: bool, stored_tall: bool) -> tuple[float, float, float | None]:
    """Roll, pitch and heading of the upright picture.

    Sensors are wide, so a picture that is stored tall has been turned, and no tag says which way.
    """
    roll, pitch, yaw = (tags.dji.get(f"Gimbal{axis}Degree") for axis in ("Roll", "Pitch", "Yaw"))
    if nadir or pitch is None:
        roll, pitch, yaw = 0.0, -90.0, None
    if yaw is None:
        yaw = tags.true_direction_deg
    gimbal = rotation(*(math.radians(angle or 0.0) for angle in (roll, pitch, yaw)))
    ned = gimbal @ _GIMBAL_FROM_PHOTO @ rotation(0.0, 0.0, math.radians(tags.turn_deg))
    roll_deg = math.degrees(math.atan2(ned[2, 1], ned[2, 2]))
    pitch_deg = math.degrees(math.atan2(-ned[2, 0], math.hypot(ned[2, 1], ned[2, 2])))
    limit_deg = _NEGLIGIBLE_TILT_DEG if stored_tall else MAX_TILT_DEG
    if (off_deg := tilt_deg(roll_deg, pitch_deg)) > limit_deg:
        raise InputError(
            f"its gimbal looked {off_deg:.1f} degrees from straight down, and the limit"
            f"{' for a turned picture' * stored_tall} is {limit_deg:g}; "
            "pass --nadir if that tag is wrong"
        )
    if stored_tall:
        return 0.0, 0.0, None
    heading_deg = math.degrees(math.atan2(ned[1, 0], ned[0, 0])) % 360
    # A gimbal's yaw can drift or flip. Where the airframe's contradicts it, neither is believed.
    flown_deg = tags.dji.get("FlightYawDegree")
    disputed = flown_deg is not None and (
        abs(math.remainder(heading_deg - tags.turn_deg - flown_deg, 360)) > _YAWS_AGREE_DEG
    )
    known = yaw is not None and not disputed
    return round(roll_deg, 6), round(pitch_deg, 6), heading_deg if known else None
