import math
import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
from tagging import save_tagged

from slz_landing import Assessor, Config, InputError, Photo, read_photo
from slz_landing.core.surfaces import GROUND, Surface
from slz_landing.recordings.files import read_raster, read_rgb, write_picture
from slz_landing.sim.generate import generate_scene


@pytest.fixture(scope="module")
def assessor():
    return Assessor(Config())


@pytest.fixture(scope="module")
def scene():
    return generate_scene(1)


@pytest.fixture
def photo(scene):
    return Photo(scene.ortho[:480, :640], 19.2, 90.0)


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, slz_landing.cli.main; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_every_form_of_a_photo_gives_the_same_sites(assessor, photo, tmp_path):
    def assessed(name):
        return assessor.assess(read_photo(tmp_path / name, height_m=19.2, hfov_deg=90))

    rgb, plain = photo.pixels, assessor.assess(photo)
    write_picture(tmp_path / "deep.png", rgb.astype(np.uint16) * 257)
    write_picture(tmp_path / "deep.tif", rgb.astype(np.uint16) * 257)
    save_tagged(
        tmp_path / "alpha.tif", cv2.cvtColor(np.rot90(rgb), cv2.COLOR_RGB2RGBA), orientation=6
    )
    for name in ("deep.png", "deep.tif", "alpha.tif"):
        assert assessed(name).sites == plain.sites
    write_picture(
        tmp_path / "large.jpg", cv2.resize(rgb, (5760, 4320), interpolation=cv2.INTER_CUBIC)
    )
    large, best = assessed("large.jpg"), plain.sites[0]
    assert (large.ground == plain.ground).mean() > 0.95
    assert min(math.dist(np.divide(site.pixel, 9), best.pixel) for site in large.sites) < 2 / 0.06


def test_transparent_ground_is_unseen(assessor, photo):
    x, y = assessor.assess(photo).sites[0].pixel
    rgba = cv2.cvtColor(photo.pixels, cv2.COLOR_RGB2RGBA)
    rgba[y - 5 : y + 5, x - 5 : x + 5, 3] = 0
    sites = assessor.assess(replace(photo, pixels=rgba)).sites
    assert min(0.06 * math.dist(site.pixel, (x, y)) - site.clearance_m for site in sites) > 0


def test_a_tilted_photo_puts_its_sites_on_the_ground_that_they_show(assessor, scene, photo):
    """Looking 15 degrees toward the top, from 5.1 m short of the level photo's centre."""
    sine, cosine = math.sin(math.radians(15)), math.cos(math.radians(15))
    down, right = (np.indices((480, 640), np.float32) - [[[239.5]], [[319.5]]]) / 320
    reach_m = 19.2 / (cosine + down * sine)
    east_m, north_m = reach_m * right, reach_m * (sine - down * cosine) - 19.2 * sine / cosine
    maps = [at.astype(np.float32) for at in (500 + east_m / 0.06, 500 - north_m / 0.06)]
    labels = cv2.remap(scene.labels, *maps, cv2.INTER_NEAREST)
    pixels = cv2.remap(scene.ortho, *maps, cv2.INTER_LINEAR)
    sites = assessor.assess(replace(photo, pixels=pixels, pitch_deg=15.0)).sites
    assert sites
    for site in sites:
        at = site.pixel[::-1]
        assert (site.east_m, site.north_m) == pytest.approx((east_m[at], north_m[at]), abs=0.1)
        assert site.from_camera_m == pytest.approx(
            math.hypot(east_m[at], north_m[at] + 5.14), abs=0.1
        )
        assert labels[at] in GROUND


def test_depth_vetoes_a_slope_and_what_it_did_not_measure(assessor, photo):
    level_m = np.full((120, 160), 19.2)
    assert assessor.assess(photo, level_m).sites
    level_m[:, 80:] = np.nan
    half = assessor.assess(photo, level_m)
    assert all(site.east_m < -1 for site in half.sites)
    assert half.ground.any()
    assert not half.ground[:, half.ground.shape[1] // 2 :].any()
    assert not assessor.assess(photo, np.tile(np.linspace(14, 24, 160), (120, 1))).sites


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"pixels": np.ones((48, 64, 3))}, "uint8"),
        ({"pixels": np.ones((48, 64), np.uint8)}, "RGB"),
        ({"pixels": np.ones((4, 4, 3), np.uint8)}, "4x4"),
        ({"pixels": np.ones((48, 64, 3), np.uint8)}, "too dark"),
        ({"height_m": math.nan}, "height_m"),
        ({"hfov_deg": 1.4}, "hfov_deg"),
        ({"roll_deg": 15.0, "pitch_deg": 15.0}, "straight down"),
        ({"pitch_deg": math.inf}, "straight down"),
        ({"lat_lon_deg": (120.0, 24.0)}, "lat_lon_deg"),
    ],
)
def test_a_photo_that_cannot_be_judged_is_refused(assessor, photo, change, cause):
    with pytest.raises(InputError, match=cause):
        assessor.assess(replace(photo, **change))


def test_people_are_found_in_a_real_photo_from_high_up(assessor, shared):
    """At a flight's frame size, the network finds about half of these."""
    folder = shared / "data/segmentation/sdd/val"
    paths = np.reshape(sorted((folder / "images").iterdir())[:25], (5, 5))
    rgb = np.vstack([np.hstack([read_rgb(path) for path in row]) for row in paths])
    labels = np.block(
        [[read_raster(folder / f"labels/{p.stem}.png") for p in row] for row in paths]
    )
    people = assessor.assess(Photo(rgb, 57.6, 90.0)).people
    _, blobs = cv2.connectedComponents((labels == Surface.PERSON).view(np.uint8))
    marked = blobs[cv2.resize(people.view(np.uint8), labels.shape[::-1]) > 0]
    assert np.isin(np.flatnonzero(np.bincount(blobs.ravel()) >= 30)[1:], marked).mean() > 0.85
    assert people.mean() < 0.1
