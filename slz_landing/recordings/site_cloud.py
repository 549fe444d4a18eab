"""A site list as the bytes of one PointCloud2, so that it arrives whole or not at all."""

import numpy as np

from slz_landing.core.sites import Site, SiteList, Standing

_MEASURES = ("risk", "clearance_m", "person_distance_m", "transit_up_m", "age_s")
_DRIFT = ("drift_east_m", "drift_north_m")
_LOST = ("", "colour", "depth")
POINT = np.dtype(
    [(name, "<f4") for name in ("x", "y", "z", *_MEASURES, *_DRIFT)]
    + [(name, "<u4") for name in ("id", "standing", "resets", "lost_camera")]
)


def pack_sites(sites: SiteList) -> bytes:
    rows = [
        (
            *site.position_enu_m,
            *(getattr(site, name) for name in _MEASURES),
            *site.drift_en_m,
            site.id,
            site.standing,
            sites.resets,
            _LOST.index(sites.lost_camera),
        )
        for site in sites.sites
    ]
    if sites.lost_camera and not rows:
        # An invalid point, as clouds may hold, carries the news.
        unknown = [np.nan] * (3 + len(_MEASURES) + len(_DRIFT))
        rows = [(*unknown, 0, 0, sites.resets, _LOST.index(sites.lost_camera))]
    return np.array(rows, POINT).tobytes()


def unpack_sites(data: bytes, stamp_s: float) -> SiteList:
    points = np.frombuffer(data, POINT)
    sites = tuple(
        Site(
            id=int(point["id"]),
            position_enu_m=np.array([point[axis] for axis in "xyz"], float),
            drift_en_m=np.array([point[name] for name in _DRIFT], float),
            standing=Standing(point["standing"]),
            **{name: float(point[name]) for name in _MEASURES},
        )
        for point in points
        if point["id"] or not np.isnan(point["x"])
    )
    resets, lost = (int(points[name].max(initial=0)) for name in ("resets", "lost_camera"))
    return SiteList(stamp_s, resets, sites, _LOST[lost])
