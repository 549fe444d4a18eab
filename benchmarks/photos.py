"""Score `slz assess`.

    python benchmarks/photos.py LABELLED [--surveys FOLDER --height M --hfov DEG]

LABELLED holds images/ and labels/ of the Semantic Drone Dataset at 768x512, taken as 3 cm a pixel.
Mosaics of them stand in for photos from higher up. FOLDER holds JPEG photos of 16:9.
"""

import argparse
import math
from collections import Counter
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from slz_landing import Assessor, Config, Photo, read_photo
from slz_landing.core.arrays import Array
from slz_landing.core.evidence import Frame
from slz_landing.core.surfaces import GROUND, Surface
from slz_landing.landing.layers import PERSON_THRESHOLD
from slz_landing.landing.vetoes import GROUND_BY_COLOUR_ALONE
from slz_landing.perception.segmentation.stage import Segmenter
from slz_landing.recordings.files import read_raster, read_rgb

M_PER_PX, MOSAICS, LARGE = 0.03, 20, (6528, 3672)


def tally(labels: Array, ground: Array, people: Array) -> Counter[str]:
    ground, people = (
        cv2.resize(mask.view(np.uint8), labels.shape[::-1]) > 0 for mask in (ground, people)
    )
    hazards = labels > max(GROUND)
    _, blobs = cv2.connectedComponents((labels == Surface.PERSON).view(np.uint8))
    persons = np.flatnonzero(np.bincount(blobs.ravel())[1:] >= 30) + 1
    return Counter(
        hazards=int(hazards.sum()),
        accepted=int(ground[hazards].sum()),
        people=len(persons),
        found=int(np.isin(persons, blobs[people]).sum()),
    )


def score(folder: Path, side: int) -> None:
    assessor, segmenter = Assessor(), Segmenter(Config().segmentation)
    paths, random = sorted((folder / "images").iterdir()), np.random.default_rng(0)
    totals: dict[str, Counter[str]] = {"assess": Counter(), "one flight frame": Counter()}
    for _ in range(MOSAICS):
        rows = [[paths[i] for i in row] for row in random.choice(len(paths), (side, side), False)]
        rgb = np.vstack([np.hstack([read_rgb(path) for path in row]) for row in rows])
        labels = np.block(
            [[read_raster(folder / "labels" / f"{path.stem}.png") for path in row] for row in rows]
        )
        photo = Photo(rgb, M_PER_PX * rgb.shape[1] / 2, 90.0)
        result = assessor.assess(photo)
        totals["assess"] += tally(labels, result.ground, result.people)
        ground, _, person = segmenter(Frame(photo.view(*rgb.shape[1::-1]), rgb)).meanings
        totals["one flight frame"] += tally(
            labels, ground >= GROUND_BY_COLOUR_ALONE, person >= PERSON_THRESHOLD
        )
    for name, total in totals.items():
        print(
            f"{photo.height_m:.0f} m, {name}: false-safe {total['accepted'] / total['hazards']:.1%}"
            f", people found {total['found'] / total['people']:.1%}"
        )


def compare_sizes(paths: list[Path], height_m: float, hfov_deg: float) -> None:
    assessor, same, listed = Assessor(), 0, 0
    for path in paths:
        photo = read_photo(path, height_m=height_m, hfov_deg=hfov_deg)
        large = replace(
            photo, pixels=cv2.resize(photo.pixels, LARGE, interpolation=cv2.INTER_CUBIC)
        )
        ours, theirs = (
            [(site.east_m, site.north_m) for site in assessor.assess(form).sites]
            for form in (photo, large)
        )
        near = [math.dist(ours[0], other) < 2 for other in theirs] if ours else [not theirs]
        same, listed = same + any(near[:1]), listed + any(near)
    print(f"of {len(paths)} best sites, at 24 megapixels {same} stay first and {listed} listed")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("--surveys", type=Path)
    parser.add_argument("--height", type=float, default=40.0)
    parser.add_argument("--hfov", type=float, default=84.0)
    arguments = parser.parse_args()
    for photos_a_side in (3, 5):
        score(arguments.labelled, photos_a_side)
    if arguments.surveys:
        compare_sizes(sorted(arguments.surveys.glob("*.jpg")), arguments.height, arguments.hfov)
