import json

import numpy as np
import pytest
from PIL import Image

from slz_landing.core.surfaces import Surface
from slz_landing.recordings.files import read_raster, read_rgb, write_picture
from slz_landing.report.segmentation_scores import Scores
from slz_landing.sim.generate import generate_scene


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


def test_a_campaign_beats_landing_straight_down_and_resumes_from_its_file(slz, tmp_path):
    line = "campaign house --share 0.01 --jobs 1 --out flown.jsonl"
    (result,) = map(json.loads, slz(f"{line} --json")[1].splitlines())
    assert (result["row"], result["safe"], result["straight_down"]) == (
        "depth",
        True,
        ["not on ground"],
    )
    assert "| `depth` | 1 | 1 | 0 | 0 | 0 | 0 | 0 | 100.0% (20.7 to 100.0) |" in slz(line)[1]
    assert json.loads((tmp_path / "flown.jsonl").read_text()) == result
    (tmp_path / "flown.jsonl").write_text(json.dumps(result | {"build": "older"}) + "\n")
    assert "other code" in slz(line)[2]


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
        ("sim --record house", "exists already"),
        ("sim --record bag --runs 2", "one flight"),
        ("replay nowhere", "no such bag"),
        ("replay house", "flight.csv"),
        ("campaign nowhere", "no such folder"),
        ("campaign house --only gremlins", "gremlins"),
        ("campaign house --only walker", "cameras"),
        ("campaign house --only depth --out house/scene.json", "line 1"),
        ("scene --out house", "not empty"),
        ("segment none.jpg --out masks", "none.jpg"),
        ("segment house/height.png --out house", "overwrite"),
        ("segment a/x.jpg b/x.jpg --out masks", "overwrite"),
        ("depth house/scene.json --hfov 90 --out masks", "not a readable picture"),
        ("depth none.npy --hfov 90 --out masks", "none.npy"),
        ("depth house/height.png --hfov 190 --out masks", "--hfov"),
        ("evaluate house --depth", "labels.png"),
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


def test_depth_reads_every_form_alike_and_never_accepts_a_hole(slz, tmp_path):
    depth_m = np.full((243, 325), 20.0, np.float32)
    depth_m[60:140, 60:140], depth_m[200:210, 200:210] = 15.0, 0.0
    np.save(tmp_path / "a.npy", np.where(depth_m, depth_m, np.nan).astype(float)[..., None])
    Image.fromarray(depth_m).save(tmp_path / "b.tif")
    write_picture(tmp_path / "c.png", (depth_m * 1000).astype(np.uint16))
    assert slz("depth a.npy b.tif c.png --hfov 90 --out masks --json") == (0, "", "")
    first, *others = (read_raster(tmp_path / f"masks/{name}.png") for name in "abc")
    assert all(np.array_equal(first, other) for other in others)
    assert not first[depth_m < 20].any()
    assert (first[depth_m == 20] == 255).mean() > 0.9
    centroids_m = np.array(
        json.loads((tmp_path / "masks/a.zones.json").read_text())["centroids_enu_m"]
    )
    assert centroids_m[:, 2] == pytest.approx(-20, abs=0.01)


def test_the_depth_network_trains_and_is_scored_beside_its_baselines(slz):
    assert (
        slz("scene --seed 1 --out place")[0]
        == slz("train-depth house --generated 0 --views 4 --out own.npz")[0]
        == 0
    )
    for model in ("", "--model own.npz"):
        rows = [
            json.loads(line)
            for line in slz(f"evaluate place --depth --views 2 --json {model}")[1].splitlines()
        ]
        shipped, _, flatness = rows
        assert [row["method"] for row in rows] == ["shipped", "paper", "flatness alone"]
        assert shipped["roof_accepted"] <= flatness["roof_accepted"]
        assert model or (shipped["precision"] > flatness["precision"] and shipped["recall"] > 0.8)


def test_scores_follow_their_definitions():
    labels = np.full((20, 20), Surface.GRASS, np.uint8)
    labels[:6, :6] = labels[10:16, :6] = labels[19, 19] = Surface.PERSON
    labels[:, 10] = Surface.UNLABELED
    classes = np.full_like(labels, Surface.GRASS)
    classes[0, 0] = Surface.PERSON
    scores = Scores({int(surface): surface.label for surface in Surface})
    scores.add(labels, classes, classes == Surface.GRASS, np.full(labels.shape, 0.9))
    summary = scores.summary()
    assert (summary["people_found"], summary["ground_kept"]) == (0.5, 1.0)
    assert summary["false_safe"] == pytest.approx(72 / 73, abs=1e-4)
    assert summary["miou"] == pytest.approx((307 / 379 + 1 / 73) / 2, abs=1e-4)
    assert summary["calibration_error"] == pytest.approx(0.9 - 307 / 380, abs=1e-4)


def test_bench_reports_each_stage(slz):
    rows = {
        row["stage"]: row
        for row in map(json.loads, slz("bench --width 192 --height 120 --json")[1].splitlines())
    }
    assert list(rows) == [
        "ingest",
        "depth",
        "motion",
        "segmentation",
        "roughness",
        "map",
        "selector",
        "commander",
        "textons",
        "network",
        "loop",
        "loop-p95",
        "lockstep",
    ]
    assert all(row["ms"] > 0 for row in rows.values())
    assert all(rows[stage]["baseline_ms"] > 0 for stage in (*list(rows)[:5], "loop", "lockstep"))
