"""Score `slz track` on rendered descents and on real sequences, and print a Markdown table.

    python benchmarks/tracking.py DATA [--seed N] [--runs N]

DATA holds `scenes/` and `sequences/`.
"""

import argparse
import csv
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.frames import body_from_camera, from_quaternion
from slz_landing.recordings.files import read_rgb, write_picture
from slz_landing.sim.descents import Moment, descent
from slz_landing.sim.scene import load_scene
from slz_landing.sim.sensors import DEFAULT_CAMERA
from slz_landing.sim.truth import ground_mask

PLACES = ("us_brighton_park", "fr_village_870", "mx_flat_roofs_large")
START_M, CLEAR_M = 20.0, 1.5
NPU_GROUND_M, NPU_FOCAL_PX = -26.3, 610.0
CITYU_FOCAL_PX, CITYU_EVERY = 471.0, 3


def errors(moments: Iterable[Moment], hfov_deg: float) -> Array:
    """For each frame: whether it is valid, and the errors of its position and velocity."""
    truths = []
    with tempfile.TemporaryDirectory() as folder:
        lines = ["file,time_s,height_m,roll_deg,pitch_deg,yaw_deg"]
        for index, moment in enumerate(moments):
            write_picture(Path(folder, f"{index}.jpg"), moment.rgb)
            lines.append(",".join([f"{index}.jpg", *map(str, moment.logged.values())]))
            truths.append([*moment.position_en_m, *moment.velocity_en_mps])
        Path(folder, "flight.csv").write_text("\n".join(lines))
        slz = Path(sys.executable).parent / "slz"
        output = subprocess.check_output([slz, "track", folder, f"--hfov={hfov_deg}", "--json"])
    rows = [json.loads(line) for line in output.splitlines()]
    found = [[row[k] for k in ("east_m", "north_m", "east_mps", "north_mps")] for row in rows]
    gaps = np.array(found) - truths + (*truths[0][:2], 0, 0)
    sizes = np.linalg.norm(gaps.reshape(-1, 2, 2), axis=2)
    return np.column_stack([[row["valid"] for row in rows], sizes])


def rendered(folder: Path, seed: int, runs: int) -> Iterator[Array]:
    scene = load_scene(folder)
    room = cv2.distanceTransform(ground_mask(scene).view(np.uint8), cv2.DIST_L2, 5)
    cells = np.argwhere(room * scene.metres_per_pixel > CLEAR_M)
    for run in range(seed, seed + runs):
        end_m = scene.centres(*cells[np.random.default_rng(run).choice(len(cells))])
        yield errors(descent(scene, end_m, START_M, DEFAULT_CAMERA, run), 90.0)


def recorded(
    pictures: Iterable[Array], times_s: Array, positions_m: Array, cameras: list[Array]
) -> Iterator[Moment]:
    """`positions_m` count from the ground's level, and `cameras` are world-from-camera matrices."""
    steps_mps = np.diff(positions_m[:, :2], axis=0) / np.diff(times_s)[:, None]
    for index, rgb in enumerate(pictures):
        body = cameras[index] @ body_from_camera((0.0, 0.0, 0.0)).T
        roll, yaw = math.atan2(body[2, 1], body[2, 2]), math.atan2(body[1, 0], body[0, 0])
        angles_deg = np.degrees([roll, math.asin(body[2, 0]), math.pi / 2 - yaw])
        logged = dict(
            zip("thrpy", (times_s[index], positions_m[index, 2], *angles_deg), strict=True)
        )
        yield Moment(rgb, logged, positions_m[index, :2], steps_mps[max(index - 1, 0)])


def npu(folder: Path) -> Array:
    rows = list(csv.reader((folder / "poses.csv").read_text().splitlines()))[1:]
    values = np.array([row[1:] for row in rows], float)
    cameras = [from_quaternion(row[[7, 4, 5, 6]]) for row in values]
    pictures = (read_rgb(folder / row[0]) for row in rows)
    moments = recorded(pictures, values[:, 0], values[:, 1:4] - (0, 0, NPU_GROUND_M), cameras)
    return errors(moments, math.degrees(2 * math.atan(480 / NPU_FOCAL_PX)))


def cityu(folder: Path) -> Array:
    values = np.genfromtxt(folder / "mocap.csv", delimiter=",", skip_header=1)
    values = values[np.isfinite(values).all(axis=1) & (values[:, 0] % CITYU_EVERY == 0)]
    video = cv2.VideoCapture(str(folder / "video.mp4"))
    frames = (video.read()[1] for _ in range(int(values[-1, 0]) + 1))
    pictures = [frame for index, frame in enumerate(frames) if index in values[:, 0]]
    # The source does not give the axes. These are the ones under which the mocap's turns and moves
    # both predict the Lucas-Kanade flow of the video.
    turns = values[:, [7, 6, 8]] * (-1, 1, -1)
    bodies = (from_quaternion([math.sqrt(max(1 - q @ q, 0)), *q]) for q in turns)
    cameras = [body @ body_from_camera((0.0, 0.0, 180.0)) for body in bodies]
    hfov_deg = math.degrees(2 * math.atan(pictures[0].shape[1] / 2 / CITYU_FOCAL_PX))
    return errors(recorded(pictures, values[:, 2], values[:, 3:6], cameras), hfov_deg)


def row(name: str, runs: list[Array]) -> str:
    frames = np.concatenate(runs)
    valid = frames[frames[:, 0] > 0]
    cells = [name, str(len(runs)), f"{len(valid)} of {len(frames)}", "-", "-", "-"]
    if len(valid):
        last_m = np.median([run[-1, 1] if run[-1, 0] else math.inf for run in runs])
        speed_mps = math.sqrt(np.mean(valid[:, 2] ** 2))
        cells[3:] = f"{last_m:.3f} m", f"{valid[:, 1].max():.3f} m", f"{speed_mps:.3f} m/s"
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--runs", type=int, default=4, help="descents for each place")
    arguments = parser.parse_args()
    scenes, sequences = arguments.data / "scenes", arguments.data / "sequences"
    print(
        "| Frames | Runs | Valid | Last position, median | Worst valid position | Velocity, RMS |"
    )
    print("|---" * 6 + "|")
    runs = [r for name in PLACES for r in rendered(scenes / name, arguments.seed, arguments.runs)]
    print(row("Rendered descents", runs))
    for name, score in (("npu_descent", npu), ("npu_lateral", npu), ("cityu_mocap", cityu)):
        print(row(name, [score(sequences / name)]))


if __name__ == "__main__":
    main()
