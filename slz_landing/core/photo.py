"""One downward photo, and how it was taken."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import Pinhole, View
from slz_landing.core.errors import InputError
from slz_landing.core.frames import body_from_camera

MAX_TILT_DEG = 20.0
_MIN_SIDE_PX, _MAX_ASPECT = 16, 8
_RANGES = {"height_m": (2, 150), "hfov_deg": (5, 150), "heading_deg": (-360, 360)}


@dataclass(frozen=True, eq=False)
class Photo:
    """Raises InputError for values that cannot be assessed."""

    pixels: Array = field(repr=False)
    """(H, W, 3) uint8 RGB, or (H, W, 4) in which an alpha of 0 marks unseen ground."""
    height_m: float
    """Above the ground."""
    hfov_deg: float
    """From the picture's left edge to its right."""
    roll_deg: float = 0.0
    """Positive looks toward the picture's left."""
    pitch_deg: float = 0.0
    """Positive looks toward the picture's top."""
    heading_deg: float | None = None
    """Of the picture's top, clockwise from true north."""
    lat_lon_deg: tuple[float, float] | None = None
    """Of the camera, on WGS 84."""

    def __post_init__(self) -> None:
        shape, kind = self.pixels.shape, self.pixels.dtype
        if kind != np.uint8 or shape[2:] not in ((3,), (4,)):
            raise InputError(f"pixels must be uint8 RGB or RGBA, not {kind} of shape {shape}")
        if min(shape[:2]) < max(_MIN_SIDE_PX, max(shape[:2]) / _MAX_ASPECT):
            raise InputError(
                f"is {shape[1]}x{shape[0]}, but each side must be at least {_MIN_SIDE_PX} pixels "
                f"and 1/{_MAX_ASPECT} of the other"
            )
        for name, (low, high) in _RANGES.items():
            if (value := getattr(self, name)) is not None and not low <= value <= high:
                raise InputError(f"{name} must be from {low} to {high}, not {value:g}")
        if self.lat_lon_deg and not (np.abs(self.lat_lon_deg) <= (90, 180)).all():
            raise InputError(f"lat_lon_deg is no place on Earth: {self.lat_lon_deg}")
        if (
            not math.isfinite(self.roll_deg + self.pitch_deg)
            or tilt_deg(self.roll_deg, self.pitch_deg) > MAX_TILT_DEG
        ):
            raise InputError(
                f"the camera must look within {MAX_TILT_DEG:g} degrees of straight down"
            )

    def view(self, width: int, height: int) -> View:
        """Of the photo at any size. Its centre shows the origin, and its top counts as north."""
        own = Pinhole.from_hfov(self.pixels.shape[1], self.pixels.shape[0], self.hfov_deg)
        world_from_camera = body_from_camera((self.roll_deg, -self.pitch_deg, 90.0))
        axis = world_from_camera[:, 2]
        return replace(
            View.level(own.resized(width, height), self.height_m),
            position_enu_m=axis / axis[2] * self.height_m,
            world_from_camera=world_from_camera,
        )


def tilt_deg(roll_deg: float, pitch_deg: float) -> float:
    """The angle between the optical axis and straight down."""
    downward = math.cos(math.radians(roll_deg)) * math.cos(math.radians(pitch_deg))
    return round(math.degrees(math.acos(downward)), 6)
