import json
import math
import shutil
import subprocess
import sys

import cv2
import pytest
from builders import CAMERA, DEPTH_ONLY, block, terrain, view
from pages import page_data
from rosbags import rosbag1
from rosbags.typesys import Stores, get_typestore

from slz_landing.cli.main import main
from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.recordings.bags import types
from slz_landing.recordings.files import read_rgb, write_picture
from slz_landing.recordings.sensors import stamp_fields
from slz_landing.replay.live import plan_playback
from slz_landing.sim.generate import generate_scene
from slz_landing.sim.render import Renderer


@pytest.fixture
def replay(capsys):
    def run(*words):
        assert main(["replay", *map(str, words), "--json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return run


def test_a_recorded_landing_replays_to_the_same_decisions_each_time(recorded, replay, tmp_path):
    bag, flight = recorded
    first = replay(bag, "--report", tmp_path)
    assert first == replay(bag)
    flown = [d for d in flight.decisions if d.phase.name != "LANDED"]
    assert [d["phase"] for d in first["decisions"]][: len(flown)] == [d.phase.name for d in flown]
    for ours, theirs in zip(first["decisions"], flown, strict=False):
        assert ours["seconds"] == pytest.approx(flight.began_s + theirs.seconds, abs=0.3)
    site, error_m = first["sites"][-1], flight.world.autopilot.estimator.error_enu_m[:2]
    assert site["confirmed"]
    assert math.dist((site["east_m"], site["north_m"]), flight.target_en_m + error_m) < 0.3
    assert read_rgb(tmp_path / "map.png").std() > 10
    page = page_data(tmp_path / "replay.html")
    shown = [(d["t"], d["reason"]) for d in page["decisions"] if d["phase"] != "IDLE"]
    assert shown == [(d["seconds"], d["reason"]) for d in first["decisions"]]
    assert page["absent"]["camera"] == "No colour camera"


def test_a_report_that_cannot_be_written_is_refused_before_the_replay(tmp_path, capsys):
    (taken := tmp_path / "taken").write_text("mine")
    assert main(["replay", "nowhere", "--report", str(taken)]) == 2
    assert "no writable folder" in capsys.readouterr().err
    assert taken.read_text() == "mine"


def test_half_a_bag_gives_the_first_decisions_and_needs_no_ros(recorded, replay, tmp_path):
    whole = replay(recorded[0])
    file = shutil.copy(next(recorded[0].glob("*.mcap")), tmp_path)
    with open(file, "r+b") as cut:
        cut.truncate(cut.seek(0, 2) // 2)
    code = (
        "import sys; sys.modules['rclpy'] = sys.modules['px4_msgs'] = None;"
        "from slz_landing.cli.main import main; sys.exit(main())"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, "replay", file, "--json"], capture_output=True, text=True
    )
    half = json.loads(done.stdout)
    assert "cut short" in done.stderr
    assert 0.3 < half["frames"] / whole["frames"] < 0.6
    assert half["decisions"] == whole["decisions"][: len(half["decisions"])] != []


def test_a_live_replay_plays_no_command_and_nothing_under_a_vehicles_names(recorded):
    playback = plan_playback(recorded[0], Config(px4={"external_vision": True}), types.px4_version)
    assert not any("/fmu/in/" in name for name in playback.renamed)
    assert all(name.startswith("/replay/") for name in playback.renamed.values())
    assert (playback.config.px4.namespace, playback.config.px4.external_vision) == (
        "/replay",
        False,
    )
    assert playback.config.depth.topic == playback.renamed[DEPTH_ONLY.depth.topic]
    with pytest.raises(InputError, match="version"):
        plan_playback(recorded[0], Config(), lambda kind: 4)


def test_a_ros1_bag_replays_with_a_plain_pose_that_is_late_or_lost_or_damaged(replay, tmp_path):
    store, renderer = get_typestore(Stores.ROS1_NOETIC), Renderer(terrain(block(30, 30, 3, 5.0)))
    kinds = {
        "/pose": "geometry_msgs/msg/PoseStamped",
        "/depth/camera_info": "sensor_msgs/msg/CameraInfo",
        "/depth/image": "sensor_msgs/msg/Image",
    }
    with rosbag1.Writer(tmp_path / "old.bag") as writer:
        connections = [writer.add_connection(*pair, typestore=store) for pair in kinds.items()]
        for step in range(50):
            time_s, east_m, size = 100 + step / 10, 28 + step / 20, {"width": 320, "height": 240}
            depth_mm = 1000 * renderer.render(view((east_m, 30, 15))).depth_m
            north = {"z": math.sqrt(0.5), "w": math.sqrt(0.5)}
            contents = (
                {
                    "pose": {
                        "position": {"x": east_m if step != 9 else math.nan, "y": 30, "z": 15},
                        "orientation": north,
                    }
                },
                size | {"K": CAMERA.matrix.ravel()},
                size
                | {
                    "encoding": "16UC1",
                    "step": 640,
                    "data": (depth_mm + step).astype("<u2").view("u1").ravel(),
                },
            )
            for connection, fields in [*zip(connections, contents, strict=True)][::-1]:
                message = types.build(
                    store, connection.msgtype, fields | {"header": {"stamp": stamp_fields(time_s)}}
                )
                writer.write(
                    connection,
                    round(time_s * 1e9) - connection.id,
                    store.serialize_ros1(message, connection.msgtype),
                )
        writer.write(connections[0], 105 * 10**9, b"damaged")
    summary = replay(tmp_path / "old.bag")
    sites = summary["sites"]
    assert summary["frames"] > 15
    assert sites
    assert all(max(abs(s["east_m"] - 30), abs(s["north_m"] - 30)) > 4 for s in sites)


def test_photos_and_a_video_of_one_pass_give_the_same_site(replay, tmp_path):
    renderer, (photos, film) = Renderer(generate_scene(1)), (tmp_path / "photos", tmp_path / "film")
    film.mkdir()
    video = cv2.VideoWriter(str(film / "a.avi"), cv2.VideoWriter.fourcc(*"FFV1"), 2, (320, 240))
    for step in range(6):
        rgb = renderer.render(view((20 + step, 50, 14))).rgb
        write_picture(photos / f"{step}.png", rgb)
        video.write(rgb[..., ::-1].copy())
    video.release()
    (photos / "flight.csv").write_text(
        "file,time_s,height_m\n" + "".join(f"{n}.png,{n / 2},14\n" for n in range(6))
    )
    (film / "flight.csv").write_text(
        "time_s,height_m\n" + "".join(f"{n / 2},14\n" for n in range(9))
    )
    summary = replay(photos, "--hfov", 90, "--report", tmp_path)
    assert summary == replay(film / "a.avi", "--hfov", 90)
    assert (summary["frames"], bool(summary["sites"])) == (6, True)
    page = page_data(tmp_path / "replay.html")
    assert page["track"][-1] == pytest.approx([2.5, 5, 0], abs=1)
    assert set(page["moments"][-1]["pictures"]) == {"camera", "segmentation", "map"}
