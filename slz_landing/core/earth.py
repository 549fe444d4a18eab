"""Steps on the WGS 84 ellipsoid."""

from geographiclib.geodesic import Geodesic


def stepped(
    lat_lon_deg: tuple[float, float], bearing_deg: float, distance_m: float
) -> tuple[float, float]:
    """Latitude and longitude, to a centimetre. The bearing is clockwise from true north."""
    end = Geodesic.WGS84.Direct(*lat_lon_deg, bearing_deg, distance_m)
    return round(end["lat2"], 7), round(end["lon2"], 7)
