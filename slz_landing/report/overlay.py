"""Ranked sites drawn on the photo in which they were found."""

from collections.abc import Sequence

import cv2

from slz_landing.core.arrays import Array
from slz_landing.core.camera import View
from slz_landing.core.sites import Site

_MAX_WIDTH_PX = 1600
_BEST, _OTHER, _SHADOW = (60, 255, 120), (255, 220, 60), (0, 0, 0)


def site_overlay(rgb: Array, view: View, sites: Sequence[Site]) -> Array:
    """Each site's rank, inside a circle as wide as its clearance."""
    zoom = min(_MAX_WIDTH_PX / rgb.shape[1], 1.0)
    picture = cv2.resize(rgb, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    for rank, site in enumerate(sites, 1):
        column, row, depth_m = view.project(site.position_enu_m)
        x, y, radius = (
            round(zoom * px) for px in (column, row, site.clearance_m * view.camera.fx / depth_m)
        )
        for colour, thickness in ((_SHADOW, 4), (_BEST if rank == 1 else _OTHER, 2)):
            cv2.circle(picture, (x, y), radius, colour, thickness, cv2.LINE_AA)
            cv2.putText(
                picture,
                str(rank),
                (x - 8, y + 8),
                cv2.FONT_HERSHEY_SIMPLEX,
                0.8,
                colour,
                thickness,
                cv2.LINE_AA,
            )
    return picture
