"""Fly seeded landings over real ground that training never saw, and print a Markdown table.

    python benchmarks/landings.py DATA [--ros] [--seed N] [--runs N] [options of slz sim]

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


def fly(scene: Path, seed: int, runs: int, options: list[str]) -> list[Result]:
    slz = Path(sys.executable).parent / "slz"
    command = [str(slz), "sim", str(scene), "--json", f"--seed={seed}", f"--runs={runs}", *options]
    lines = subprocess.run(
        command, stdout=subprocess.PIPE, text=True, check=True
    ).stdout.splitlines()
    for line in lines:
        print(scene.name, line, file=sys.stderr)
    return [json.loads(line) for line in lines]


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
    arguments, options = parser.parse_known_args()
    seed, runs = arguments.seed, arguments.runs
    results = {
        place: fly(arguments.data / "scenes" / place, seed, runs, options) for place in PLACES
    }
    results["SDD validation photos"] = over_photos = []
    photos = photo_scenes(arguments.data / "segmentation/sdd/val", seed)
    with tempfile.TemporaryDirectory() as folder:
        for run, (name, scene) in zip(range(runs), photos, strict=False):
            save_scene(scene, Path(folder, name))
            over_photos += fly(Path(folder, name), seed + run, 1, options)
    results["All"] = [result for group in results.values() for result in group]
    print("| " + " | ".join(COLUMNS) + " |\n" + "|---" * len(COLUMNS) + "|")
    for name, group in results.items():
        print(row(name, group))


if __name__ == "__main__":
    main()
