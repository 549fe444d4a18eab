"""What a photo's EXIF data and DJI XMP packet say. None stands for what they do not."""

import math
import re
from dataclasses import dataclass
from typing import Any

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

# As attributes or as elements. Converters leave packets that are not well-formed XML.
_DJI_TAG = re.compile(rb"""drone-dji:(\w+)(?:\s*=\s*["']|>)\s*([^"'<\s][^"'<]*)""")
# For each EXIF orientation: where the upright picture's top is, clockwise from the stored one's.
_TURN_DEG = {3: 180.0, 4: 180.0, 5: -90.0, 6: -90.0, 7: 90.0, 8: 90.0}
_FILM_DIAGONAL_MM = math.hypot(36, 24)
_WIDE = [16.0, 9.0]
_MM_PER_UNIT = {2: 25.4, 3: 10.0, 4: 1.0}


@dataclass(frozen=True)
class Tags:
    exif: dict[int, Any]
    gps: dict[int, Any]
    dji: dict[str, float | None]
    turn_deg: float

    @classmethod
    def of(cls, picture: Image.Image) -> "Tags":
        """Call it before the pixels are loaded, which turns a TIFF and drops its orientation."""
        exif = picture.getexif()
        found = _DJI_TAG.findall(picture.info.get("xmp", b""))
        return cls(
            dict(exif) | exif.get_ifd(IFD.Exif),
            exif.get_ifd(IFD.GPSInfo),
            {name.decode(): _number(value) for name, value in found},
            _TURN_DEG.get(exif.get(Base.Orientation, 1), 0.0),
        )

    @property
    def lat_lon_deg(self) -> tuple[float, float] | None:
        if self.gps.get(GPS.GPSStatus) == "V":
            return None
        lat = self._gps_deg(GPS.GPSLatitude, GPS.GPSLatitudeRef, "N", "S")
        lon = self._gps_deg(GPS.GPSLongitude, GPS.GPSLongitudeRef, "E", "W")
        if lat is None or lon is None:
            # Older firmware misspells the second.
            lat = self.dji.get("GpsLatitude")
            lon = self.dji.get("GpsLongitude", self.dji.get("GpsLongtitude"))
        # A receiver with no fix writes zeros.
        if lat is None or lon is None or lat == lon == 0 or abs(lat) > 90 or abs(lon) > 180:
            return None
        return lat, lon

    @property
    def true_direction_deg(self) -> float | None:
        """A magnetic one is of no use without the declination."""
        is_true = self.gps.get(GPS.GPSImgDirectionRef) == "T"
        return _number(self.gps.get(GPS.GPSImgDirection)) if is_true else None

    def focal_px(self, long_px: int, short_px: int) -> float | None:
        """For the picture at that size. None if it was cropped or zoomed, as far as tags show."""
        aspect = long_px / short_px
        taken = [self._positive(Base.ExifImageWidth), self._positive(Base.ExifImageHeight)]
        cropped = all(taken) and not _has_aspect(taken, aspect)
        if cropped or self._positive(Base.DigitalZoomRatio) > 1:
            return None
        calibrated = [2 * (self.dji.get(f"CalibratedOpticalCenter{at}") or 0) for at in "XY"]
        if (focal := self.dji.get("CalibratedFocalLength")) and _has_aspect(calibrated, aspect):
            return focal * long_px / max(calibrated)
        if all(calibrated) and not any(_has_aspect(sides, aspect) for sides in (calibrated, _WIDE)):
            return None
        if (focal := self._positive(Base.FocalLengthIn35mmFilm)) and 1.2 < aspect < 1.95:
            # The equivalence is by the sensor's diagonal. 16:9 is cut from a 4:3 or a 3:2 sensor,
            # and the first gives the narrower view, which errs toward less clearance.
            sensor_aspect = aspect if aspect < 1.55 else 4 / 3
            return focal / _FILM_DIAGONAL_MM * math.hypot(long_px, long_px / sensor_aspect)
        focal = self._positive(Base.FocalLength) * self._positive(Base.FocalPlaneXResolution)
        unit_mm = _MM_PER_UNIT.get(self.exif.get(Base.FocalPlaneResolutionUnit, 2))
        return focal / unit_mm * long_px / max(taken) if focal and unit_mm and all(taken) else None

    def _positive(self, tag: int) -> float:
        """0 for unknown, as in EXIF itself."""
        return max(_number(self.exif.get(tag)) or 0.0, 0.0)

    def _gps_deg(self, tag: int, side_tag: int, plus: str, minus: str) -> float | None:
        match self.gps.get(tag), {plus: 1, minus: -1}.get(self.gps.get(side_tag, "")):
            case (_, _, _) as parts, int(sign):
                numbers = [n / 60**i for i, n in enumerate(map(_number, parts)) if n is not None]
                return sign * sum(numbers) if len(numbers) == 3 else None
        return None


def _has_aspect(sides: list[float], aspect: float) -> bool:
    return min(sides) > 0 and math.isclose(max(sides) / min(sides), aspect, rel_tol=0.015)


def _number(value: Any) -> float | None:
    try:
        return number if math.isfinite(number := float(value)) else None
    except (TypeError, ValueError, ZeroDivisionError):
        return None
