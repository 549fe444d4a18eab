import numpy as np
import pytest
from PIL.ExifTags import Base
from tagging import DOWN, GRAZ, save_tagged

from slz_landing import InputError, read_photo

FILM_24 = {Base.FocalLengthIn35mmFilm: 24}
CALIBRATED = {
    "CalibratedFocalLength": 3666.67,
    "CalibratedOpticalCenterX": 2736,
    "CalibratedOpticalCenterY": 1824,
}
TAKEN = {Base.ExifImageWidth: 4000, Base.ExifImageHeight: 3000}


@pytest.fixture
def tagged(tmp_path):
    def save(dji=None, size=(96, 64), ending=".jpg", **tags):
        pixels = np.full((*size[::-1], 3), 100, np.uint8)
        return save_tagged(tmp_path / f"photo{ending}", pixels, DOWN | (dji or {}), **tags)

    return save


@pytest.mark.parametrize(
    ("tags", "hfov_deg"),
    [
        ({"exif": FILM_24}, 73.7),
        ({"exif": FILM_24, "ending": ".tif"}, 73.7),
        ({"exif": FILM_24, "size": (96, 72)}, 71.6),
        ({"exif": FILM_24, "size": (96, 54)}, 71.6),
        ({"exif": FILM_24, "orientation": 6}, 53.1),
        ({"dji": CALIBRATED}, 73.5),
        (
            {
                "exif": TAKEN | {Base.FocalLength: 4.5, Base.FocalPlaneXResolution: 16393.4},
                "size": (96, 72),
            },
            69.1,
        ),
    ],
)
def test_height_and_field_of_view_come_from_the_tags_unless_given(tagged, tags, hfov_deg):
    photo = read_photo(tagged(**tags))
    assert (photo.height_m, photo.hfov_deg) == pytest.approx((19.2, hfov_deg), abs=0.06)
    photo = read_photo(tagged(**tags), height_m=30, hfov_deg=60)
    assert (photo.height_m, photo.hfov_deg) == (30, 60)


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ({"exif": FILM_24, "gps": GRAZ, "xmp": "<none/>"}, "--height"),
        ({"exif": FILM_24, "dji": {"RelativeAltitude": "nan"}}, "--height"),
        ({"exif": FILM_24, "dji": {"RelativeAltitude": "-3.1"}}, "from 2 to 150, not -3.1"),
        ({"exif": {Base.FocalLength: 4.5}}, "--hfov"),
        ({"exif": {Base.FocalLengthIn35mmFilm: 0}}, "--hfov"),
        ({"exif": FILM_24 | TAKEN}, "--hfov"),
        ({"exif": FILM_24 | {Base.DigitalZoomRatio: 2.0}}, "--hfov"),
        ({"exif": FILM_24, "size": (64, 64)}, "--hfov"),
        ({"exif": FILM_24, "dji": CALIBRATED, "size": (96, 72)}, "--hfov"),
        ({"exif": FILM_24, "dji": {"GimbalPitchDegree": "-60"}}, "30.0 degrees"),
        ({"exif": FILM_24, "dji": {"GimbalPitchDegree": "-80"}, "size": (64, 96)}, "turned"),
    ],
)
def test_what_the_tags_do_not_show_is_never_guessed(tagged, tags, cause):
    with pytest.raises(InputError, match=f"photo.jpg: .*{cause}"):
        read_photo(tagged(**tags))


def test_a_level_gimbal_is_refused_unless_it_is_overruled(tagged):
    path = tagged({"GimbalPitchDegree": "+0.00", "GimbalYawDegree": "+0.00"})
    with pytest.raises(InputError, match="--nadir"):
        read_photo(path, height_m=20, hfov_deg=80)
    photo = read_photo(path, hfov_deg=80, nadir=True)
    assert (photo.roll_deg, photo.pitch_deg, photo.heading_deg) == (0, 0, None)


@pytest.mark.parametrize(
    ("dji", "others", "attitude_deg"),
    [
        ({}, {}, (0, 0, None)),
        ({"GimbalYawDegree": -135}, {}, (0, 0, 225)),
        ({"GimbalYawDegree": -135, "GimbalRollDegree": 180, "FlightYawDegree": 47}, {}, (0, 0, 45)),
        ({"GimbalYawDegree": -135, "FlightYawDegree": 47}, {}, (0, 0, None)),
        ({"GimbalYawDegree": 30, "GimbalPitchDegree": -80}, {}, (0, 10, 30)),
        ({"GimbalYawDegree": 30, "GimbalPitchDegree": -80}, {"orientation": 6}, (-10, 0, 300)),
        ({"GimbalYawDegree": 30, "FlightYawDegree": 30}, {"orientation": 8}, (0, 0, 120)),
        ({"GimbalYawDegree": 30}, {"orientation": 8, "ending": ".tif"}, (0, 0, 120)),
        ({"GimbalYawDegree": 30}, {"size": (64, 96)}, (0, 0, None)),
        ({}, {"gps": {16: "T", 17: 70.0}}, (0, 0, 70)),
        ({}, {"gps": {16: "M", 17: 70.0}}, (0, 0, None)),
    ],
)
def test_the_attitude_is_that_of_the_upright_picture(tagged, dji, others, attitude_deg):
    photo = read_photo(tagged(dji, **others), hfov_deg=80)
    assert (photo.roll_deg, photo.pitch_deg, photo.heading_deg) == pytest.approx(attitude_deg)


@pytest.mark.parametrize(
    ("tags", "lat_lon_deg"),
    [
        ({"gps": GRAZ}, (47.06, 15.45)),
        ({"gps": GRAZ | {1: "S", 3: "W"}, "ending": ".tif"}, (-47.06, -15.45)),
        ({"dji": {"GpsLatitude": "+24.5", "GpsLongtitude": "-120.25"}}, (24.5, -120.25)),
        ({"gps": GRAZ | {9: "V"}}, None),
        ({"gps": GRAZ | {2: (0.0, 0.0, 0.0), 4: (0.0, 0.0, 0.0)}}, None),
        ({"gps": {2: GRAZ[2], 4: GRAZ[4]}}, None),
    ],
)
def test_a_position_needs_a_fix_and_its_hemispheres(tagged, tags, lat_lon_deg):
    assert read_photo(tagged(**tags), hfov_deg=80).lat_lon_deg == pytest.approx(lat_lon_deg)


def test_xmp_that_an_editor_rewrote_as_elements_reads_the_same(tagged):
    xmp = "xml:XMP=<a><drone-dji:RelativeAltitude> +33.5 </drone-dji:RelativeAltitude>\n</a>"
    assert read_photo(tagged(xmp=xmp), hfov_deg=80).height_m == 33.5


def test_a_tag_of_the_wrong_type_does_not_stop_a_photo_from_being_turned(tagged):
    path = tagged(exif={Base.LensModel: "wide"}, orientation=6)
    lens_model, focal_length = b"\xa4\x34\x00\x02", b"\x92\x0a\x00\x02"
    assert lens_model in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(lens_model, focal_length))
    assert read_photo(path, hfov_deg=80).pixels.shape == (96, 64, 3)
