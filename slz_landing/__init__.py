"""Safe landing on unprepared ground, for PX4 and ROS 2.

The names here rank the landing sites in one photo, with no ROS. Each loads on its first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Assessment", "Assessor", "Config", "InputError", "Photo", "PhotoSite", "read_photo"]

if TYPE_CHECKING:
    from slz_landing.assessor import Assessor
    from slz_landing.core.assessment import Assessment, PhotoSite
    from slz_landing.core.config import Config
    from slz_landing.core.errors import InputError
    from slz_landing.core.photo import Photo
    from slz_landing.recordings.photos import read_photo
else:
    _HOMES = {
        "Assessment": "core.assessment",
        "Assessor": "assessor",
        "Config": "core.config",
        "InputError": "core.errors",
        "Photo": "core.photo",
        "PhotoSite": "core.assessment",
        "read_photo": "recordings.photos",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
