import struct
import zlib
from types import SimpleNamespace

import pytest

from slz_landing.core.errors import InputError
from slz_landing.recordings.images import decode_colour, decode_depth


def hollow_png(side):
    """It has no pixels, so only a check of its header can name its size."""
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", side, side, 16, 0, 0, 0, 0), b"IDAT")
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


@pytest.mark.parametrize(
    ("file", "side", "line", "cause"),
    [
        ("a.png", 14_000, "segment a.png --out out", "has over 178956970 pixels"),
        ("a.png", 14_000, "assess a.png --height 9 --hfov 90", "has over 178956970 pixels"),
        ("a.png", 8001, "depth a.png --hfov 90 --out out", "64000000 pixels"),
        ("a.png", 8193, "scene --photo a.png --labels a.png --out out", "8192"),
        ("house/height.png", 8193, "sim house", "8192"),
        ("house/labels.png", 8193, "roughness house --at 1,1", "8192"),
    ],
)
def test_too_large_a_picture_is_refused_undecoded(slz, tmp_path, file, side, line, cause):
    (tmp_path / file).write_bytes(hollow_png(side))
    status, _, err = slz(line)
    assert (status, err.count("\n"), cause in err) == (2, 1, True), err


@pytest.mark.parametrize("side", [4000, 30_000])
@pytest.mark.parametrize("decode", [decode_colour, decode_depth])
def test_too_large_a_compressed_image_is_refused_undecoded(decode, side):
    with pytest.raises(InputError, match="more than"):
        decode(SimpleNamespace(format="png", data=hollow_png(side)))


@pytest.mark.parametrize(
    ("file", "line", "limit_mb"),
    [
        ("house/flight.csv", "track house --hfov 90", 32),
        ("house/scene.json", "sim house", 1),
        ("a.yaml", "sim --config a.yaml", 0.1),
    ],
)
def test_too_large_a_text_is_refused_unparsed(slz, tmp_path, file, line, limit_mb):
    with (tmp_path / file).open("wb") as text:
        text.truncate(round(limit_mb * 1e6) + 1)
    assert slz(line) == (2, "", f"slz: {file}: is over the limit of {limit_mb} MB\n")


@pytest.mark.parametrize("line", ["sim house", "sim --config house/scene.json"])
def test_endless_nesting_gets_one_line(slz, tmp_path, line):
    (tmp_path / "house/scene.json").write_text("[0, " * 20_000)
    status, _, err = slz(line)
    assert (status, err.count("\n")) == (2, 1)
