"""The onboard processes, for the launch files and `slz sim --ros` alike. Needs no ROS."""

from dataclasses import dataclass
from pathlib import Path

from slz_landing.core.errors import InputError
from slz_landing.core.shipped import shipped_file


@dataclass(frozen=True)
class Process:
    executable: str
    """Also the name of its module in this package."""
    respawn: bool


# A restarted commander would know nothing of the landing, so the watchdog stops the vehicle.
ONBOARD = (
    Process("perception", respawn=True),
    Process("commander", respawn=False),
    Process("watchdog", respawn=True),
)


def environment(dds_profile: Path | None = None) -> dict[str, str]:
    """What each process needs set. The shipped profile keeps DDS on this computer."""
    dds_profile = dds_profile or shipped_file("config/fastdds.xml")
    if not dds_profile.is_file():  # Fast DDS would carry on, open to the whole network.
        raise InputError(f"{dds_profile}: no such DDS profile")
    return {
        "FASTRTPS_DEFAULT_PROFILES_FILE": str(dds_profile.resolve()),
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
