"""Score `slz roughness`, and flow alone, on real scenes, and print a Markdown table.

    python benchmarks/roughness.py SCENE... [--seed N] [--spots N]

The figure is the AUC between spots with under 0.3 m and over 1.5 m of relief within 2 m.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.evidence import Frame
from slz_landing.perception.plan_view import Shot
from slz_landing.perception.roughness.parallax import Flow
from slz_landing.sim.scene import Scene, load_scene
from slz_landing.sim.survey import Survey

RADIUS_M, SMOOTH_M, ROUGH_M = 2.0, 0.3, 1.5


def spots_m(scene: Scene, count: int, seed: int) -> Array | None:
    """The smooth ones, and then as many rough ones."""
    side = round(2 * RADIUS_M / scene.metres_per_pixel) | 1
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
    relief_m = cv2.morphologyEx(scene.heights_m, cv2.MORPH_GRADIENT, disc)
    kinds, rng = (relief_m < SMOOTH_M, relief_m > ROUGH_M), np.random.default_rng(seed)
    if min(kind.mean() for kind in kinds) < 0.01:
        return None
    return np.concatenate([scene.centres(*rng.choice(np.argwhere(k), count).T) for k in kinds])


def predicted(folder: Path, spots: Array) -> list[float]:
    slz = Path(sys.executable).parent / "slz"
    places = [f"--at={east},{north}" for east, north in spots]
    output = subprocess.check_output([str(slz), "roughness", str(folder), "--json", *places])
    return [json.loads(line)["roughness"] for line in output.splitlines()]


def fit_error_px(earlier: Frame, later: Frame) -> float:
    """The paper's measure, over the cells near the point under the later frame."""
    flow = Flow(*(Shot.of(frame.view, frame.pixels) for frame in (earlier, later)))
    near = np.zeros(flow.seen.shape, np.uint8)
    cv2.circle(near, (flow.grid.side // 2,) * 2, round(RADIUS_M / flow.grid.cell_m), (1,), -1)
    plane_px = flow.of_plane(flow.seen)
    return 0.0 if plane_px is None else float(np.abs(flow.shift_px - plane_px)[near > 0].mean())


def auc(scores: list[float]) -> str:
    smooth, rough = np.split(np.array(scores), 2)
    return f"{np.mean(np.sign(rough[:, None] - smooth) + 1) / 2:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--spots", type=int, default=50, help="of each kind, in each scene")
    arguments = parser.parse_args()
    print("| Scene | Textons, one frame | Flow, in hover | Flow, moving |\n" + "|---" * 4 + "|")
    for folder in arguments.scenes:
        scene = load_scene(folder)
        if (spots := spots_m(scene, arguments.spots, arguments.seed)) is None:
            print(f"| {folder.name} | too few spots of one kind | | |")
            continue
        survey, hovering, moving = Survey(scene, arguments.seed), [], []
        for spot_m in spots:
            over, beside = survey.passing(spot_m)
            hovering.append(fit_error_px(survey.hover(spot_m), over))
            moving.append(fit_error_px(beside, over))
        print(
            f"| {folder.name} | {auc(predicted(folder, spots))} | {auc(hovering)} | {auc(moving)} |"
        )


if __name__ == "__main__":
    main()
