"""Sites as GeoJSON (RFC 7946), in which longitude comes first."""

import json
from pathlib import Path
from typing import Any

from slz_landing.core.assessment import Assessment, PhotoSite
from slz_landing.core.earth import stepped
from slz_landing.core.saving import replacing

Feature = dict[str, Any]


def site_features(
    file: str, camera_lat_lon_deg: tuple[float, float], assessment: Assessment
) -> list[Feature]:
    return [
        {
            "type": "Feature",
            "geometry": _geometry(site, camera_lat_lon_deg),
            "properties": {
                "file": file,
                "rank": rank,
                "risk": site.risk,
                "clearance_m": site.clearance_m,
                "pixel": site.pixel,
                "from_camera_m": site.from_camera_m,
                "heading_known": site.lat_lon_deg is not None,
            },
        }
        for rank, site in enumerate(assessment.sites, 1)
    ]


def write_geojson(path: Path, features: list[Feature]) -> None:
    collection = {"type": "FeatureCollection", "format_version": 1, "features": features}
    with replacing(path) as partial:
        partial.write_text(json.dumps(collection, allow_nan=False) + "\n")


def _geometry(site: PhotoSite, camera_lat_lon_deg: tuple[float, float]) -> dict[str, Any]:
    """With no heading, any point would be a guess: all that is known is a circle that it is on."""
    if site.lat_lon_deg:
        return {"type": "Point", "coordinates": site.lat_lon_deg[::-1]}
    ring = [stepped(camera_lat_lon_deg, at, site.from_camera_m)[::-1] for at in range(0, 360, 10)]
    return {"type": "LineString", "coordinates": [*ring, ring[0]]}
