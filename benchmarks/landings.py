"""Fly seeded landings over real ground that training never saw, and print a Markdown table.

    python benchmarks/landings.py DATA [--seed N] [--runs N] [--jobs N] [options of slz sim]

DATA holds `scenes/` and `segmentation/sdd/val/`. Each landing starts over a hazard.
"""

import argparse
import json
import math
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice, repeat
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from slz_landing.recordings.labelled import LabelledPhotos
from slz_landing.sim.photo import scene_from_photo
from slz_landing.sim.scene import Scene, save_scene
from slz_landing.sim.truth import ground_mask

PLACES = ("us_brighton_park", "fr_village_870", "mx_flat_roofs_large")
PHOTO_M_PER_PX = 0.03
SAFE_DISC_M, PERSON_M = 1.5, 2.0
COLUMNS = (
    "Ground",
    "Landings",
    "Safe",
    "Unsafe",
    "Did not land",
    "Harm",
    "Median time",
    "Median drift",
    "Miss: median, 95th percentile",
)
Result = dict[str, Any]


def offers_a_site(scene: Scene) -> bool:
    def room_m(free: Any) -> Any:
        return cv2.distanceTransform(free.view(np.uint8), cv2.DIST_L2, 5) * scene.metres_per_pixel

    return bool(
        (
            (room_m(ground_mask(scene)) >= SAFE_DISC_M)
            & (room_m(~scene.labelled({"person"})) >= PERSON_M)
        ).any()
    )


def photo_scenes(folder: Path, seed: int) -> Iterator[tuple[str, Scene]]:
    labelled = LabelledPhotos(folder)
    photos = labelled.photos
    for index in np.random.default_rng(seed).permutation(len(photos)):
        scene = scene_from_photo(*labelled.read(photos[index]), PHOTO_M_PER_PX)
        if offers_a_site(scene):
            yield photos[index].stem, scene


def fly(scene: Path, seed: int, options: list[str]) -> Result:
    slz = Path(sys.executable).parent / "slz"
    line = subprocess.check_output(
        [slz, "sim", scene, "--json", f"--seed={seed}", *options], text=True
    )
    print(scene.name, line.strip(), file=sys.stderr)
    return json.loads(line)


def row(name: str, results: list[Result]) -> str:
    safe, harm = (sum(result[key] for result in results) for key in ("safe", "harm"))
    unsafe = sum(bool(result["unsafe_because"]) for result in results)
    seconds = statistics.median(result["seconds"] for result in results)
    misses_m = [math.dist(r["touchdown"], r["target"]) for r in results if r["touchdown"]]
    drifts_m = [result["drift_m"] for result in results if result["touchdown"]]
    cells = (
        name,
        len(results),
        safe,
        unsafe,
        len(results) - safe - unsafe,
        harm,
        f"{seconds:.0f} s",
        f"{statistics.median(drifts_m or [math.nan]):.1f} m",
        "{:.3f} m, {:.3f} m".format(*np.percentile(misses_m or [math.nan], (50, 95))),
    )
    return "| " + " | ".join(map(str, cells)) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--runs", type=int, default=10, help="for each place, and for the photos")
    parser.add_argument("--jobs", type=int, default=1, help="landings flown at once")
    arguments, options = parser.parse_known_args()
    seed, runs = arguments.seed, arguments.runs
    grounds = {place: [arguments.data / "scenes" / place] * runs for place in PLACES}
    grounds["SDD validation photos"] = over_photos = []
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(arguments.jobs) as pool:
        for name, scene in islice(
            photo_scenes(arguments.data / "segmentation/sdd/val", seed), runs
        ):
            over_photos.append(Path(folder, name))
            save_scene(scene, over_photos[-1])
        flights = {
            name: pool.map(fly, scenes, count(seed), repeat(options))
            for name, scenes in grounds.items()
        }
        results = {name: list(group) for name, group in flights.items()}
    results["All"] = [result for group in results.values() for result in group]
    print("| " + " | ".join(COLUMNS) + " |\n" + "|---" * len(COLUMNS) + "|")
    for name, group in results.items():
        print(row(name, group))


if __name__ == "__main__":
    main()
