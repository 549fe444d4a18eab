import json

import numpy as np
import pytest
from builders import CAMERA, block, blotches, painted

from slz_landing.recordings.files import write_picture
from slz_landing.sim.descents import descent
from slz_landing.sim.scene import save_scene

HEADER = "file,time_s,height_m,roll_deg,pitch_deg,yaw_deg"


def test_track_follows_a_descent_that_turns_and_tilts(slz, tmp_path):
    moments = list(descent(painted(lambda e, n: 0.0, blotches(0)), np.full(2, 30.0), 4, CAMERA, 0))
    lines = [HEADER]
    for index, moment in enumerate(moments):
        write_picture(tmp_path / f"{index}.png", moment.rgb)
        lines.append(",".join([f"{index}.png", *map(str, moment.logged.values())]))
    (tmp_path / "flight.csv").write_text("\n".join(lines))
    rows = [json.loads(line) for line in slz("track . --hfov 90 --json")[1].splitlines()]
    assert len(rows) == len(moments)
    for row, moment in zip(rows, moments, strict=True):
        path_m = moment.position_en_m - moments[0].position_en_m
        assert row["valid"]
        assert (row["east_m"], row["north_m"]) == pytest.approx(path_m, abs=0.03)
        assert (row["east_mps"], row["north_mps"]) == pytest.approx(
            moment.velocity_en_mps, abs=0.08
        )


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("file,time_s\na.png,0", "height_m"),
        (f"{HEADER}\na.png,0,high,0,0,0", "height_m"),
        (f"{HEADER}\na.png,1,5,0,0,0\na.png,1,5,0,0,0", "does not increase"),
        (f"{HEADER}\nb.png,0,5,0,0,0", "missing"),
    ],
)
def test_track_names_what_is_wrong_with_its_table(slz, tmp_path, table, cause):
    write_picture(tmp_path / "a.png", blotches(0, 64))
    (tmp_path / "flight.csv").write_text(table)
    status, out, error = slz("track . --hfov 90")
    assert (status, out) == (2, "")
    assert cause in error


def test_roughness_learns_a_scene_and_can_keep_what_it_learned(slz, tmp_path):
    ortho = blotches(0, 400)
    ortho[175:225, 175:225] = blotches(1, 50, (150, 80, 60))
    save_scene(painted(block(20, 20, 2.5, 3.0), ortho, 0.1), tmp_path / "hut")
    spots = "roughness hut --at 5,5 --at 22.5,20 --json"
    learned, loaded = (slz(f"{spots} --{verb} hut.npz")[1] for verb in ("save", "load"))
    lawn, edge = map(json.loads, learned.splitlines())
    assert lawn["at"] == [5, 5]
    assert lawn["roughness"] < 0.5 < 1.5 < edge["roughness"]
    assert json.loads(loaded.splitlines()[1])["roughness"] == pytest.approx(edge["roughness"], 0.2)
    assert "no ortho.jpg" in slz("roughness house --at 1,1")[2]
