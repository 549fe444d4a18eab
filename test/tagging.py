"""Photo files with the tags that drones write."""

from PIL import Image
from PIL.ExifTags import IFD, Base

GRAZ = {1: "N", 2: (47.0, 3.0, 36.0), 3: "E", 4: (15.0, 27.0, 0.0), 6: 400.0}
DOWN = {"RelativeAltitude": "+19.20", "GimbalPitchDegree": "-90.00", "GimbalRollDegree": "+0.00"}


def save_tagged(path, pixels, dji=None, exif=None, gps=None, orientation=1, xmp=None):
    tags = Image.Exif()
    tags[Base.Orientation] = orientation
    tags.update({ifd: own for ifd, own in ((IFD.Exif, exif), (IFD.GPSInfo, gps)) if own})
    attributes = " ".join(f'drone-dji:{name}="{value}"' for name, value in (dji or {}).items())
    xmp = (xmp or f"<x:xmpmeta><rdf:Description {attributes}/></x:xmpmeta>").encode()
    if path.suffix == ".tif":
        tags[Base.XMLPacket] = xmp
    Image.fromarray(pixels).save(path, exif=tags.tobytes(), xmp=xmp)
    return path
