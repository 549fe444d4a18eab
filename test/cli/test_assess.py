import json
import math

import numpy as np
import pytest
from PIL.ExifTags import Base
from tagging import DOWN, GRAZ, save_tagged

from slz_landing.core.surfaces import GROUND
from slz_landing.recordings.files import read_rgb, write_picture
from slz_landing.sim.generate import generate_scene

M_PER_DEG = np.array([75_970.0, 111_172.0])
"""Of longitude and latitude, at Graz."""


@pytest.fixture(scope="module")
def scene():
    return generate_scene(1)


@pytest.fixture
def rgb(scene):
    return scene.ortho[:480, :640]


def test_assess_ranks_sites_on_open_ground_and_draws_them(slz, scene, rgb, tmp_path):
    write_picture(tmp_path / "photo.png", rgb)
    sites = json.loads(slz("assess photo.png --height 19.2 --hfov 90 --json")[1])["sites"]
    assert [site["risk"] for site in sites] == sorted(site["risk"] for site in sites)
    assert len(sites) > 1
    for site in sites:
        x, y = site["pixel"]
        assert (site["east_m"], site["north_m"]) == pytest.approx(
            (0.06 * (x - 319.5), 0.06 * (239.5 - y)), abs=0.05
        )
        assert np.isin(scene.labels[y - 8 : y + 9, x - 8 : x + 9], GROUND).all()
    overlay, (x, y) = read_rgb(tmp_path / "photo.sites.png"), sites[0]["pixel"]
    assert overlay.shape == (480, 640, 3)
    assert (overlay[y - 6 : y + 7, x - 6 : x + 7] == (255, 230, 0)).all(axis=2).any()
    assert not list(tmp_path.glob("*.geojson"))
    np.save(tmp_path / "steep.npy", np.tile(np.linspace(14, 24, 160), (120, 1)))
    _, out, _ = slz("assess photo.png --height 19.2 --hfov 90 --depth steep.npy --json")
    assert json.loads(out) == {"sites": []}


def test_a_folder_gives_geojson_by_each_heading_and_survives_a_bad_photo(slz, rgb, tmp_path):
    (folder := tmp_path / "survey").mkdir()
    lens = {Base.FocalLengthIn35mmFilm: 17}
    save_tagged(folder / "a.jpg", rgb, DOWN | {"GimbalYawDegree": "+90.0"}, lens, GRAZ)
    save_tagged(folder / "a.tif", rgb, DOWN, lens, GRAZ)
    (folder / "0.JPG").write_bytes((folder / "a.jpg").read_bytes()[:5000])
    for ignored in ("._a.jpg", "old.sites.png", "notes.txt"):
        (folder / ignored).write_text("no photo")
    status, out, err = slz("assess survey --out results --json")
    east, unknown = map(json.loads, out.splitlines())
    assert (status, east["file"], unknown["file"]) == (2, "a.jpg", "a.tif")
    assert east["from_tags"] == {"height_m": 19.2, "hfov_deg": 91.02, "heading_deg": 90}
    assert "survey/0.JPG: not a readable picture" in err
    assert "survey/a.tif: note: the heading is unknown" in err
    points, rings, both = (
        json.loads((tmp_path / f"results/{name}sites.geojson").read_text())["features"]
        for name in ("a.jpg.", "a.tif.", "")
    )
    assert points
    assert rings
    assert both == points + rings
    for site, feature in zip(east["sites"], points, strict=True):
        offset_m = np.subtract(feature["geometry"]["coordinates"], (15.45, 47.06)) * M_PER_DEG
        assert offset_m == pytest.approx((site["north_m"], -site["east_m"]), abs=0.05)
    for site, feature in zip(unknown["sites"], rings, strict=True):
        assert not feature["properties"]["heading_known"]
        assert "lat_lon_deg" not in site
        offsets_m = np.subtract(feature["geometry"]["coordinates"], (15.45, 47.06)) * M_PER_DEG
        distance_m = math.hypot(site["east_m"], site["north_m"])
        assert np.hypot(*offsets_m.T) == pytest.approx(distance_m, abs=0.05)


def test_options_overrule_the_tags_and_the_vehicle(slz, rgb, tmp_path):
    save_tagged(tmp_path / "a.jpg", rgb, DOWN | {"GimbalPitchDegree": "0"}, gps=GRAZ)
    (tmp_path / "wide.yaml").write_text("/**: {ros__parameters: {site: {margin_m: 10.0}}}")
    line = "assess a.jpg --hfov 90 --nadir --heading 10"
    assert "heading 10 degrees\n  1. risk" in slz(line)[1]
    assert "no safe site" in slz(f"{line} --config wide.yaml")[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("house/height.png --hfov 90", "--height"),
        ("house/height.png --height 20", "--hfov"),
        ("none.jpg", "none.jpg"),
        ("empty", "holds no"),
        ("house --depth house/height.png", "one photo"),
        ("house/height.png --out house/scene.json", "cannot be written"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(slz, tmp_path, line, cause):
    (tmp_path / "empty").mkdir()
    status, out, err = slz(f"assess {line}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
