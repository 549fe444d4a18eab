"""slz evaluate"""

from argparse import Namespace
from pathlib import Path

import numpy as np

from slz_landing.cli.output import emit, progress_bar
from slz_landing.core.config import SegmentationConfig
from slz_landing.core.errors import InputError
from slz_landing.landing.hazards import accepted_by_colour
from slz_landing.perception.segmentation.stage import Segmenter
from slz_landing.recordings.labelled import class_names, photo_paths, read_pair
from slz_landing.report.segmentation_scores import Scores
from slz_landing.sim.scene import load_scene


def run(arguments: Namespace) -> None:
    segmenter = Segmenter(SegmentationConfig(model=arguments.model, threads=2))
    for folder in arguments.data:
        _score(arguments, segmenter, folder)


def _score(arguments: Namespace, segmenter: Segmenter, folder: Path) -> None:
    if (folder / "scene.json").exists():
        scene = load_scene(folder)
        if scene.ortho is None or scene.labels is None:
            raise InputError(f"{folder}: scoring needs ortho.jpg and labels.png")
        scores, count, scale = Scores(scene.class_names), 1, scene.metres_per_pixel
        pairs = iter([(scene.ortho, scene.labels.astype(np.uint8))])
    else:
        photos = photo_paths(folder)
        scores, count, scale = Scores(class_names(folder)), len(photos), None
        pairs = map(read_pair, photos)
    with progress_bar(count, "photo") as bar:
        for rgb, labels in pairs:
            classes, meanings = segmenter.photo(rgb, scale)
            scores.add(labels, classes, accepted_by_colour(meanings))
            bar.update()
    summary = scores.summary()
    rows = {**summary, **{f"iou {name}": value for name, value in summary.get("iou", {}).items()}}
    lines = [
        f"{name.replace('_', ' '):16} {value:6.1%}"
        for name, value in rows.items()
        if isinstance(value, float)
    ]
    emit(arguments, {"data": str(folder), **summary}, "\n  ".join([str(folder), *lines]))
