"""The onboard processes, for the launch files and `slz sim --ros` alike. Needs no ROS."""

from pathlib import Path

from slz_landing.core.errors import InputError
from slz_landing.core.shipped import shipped_file

ONBOARD = ("perception", "commander", "watchdog")
"""Each is an executable, and a module in this package. One that ends is started again.

A new commander knows nothing of the landing and does not resume it: the watchdog stops the vehicle.
"""
RESPAWN_DELAY_S = 1.0
LOADED = "every stage is loaded"
"""What perception prints once it can keep up with a camera. A first start takes far longer."""


def environment(dds_profile: Path | None = None) -> dict[str, str]:
    """What each process needs set. The shipped profile keeps DDS on this computer."""
    dds_profile = dds_profile or shipped_file("config/fastdds.xml")
    if not dds_profile.is_file():  # Fast DDS would carry on, open to the whole network.
        raise InputError(f"{dds_profile}: no such DDS profile")
    return {
        "FASTRTPS_DEFAULT_PROFILES_FILE": str(dds_profile.resolve()),
        "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",  # Any other would ignore the profile.
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
