"""What one photo shows of where to land."""

from dataclasses import dataclass, field

from slz_landing.core.arrays import Array


@dataclass(frozen=True)
class PhotoSite:
    east_m: float
    """From the picture's centre toward its right, whatever the camera's heading."""
    north_m: float
    """From the picture's centre toward its top."""
    pixel: tuple[int, int]
    """Column and row."""
    clearance_m: float
    """To the nearest hazard or unseen ground."""
    risk: float
    """From 0 to 1. It ranks sites, and is not a probability."""
    from_camera_m: float
    """Along the ground, from the point below the camera."""
    lat_lon_deg: tuple[float, float] | None
    """Known only if the photo has both a position and a heading."""


@dataclass(frozen=True, eq=False)
class Assessment:
    """The masks span the whole photo, at a smaller size."""

    sites: tuple[PhotoSite, ...]
    """Lowest risk first."""
    ground: Array = field(repr=False)
    """(h, w) bool: accepted as ground, though perhaps too narrow or too near someone."""
    people: Array = field(repr=False)
    """(h, w) bool: there may be a person or a dog."""
    cautions: tuple[str, ...]
    """What this photo could not rule out, in words."""
