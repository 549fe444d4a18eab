import json

import numpy as np
import pytest
from builders import block, terrain
from PIL import Image

from slz_landing.cli.main import main
from slz_landing.core.surfaces import Surface
from slz_landing.recordings.files import read_raster, read_rgb, write_picture
from slz_landing.report.segmentation_scores import Scores
from slz_landing.sim.generate import generate_scene
from slz_landing.sim.scene import save_scene


@pytest.fixture
def slz(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_scene(terrain(block(30, 30, 4, 5.0)), tmp_path / "house")

    def run(line):
        status = main(line.split())
        return (status, *capsys.readouterr())

    return run


def test_sim_prints_one_object_a_run_and_draws_the_flight(slz, tmp_path):
    status, out, _ = slz("sim house --start -30,30,8 --json --report pictures")
    (result,) = map(json.loads, out.splitlines())
    assert (status, result["outcome"], result["nearest_person_m"], result["faults"]) == (
        0,
        "landed",
        None,
        {},
    )
    assert result["touchdown"][0] < -15
    assert result["touchdown_speed_mps"] <= 0.7
    assert read_rgb(tmp_path / "pictures/flight-0.png").std() > 20


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "COMMAND"),
        ("sim nowhere", "no such scene"),
        ("sim --start 1,2", "E,N,H"),
        ("sim --start 1,2,-5", "H must be"),
        ("sim --start nan,2,20", "E and N"),
        ("sim --runs 0", "--runs"),
        ("sim --sensors radar", "radar"),
        ("sim --fault gremlins", "gremlins"),
        ("sim house --sensors rgb", "no ortho.jpg"),
        ("sim --config none.yaml", "none.yaml"),
        ("scene --out house", "not empty"),
        ("segment none.jpg --out masks", "none.jpg"),
        ("segment house/height.png --out house", "overwrite"),
        ("segment a/x.jpg b/x.jpg --out masks", "overwrite"),
        ("evaluate house", "labels.png"),
        ("export house/height.png --out m.onnx", "checkpoint"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(slz, line, cause):
    status, out, err = slz(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_segment_gives_masks_of_the_photos_size_whatever_its_form(slz, tmp_path):
    rgb = generate_scene(1).ortho[300:633, 400:901]
    write_picture(tmp_path / "plain.png", rgb)
    write_picture(tmp_path / "deep.png", rgb.astype(np.uint16) * 257)
    Image.fromarray(rgb).convert("RGBA").save(tmp_path / "alpha.tif")
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(np.rot90(rgb)).save(tmp_path / "turned.png", exif=exif)
    assert (
        slz("segment plain.png deep.png alpha.tif turned.png --out masks --metres-per-pixel 0.06")[
            0
        ]
        == 0
    )
    classes, safe = (read_raster(tmp_path / f"masks/plain{end}") for end in (".png", ".safe.png"))
    assert classes.shape == safe.shape == (333, 501)
    assert set(np.unique(safe)) == {0, 255}
    for name in ("deep", "alpha", "turned"):
        assert np.array_equal(read_raster(tmp_path / f"masks/{name}.png"), classes)


def test_scores_follow_their_definitions():
    labels = np.full((20, 20), Surface.GRASS, np.uint8)
    labels[:6, :6] = labels[10:16, :6] = labels[19, 19] = Surface.PERSON
    labels[:, 10] = Surface.UNLABELED
    classes = np.full_like(labels, Surface.GRASS)
    classes[0, 0] = Surface.PERSON
    scores = Scores({int(surface): surface.label for surface in Surface})
    scores.add(labels, classes, classes == Surface.GRASS)
    summary = scores.summary()
    assert (summary["people_found"], summary["ground_kept"]) == (0.5, 1.0)
    assert summary["false_safe"] == pytest.approx(72 / 73, abs=1e-4)
    assert summary["miou"] == pytest.approx((307 / 379 + 1 / 73) / 2, abs=1e-4)


def test_bench_reports_each_stage(slz):
    rows = {
        row["stage"]: row
        for row in map(json.loads, slz("bench --width 160 --json")[1].splitlines())
    }
    assert list(rows) == ["ingest", "segmentation", "depth", "map", "selector", "commander", "loop"]
    assert all(row["ms"] > 0 for row in rows.values())
    assert all(rows[stage]["baseline_ms"] > 0 for stage in ("ingest", "segmentation", "depth"))
