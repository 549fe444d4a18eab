"""slz evaluate"""

from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from slz_landing.cli.output import emit, progress_bar
from slz_landing.core.arrays import Array
from slz_landing.core.config import SegmentationConfig
from slz_landing.core.errors import InputError
from slz_landing.landing.masks import accepted_by_colour, with_people_marked
from slz_landing.perception.segmentation.stage import Segmenter
from slz_landing.recordings.files import shrunk
from slz_landing.recordings.labelled import LabelledPhotos
from slz_landing.report.segmentation_scores import Scores
from slz_landing.sim.scene import is_scene, load_scene

_HEIGHTS = (1, 2, 4)


def run(arguments: Namespace) -> None:
    segmenter = Segmenter(SegmentationConfig(model=arguments.model, threads=2))
    for folder in arguments.data:
        by_height = _score(segmenter, folder, (1,) if arguments.one_scale else _HEIGHTS)
        by_scale = {f"{times}x": summary for times, summary in by_height.items()}
        record = {"data": str(folder), **by_height[1], "by_scale": by_scale}
        emit(arguments, record, f"{folder}\n{_table(by_height)}")


def _score(segmenter: Segmenter, folder: Path, heights: tuple[int, ...]) -> dict[int, Any]:
    """For each multiple of the height that the photos were taken from."""
    pairs: Iterable[tuple[Array, Array]]
    if is_scene(folder):
        scene = load_scene(folder)
        if scene.ortho is None or scene.labels is None:
            raise InputError(f"{folder}: scoring needs ortho.jpg and labels.png")
        names, count, scale = scene.class_names, 1, scene.metres_per_pixel
        pairs = [(scene.ortho, scene.labels.astype(np.uint8))]
    else:
        photos = LabelledPhotos(folder)
        names, count, scale = photos.class_names, len(photos.photos), None
        pairs = map(photos.read, photos.photos)
    scores = {times: Scores(names) for times in heights}
    with progress_bar(count, "photo") as bar:
        for rgb, labels in pairs:
            for times in heights:
                small = shrunk(rgb, max(rgb.shape[1] // times, 1))
                classes, meanings = segmenter.photo(small, scale and scale * times)
                scores[times].add(
                    cv2.resize(labels, small.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT),
                    with_people_marked(classes, meanings),
                    accepted_by_colour(meanings),
                    meanings[..., 0],
                )
            bar.update()
    return {times: score.summary() for times, score in scores.items()}


def _table(by_height: dict[int, Any]) -> str:
    columns = [
        {**summary, **{f"iou {name}": value for name, value in summary.get("iou", {}).items()}}
        for summary in by_height.values()
    ]
    lines = [f"  {'height':18}" + "".join(f"{times:7}x" for times in by_height)]
    for name in (name for name, value in columns[0].items() if isinstance(value, float)):
        cells = (f"{'-':>8}" if c[name] is None else f"{c[name]:8.1%}" for c in columns)
        lines.append(f"  {name.replace('_', ' '):18}" + "".join(cells))
    return "\n".join(lines)
