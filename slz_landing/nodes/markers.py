"""The sites, the geofence and the status as markers."""

from collections.abc import Iterable

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from slz_landing.core.arrays import Array
from slz_landing.core.config import Config
from slz_landing.core.drawing import WHITE, Rgb, ring
from slz_landing.nodes.shown import Spot

_ABOVE_M = (0.0, 0.0, 1.0)
_LETTER_M = 0.6
_LIFE_S = 1


def markers(
    header: Header,
    config: Config,
    spots: Iterable[Spot],
    fence_centre_enu_m: Array | None,
    vehicle_enu_m: Array | None,
    caption: str,
) -> MarkerArray:
    """Each array replaces the last, and expires, so that no site outlasts its evidence."""
    shown = []
    for spot in spots:
        width_m = 0.25 if spot.is_chosen else 0.06
        shown.append(
            _circle("sites", spot.centre_enu_m, config.site_radius_m, width_m, spot.colour)
        )
        shown.append(_text("labels", spot.centre_enu_m, spot.label, spot.colour))
        if spot.is_chosen:
            shown.append(_circle("keep_out", spot.centre_enu_m, config.keep_out_m, 0.06, WHITE))
    if fence_centre_enu_m is not None:
        radius_m = config.flight.search_radius_m
        shown.append(_circle("fence", fence_centre_enu_m, radius_m, 0.2, WHITE))
    if vehicle_enu_m is not None:
        shown.append(_text("status", vehicle_enu_m, caption, WHITE))
    for number, marker in enumerate(shown):
        marker.header, marker.id, marker.lifetime = header, number, Duration(sec=_LIFE_S)
    return MarkerArray(markers=[Marker(header=header, action=Marker.DELETEALL), *shown])


def _circle(group: str, centre_m: Array, radius_m: float, width_m: float, colour: Rgb) -> Marker:
    marker = Marker(ns=group, type=Marker.LINE_STRIP, color=_colour(colour))
    marker.points = [_point(point_m) for point_m in ring(centre_m, radius_m)]
    marker.scale.x = width_m
    return marker


def _text(group: str, place_m: Array, text: str, colour: Rgb) -> Marker:
    marker = Marker(ns=group, type=Marker.TEXT_VIEW_FACING, text=text, color=_colour(colour))
    marker.pose.position, marker.scale.z = _point(place_m + _ABOVE_M), _LETTER_M
    return marker


def _point(point_m: Array) -> Point:
    x, y, z = point_m.tolist()
    return Point(x=x, y=y, z=z)


def _colour(colour: Rgb) -> ColorRGBA:
    red, green, blue = (level / 255 for level in colour)
    return ColorRGBA(r=red, g=green, b=blue, a=1.0)
