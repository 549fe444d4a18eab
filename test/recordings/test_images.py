import struct
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from slz_landing.core.errors import InputError
from slz_landing.recordings.images import decode_colour, decode_depth, decode_lens

ORANGE = np.full((8, 12, 3), (220, 120, 30), np.uint8)
OPAQUE = np.full((8, 12, 1), 255, np.uint8)


def message(pixels, encoding, padding=0):
    rows = [row.tobytes() + b"\xff" * padding for row in pixels]
    return SimpleNamespace(
        height=pixels.shape[0],
        width=pixels.shape[1],
        encoding=encoding,
        is_bigendian=pixels.dtype.byteorder == ">",
        step=len(rows[0]),
        data=b"".join(rows),
    )


def mosaic(pattern):
    tile = np.array([ORANGE[0, 0, "rgb".index(letter)] for letter in pattern]).reshape(2, 2)
    return np.tile(tile, (4, 6))


# BT.601 for that orange: Y 137, U 73, V 178.
ENCODED = {
    "rgb8": ORANGE,
    "bgr8": ORANGE[..., ::-1],
    "rgba8": np.dstack([ORANGE, OPAQUE]),
    "bgra8": np.dstack([ORANGE[..., ::-1], OPAQUE]),
    "rgb16": (ORANGE.astype(np.uint16) << 8).astype(">u2"),
    "yuv422": np.tile(np.uint8([[73, 137], [178, 137]]), (8, 6, 1)),
    "yuv422_yuy2": np.tile(np.uint8([[137, 73], [137, 178]]), (8, 6, 1)),
    **{f"bayer_{pattern}8": mosaic(pattern) for pattern in ("rggb", "bggr", "gbrg", "grbg")},
}


@given(st.sampled_from(sorted(ENCODED)), st.integers(0, 9))
def test_every_encoding_gives_the_same_colour_whatever_the_padding(encoding, padding):
    rgb = decode_colour(message(ENCODED[encoding], encoding, padding))
    assert rgb.dtype == np.uint8
    assert np.abs(rgb.astype(int) - ORANGE).max() <= 3


def test_mono_becomes_grey():
    assert (decode_colour(message(ORANGE[..., 1], "mono8", 3)) == np.full((8, 12, 3), 120)).all()


@pytest.mark.parametrize(
    ("form", "stored"),
    [
        ("png", ORANGE[..., ::-1]),
        ("rgb8; png compressed bgr8", ORANGE[..., ::-1]),
        ("rgb8; png compressed rgb8", ORANGE),
        ("bayer_grbg8; png compressed ", mosaic("grbg")),
    ],
)
def test_compressed_colour_follows_its_format_field(form, stored):
    data = cv2.imencode(".png", stored)[1].tobytes()
    assert (decode_colour(SimpleNamespace(format=form, data=data)) == ORANGE).all()


@given(st.sampled_from(["<u2", ">u2", "<f4", ">f4"]), st.integers(0, 7))
def test_depth_comes_out_in_metres(element, padding):
    metres = np.array([[0, 1.5, 12.25]] * 2)
    stored, encoding = (metres * 1000, "16UC1") if "u" in element else (metres, "32FC1")
    assert decode_depth(message(stored.astype(element), encoding, padding)) == pytest.approx(metres)


@pytest.mark.parametrize(
    ("encoding", "stored"), [("16UC1", [0, 2000, 10000]), ("32FC1", [0, 4041, 1])]
)
def test_compressed_depth_is_unquantised(encoding, stored):
    data = (
        struct.pack("<iff", 0, 10100, -1009)
        + cv2.imencode(".png", np.uint16([stored]))[1].tobytes()
    )
    depth = decode_depth(SimpleNamespace(format=f"{encoding}; compressedDepth png", data=data))
    assert depth[0] == pytest.approx([0, 2, 10])


@given(
    st.sampled_from([*ENCODED, "16UC1", "32FC1", "nv99"]),
    st.tuples(st.integers(0, 9), st.integers(0, 9), st.integers(0, 40)),
    st.binary(max_size=300),
)
def test_a_malformed_image_is_refused_or_decoded_to_its_own_size(encoding, sizes, data):
    height, width, step = sizes
    image = SimpleNamespace(
        height=height, width=width, step=step, encoding=encoding, is_bigendian=0, data=data
    )
    for decode in (decode_colour, decode_depth):
        try:
            shape = decode(image).shape
        except InputError:
            continue
        assert shape[:2] == (height, width)
        assert len(data) >= height * width


@pytest.mark.parametrize("data", [b"", b"not a picture at all"])
@pytest.mark.parametrize("decode", [decode_colour, decode_depth])
def test_broken_compressed_data_are_refused(decode, data):
    with pytest.raises(InputError, match="not readable"):
        decode(SimpleNamespace(format="16UC1; compressedDepth", data=data))


def camera_info(**changes):
    roi = SimpleNamespace(x_offset=0, y_offset=0, width=0, height=0)
    fields = {
        "width": 640,
        "height": 480,
        "roi": roi,
        "distortion_model": "plumb_bob",
        "d": [-0.2, 0, 0, 0, 0],
    }
    fields |= {
        "k": [400, 0, 320, 0, 410, 240, 0, 0, 1],
        "p": [380, 0, 321, 0, 0, 390, 241, 0, 0, 0, 1, 0],
    }
    return SimpleNamespace(**fields | changes)


def test_a_rectified_image_takes_the_projection_matrix_and_no_distortion():
    raw, rectified = decode_lens(camera_info(), False), decode_lens(camera_info(), True)
    assert (raw.camera.fy, raw.distortion[0]) == (410, -0.2)
    assert (rectified.camera.fy, rectified.distortion) == (390, ())


@pytest.mark.parametrize(
    ("change", "cause"), [({"k": [0] * 9}, "calibrate"), ({"distortion_model": "fov"}, "'fov'")]
)
def test_an_unusable_calibration_is_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        decode_lens(camera_info(**change), False)


def real_pictures(shared, name):
    typestore = get_typestore(Stores.ROS2_JAZZY)
    with AnyReader([shared / "data/bags" / name], default_typestore=typestore) as bag:
        for connection, _, raw in bag.messages(
            [c for c in bag.connections if c.msgtype.endswith("Image")]
        ):
            yield connection.topic, bag.deserialize(raw, connection.msgtype)


@pytest.mark.parametrize(
    "name",
    [
        "spot_images_mcap",
        "ait_images_sqlite3",
        "svo_down_camera_sqlite3",
        "spot_images_ros1/compressedDepth.bag",
    ],
)
def test_real_cameras_messages_decode(shared, name):
    decoded = 0
    for topic, picture in real_pictures(shared, name):
        if "depth" in topic.lower():
            depth_m = decode_depth(picture)
            assert 0.2 < np.median(depth_m[depth_m > 0]) < 10
        else:
            assert decode_colour(picture).std() > 5
        decoded += 1
    assert decoded
